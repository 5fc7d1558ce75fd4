//! The first field of a FEN.

use super::fen::next_word;
use crate::{Bitboard, FenError, File, Piece, Pieces, Rank, Square};

/// The cell of a slash. That of a piece is twice its role, counted from 1, plus its colour.
const SLASH: u8 = 16;
/// Eight squares and a slash.
const ROW_CELLS: usize = 9;
const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

/// For each byte, the cell that it fills and how many it advances. Bad ones advance too far.
static STEPS: [(u8, u8); 256] = {
    let mut steps = [(0, u8::MAX); 256];
    steps[b'/' as usize] = (SLASH, 1);
    let mut index = 0;
    while index < Piece::ALL.len() {
        steps[Piece::ALL[index].to_char() as usize] = (index as u8 + 2, 1);
        steps[b'1' as usize + index % 8] = (0, index as u8 % 8 + 1);
        index += 1;
    }
    steps
};

/// Takes the placement off the front of `text`.
#[inline]
pub(super) fn take(text: &mut &str) -> Result<Pieces, FenError> {
    if let Some((pieces, length)) = parse_quickly(text.as_bytes()) {
        *text = &text[length..];
        return Ok(pieces);
    }
    parse_plainly(next_word(text).ok_or(FenError::Missing("piece placement"))?)
}

/// A good placement that a space follows, and its length. No branch depends on the pieces.
#[inline]
fn parse_quickly(text: &[u8]) -> Option<(Pieces, usize)> {
    let (mut cells, mut filled) = ([0; 128], 0_usize);
    let length = text.iter().take(8 * ROW_CELLS).position(|&byte| {
        let (cell, width) = STEPS[usize::from(byte)];
        cells[filled % 128] = cell;
        filled += usize::from(width);
        byte == b' '
    })?;
    // One bitboard for each bit of the cells.
    let mut bits = [0; 4];
    let mut is_good = filled == 8 * ROW_CELLS - 1 + usize::from(u8::MAX);
    for (index, row) in cells.as_chunks::<ROW_CELLS>().0[..8].iter().enumerate() {
        let [squares @ .., end] = *row;
        let squares = u64::from_le_bytes(squares);
        is_good &= (squares & (EACH_BYTE * u64::from(SLASH)) == 0) & (end == SLASH || index == 7);
        for (shift, bit) in bits.iter_mut().enumerate() {
            let rank = (squares >> shift & EACH_BYTE).wrapping_mul(0x0102_0408_1020_4080) >> 56;
            *bit = *bit << 8 | rank;
        }
    }
    let [black, one, two, four] = bits.map(Bitboard);
    let roles = [
        one & !two & !four,
        two & !one & !four,
        one & two,
        four & !one & !two,
        four & one,
        four & two,
    ];
    is_good.then_some((Pieces { roles, colors: [(one | two | four) ^ black, black] }, length))
}

fn parse_plainly(text: &str) -> Result<Pieces, FenError> {
    let ranks = text.split('/').count();
    if ranks != 8 {
        return Err(FenError::RankCount(ranks));
    }
    let mut pieces = Pieces::EMPTY;
    for (row, rank) in text.split('/').zip(Rank::ALL.into_iter().rev()) {
        let mut filled = 0;
        for letter in row.chars() {
            let file = File::from_index(filled).ok_or(FenError::RankLength(rank))?;
            if let '1'..='8' = letter {
                filled += letter as usize - '0' as usize;
            } else {
                let piece = Piece::from_char(letter).ok_or(FenError::Piece(letter))?;
                pieces.toggle(piece.color(), piece.role(), Square::new(file, rank).into());
                filled += 1;
            }
        }
        if filled != 8 {
            return Err(FenError::RankLength(rank));
        }
    }
    Ok(pieces)
}

/// Writes the placement and a space, and returns their length.
pub(super) fn write(pieces: &Pieces, out: &mut [u8; 128]) -> usize {
    let mut letters = [0; 64];
    for (square, piece) in pieces.iter() {
        letters[square.index()] = piece.to_char() as u8;
    }
    let mut length = 0;
    for row in letters.as_chunks::<8>().0.iter().rev() {
        let mut gap = 0;
        for &letter in row {
            // A longer gap overwrites the digit of the shorter one.
            let if_empty = u8::from(letter == 0).wrapping_neg();
            gap = (gap + 1) & if_empty;
            length -= usize::from(gap > 1);
            out[length % 128] = letter | (b'0' + gap) & if_empty;
            length += 1;
        }
        out[length % 128] = b'/';
        length += 1;
    }
    out[length - 1] = b' ';
    length
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_parser_agrees_with_the_plain_one_after_any_edit() {
        let good = "r3k2r/1P1p2P1/8/2QnNq2/44/bB6/p1P2P1p/R3K2R";
        for (at, removed) in (0..good.len()).flat_map(|at| [(at, 0), (at, 1)]) {
            for added in ["", "/", "0", "1", "8", "9", "K", "p", "x", "é", "8/", "88888888"] {
                let text = [&good[..at], added, &good[at + removed..]].concat();
                let quick = parse_quickly([&text, " w"].concat().as_bytes());
                assert_eq!(quick, parse_plainly(&text).ok().map(|it| (it, text.len())), "{text}");
            }
        }
    }
}
