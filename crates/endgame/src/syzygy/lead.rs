//! The lead group: the pieces that decide how the board is reflected, and their digit of the index.
//!
//! Squares are numbers here, from a1 = 0 to h8 = 63.

use kibitzer_board::Bitboard;

pub const THREE_PIECES_RANGE: u64 = 31_332;
pub const TWO_KINGS_RANGE: u64 = 462;

/// `BINOMIAL[k][n]` is n choose k.
pub static BINOMIAL: [[u32; 64]; 8] = {
    let mut table = [[0; 64]; 8];
    table[0] = [1; 64];
    let mut cell = 64;
    while cell < 8 * 64 {
        let (k, n) = (cell / 64, cell % 64);
        if n > 0 {
            table[k][n] = table[k][n - 1] + table[k - 1][n - 1];
        }
        cell += 1;
    }
    table
};

/// A symmetry of the board: an XOR of the square, and then perhaps a swap of file and rank.
#[derive(Clone, Copy)]
pub struct Reflection {
    flip: usize,
    transpose: bool,
}

impl Reflection {
    #[inline(always)]
    pub fn flip(flip: usize) -> Self {
        Self { flip, transpose: false }
    }

    /// Brings the first square into the triangle a1, d1, d4, and the first one that is off the
    /// diagonal below it. Any flip of the board beforehand makes no difference.
    #[inline(always)]
    pub fn without_pawns<const N: usize>(lead: [usize; N]) -> Self {
        let flip = ((lead[0] >> 2 & 1) * 7) | ((lead[0] >> 5 & 1) * 56);
        let height = |square: usize| ((square ^ flip) / 8) as i32 - ((square ^ flip) % 8) as i32;
        // The weights let an earlier square outvote all later ones.
        let above = lead.into_iter().fold(0, |sum, square| 16 * sum + height(square));
        Self { flip, transpose: above > 0 }
    }

    #[inline(always)]
    pub fn of(self, square: usize) -> usize {
        let square = square ^ self.flip;
        (if self.transpose { square >> 3 | square << 3 } else { square }) & 63
    }

    #[inline(always)]
    pub fn of_all(self, squares: Bitboard) -> Bitboard {
        Bitboard(squares.into_iter().fold(0, |all, square| all | 1 << self.of(square.index())))
    }
}

const fn on_diagonal(square: usize) -> bool {
    square / 8 == square % 8
}

/// Numbers the squares below the diagonal of a board with so many files, in ascending order.
const fn below_diagonal(square: usize, files: usize) -> usize {
    let (rank, file) = (square / 8, square % 8);
    rank * files + file - (rank + 1) * (rank + 2) / 2
}

/// The digit of three reflected pieces.
#[inline(always)]
pub fn three_pieces([x, y, z]: [usize; 3]) -> u64 {
    let (a, b) = (usize::from(y > x), usize::from(z > x) + usize::from(z > y));
    let digit = if !on_diagonal(x) {
        3906 * below_diagonal(x, 4) + 62 * (y - a) + z - b
    } else if !on_diagonal(y) {
        23_436 + 1736 * (x / 8) + 62 * below_diagonal(y, 8) + z - b
    } else if !on_diagonal(z) {
        30_380 + 196 * (x / 8) + 28 * (y / 8 - a) + below_diagonal(z, 8)
    } else {
        31_164 + 42 * (x / 8) + 6 * (y / 8 - a) + z / 8 - b
    };
    digit as u64
}

/// The digit of two reflected kings.
#[inline(always)]
pub fn two_kings([x, y]: [usize; 2]) -> u64 {
    static DIGITS: [[u16; 64]; 28] = {
        const TRIANGLE: [usize; 10] = [1, 2, 3, 10, 11, 19, 0, 9, 18, 27];
        let (mut digits, mut next, mut step) = ([[0; 64]; 28], 0, 0);
        // The placements with both kings on the diagonal come in a second round.
        while step < 2 * 640 {
            let (x, y) = (TRIANGLE[step / 64 % 10], step % 64);
            let apart = (x / 8).abs_diff(y / 8) > 1 || (x % 8).abs_diff(y % 8) > 1;
            let reflected_away = on_diagonal(x) && y / 8 > y % 8;
            if apart && !reflected_away && (on_diagonal(x) && on_diagonal(y)) == (step >= 640) {
                digits[x][y] = next;
                next += 1;
            }
            step += 1;
        }
        digits
    };
    DIGITS[x][y].into()
}

/// From 47 on a2 down to 0 on e7.
const fn priority(square: usize) -> usize {
    let file = square % 8;
    let from_edge = if file < 4 { file } else { 7 - file };
    47 - 12 * from_edge - 2 * (square / 8 - 1) - file / 4
}

/// The square of the leading pawn, after the flip that a swap of the colours needs.
#[inline(always)]
pub fn leading_pawn(pawns: Bitboard, flip: usize) -> usize {
    let squares = pawns.into_iter().map(|square| square.index() ^ flip);
    squares.max_by_key(|&square| priority(square)).unwrap_or(8)
}

/// For so many leading pawns, the first digit with the leading one on a square of files a to d.
/// The eighth rank holds each column's range.
static FIRST_PAWN_DIGIT: [[u32; 64]; 8] = {
    let (mut table, mut cell) = ([[0; 64]; 8], 64);
    while cell < 8 * 64 {
        let (pawns, square) = (cell / 64, cell % 64);
        if square >= 16 {
            let behind = square - 8;
            table[pawns][square] = table[pawns][behind] + BINOMIAL[pawns - 1][priority(behind)];
        }
        cell += 1;
    }
    table
};

pub fn pawns_range(count: usize, column: usize) -> u64 {
    FIRST_PAWN_DIGIT[count][56 + column].into()
}

/// The digit of the reflected leading pawns, of which the one on `leader` has the highest priority.
#[inline(always)]
pub fn pawns(pawns: Bitboard, leader: usize) -> u64 {
    let others = Bitboard(pawns.0 ^ 1 << leader).into_iter();
    let priorities = Bitboard(others.fold(0, |all, square| all | 1 << priority(square.index())));
    let terms = priorities.into_iter().zip(&BINOMIAL[1..]).map(|(it, row)| row[it.index()]);
    u64::from(FIRST_PAWN_DIGIT[pawns.count() as usize][leader] + terms.sum::<u32>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_are_those_of_the_format() {
        assert_eq!([0, 1, 2, 3].map(|it| pawns_range(2, it)), [252, 180, 108, 36]);
        assert_eq!([0, 1, 2, 3].map(|it| pawns_range(5, it)), [700_336, 178_696, 23_176, 496]);
        assert_eq!([[2, 0], [0, 2], [0, 18], [27, 63]].map(two_kings), [58, 339, 441, 461]);
        assert_eq!(three_pieces([27, 63, 54]), THREE_PIECES_RANGE - 1);
    }
}
