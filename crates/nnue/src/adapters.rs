//! Snapshots of other crates' boards.

#[cfg(feature = "cozy-chess")]
impl TryFrom<&cozy_chess::Board> for crate::Snapshot {
    type Error = crate::SnapshotError;

    #[inline]
    fn try_from(board: &cozy_chess::Board) -> Result<Self, Self::Error> {
        use cozy_chess::{Color, Piece, Rank, Square};

        let mut rooks = 0;
        for color in Color::ALL {
            let rights = board.castle_rights(color);
            for file in [rights.short, rights.long].into_iter().flatten() {
                rooks |= Square::new(file, Rank::First.relative_to(color)).bitboard().0;
            }
        }
        let roles = Piece::ALL.map(|piece| board.pieces(piece).0);
        let colors = Color::ALL.map(|color| board.colors(color).0);
        let turn = crate::Color::ALL[board.side_to_move() as usize];
        Ok(Self::new(roles, colors, turn)?.with_castling_rooks(rooks))
    }
}

#[cfg(feature = "shakmaty")]
impl TryFrom<&shakmaty::Chess> for crate::Snapshot {
    type Error = crate::SnapshotError;

    #[inline]
    fn try_from(position: &shakmaty::Chess) -> Result<Self, Self::Error> {
        use shakmaty::{Position, Role};

        let board = position.board();
        let roles = Role::ALL.map(|role| board.by_role(role).0);
        let turn = position.turn().fold_wb(crate::Color::White, crate::Color::Black);
        let snapshot = Self::new(roles, [board.white().0, board.black().0], turn)?;
        Ok(snapshot.with_castling_rooks(position.castles().castling_rights().0))
    }
}
