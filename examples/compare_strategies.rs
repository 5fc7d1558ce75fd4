//! Scores each analysis strategy against a deeper analysis. `kibitzer study` does this at scale.

use kibitzer::{
    Engine, History,
    analysis::{
        Analyst, Budget, Settings, Strategy,
        quality::{OPENING_PLIES, Tally, Verdict},
    },
};

const MOVES: &str = "e4 e5 Nf3 d6 d4 Bg4 dxe5 Bxf3 Qxf3 dxe5 Bc4 Nf6 Qb3 Qe7 Nc3 c6 Bg5 b5 Nxb5 \
    cxb5 Bxb5+ Nbd7 O-O-O Rd8 Rxd7 Rxd7 Rd1 Qe6 Bxd7+ Nxd7 Qb8+ Nxb8";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut game = History::default();
    for text in MOVES.split(' ') {
        game.play(game.position().parse_san(text)?)?;
    }
    let verdicts = |strategy, nodes| -> Result<Vec<Verdict>, Box<dyn std::error::Error>> {
        let settings = Settings::new(Budget::PerPosition(nodes)).with_strategy(strategy);
        let analysis = Analyst::new(Engine::new(), settings)?.analyse(&game)?;
        let verdicts = analysis.positions.iter().skip(OPENING_PLIES).map(|position| Verdict {
            expectation: position.best.wdl.expectation(),
            best: position.best_move(),
        });
        Ok(verdicts.collect())
    };
    let reference = verdicts(Strategy::SEQUENTIAL, 40_000)?;
    for &(name, strategy) in Strategy::NAMED {
        let tally = Tally::of(verdicts(strategy, 1000)?.into_iter().zip(reference.iter().copied()));
        let error = tally.squared_error / tally.positions as f64;
        println!("{name:12} squared error {error:.4}, {} best moves missed", tally.missed_moves);
    }
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
