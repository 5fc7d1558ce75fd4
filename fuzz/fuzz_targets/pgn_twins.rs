//! PGN, three ways: the fast path agrees with the plain reader on any bytes, and pgn-reader agrees
//! with us on what we write.

#![no_main]

use kibitzer_pgn::{GameBuilder, Scanner, pgn_reader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut fast, mut lines) = (Scanner::new(bytes), Scanner::new(bytes));
    let mut texts = Scanner::new(bytes);
    let mut plain = Scanner::new(bytes).without_fast_path();
    loop {
        let [game, expected] = [&mut fast, &mut plain].map(|scanner| {
            let game = scanner.next_game()?.and_then(|game| Ok((game.offset(), game.game()?)));
            Some(game.map_err(|error| error.to_string()))
        });
        assert_eq!(game, expected);
        let line = lines.next_game().map(|game| game?.main_line());
        let Some(game) = game else { return assert!(line.is_none()) };
        let line = line.unwrap().map_err(|error| error.to_string());
        assert_eq!(line, game.as_ref().map(|(_, game)| game.into()).map_err(Clone::clone));
        let text = texts.next_game().unwrap().and_then(|game| game.to_pgn());
        assert_eq!(text.ok(), game.as_ref().ok().map(|(_, game)| game.to_string()));

        let Ok((_, mut game)) = game else { continue };
        // pgn-reader takes neither long tags nor every escape, which is not what is compared here.
        (game.tags, game.preface) = Default::default();
        let written = game.to_string();
        let theirs =
            pgn_reader::Reader::new(written.as_bytes()).read_game(&mut GameBuilder::default());
        let ours = kibitzer_pgn::Reader::new(written.as_bytes()).last();
        assert_eq!(theirs.unwrap().unwrap(), Ok(ours.unwrap().unwrap()), "{written:?}");
    }
});
