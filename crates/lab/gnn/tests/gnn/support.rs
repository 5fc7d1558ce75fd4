use std::{
    collections::BTreeMap,
    io::Write,
    path::Path,
    process::{Command, Output, Stdio},
};

use kibitzer_board::Position;
use kibitzer_eval::Classical;
use kibitzer_gnn::{
    Error, Weights,
    data::{DataSet, Generator, PositionSource, Sampling, SelfPlay},
};
use safetensors::{Dtype, SafeTensors, tensor::TensorView};

pub const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";

/// Castling, a check, promotions, en passant, Chess960 and checkmate.
pub fn varied() -> Vec<Position> {
    let fens = [
        KIWIPETE,
        "r3k2r/p1pp1pb1/bn2Qnp1/2qPN3/1p2P3/2N4p/PPPBBPPP/R3K2R b KQkq - 0 1",
        "1n2k3/P7/8/3pP3/8/8/8/4K3 w - d6 0 2",
        "4k3/8/8/8/8/8/8/1RK4R w HB - 0 1",
        "rnb1kbnr/pppp1ppp/8/4p3/6Pq/5P2/PPPPP2P/RNBQKBNR w KQkq - 1 3",
    ];
    fens.iter().map(|fen| fen.parse().unwrap()).collect()
}

pub fn self_play(games: u64) -> DataSet {
    let (mut data, mut play, mut sampling) = <(DataSet, SelfPlay, Sampling)>::default();
    (play.source, sampling.rate, sampling.validation_share) = (PositionSource::Played, 0.2, 0.25);
    let add = |game| {
        data.add(&game);
        Ok::<(), Error>(())
    };
    Generator::new(Classical).with_sampling(sampling).play(&play, 0..games, add).unwrap();
    data
}

/// Shapes and values by name, as another program would hold them.
pub type Tensors = BTreeMap<String, (Vec<usize>, Vec<f32>)>;

pub fn tensors(weights: &Weights) -> Tensors {
    let bytes = weights.to_bytes();
    let named =
        SafeTensors::deserialize(&bytes).unwrap().tensors().into_iter().map(|(name, view)| {
            let values = view.data().as_chunks().0.iter().map(|&it| f32::from_le_bytes(it));
            (name, (view.shape().to_vec(), values.collect()))
        });
    named.collect()
}

pub fn load(tensors: &Tensors) -> Result<Weights, Error> {
    let encode =
        |(_, values): &(_, Vec<f32>)| values.iter().flat_map(|it| it.to_le_bytes()).collect();
    let bytes: Vec<Vec<u8>> = tensors.values().map(encode).collect();
    let views = tensors.iter().zip(&bytes).map(|((name, (shape, _)), bytes)| {
        (name, TensorView::new(Dtype::F32, shape.clone(), bytes).unwrap())
    });
    Weights::from_bytes(&safetensors::serialize(views, None).unwrap())
}

pub fn run(folder: &Path, arguments: &[&str], input: &[u8]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kibitzer-gnn"));
    command.current_dir(folder).args(arguments).stdin(Stdio::piped());
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap()
}

/// The standard output of a command that must succeed.
pub fn output(folder: &Path, command: &str, input: &str) -> String {
    let output = run(folder, &command.split_whitespace().collect::<Vec<_>>(), input.as_bytes());
    assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
pub fn assert_says(error: impl ToString, words: &str) {
    let message = error.to_string();
    assert!(message.contains(words), "{message:?} does not say {words:?}");
}
