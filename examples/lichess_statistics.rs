//! How White scores, and how long games last, at each rating in a file such as Lichess's database.
//!
//! Give it a PGN file, plain or compressed. It reads on every core, in constant memory.

use std::{collections::BTreeMap, env, error::Error, ops::ControlFlow, thread};

use kibitzer_pgn::{Options, board::Outcome, scan_parallel};

#[derive(Default)]
struct Totals {
    games: u32,
    points: f64,
    plies: usize,
}

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/games/opera.pgn");

fn main() -> Result<(), Box<dyn Error>> {
    report(env::args().nth(1).as_deref().unwrap_or(SAMPLE))
}

fn report(path: &str) -> Result<(), Box<dyn Error>> {
    let mut by_rating = BTreeMap::<Option<u32>, Totals>::new();
    let flow = scan_parallel(
        kibitzer_text::open(path)?,
        Options::default(),
        thread::available_parallelism()?,
        |game| {
            // The moves of a game that is skipped are never parsed.
            if game.tag("Event").is_some_and(|event| event.contains("Bullet")) {
                return Ok(None);
            }
            let rating = game.tag("WhiteElo").and_then(|text| text.parse::<u32>().ok());
            let line = game.main_line()?;
            Ok(Some((rating.map(|rating| rating / 200 * 200), line.result, line.moves.len())))
        },
        |found| {
            match found {
                Ok(None | Some((_, Outcome::Unknown, _))) => {}
                Ok(Some((rating, result, plies))) => {
                    let totals = by_rating.entry(rating).or_default();
                    totals.games += 1;
                    totals.points +=
                        result.winner().map_or(0.5, |winner| 1.0 - winner.index() as f64);
                    totals.plies += plies;
                }
                Err(kibitzer_pgn::Error::Io(error)) => return ControlFlow::Break(error),
                Err(error) => eprintln!("{error}"),
            }
            ControlFlow::Continue(())
        },
    );
    if let ControlFlow::Break(error) = flow {
        return Err(error.into());
    }
    println!("Rating    Games  White  Plies");
    for (rating, Totals { games, points, plies }) in by_rating {
        let rating = rating.map_or("none".into(), |rating| rating.to_string());
        let (score, length) = (100.0 * points / f64::from(games), plies as f64 / f64::from(games));
        println!("{rating:>6} {games:>8} {score:>5.1}% {length:>6.1}");
    }
    Ok(())
}

#[test]
fn runs() {
    report(SAMPLE).unwrap();
}
