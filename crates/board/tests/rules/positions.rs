//! Pins, checks and the starts of Chess960.

use kibitzer_board::{Bitboard, Color, Move, Position, Role, Square, Variant};
use proptest::prelude::*;

use crate::{
    played, position,
    random::{config, positions},
};

#[test]
fn checks_may_be_discovered_or_given_by_special_moves() {
    for (fen, mv, expected) in [
        ("4k3/8/8/8/4N3/8/8/K3R3 w - -", "Nc3", true),
        ("4k3/8/8/8/4P3/8/8/K3R3 w - -", "e5", false),
        ("5k2/8/8/8/8/8/8/4K2R w K -", "O-O", true),
        ("8/8/8/R2pP2k/8/8/8/K7 w - d6", "exd6", true),
        ("8/2P1k3/8/8/8/8/8/K7 w - -", "c8=N", true),
        ("8/2P1k3/8/8/8/8/8/K7 w - -", "c8=Q", false),
    ] {
        let position = position(fen);
        assert_eq!(position.gives_check(position.parse_san(mv).unwrap()), expected, "{fen} {mv}");
    }
    assert!(!Position::start().gives_check(Move::normal(Square::G1, Square::F6)));
}

#[test]
fn chess960_starts_have_their_standard_numbers() {
    for (number, pieces) in [(0, "bbqnnrkr"), (518, "rnbqkbnr"), (959, "rkrnnqbb")] {
        assert!(Position::chess960(number).unwrap().to_string().starts_with(pieces));
    }
    for number in 0..960 {
        let start = Position::chess960(number).unwrap();
        assert_eq!((start.chess960_number(), start.variant()), (Some(number), Variant::Chess960));
        let double = Position::double_chess960(number, 959 - number).unwrap();
        assert_eq!(double.double_chess960_numbers(), Some([number, 959 - number]));
        assert_eq!(double.chess960_number(), None);
    }
    assert_eq!([960, u32::MAX].map(Position::chess960), [None; 2]);
    let number = |moves| played(moves).position().chess960_number();
    assert_eq!(["", "e4 e5", "Nf3 Nf6 Rg1 Ng8 Rh1 -- Ng1 --"].map(number), [Some(518), None, None]);
}

proptest! {
    #![proptest_config(config(64))]

    #[test]
    fn a_piece_is_pinned_if_lifting_it_exposes_its_king(game in positions()) {
        for (position, color) in game.iter().flat_map(|position| Color::ALL.map(|c| (position, c))) {
            let (pieces, king) = (position.pieces(), position.king(color));
            let mut pinned = Bitboard::EMPTY;
            for square in pieces.by_color(color) & !pieces.by_role(Role::King) {
                let mut lifted = *pieces;
                lifted.set(square, None);
                let new = lifted.attackers(king) & !pieces.attackers(king) & pieces.by_color(!color);
                prop_assert_eq!(position.pinner(square), new.first());
                pinned |= new.first().map_or(Bitboard::EMPTY, |_| square.into());
            }
            prop_assert_eq!(position.pinned(color), pinned);
        }
    }
}
