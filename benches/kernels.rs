//! Each kernel of `kibitzer-simd` on each back end that runs here, at the sizes of real networks.
//!
//! The data stays in the cache, so that these compare arithmetic and not memory.

use std::hint::black_box;
use std::ops::RangeInclusive;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion};
use fastrand::Rng;
use kibitzer_simd::{
    Activation, Aligned, Backend, Dense, Head, Layer, Readout, Rectifier, Rows, Stack,
};

/// Inputs go round, so that the branch predictor cannot learn one pattern of zeros.
const SAMPLES: usize = 16;

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(50))
        .measurement_time(Duration::from_millis(200))
        .sample_size(20)
        .nresamples(2000)
        .configure_from_args();
    let mut rng = Rng::with_seed(1);
    for bench in [updates, activations, dense_layers, stacks, readouts] {
        bench(&mut criterion, &mut rng);
    }
    criterion.final_summary();
}

/// Times what `prepare` returns, once for each back end.
fn each_backend<F: FnMut() -> T, T>(c: &mut Criterion, name: &str, prepare: impl Fn(Backend) -> F) {
    let mut group = c.benchmark_group(name);
    for backend in Backend::available() {
        let mut kernel = prepare(backend);
        group.bench_function(BenchmarkId::from_parameter(backend), |b| b.iter(&mut kernel));
    }
    group.finish();
}

fn random<T: TryFrom<i32>>(rng: &mut Rng, len: usize, range: RangeInclusive<i32>) -> Vec<T> {
    (0..len).map(|_| T::try_from(rng.i32(range.clone())).ok().expect("in range")).collect()
}

fn sums(rng: &mut Rng, len: usize, range: RangeInclusive<i32>) -> Aligned<i16> {
    Aligned::from(&*random(rng, len, range))
}

fn updates(c: &mut Criterion, rng: &mut Rng) {
    const WIDTH: usize = 1024;
    let rows: Vec<u32> = (0..32).collect();
    let source = &sums(rng, WIDTH, -500..=500);
    let words = sums(rng, rows.len() * WIDTH, -100..=100);
    let bytes = Aligned::<i8>::from(&*random(rng, rows.len() * WIDTH, -100..=100));
    let quiet = Rows::new(&words, &rows[..1], &rows[1..2]);
    for (name, wide, narrow) in [
        ("update-move", quiet, Rows::NONE),
        ("update-capture", Rows::new(&words, &rows[..1], &rows[1..3]), Rows::NONE),
        ("update-threats", quiet, Rows::new(&bytes, &rows[..4], &rows[4..8])),
        ("update-refresh", Rows::new(&words, &rows, &[]), Rows::NONE),
    ] {
        each_backend(c, name, |backend| {
            let mut target = Aligned::zeroed(WIDTH);
            move || backend.update(black_box(&mut target), source, wide, narrow)
        });
    }
}

fn activations(c: &mut Criterion, rng: &mut Rng) {
    let input = &sums(rng, 1024, -300..=300);
    for (name, activation) in [
        ("activate-clipped", Activation::Clipped),
        ("activate-pairwise127", Activation::Pairwise127),
        ("activate-pairwise255", Activation::Pairwise255),
    ] {
        each_backend(c, name, |backend| {
            let mut output = Aligned::zeroed(activation.outputs(input.len()));
            move || backend.activate(activation, input, black_box(&mut output))
        });
    }
    let input = &random::<i32>(rng, 32, -9000..=9000);
    for (name, rectifier) in
        [("rectify-clipped", Rectifier::Clipped), ("rectify-squared", Rectifier::Squared)]
    {
        each_backend(c, name, |backend| {
            let mut output = [0; 32];
            move || backend.rectify(rectifier, 6, input, black_box(&mut output))
        });
    }
}

/// 1024 inputs, of which one in sixteen is not zero, to 16 outputs.
fn dense_layers(c: &mut Criterion, rng: &mut Rng) {
    let (bias, weights) = (random(rng, 16, -999..=999), random(rng, 16 * 1024, -128..=127));
    let mut value = || if rng.u8(..16) == 0 { rng.u8(1..=127) } else { 0 };
    let inputs: &[Vec<u8>; SAMPLES] =
        &std::array::from_fn(|_| (0..1024).map(|_| value()).collect());
    for (name, sparse) in [("affine-dense", false), ("affine-sparse", true)] {
        each_backend(c, name, |backend| {
            let layer = Dense::new(backend, &bias, &weights);
            let (mut inputs, mut output) = (inputs.iter().cycle(), [0; 16]);
            let forward = if sparse { Dense::forward_sparse } else { Dense::forward };
            move || forward(&layer, inputs.next().expect("endless"), black_box(&mut output))
        });
    }
}

/// The shapes of Stockfish 12, 16 and 19, with random weights. A quarter of the sums are positive.
fn stacks(c: &mut Criterion, rng: &mut Rng) {
    for (name, width, activation, head, hidden) in [
        ("stack-256", 256, Activation::Clipped, Head::Plain, 32),
        ("stack-1536", 1536, Activation::Pairwise127, Head::SquaredSkip, 16),
        ("stack-1024", 1024, Activation::Pairwise255, Head::Concatenated, 32),
    ] {
        let (second, last) = head.inputs(hidden).expect("a real shape");
        let plain = [(hidden, 2 * activation.outputs(width)), (32, second), (1, last)].map(
            |(outputs, inputs)| {
                (random(rng, outputs, -999..=999), random(rng, outputs * inputs, -128..=127))
            },
        );
        let layers = plain.each_ref().map(|(bias, weights)| Layer { bias, weights });
        let samples = &[(); SAMPLES].map(|()| sums(rng, 2 * width, -750..=250));
        each_backend(c, name, |backend| {
            let stack = Stack::new(backend, width, activation, head, layers);
            let mut samples = samples.iter().cycle();
            move || {
                let (ours, theirs) = samples.next().expect("endless").split_at(width);
                stack.forward(ours, theirs)
            }
        });
    }
}

fn readouts(c: &mut Criterion, rng: &mut Rng) {
    let (input, weights) = (&sums(rng, 1024, -300..=300), random(rng, 1024, -127..=127));
    for (name, rectifier) in
        [("readout-clipped", Rectifier::Clipped), ("readout-squared", Rectifier::Squared)]
    {
        each_backend(c, name, |backend| {
            let neuron = Readout::new(backend, rectifier, 255, &weights);
            move || neuron.forward(black_box(input))
        });
    }
}
