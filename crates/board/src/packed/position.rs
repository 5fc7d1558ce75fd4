//! A position in 32 bytes.

use super::{Kind, PackError, UnpackError, checksum};
use crate::{Bitboard, Color, File, Position, Rank, Role, Setup, Square, Variant};

/// The occupied squares, half a byte for each piece, and the flags.
pub(super) type PackedBoard = [u8; 25];

/// A piece's code is its role from 0 to 5 or this, plus [`BLACK_PIECE`].
const CASTLING_ROOK: u8 = 6;
const BLACK_PIECE: u8 = 8;

/// The flags hold the file of the en passant square in their low three bits.
const EN_PASSANT: u8 = 8;
const BLACK_TO_MOVE: u8 = 16;
const CHESS960: u8 = 32;

impl Position {
    /// The whole position, with a version and a checksum. Equal positions give equal bytes.
    ///
    /// ```
    /// use kibitzer_board::Position;
    ///
    /// let bytes: [u8; 32] = Position::start().to_packed()?;
    /// assert_eq!(Position::from_packed(&bytes)?, Position::start());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a counter is above 65,535.
    pub fn to_packed(&self) -> Result<[u8; 32], PackError> {
        let counter = |count| u16::try_from(count).map(u16::to_le_bytes).map_err(|_| PackError);
        let mut bytes = [Kind::Position.first_byte(); 32];
        bytes[1..26].copy_from_slice(&pack_board(self));
        bytes[26..28].copy_from_slice(&counter(self.halfmove_clock())?);
        bytes[28..30].copy_from_slice(&counter(self.fullmove_number())?);
        let sum = checksum(&bytes[..30]);
        bytes[30..].copy_from_slice(&sum);
        Ok(bytes)
    }

    /// Reads what [`to_packed`](Self::to_packed) wrote.
    ///
    /// # Errors
    ///
    /// If the bytes are damaged, or of another kind or version.
    pub fn from_packed(bytes: &[u8]) -> Result<Self, UnpackError> {
        let Some((board, &[a, b, c, d])) = Kind::Position.contents(bytes)?.split_first_chunk()
        else {
            return Err(UnpackError::Invalid("length"));
        };
        unpack(board, u16::from_le_bytes([a, b]).into(), u16::from_le_bytes([c, d]).into())
    }
}

pub(super) fn pack_board(position: &Position) -> PackedBoard {
    let (mut bytes, occupied) = ([0; 25], position.pieces().occupied());
    bytes[..8].copy_from_slice(&occupied.0.to_le_bytes());
    let pieces = occupied.into_iter().filter_map(|at| Some((at, position.piece_at(at)?)));
    for (index, (square, piece)) in pieces.enumerate() {
        let may_castle = position.castling_rooks().contains(square);
        let role = if may_castle { CASTLING_ROOK } else { piece.role().index() as u8 };
        let code = role | flag(piece.color() == Color::Black, BLACK_PIECE);
        bytes[8 + index / 2] |= code << (index % 2 * 4);
    }
    bytes[24] = position.en_passant().map_or(0, |passed| EN_PASSANT | passed.file().index() as u8)
        | flag(position.turn() == Color::Black, BLACK_TO_MOVE)
        | flag(position.variant() == Variant::Chess960, CHESS960);
    bytes
}

pub(super) fn unpack(
    board: &PackedBoard,
    halfmove_clock: u32,
    fullmove_number: u32,
) -> Result<Position, UnpackError> {
    let color = |bits: u8| if bits == 0 { Color::White } else { Color::Black };
    let flags = board[24];
    let turn = color(flags & BLACK_TO_MOVE);
    let passed = Square::new(File::ALL[usize::from(flags & 7)], Rank::Sixth.relative_to(turn));
    let mut setup = Setup {
        turn,
        en_passant: (flags & EN_PASSANT != 0).then_some(passed),
        halfmove_clock,
        fullmove_number,
        variant: if flags & CHESS960 == 0 { Variant::Standard } else { Variant::Chess960 },
        ..Setup::EMPTY
    };
    let occupied = Bitboard(u64::from_le_bytes(core::array::from_fn(|index| board[index])));
    let codes = board[8..24].iter().flat_map(|byte| [byte & 15, byte >> 4]);
    for (square, code) in occupied.into_iter().zip(codes) {
        let role = match code & !BLACK_PIECE {
            CASTLING_ROOK => {
                setup.castling_rooks |= square;
                Role::Rook
            }
            role => *Role::ALL.get(usize::from(role)).ok_or(UnpackError::Invalid("piece"))?,
        };
        setup.pieces.toggle(color(code & BLACK_PIECE), role, square.into());
    }
    // Packing again shows any bit that was passed over.
    let position = Position::try_from(setup)?;
    let is_exact = pack_board(&position) == *board && fullmove_number > 0;
    is_exact.then_some(position).ok_or(UnpackError::Invalid("position"))
}

fn flag(is_set: bool, bit: u8) -> u8 {
    if is_set { bit } else { 0 }
}
