//! Analyses a short game, and says where it went wrong.

use kibitzer::{
    Engine, History,
    analysis::{Analyst, Budget, Settings},
    board::Color,
    report::Report,
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut game = History::default();
    for text in "e4 e5 Nf3 d6 Bc4 Bg4 Nc3 g6 Nxe5 Bxd1 Bxf7+ Ke7 Nd5#".split(' ') {
        game.play(game.position().parse_san(text)?)?;
    }
    let analyst = Analyst::new(Engine::new(), Settings::new(Budget::PerPosition(20_000)))?;
    let analysis = analyst.analyse(&game)?;
    let report = Report::new(1, game.clone().into(), analysis)?;

    let moves = game.positions().iter().zip(game.moves());
    for ((position, &played), review) in moves.zip(report.review().moves()) {
        if let Some(better) = &review.better {
            let (played, better) = (position.san(played)?, position.san(better.pv[0])?);
            println!("{played}: {}, {better} was best", review.judgement);
        }
    }
    for color in Color::ALL {
        if let Some(accuracy) = report.review().side(color).accuracy() {
            println!("{color:?} played with {accuracy:.0}% accuracy");
        }
    }
    print!("\n{}", report.to_pgn());
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
