//! Telling early that a game never reaches a position.

use std::borrow::Cow;

use kibitzer_board::{Bitboard, Board, Color, Isa, Move, Nag, Rank, Role};

use crate::tree::Sink;

/// Follows a main line until it has a board, or cannot come to it any more.
pub(crate) struct Seeker {
    wanted: Board,
    /// The pawns that must never move, and how many men each side must keep.
    home_pawns: Bitboard,
    men: [u32; 2],
    depth: usize,
    pub is_out_of_reach: bool,
}

impl Seeker {
    pub fn new(wanted: Board) -> Self {
        let (home_pawns, men) = (home_pawns(&wanted), men(&wanted));
        Self { wanted, home_pawns, men, depth: 0, is_out_of_reach: false }
    }
}

#[inline(always)]
fn home_pawns(board: &Board) -> Bitboard {
    let at_home = |color| {
        board.pieces().of(color, Role::Pawn) & Bitboard::rank(Rank::Second.relative_to(color))
    };
    at_home(Color::White) | at_home(Color::Black)
}

#[inline(always)]
fn men(board: &Board) -> [u32; 2] {
    [board.pieces().by_color(Color::White).count(), board.pieces().by_color(Color::Black).count()]
}

impl Sink for Seeker {
    #[inline(always)]
    fn goes_on(&mut self, board: &Board) -> bool {
        let [white, black] = men(board);
        let has_lost_something = (self.home_pawns & !home_pawns(board)).any()
            || white < self.men[0]
            || black < self.men[1];
        self.is_out_of_reach = self.depth == 0 && has_lost_something;
        !self.is_out_of_reach && *board != self.wanted
    }

    fn play(&mut self, _: impl Isa, _: Move) {}

    fn nag(&mut self, _: Nag) {}

    fn comment<'t>(&mut self, _: impl FnOnce() -> Cow<'t, str>) {}

    fn open(&mut self) {
        self.depth += 1;
    }

    fn close(&mut self) {
        self.depth -= 1;
    }
}
