//! Finds the three best moves of a position, and shows the search deepen.

use kibitzer::{Engine, Limits, Position};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let position: Position = "4kb1r/p2n1ppp/4q3/4p1B1/4P3/1Q6/PPP2PPP/2KR4 w k - 0 16".parse()?;
    let limits = Limits::nodes(200_000).with_multipv(3);
    let result = Engine::new().search_observed(position, &limits, |progress| {
        println!("depth {:2}: {}", progress.result.depth, progress.result.score());
    });
    for line in result.lines() {
        println!("{:6} {:>6}  {}", position.san(line.pv[0])?, line.score, line.wdl);
    }
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
