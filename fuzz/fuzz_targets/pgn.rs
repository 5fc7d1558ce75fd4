//! PGN: a game that is read is written as one game, which reads back the same.

#![no_main]

use kibitzer_pgn::{Error, Reader, Remedy};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for game in Reader::new(bytes).filter_map(|game| game.map_err(|error| error.to_string()).ok()) {
        let written = game.to_string();
        let stands =
            |item: &_| matches!(item, Err(Error::Slip(slip)) if slip.remedy == Remedy::Kept);
        let again: Result<Vec<_>, _> =
            Reader::new(written.as_bytes()).filter(|item| !stands(item)).collect();
        let Ok([again]) = again.as_deref() else { panic!("{written:?} reads as {again:?}") };
        assert_eq!((again.start(), again.moves()), (game.start(), game.moves()), "{written:?}");
        assert_eq!(again.result, game.result, "{written:?}");
        assert_eq!(again.to_string(), written);
    }
});
