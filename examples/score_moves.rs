//! Scores every legal move, as a policy target for machine learning might need.

use kibitzer::{Engine, History, Limits};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let game = History::default();
    for line in Engine::new().score_moves(&game, &Limits::nodes(200_000)) {
        let san = game.position().san(line.pv[0])?;
        println!("{san:6} {:>6}  expected result {:.3}", line.score, line.wdl.expectation());
    }
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
