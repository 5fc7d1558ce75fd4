//! Finished games.

use std::{fmt, time::Duration};

use kibitzer_board::{Color, Ending, History, Move};
use kibitzer_eval::Score;

/// A move that a player chose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlayedMove {
    /// The move.
    pub mv: Move,
    /// The mover's score of the position before it.
    pub score: Score,
    /// The depth that the mover reported.
    pub depth: u32,
    /// The nodes that the mover reported.
    pub nodes: u64,
    /// The time taken, if the mover's [`Control`](crate::Control) is timed.
    pub elapsed: Option<Duration>,
    /// The time left after the move, if the mover has a clock.
    pub remaining: Option<Duration>,
}

/// What a player did to forfeit a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fault {
    /// Its clock ran out.
    Time,
    /// It stopped answering while it had time, or had no clock.
    Hang,
    /// It chose an illegal move, or none.
    IllegalMove,
    /// It crashed, or failed in another way.
    Failure,
}

impl Fault {
    /// Every fault.
    pub const ALL: &[Self] = &[Self::Time, Self::Hang, Self::IllegalMove, Self::Failure];

    /// A stable name in snake case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Time => "time",
            Self::Hang => "hang",
            Self::IllegalMove => "illegal_move",
            Self::Failure => "failure",
        }
    }
}

/// Why a game ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Termination {
    /// By the rules of chess.
    Rules(Ending),
    /// By the players' own scores.
    Scores,
    /// By the referee's score.
    Referee,
    /// Drawn at the limit on plies, with no referee.
    MaxPlies,
    /// By a player's fault. That player loses, unless it ran out of time and the other could not
    /// have mated.
    #[non_exhaustive]
    Forfeit {
        /// The kind of fault.
        fault: Fault,
        /// What happened, in one line.
        detail: String,
    },
    /// By endgame tables.
    Tables,
}

impl fmt::Display for Termination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rules(ending) => write!(f, "{ending}"),
            Self::Scores => f.write_str("adjudication"),
            Self::Referee => f.write_str("the referee's score"),
            Self::Tables => f.write_str("the endgame tables"),
            Self::MaxPlies => f.write_str("the limit on plies"),
            Self::Forfeit { detail, .. } => write!(f, "forfeit: {detail}"),
        }
    }
}

/// A finished game. [`Match::games`](crate::Match::games) makes it ready for PGN.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameRecord {
    /// The candidate's colour.
    pub candidate: Color,
    /// The whole game, the opening's moves included.
    pub history: History,
    /// The moves after the opening.
    pub played: Vec<PlayedMove>,
    /// `None` for a draw.
    pub winner: Option<Color>,
    /// Why it ended.
    pub termination: Termination,
    /// White's score at the end: mate or zero if the rules ended the game, else the referee's, else
    /// that of the last mover. A forfeit has none.
    pub final_score: Option<Score>,
    /// The line behind each of the moves played, if [requested](crate::Details).
    pub lines: Vec<Vec<Move>>,
    /// The day on which it ended, such as `2025.01.31`, if requested.
    pub date: Option<String>,
}

impl GameRecord {
    /// The candidate's result: 0 for a loss, 1 for a draw, 2 for a win.
    pub fn half_points(&self) -> usize {
        self.winner.map_or(1, |winner| if winner == self.candidate { 2 } else { 0 })
    }

    /// Which player had a colour: 0 for the candidate, 1 for its opponent.
    pub fn player(&self, color: Color) -> usize {
        usize::from(color != self.candidate)
    }

    /// The colour whose fault ended the game, if one did.
    pub(crate) fn forfeited_by(&self) -> Option<Color> {
        // A forfeit is drawn only when the side to move runs out of time.
        let color = self.winner.map_or(self.history.position().turn(), |winner| !winner);
        matches!(self.termination, Termination::Forfeit { .. }).then_some(color)
    }

    /// How the game ended, as in `White wins by checkmate`.
    pub fn reason(&self) -> String {
        let result = match self.winner {
            Some(Color::White) => "White wins",
            Some(Color::Black) => "Black wins",
            None => "Draw",
        };
        format!("{result} by {}", self.termination)
    }
}

/// The two games of one opening.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pair {
    /// The stage, from 0.
    pub stage: usize,
    /// The pair's place in its stage, from 0.
    pub index: u64,
    /// The game with the candidate as White, then the one with it as Black.
    pub games: [GameRecord; 2],
}
