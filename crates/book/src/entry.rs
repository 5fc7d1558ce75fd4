//! The 16 bytes that a book holds for one move.

use kibitzer_board::{File, Move, MoveKind, Position, Role, Square};

/// One move in one position, as a book stores it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Entry {
    /// The [key](crate::polyglot_key) of the position. Entries with key 0 are a book's header.
    pub key: u64,
    /// The move in Polyglot's encoding, which [`to_move`](Self::to_move) reads.
    pub raw_move: u16,
    /// How often to play it, relative to the position's other moves. 0 means never.
    pub weight: u16,
    /// Whatever a program that learns has left here.
    pub learn: u32,
}

impl Entry {
    pub(crate) const BYTES: usize = 16;

    /// An entry in which nothing has been learnt.
    pub fn new(key: u64, mv: Move, weight: u16) -> Self {
        Self { key, raw_move: encode(mv), weight, learn: 0 }
    }

    /// The legal move that the entry stands for in a position, if there is one.
    pub fn to_move(&self, position: &Position) -> Option<Move> {
        self.among(&position.legal_moves())
    }

    pub(crate) fn among(&self, legal: &[Move]) -> Option<Move> {
        let is_meant = |&mv: &Move| [mv, as_kings_step(mv)].map(encode).contains(&self.raw_move);
        legal.iter().copied().find(is_meant)
    }

    pub(crate) fn from_bytes(bytes: &[u8; Self::BYTES]) -> Self {
        let bits = u128::from_be_bytes(*bytes);
        Self {
            key: (bits >> 64) as u64,
            raw_move: (bits >> 48) as u16,
            weight: (bits >> 32) as u16,
            learn: bits as u32,
        }
    }

    pub(crate) fn to_bytes(self) -> [u8; Self::BYTES] {
        let bits = u128::from(self.key) << 64
            | u128::from(self.raw_move) << 48
            | u128::from(self.weight) << 32
            | u128::from(self.learn);
        bits.to_be_bytes()
    }
}

/// Castling is the king moving onto its rook, as in [`Move`].
pub(crate) fn encode(mv: Move) -> u16 {
    (mv.promotion().map_or(0, Role::index) << 12 | mv.from().index() << 6 | mv.to().index()) as u16
}

/// Some books store castling as `e1g1`. From the e-file, that can be no other move of the king.
fn as_kings_step(mv: Move) -> Move {
    let king = mv.from();
    if mv.kind() != MoveKind::Castle || king.file() != File::E {
        return mv;
    }
    Move::normal(king, Square::new(if mv.to() > king { File::G } else { File::C }, king.rank()))
}
