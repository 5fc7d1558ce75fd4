//! The search visits the same nodes on every processor and back end.
//!
//! A change to the search changes these numbers. Its commit gives the match that justifies it.

use kibitzer::{
    Bench, Engine, Evaluation, Limits,
    nnue::{Backend, Builder, Loader},
};

/// Weights that are random but for the material, so that searches stay small.
fn generated_weights() -> Builder {
    let mut state = 1_u64;
    let mut random = |limit: i32| {
        state = (state ^ state >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (state >> 40) as i32 % (2 * limit + 1) - limit
    };
    let mut builder = Builder::new("HM-64".parse().unwrap());
    builder.bias_mut().fill(50);
    builder.piece_weights_mut().fill_with(|| random(12) as i16);
    for (feature, row) in builder.piece_psqt_mut().iter_mut().enumerate() {
        let plane = feature % 704 / 64;
        *row = [[1, 3, 3, 5, 9, 0][plane / 2] * [4000, -4000][plane % 2]; 8];
    }
    for (stack, layer) in (0..8).flat_map(|stack| (0..3).map(move |layer| (stack, layer))) {
        builder.layer_mut(stack, layer).weights.fill_with(|| random(20) as i8);
    }
    builder
}

#[test]
fn with_the_classical_evaluation() {
    let mut engine = Engine::with_evaluation(Evaluation::Classical);
    assert_eq!(Bench::run(&mut engine, &Limits::depth(8)).nodes, 51_305);
}

#[test]
fn with_a_network_on_every_back_end() {
    let weights = generated_weights();
    for backend in Backend::available() {
        let mut engine =
            Engine::with_evaluation(Loader::new().with_backend(backend).build(weights.clone()));
        assert_eq!(Bench::run(&mut engine, &Limits::depth(5)).nodes, 23_258, "{backend}");
    }
}

/// The number that `kibitzer bench` prints.
#[test]
fn with_the_default_network() {
    assert_eq!(Bench::run(&mut Engine::new(), &Limits::depth(Bench::DEFAULT_DEPTH)).nodes, 356_868);
}
