//! Builds our games with pgn-reader, for a program that already uses it. That crate is under the GPL.

use std::error::Error;

use kibitzer::{Engine, Limits};
use kibitzer_pgn::{GameBuilder, pgn_reader::Reader};

fn main() -> Result<(), Box<dyn Error>> {
    let mut reader = Reader::new(&include_bytes!("games/opera.pgn")[..]);
    let (mut builder, mut engine) = (GameBuilder::default(), Engine::new());
    while let Some(game) = reader.read_game(&mut builder)? {
        let mut history = kibitzer::History::from(game?);
        history.truncate(20);
        println!("After move 10: {}", engine.search(history, &Limits::nodes(10_000)).score());
    }
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
