//! Moves as text: what is accepted is legal, and every legal move reads back as itself.

#![no_main]

use kibitzer_board::{Move, San, UciMove};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&first, rest)) = bytes.split_first() else { return };
    let mut position = kibitzer_fuzz::start(first);
    for word in String::from_utf8_lossy(rest).split(' ') {
        if let Ok(san) = word.parse::<San>() {
            let again: San = san.to_string().parse().unwrap();
            assert_eq!(again.to_move(&position).ok(), san.to_move(&position).ok());
        }
        if let Ok(uci) = word.parse::<UciMove>() {
            assert_eq!(uci.to_string().parse(), Ok(uci));
        }
        position = match position.parse_san(word).or_else(|_| position.parse_uci(word)) {
            Ok(Move::NULL) => position.pass().unwrap(),
            Ok(mv) => position.play(mv).unwrap(),
            Err(_) => position,
        };
    }
    for mv in position.legal_moves() {
        assert_eq!(position.parse_san(&position.san(mv).unwrap().to_string()), Ok(mv));
        assert_eq!(position.parse_uci(&mv.to_uci(position.variant()).to_string()), Ok(mv));
    }
});
