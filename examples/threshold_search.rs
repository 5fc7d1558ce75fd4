//! Finds a move that is good enough, for a fraction of the work of finding the best.

use kibitzer::{Engine, History, Limits, Position, Score, Threshold};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let position: Position =
        "r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3".parse()?;
    let (game, limits) = (History::new(position), Limits::depth(12));
    let mut engine = Engine::new();

    let full = engine.search(&game, &limits);
    println!("the best move scores {} and took {} nodes", full.score(), full.nodes);

    for threshold in [Threshold::AtLeast(Score::Cp(-20)), Threshold::WithinOfBest(30)] {
        engine.clear();
        let result = engine.threshold(&game, threshold, &limits);
        match result.found {
            Some(mv) => print!("{} reaches {}", position.san(mv)?, result.bar),
            None => print!("no move reaches {}", result.bar),
        }
        println!(": {} tried, {} nodes", result.moves_tried, result.nodes);
    }
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
