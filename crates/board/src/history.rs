//! A position with the moves that led to it.

use alloc::vec::Vec;
use core::fmt;

use crate::{Color, IllegalMove, Isa, Move, Position, with_isa};

/// A position with the moves that led to it, which is what it takes to see repetitions.
///
/// ```
/// use kibitzer_board::{Ending, History};
///
/// let mut history = History::default();
/// for text in ["Nf3", "Nf6", "Ng1", "Ng8"].repeat(2) {
///     history.play(history.position().parse_san(text)?)?;
/// }
/// assert_eq!(history.ending(), Some(Ending::Repetition));
/// history.undo();
/// assert_eq!(history.ending(), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct History {
    /// One more than there are moves.
    positions: Vec<Position>,
    moves: Vec<Move>,
}

/// How the rules end a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Ending {
    /// The side to move is in check and has no move.
    Checkmate {
        /// The side that gave mate.
        winner: Color,
    },
    /// The side to move is not in check and has no move.
    Stalemate,
    /// Neither side can mate.
    InsufficientMaterial,
    /// Each side has made fifty moves with no capture or pawn move.
    FiftyMoves,
    /// The position stands for the third time.
    Repetition,
}

impl Ending {
    /// The side that won; `None` for a draw.
    pub const fn winner(self) -> Option<Color> {
        match self {
            Self::Checkmate { winner } => Some(winner),
            _ => None,
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Checkmate { .. } => "checkmate",
            Self::Stalemate => "stalemate",
            Self::InsufficientMaterial => "insufficient material",
            Self::FiftyMoves => "fifty-move rule",
            Self::Repetition => "threefold repetition",
        })
    }
}

impl History {
    /// A history that starts from a position.
    pub fn new(start: Position) -> Self {
        Self { positions: alloc::vec![start], moves: Vec::new() }
    }

    /// A history that starts from a position, with room for so many moves.
    pub fn with_capacity(start: Position, plies: usize) -> Self {
        let mut positions = Vec::with_capacity(plies.saturating_add(1));
        positions.push(start);
        Self { positions, moves: Vec::with_capacity(plies) }
    }

    /// The first position.
    pub fn start(&self) -> &Position {
        &self.positions[0]
    }

    /// The present position.
    pub fn position(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    /// Every position from the first to the present one.
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// The moves played.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Plays a move, even after a draw that nobody claimed.
    ///
    /// # Errors
    ///
    /// As [`Position::play`]; the history is then unchanged.
    pub fn play(&mut self, mv: Move) -> Result<(), IllegalMove> {
        self.positions.push(self.position().play(mv)?);
        self.moves.push(mv);
        Ok(())
    }

    /// Plays a move that is known to be legal, which [`Move::NULL`] never is. Any other does what
    /// it does in [`Position::play_unchecked`].
    pub fn play_unchecked(&mut self, mv: Move) {
        with_isa!(|isa| self.play_unchecked_with(isa, mv));
    }

    /// [`play_unchecked`](Self::play_unchecked) for a chosen instruction set.
    #[inline(always)]
    pub fn play_unchecked_with(&mut self, isa: impl Isa, mv: Move) {
        self.positions.push(self.position().play_unchecked_with(isa, mv));
        self.moves.push(mv);
    }

    /// Takes the last move back and returns it.
    pub fn undo(&mut self) -> Option<Move> {
        let mv = self.moves.pop()?;
        self.positions.pop();
        Some(mv)
    }

    /// Takes back every move after the first `plies`.
    pub fn truncate(&mut self, plies: usize) {
        self.moves.truncate(plies);
        self.positions.truncate(self.moves.len() + 1);
    }

    /// Cuts off and returns the moves after the first `plies`, which must all be there.
    pub(crate) fn split_off(&mut self, plies: usize) -> Self {
        let positions = self.positions[plies..].to_vec();
        self.positions.truncate(plies + 1);
        Self { positions, moves: self.moves.split_off(plies) }
    }

    /// Adds the moves of a history that starts from the present position.
    pub(crate) fn append(&mut self, rest: &Self) {
        self.positions.extend(&rest.positions[1..]);
        self.moves.extend(&rest.moves);
    }

    /// How often the present position has stood, this time included.
    pub fn occurrences(&self) -> usize {
        let now = self.position();
        let reversible = (now.halfmove_clock() as usize).saturating_add(1);
        let earlier = self.positions.iter().rev().take(reversible).step_by(2);
        earlier.filter(|position| position.board() == now.board()).count()
    }

    /// How the rules end the game here, counting the draws that a player could claim.
    pub fn ending(&self) -> Option<Ending> {
        let now = self.position();
        if now.count_moves() == 0 {
            Some(if now.is_check() {
                Ending::Checkmate { winner: !now.turn() }
            } else {
                Ending::Stalemate
            })
        } else if now.pieces().is_insufficient_material() {
            Some(Ending::InsufficientMaterial)
        } else if now.is_fifty_move_draw() {
            Some(Ending::FiftyMoves)
        } else {
            (self.occurrences() >= 3).then_some(Ending::Repetition)
        }
    }
}

impl Default for History {
    fn default() -> Self {
        Self::new(Position::start())
    }
}

impl AsRef<History> for History {
    fn as_ref(&self) -> &Self {
        self
    }
}

impl From<Position> for History {
    fn from(start: Position) -> Self {
        Self::new(start)
    }
}

impl From<&Position> for History {
    fn from(start: &Position) -> Self {
        Self::new(*start)
    }
}

impl From<&History> for History {
    fn from(history: &History) -> Self {
        history.clone()
    }
}
