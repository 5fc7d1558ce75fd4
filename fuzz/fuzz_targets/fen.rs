//! FEN and EPD: what is read can be written and read again, and can be played from.

#![no_main]

use kibitzer_board::{CastlingNotation, Epd, Position, Setup};
use kibitzer_eval::{Classical, Evaluator};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(setup) = text.parse::<Setup>() {
        let written = setup.to_string();
        assert_eq!(written.parse::<Setup>().unwrap().to_string(), written);
    }
    if let Ok(epd) = text.parse::<Epd>() {
        let again: Epd = epd.to_string().parse().unwrap();
        assert_eq!(again.operations, epd.operations);
        assert_eq!(
            again.position().map(|it| it.key()).ok(),
            epd.position().map(|it| it.key()).ok()
        );
    }
    let Ok(position) = text.parse::<Position>() else { return };
    Classical.centipawns(&position);
    let moves = position.legal_moves();
    assert_eq!(moves.len(), position.count_moves());
    for position in moves.iter().map(|&mv| position.play(mv).unwrap()).chain([position]) {
        let again: Position = position.fen(CastlingNotation::Shredder).to_string().parse().unwrap();
        assert_eq!((again.key(), again.board()), (position.key(), position.board()));
        assert_eq!(position.to_string().parse::<Position>().unwrap().board(), position.board());
    }
});
