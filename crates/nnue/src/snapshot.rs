//! All that a network needs to know of a position, whichever crate's board it came from.

use kibitzer_board::{Bitboard, Color, Pieces, Position, Role, Square};
use kibitzer_eval::Phase;

/// Eight bitboards, the side to move and the castling rights, checked to be fit for any network.
///
/// It need not be a legal position. Make one from a [`Position`], from another crate's board (see
/// the crate's features), or from plain bitboards with a1 as bit 0 and h8 as bit 63:
///
/// ```
/// use kibitzer_nnue::{Color, Snapshot, SnapshotError};
///
/// let (pawn, white_king, black_king) = (1 << 12, 1 << 4, 1 << 60);
/// let roles = [pawn, 0, 0, 0, 0, white_king | black_king];
/// assert!(Snapshot::new(roles, [pawn | white_king, black_king], Color::White).is_ok());
/// assert_eq!(Snapshot::new(roles, [0, 0], Color::White), Err(SnapshotError::Inconsistent));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Snapshot {
    pub(crate) pieces: Pieces,
    castling_rooks: Bitboard,
    pub(crate) turn: Color,
}

/// Why networks cannot evaluate a placement of pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The bitboards contradict each other.
    #[error("an occupied square does not have exactly one role and one colour")]
    Inconsistent,
    /// There is no bucket for so many pieces.
    #[error("there are {0} pieces; a network evaluates at most 32")]
    TooManyPieces(u32),
    /// A side has no king, or several.
    #[error("{0} does not have exactly one king")]
    Kings(Color),
    /// A pawn stands on the first or the eighth rank.
    #[error("a pawn stands on {0}, on a back rank")]
    PawnOnBackRank(Square),
}

impl Snapshot {
    /// Takes bitboards from pawn to king, and White's then Black's. Nobody may castle.
    #[inline]
    pub fn new(roles: [u64; 6], colors: [u64; 2], turn: Color) -> Result<Self, SnapshotError> {
        let pieces = Pieces::from_bitboards(roles.map(Bitboard), colors.map(Bitboard));
        Self::from_pieces(pieces.ok_or(SnapshotError::Inconsistent)?, turn)
    }

    /// The same from [`Pieces`].
    #[inline]
    pub fn from_pieces(pieces: Pieces, turn: Color) -> Result<Self, SnapshotError> {
        let count = pieces.occupied().count();
        if count > 32 {
            return Err(SnapshotError::TooManyPieces(count));
        }
        for color in Color::ALL {
            let kings = pieces.of(color, Role::King);
            if kings.is_empty() || kings.several() {
                return Err(SnapshotError::Kings(color));
            }
        }
        match (pieces.by_role(Role::Pawn) & Bitboard::BACK_RANKS).first() {
            Some(square) => Err(SnapshotError::PawnOnBackRank(square)),
            None => Ok(Self { pieces, castling_rooks: Bitboard::EMPTY, turn }),
        }
    }

    /// Sets the squares of the rooks that may castle. Only 773-input networks look at them.
    #[inline]
    #[must_use]
    pub fn with_castling_rooks(self, rooks: u64) -> Self {
        Self { castling_rooks: Bitboard(rooks), ..self }
    }

    /// The side to move.
    pub fn turn(&self) -> Color {
        self.turn
    }

    /// What a [`Scale`](crate::Scale) needs for centipawns and win/draw/loss, given the plies played.
    pub fn phase(&self, game_ply: u32) -> Phase {
        Phase::new(&self.pieces, game_ply)
    }

    #[inline(always)]
    pub(crate) fn king(&self, color: Color) -> u32 {
        self.pieces.of(color, Role::King).0.trailing_zeros() % 64
    }

    /// The last five of the 773 inputs, as bits: Black to move, then the rights K, Q, k and q.
    pub(crate) fn state_bits(&self) -> u64 {
        let rights = |color, back_rank: u64| {
            let (rooks, below) =
                (self.castling_rooks.0 & back_rank, (1u64 << self.king(color)) - 1);
            u64::from(rooks & !below != 0) | u64::from(rooks & below != 0) << 1
        };
        self.turn.index() as u64
            | rights(Color::White, 0xFF) << 1
            | rights(Color::Black, 0xFF << 56) << 3
    }
}

impl From<&Position> for Snapshot {
    #[inline]
    fn from(position: &Position) -> Self {
        Self {
            pieces: *position.pieces(),
            castling_rooks: position.castling_rooks(),
            turn: position.turn(),
        }
    }
}
