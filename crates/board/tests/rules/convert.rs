//! Conversions, checked by playing every move on both sides.

use kibitzer_board::{Move, Position};
use proptest::prelude::*;

use crate::{
    position,
    random::{config, positions},
};

const TRIPLE_CHECK: &str = "4k3/2N5/8/7B/8/8/8/K3R3 b - - 0 1";

#[cfg(feature = "shakmaty")]
mod with_shakmaty {
    use shakmaty::{Chess, Position as _};

    use super::*;

    #[test]
    fn the_start_converts_and_a_triple_check_does_not() {
        assert_eq!(Position::try_from(&Chess::default()), Ok(Position::start()));
        let error = Chess::try_from(&position(TRIPLE_CHECK)).unwrap_err().to_string();
        assert!(error.starts_with("shakmaty does not accept the position: "), "{error}");
        assert_eq!(Position::start().move_to_shakmaty(Move::NULL), None);
    }

    proptest! {
        #![proptest_config(config(24))]

        #[test]
        fn both_crates_play_alike(game in positions()) {
            for ours in game {
                let theirs = Chess::try_from(&ours).unwrap();
                prop_assert_eq!(Position::try_from(&theirs), Ok(ours));
                prop_assert_eq!(theirs.legal_moves().len(), ours.count_moves());
                for their_move in theirs.legal_moves() {
                    let mv = ours.move_from_shakmaty(their_move).unwrap();
                    prop_assert_eq!(ours.move_to_shakmaty(mv), Some(their_move));
                    let next = theirs.clone().play(their_move).unwrap();
                    prop_assert_eq!(Position::try_from(&next), Ok(ours.play(mv).unwrap()));
                    prop_assert_eq!(ours.gives_check(mv), next.is_check());
                }
            }
        }
    }
}

#[cfg(feature = "cozy-chess")]
mod with_cozy_chess {
    use cozy_chess::Board;

    use super::*;

    #[test]
    fn starts_convert_and_nine_pawns_do_not() {
        assert_eq!(Position::try_from(&Board::default()), Ok(Position::start()));
        for number in 0..960 {
            let theirs = Position::try_from(&Board::chess960_startpos(number)).unwrap();
            assert_eq!(theirs.chess960_number(), Some(number));
        }
        assert!(Board::try_from(&position("k7/8/8/8/8/P7/PPPPPPPP/K7 w - - 0 1")).is_err());
        assert_eq!(Position::start().move_to_cozy(Move::NULL), None);
        let late = Board::try_from(&position("k7/8/8/8/8/8/8/KR6 w - - 120 70000")).unwrap();
        assert_eq!((late.halfmove_clock(), late.fullmove_number()), (100, u16::MAX));
    }

    proptest! {
        #![proptest_config(config(24))]

        #[test]
        fn both_crates_play_alike(game in positions()) {
            for ours in game {
                let theirs = Board::try_from(&ours).unwrap();
                prop_assert_eq!(Position::try_from(&theirs).unwrap().to_string(), ours.to_string());
                let pinned = theirs.pinned() & theirs.colors(theirs.side_to_move());
                prop_assert_eq!(ours.pinned(ours.turn()), pinned.into());
                for mv in ours.legal_moves() {
                    let (their_move, mut next) = (ours.move_to_cozy(mv).unwrap(), theirs.clone());
                    prop_assert_eq!(ours.move_from_cozy(their_move), Some(mv));
                    next.try_play(their_move).unwrap();
                    let next = Position::try_from(&next).unwrap();
                    prop_assert_eq!(*next.board(), *ours.play(mv).unwrap().board());
                }
            }
        }
    }
}
