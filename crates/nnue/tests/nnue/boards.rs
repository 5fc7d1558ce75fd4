//! Positions from other boards than ours.

use kibitzer_board::Square;
use kibitzer_nnue::{Color, Snapshot, SnapshotError};

use crate::support::{LAYOUTS, random_weights};

const KINGS: u64 = 1 | 1 << 63;

#[test]
fn placements_that_no_network_can_index_are_errors() {
    let new = |pawns: u64, kings: u64| {
        Snapshot::new(
            [pawns, 0, 0, 0, 0, kings],
            [pawns | kings & 0xFF, kings & !0xFF],
            Color::White,
        )
    };
    assert_eq!(new(0x7FFF_FFFF << 8, KINGS), Err(SnapshotError::TooManyPieces(33)));
    assert_eq!(new(0, 1), Err(SnapshotError::Kings(Color::Black)));
    assert_eq!(new(0, KINGS | 2), Err(SnapshotError::Kings(Color::White)));
    assert_eq!(new(2, KINGS), Err(SnapshotError::PawnOnBackRank(Square::B1)));
    assert_eq!(new(1, KINGS), Err(SnapshotError::Inconsistent));
}

#[test]
fn the_most_crowded_placements_evaluate() {
    let (crowd, dark) = (0x007C_7C7C_7C7C_7C00, 0xAA55_AA55_AA55_AA55);
    for network in LAYOUTS.map(|name| random_weights(name).build()) {
        let mut evaluator = network.evaluator();
        for role in 0..5 {
            let mut roles = [0, 0, 0, 0, 0, KINGS];
            roles[role] = crowd;
            let snapshot =
                Snapshot::new(roles, [crowd & dark | 1, crowd & !dark | 1 << 63], Color::Black)
                    .unwrap();
            assert_eq!(evaluator.output(snapshot), network.output(snapshot));
        }
    }
}

#[test]
#[cfg(feature = "cozy-chess")]
fn cozy_chess_boards_give_our_snapshots() {
    for position in &crate::support::Random(1).game(200) {
        let board: cozy_chess::Board = position.to_string().parse().unwrap();
        assert_eq!(Snapshot::try_from(&board), Ok(position.into()));
    }
}

#[test]
#[cfg(feature = "shakmaty")]
fn shakmaty_positions_give_our_snapshots() {
    for position in &crate::support::Random(1).game(200) {
        let fen: shakmaty::fen::Fen = position.to_string().parse().unwrap();
        let chess: shakmaty::Chess = fen.into_position(shakmaty::CastlingMode::Standard).unwrap();
        assert_eq!(Snapshot::try_from(&chess), Ok(position.into()));
    }
}
