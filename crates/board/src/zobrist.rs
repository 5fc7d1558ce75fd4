//! The random numbers that hash keys are made of.

use crate::{Bitboard, Board, Color, Piece, Square};

/// The `n`th output of SplitMix64.
const fn random(n: usize) -> u64 {
    let mut x = (n as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    x = (x ^ x >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    x = (x ^ x >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    x ^ x >> 31
}

/// All zeros, so that emptying an empty square needs no branch.
const EMPTY_ROW: usize = 12;
const CASTLING_ROW: usize = 13;
const EN_PASSANT_ROW: usize = 14;
const ROWS: usize = 15;

static KEYS: [[u64; 64]; ROWS] = {
    let mut keys = [[0; 64]; ROWS];
    let mut n = 0;
    while n < ROWS * 64 {
        keys[n / 64][n % 64] = random(n);
        n += 1;
    }
    keys[EMPTY_ROW] = [0; 64];
    keys
};

pub const BLACK_TO_MOVE: u64 = random(ROWS * 64);

#[inline(always)]
pub fn occupant(piece: Option<Piece>, square: Square) -> u64 {
    KEYS[piece.map_or(EMPTY_ROW, Piece::index)][square.index()]
}

#[inline(always)]
pub fn castling(rooks: Bitboard) -> u64 {
    let mut key = 0;
    for rook in rooks {
        key ^= KEYS[CASTLING_ROW][rook.index()];
    }
    key
}

#[inline(always)]
pub fn en_passant(square: Option<Square>) -> u64 {
    square.map_or(0, |square| KEYS[EN_PASSANT_ROW][square.index()])
}

/// A board's key from scratch.
pub fn board(board: &Board) -> u64 {
    let turn = if board.turn == Color::Black { BLACK_TO_MOVE } else { 0 };
    let state = turn ^ castling(board.castling_rooks) ^ en_passant(board.en_passant);
    board.pieces.iter().fold(state, |key, (square, piece)| key ^ occupant(Some(piece), square))
}
