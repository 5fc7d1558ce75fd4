//! Scores each analysis strategy against a deeper analysis, as `kibitzer study` does.

use kibitzer::Engine;
use kibitzer_study::{Grid, Reference, Study, games, pgn::Reader};

const PGN: &[u8] = include_bytes!("games/opera.pgn");

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let study = Study::new(Engine::new());
    let games = games(Reader::new(PGN)).collect::<Result<Vec<_>, _>>()?;
    let text = study.make_reference(&games, 20_000)?;

    let reference = Reference::read(text.as_bytes(), Reader::new(PGN), games.len())?;
    println!("{}", study.score(&reference, Grid::new([1000]).settings())?);
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
