//! Loads a network, changes it, and writes it to a file that `--net` reads.

use kibitzer::{Network, Position, eval::Evaluator, nnue::Compression};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // `Network::open` reads any of Stockfish's files in the same way.
    let network = Network::from_bytes(kibitzer::net::BYTES)?;
    println!("{}: {}", network.layout(), String::from_utf8_lossy(network.description()));

    let mut weights = network.to_builder();
    weights.piece_psqt_mut().as_flattened_mut().iter_mut().for_each(|value| *value += *value / 4);
    let greedy = weights.build();

    let folder = tempfile::tempdir()?;
    let path = folder.path().join("greedy.nnue");
    greedy.export().with_compression(Compression::Raw).save(&path)?;

    let a_knight_up: Position =
        "r1bqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1".parse()?;
    for (name, network) in [("built in", network), ("greedy", Network::open(&path)?)] {
        println!("{name}: {} centipawns", network.evaluator().centipawns(&a_knight_up));
    }
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
