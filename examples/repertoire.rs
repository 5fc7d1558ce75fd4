//! Lists the holes in White's repertoire: that of a PGN file, or a small one of its own.

use std::{env, error::Error, fs};

use kibitzer::{Analyst, Color, Engine, Settings};

const OWN: &str = "1. e4 e5 (1... c5 2. Nf3 d6 3. Bb5+ Bd7 4. Ng5) (1... e6 2. d4 d5 3. Nc3) \
                   2. Nf3 Nc6 (2... d6 3. d4) 3. Bc4 Nd4 4. Nxe5 *";

fn main() -> Result<(), Box<dyn Error>> {
    let pgn = env::args_os().nth(1).map_or(Ok(OWN.into()), fs::read)?;
    holes(&pgn)?.iter().for_each(|hole| println!("{hole}"));
    Ok(())
}

fn holes(pgn: &[u8]) -> Result<Vec<String>, Box<dyn Error>> {
    let analyst = Analyst::new(Engine::new(), Settings::default().with_variations(true))?;
    let reports = kibitzer::review_with(&analyst, pgn)?;
    let all = reports.iter().flat_map(|report| report.holes());
    let own = all.filter(|hole| hole.review.mover == Color::White);
    Ok(own
        .map(|hole| format!("{}: {}, play {}", hole.line, hole.review.judgement, hole.better))
        .collect())
}

#[test]
fn it_finds_the_trap_and_the_hole_in_a_side_line() {
    let holes = holes(OWN.as_bytes()).unwrap();
    assert_eq!(holes.len(), 2, "{holes:?}");
    assert!(holes[0].starts_with("1. e4 c5 2. Nf3 d6 3. Bb5+ Bd7 4. Ng5: blunder"), "{holes:?}");
    assert!(holes[1].contains("3. Bc4 Nd4 4. Nxe5: "), "{holes:?}");
}
