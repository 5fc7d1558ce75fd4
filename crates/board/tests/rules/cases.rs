//! Corners of the rules.

use kibitzer_board::{
    CastlingNotation, Color, Ending, History, Move, ParsePositionError, PieceValues, Position,
    PositionError, Setup, Square, Variant,
};

use crate::position;

fn endings(fen: &str, moves: &str) -> Vec<Option<Ending>> {
    let mut history = History::new(position(fen));
    let play = |text| {
        history.play(history.position().parse_uci(text).unwrap()).unwrap();
        history.ending()
    };
    moves.split(' ').map(play).collect()
}

#[test]
fn rights_without_a_rook_are_dropped_or_refused() {
    let fen = "r3k3/8/8/8/8/8/8/4K2R w KQkq - 0 1";
    assert_eq!(position(fen).to_string(), "r3k3/8/8/8/8/8/8/4K2R w Kq - 0 1");
    assert_eq!((position(fen).perft(1), position(fen).perft(3)), (15, 3616));
    let strict = Position::try_from(fen.parse::<Setup>().unwrap());
    assert_eq!(strict, Err(PositionError::CastlingRight(Square::A1)));
}

#[test]
fn impossible_positions_name_the_rule() {
    for (fen, rule) in [
        ("4k3/8/8/8/8/8/8/K3R3 w - - 0 1", PositionError::OppositeCheck(Color::Black)),
        ("8/8/8/3k4/8/8/8/R7 w - - 0 1", PositionError::MissingKing(Color::White)),
        ("kk6/8/8/8/8/8/8/K7 w - - 0 1", PositionError::ExtraKing(Color::Black)),
        ("8/8/8/8/8/8/k7/K7 w - - 0 1", PositionError::OppositeCheck(Color::Black)),
        ("k6P/8/8/8/8/8/8/K7 w - - 0 1", PositionError::PawnOnBackRank(Square::H8)),
        ("k7/8/8/8/PPPPPPPP/PPPPPPPP/8/K7 w - - 0 1", PositionError::TooManyPieces(Color::White)),
    ] {
        assert_eq!(fen.parse::<Position>(), Err(ParsePositionError::Illegal(rule)));
    }
}

#[test]
fn a_pinned_en_passant_capture_does_not_change_the_position() {
    let moves = "d7d5 h1g3 g8h8 g3h1 h8g8 h1g3 g8h8 g3h1 h8g8";
    let pinned = endings("4r1k1/3p4/8/4P3/8/8/8/4K2N b - - 0 1", moves);
    assert_eq!(pinned[..8], [None; 8]);
    assert_eq!(pinned[8], Some(Ending::Repetition));
    assert_eq!(endings("r5k1/3p4/8/4P3/8/8/8/4K2N b - - 0 1", moves), [None; 9]);
    let key = |square| position(&format!("4r1k1/8/8/3pP3/8/8/8/4K2N w - {square} 0 2")).key();
    assert_eq!(key("d6"), key("-"));
}

#[test]
fn mate_beats_the_fifty_move_rule() {
    let fen = "6k1/5ppp/8/8/8/8/8/1R4K1 w - - 99 120";
    assert_eq!(endings(fen, "b1b8"), [Some(Ending::Checkmate { winner: Color::White })]);
    assert_eq!(endings(fen, "b1b7"), [Some(Ending::FiftyMoves)]);
}

#[test]
fn chess960_tells_castling_from_a_king_step() {
    let start = position("1r3k1r/8/8/8/8/8/8/1R3K1R w HBhb - 0 1");
    assert_eq!(start, position("1r3k1r/8/8/8/8/8/8/1R3K1R w KQkq - 0 1"));
    assert_eq!((start.variant(), start.perft(1), start.perft(3)), (Variant::Chess960, 26, 12937));
    for (uci, san, rank) in
        [("f1h1", "O-O", "1R3RK1"), ("f1g1", "Kg1", "1R4KR"), ("f1b1", "O-O-O", "2KR3R")]
    {
        let mv = start.parse_uci(uci).unwrap();
        assert_eq!(start.san(mv).unwrap().to_string().trim_end_matches('+'), san);
        let fen = start.play(mv).unwrap().fen(CastlingNotation::Shredder).to_string();
        assert_eq!(fen, format!("1r3k1r/8/8/8/8/8/8/{rank} b hb - 1 1"));
    }
}

#[test]
fn material_draws() {
    for (ranks, drawn) in [
        ("k7/8/8/8/8/8/8/K7", true),
        ("k7/8/8/8/8/8/8/KN6", true),
        ("kb6/8/8/8/8/8/8/K1B5", true),
        ("kb6/8/8/8/8/8/8/KB6", false),
        ("kn6/8/8/8/8/8/8/KN6", false),
        ("k7/8/8/8/8/8/8/KNN5", false),
        ("k7/8/8/8/8/8/P7/K7", false),
    ] {
        let pieces = *position(&format!("{ranks} w - - 0 1")).pieces();
        assert_eq!(pieces.is_insufficient_material(), drawn, "{ranks}");
    }
}

#[test]
fn exchanges() {
    for (fen, san, gain) in [
        ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - - 0 1", "Rxd5", 100),
        ("3rk3/3r4/8/3p4/8/8/3R4/3RK3 w - - 0 1", "Rxd5", -400),
        ("4k3/3p4/8/8/8/8/3R4/3RK3 w - - 0 1", "Rxd7", 100),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1", "exd6", 100),
        ("r3k3/1P6/8/8/8/8/8/4K3 w - - 0 1", "b8=Q", -100),
    ] {
        let position = position(fen);
        let mv = position.parse_san(san).unwrap();
        assert_eq!(position.exchange(mv, &PieceValues::CLASSIC), gain, "{fen}");
    }
}

#[test]
fn a_null_move_is_refused_only_in_check() {
    assert_eq!(Position::start().play(Move::NULL).unwrap().turn(), Color::Black);
    assert!(position("4k3/8/8/8/8/8/8/K3R3 b - - 0 1").play(Move::NULL).is_err());
}
