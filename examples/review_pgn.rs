//! Reviews a file of games as one page, and says what it could not review.
//!
//!     cargo run --release -p kibitzer-examples --example review_pgn -- games.pgn > review.html
//!
//! Without a file it reviews a short game.

use std::{env, error::Error, fs};

use kibitzer::{Format, ReviewError};

const PGN: &str = "1. e4 e5 2. Qh5 Ke7 3. Qxe5#";

fn main() -> Result<(), Box<dyn Error>> {
    let pgn = env::args_os().nth(1).map_or(Ok(PGN.into()), fs::read)?;
    let (page, error) = page(&pgn);
    print!("{page}");
    error.map_or(Ok(()), |error| Err(error.into()))
}

/// One bad game does not cost the others: the error holds their reports.
fn page(pgn: &[u8]) -> (String, Option<ReviewError>) {
    match kibitzer::review(pgn) {
        Ok(reports) => (Format::Html.present(&reports), None),
        Err(error) => (Format::Html.present(&error.reports), Some(error)),
    }
}

#[test]
fn a_bad_game_does_not_cost_the_others() {
    let (page, error) = page(format!("1. e9 *\n\n{PGN}").as_bytes());
    assert!(page.contains("Qxe5#"));
    assert!(error.unwrap().to_string().contains("game 1"));
}
