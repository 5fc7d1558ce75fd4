//! Which pieces can be seen from a square.
//!
//! Rows of weights stream through the caches between any two calls, and the board's large tables
//! of slider attacks would miss every time. This takes two cache lines for a square.

use kibitzer_board::{Color, Square, attacks};

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Sight {
    /// The squares below and above on the two diagonals, the rank and the file.
    lines: [[u64; 2]; 4],
    pub knight: u64,
    pub king: u64,
    /// What a white and a black pawn attack.
    pub pawn: [u64; 2],
}

impl Sight {
    pub fn new(square: Square) -> Self {
        let (file, rank) = (square.file().index() as i32, square.rank().index() as i32);
        let ray = |right: i32, up: i32| {
            let steps = (1..8).map(|step| (file + step * right, rank + step * up));
            let on_board =
                steps.filter(|(file, rank)| (0..8).contains(file) && (0..8).contains(rank));
            on_board.map(|(file, rank)| 1u64 << (8 * rank + file)).sum()
        };
        Self {
            lines: [(1, 1), (-1, 1), (1, 0), (0, 1)]
                .map(|(right, up)| [ray(-right, -up), ray(right, up)]),
            knight: attacks::knight(square).0,
            king: attacks::king(square).0,
            pawn: Color::ALL.map(|color| attacks::pawn(color, square).0),
        }
    }

    /// On each of the four lines, the nearest of `below` downwards and of `above` upwards.
    #[inline(always)]
    pub fn nearest(&self, below: u64, above: u64) -> [u64; 4] {
        let mut ends = [0; 4];
        for (ends, [lower, upper]) in ends.iter_mut().zip(self.lines) {
            let (lower, upper) = (lower & below, upper & above);
            *ends = lower & 1 << (lower | 1).ilog2() | upper & upper.wrapping_neg();
        }
        ends
    }
}
