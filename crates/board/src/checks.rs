//! Pins and checks.

use crate::{Bitboard, Color, Move, Position, Square, attacks};

impl Position {
    /// The pieces of a side that stand alone between their king and an enemy bishop, rook or queen
    /// that would attack it.
    ///
    /// ```
    /// use kibitzer_board::{Color, Position, Square};
    ///
    /// let position: Position = "4k3/8/2n5/1B6/8/8/8/4K2R w K - 0 1".parse()?;
    /// assert_eq!(position.pinned(Color::Black), Square::C6.into());
    /// assert_eq!(position.pinner(Square::C6), Some(Square::B5));
    /// assert!(position.gives_check(position.parse_san("Rh8")?));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn pinned(&self, color: Color) -> Bitboard {
        self.pins(color).map(|(pinned, _)| pinned).collect()
    }

    /// The square of the piece that pins the one on `square` to its king, if any does.
    pub fn pinner(&self, square: Square) -> Option<Square> {
        let mut pins = self.pins(self.piece_at(square)?.color());
        pins.find_map(|(pinned, pinner)| (pinned == square).then_some(pinner))
    }

    /// Whether a move is legal and gives check, directly or by discovery.
    pub fn gives_check(&self, mv: Move) -> bool {
        self.play(mv).is_ok_and(|next| next.is_check())
    }

    /// Each pinned piece of a side, with its pinner.
    fn pins(&self, color: Color) -> impl Iterator<Item = (Square, Square)> {
        let (pieces, king) = (self.pieces(), self.king(color));
        let aimed = (attacks::bishop_rays(king) & pieces.diagonal_sliders())
            | (attacks::rook_rays(king) & pieces.straight_sliders());
        (aimed & pieces.by_color(!color)).into_iter().filter_map(move |slider| {
            let blockers = attacks::between(king, slider) & pieces.occupied();
            let own = (blockers & pieces.by_color(color)).first()?;
            (!blockers.several()).then_some((own, slider))
        })
    }
}
