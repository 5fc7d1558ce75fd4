//! Tests whether four times the nodes make the engine stronger, and stops as soon as that is clear.

use kibitzer::{
    Engine,
    arena::{Book, Control, Match, Player, Stage},
    sprt::Sprt,
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Bounds this wide decide within seconds. A real change calls for something like 0 and 5.
    let test = Sprt::normalized(0.0, 100.0)?;
    let mut stage = Stage::sequential(Book::random(8, 0), Control::nodes(200), test);
    stage.controls[0] = Control::nodes(800);

    let players =
        ["more nodes", "fewer nodes"].map(|name| Player::new(Engine::new()).with_name(name));
    let standings = Match::new(players, [stage])?.with_jobs(2).run()?;
    let (pairs, verdict) = (standings[0].pairs, test.verdict(&standings[0].pairs));
    println!("{verdict:?} after {} pairs of games, LLR {:.2}", pairs.pairs(), test.llr(&pairs));
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
