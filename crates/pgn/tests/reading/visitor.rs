//! pgn-reader, with our visitor, reads what we do.

use std::{fs, path::PathBuf};

use kibitzer_board::Game;
use kibitzer_pgn::{GameBuilder, pgn_reader::Reader};

use crate::games;

fn visited(pgn: &[u8]) -> Vec<Result<Game, String>> {
    let (mut reader, mut builder) = (Reader::new(pgn), GameBuilder::default());
    let next = || reader.read_game(&mut builder).unwrap().map(|it| it.map_err(|it| it.to_string()));
    std::iter::from_fn(next).collect()
}

#[test]
fn notes_variations_and_errors_arrive() {
    let pgn = "[A \"b \\\"c\\\"\"]\n\n{ a } 1. e4! $14 { b } (1. d4 (1. c4) d5) 1... e5 1-0\n\n";
    let found = visited(format!("{pgn}1. e5 *\n\n{pgn}").as_bytes());
    let good = Ok(games(pgn).remove(0));
    assert_eq!(
        found,
        [good.clone(), Err("line 0: game 2: \"e5\" is not a legal move".into()), good]
    );
}

#[test]
#[ignore = "needs KIBITZER_SHARED"]
fn real_games_are_the_same() {
    let data =
        PathBuf::from(std::env::var_os("KIBITZER_SHARED").expect("KIBITZER_SHARED is not set"))
            .join("data");
    for name in [
        "games/lichess-2025-05",
        "pgn/lichess_study_nested",
        "pgn/variations_deep",
        "pgn/chess960_lichess",
        "pgn/twic",
    ] {
        let pgn = fs::read(data.join(format!("{name}.pgn"))).unwrap();
        assert!(visited(&pgn) == Vec::from_iter(games(&pgn).into_iter().map(Ok)), "{name}");
    }
}
