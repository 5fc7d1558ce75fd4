//! Counting the leaves of the tree of legal moves.

use crate::{Board, Color, Isa, Move, MoveSink, Position, Role, Selection, with_isa};

impl Position {
    /// The number of ways to play `depth` plies from here. The last ply is counted, not played.
    ///
    /// ```
    /// assert_eq!(kibitzer_board::Position::start().perft(4), 197_281);
    /// ```
    pub fn perft(&self, depth: u8) -> u64 {
        with_isa!(|isa| self.board().perft_with(isa, depth))
    }
}

impl Board {
    /// [`Position::perft`] for a chosen instruction set.
    #[inline]
    pub fn perft_with(&self, isa: impl Isa, depth: u8) -> u64 {
        match (depth, self.turn) {
            (0, _) => 1,
            (1, Color::White) => leaves::<_, true>(isa, self),
            (1, Color::Black) => leaves::<_, false>(isa, self),
            (_, Color::White) => descend::<_, true>(isa, self, depth),
            (_, Color::Black) => descend::<_, false>(isa, self, depth),
        }
    }
}

const fn side(white: bool) -> Color {
    if white { Color::White } else { Color::Black }
}

#[inline(never)]
fn leaves<I: Isa, const WHITE: bool>(isa: I, board: &Board) -> u64 {
    isa.run(
        #[inline(always)]
        move || board.count_as(isa, side(WHITE)) as u64,
    )
}

#[inline(never)]
fn descend<I: Isa, const WHITE: bool>(isa: I, board: &Board, depth: u8) -> u64 {
    isa.run(
        #[inline(always)]
        move || {
            let mut walker = Walker::<I, WHITE> { isa, board, depth: depth - 1, leaves: 0 };
            board.generate_as(isa, side(WHITE), Selection::All, &mut walker);
            walker.leaves
        },
    )
}

/// Plays each move as it is generated.
struct Walker<'a, I, const WHITE: bool> {
    isa: I,
    board: &'a Board,
    depth: u8,
    leaves: u64,
}

impl<I: Isa, const WHITE: bool> MoveSink for Walker<'_, I, WHITE> {
    #[inline(always)]
    fn add(&mut self, role: Role, mv: Move) {
        let next = self.board.play_as(self.isa, side(WHITE), role, mv);
        self.leaves += match (self.depth, WHITE) {
            (1, true) => leaves::<I, false>(self.isa, &next),
            (1, false) => leaves::<I, true>(self.isa, &next),
            (depth, true) => descend::<I, false>(self.isa, &next, depth),
            (depth, false) => descend::<I, true>(self.isa, &next, depth),
        };
    }
}
