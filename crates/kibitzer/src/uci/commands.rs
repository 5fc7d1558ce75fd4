//! `eval`, `export_net` and `bench`.

use std::io;

use kibitzer_board::Position;
use kibitzer_eval::{Evaluator, Limits, Score};
use kibitzer_files::Output;
use kibitzer_nnue::Network;
use kibitzer_uci::{Console, EngineError};

use crate::{Bench, Engine, Evaluation};

pub fn describe(evaluation: &Evaluation) -> String {
    match evaluation.network() {
        Some(network) => format!("a network of layout {}", network.layout()),
        None => "the classical evaluation".into(),
    }
}

pub fn eval(evaluation: &Evaluation, position: &Position, console: &Console) -> io::Result<()> {
    console.line(format_args!("Using {}", describe(evaluation)))?;
    if let Some(network) = evaluation.network() {
        let output = network.output(position);
        let (psqt, positional) = (output.psqt, output.positional);
        console
            .line(format_args!("Raw output psqt {psqt} positional {positional} (side to move)"))?;
    }
    if let Some(result) = Evaluation::result(position) {
        return console.line(format_args!("Final evaluation {result} (the game is over)"));
    }
    let score = Score::Cp(evaluation.evaluator().centipawns(position)).for_white(position.turn());
    console.line(format_args!("Final evaluation {score} (white side)"))
}

/// Without a file name the network is named after its hash, as Stockfish's are.
pub fn export(network: &Network, file: &str, console: &Console) -> Result<(), EngineError> {
    let file = if file.is_empty() { network.id().file_name() } else { file.to_owned() };
    let mut output = Output::open(&file)?;
    if output.has_content() {
        return Err(format!("{file} exists, and is kept: give another name, or delete it").into());
    }
    network.export().write(&mut output)?;
    output.finish()?;
    Ok(console.message(format_args!("network saved to {file}"))?)
}

/// Uses an engine of its own, so that the signature depends on no option but the evaluation.
pub fn bench(evaluation: &Evaluation, depth: &str, console: &Console) -> Result<(), EngineError> {
    let depth = match depth {
        "" => Bench::DEFAULT_DEPTH,
        _ => depth.parse().map_err(|_| format!("bench takes a depth, not {depth:?}"))?,
    };
    let mut engine = Engine::with_evaluation(evaluation.clone());
    Ok(console.line(Bench::run(&mut engine, &Limits::depth(depth)))?)
}
