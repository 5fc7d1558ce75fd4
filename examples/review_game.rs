//! Reviews a short game on a budget of its own, and says where it went wrong.

use kibitzer::{Analyst, Budget, Color, Engine, Settings};

const PGN: &str = "1. e4 e5 2. Nf3 d6 3. Bc4 Bg4 4. Nc3 g6 5. Nxe5 Bxd1 6. Bxf7+ Ke7 7. Nd5#";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let analyst = Analyst::new(Engine::new(), Settings::new(Budget::PerPosition(20_000)))?;
    let report = &kibitzer::review_with(&analyst, PGN)?[0];

    let moves = report.game().main_line.iter();
    for ((position, played, _), verdict) in moves.zip(report.review().moves()) {
        if let Some(better) = &verdict.better {
            let (played, better) = (position.san(played)?, position.san(better.pv[0])?);
            println!("{played}: {}, {better} was best", verdict.judgement);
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
