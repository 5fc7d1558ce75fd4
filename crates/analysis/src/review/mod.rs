//! Judges the moves of an analysed game, by the rules that Lichess uses.
//!
//! A [`Review`] has a [`MoveReview`] for each move and a [`Summary`] for each side. [`Players`]
//! adds up the reviews of many games.
//!
//! ```
//! use kibitzer_analysis::review::{Judgement, Review};
//! use kibitzer_board::Color;
//! use kibitzer_eval::Score::{Cp, Mated};
//!
//! // 1. f3 e5 2. g4 Qh4#: White's score after each move, and whether it was the engine's choice.
//! let moves = [(Cp(-70), false), (Cp(-75), true), (Mated(1), false), (Mated(0), true)];
//! let review = Review::from_scores(Color::White, Cp(25), moves);
//! assert_eq!(review.moves()[2].judgement, Judgement::Blunder);
//! assert_eq!(review.side(Color::White).average_centipawn_loss(), Some(510));
//! assert_eq!(review.side(Color::Black).accuracy(), Some(100.0));
//! ```

mod accuracy;
mod judgement;
mod names;
mod phase;
mod remark;
mod summary;
mod why;

pub(crate) use accuracy::score_of_win_percent;
pub use accuracy::{win_percent, win_percent_of_centipawns};
pub use judgement::{Judgement, MateSwing};
use kibitzer_board::{Color, History};
use kibitzer_eval::{Line, Score};
pub(crate) use names::{Roster, named_players};
pub use names::{folded, is_player, player_key};
pub use phase::Phase;
pub use remark::Remark;
pub(crate) use remark::is_worth_finding;
pub use summary::{Player, Players, Summary};
pub use why::{Explanation, Motif};

use crate::GameAnalysis;

/// The verdict on each move of a game, and on each side.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Review {
    moves: Vec<MoveReview>,
    sides: [Summary; 2],
}

/// The verdict on one move. Scores are for the side that made it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct MoveReview {
    /// The side that moved.
    pub mover: Color,
    /// The score before the move.
    pub before: Score,
    /// The score after it.
    pub after: Score,
    /// How good it was.
    pub judgement: Judgement,
    /// What to play instead, if the move is an [error](Judgement::is_error) and a line is known.
    pub better: Option<Line>,
    /// How the opponent punishes an error, with the score for the opponent.
    #[cfg_attr(feature = "serde", serde(default))]
    pub refutation: Option<Line>,
    /// Why it is an error, if its lines are known.
    #[cfg_attr(feature = "serde", serde(default))]
    pub explanation: Option<Explanation>,
    /// What else there is to say of it.
    #[cfg_attr(feature = "serde", serde(default))]
    pub remarks: Vec<Remark>,
}

impl Review {
    /// Reviews a game, or as many of its moves as the analysis covers.
    pub fn new(game: &impl AsRef<History>, analysis: &GameAnalysis) -> Self {
        let (game, found) = (game.as_ref(), &analysis.positions);
        let steps = game.moves().iter().zip(game.positions()).zip(found.windows(2));
        let moves = steps.enumerate().map(|(ply, ((&played, position), found))| {
            let is_best = found[0].best_move() == Some(played);
            let mut review =
                MoveReview::new(position.turn(), found[0].score(), -found[1].score(), is_best);
            let is_book = found[0].is_book
                && review.judgement <= Judgement::Inaccuracy
                && review.after.signed_mate().or(review.before.signed_mate()).is_none();
            if is_book || found[0].doubts_mate {
                review.judgement = review.judgement.min(Judgement::Good);
            }
            review.remarks = if is_book {
                vec![Remark::Book]
            } else {
                Remark::of(position, played, &found[0], &review)
            };
            if review.judgement.is_error() {
                let ending = (ply + 1 == game.moves().len()).then(|| game.ending()).flatten();
                review.explanation =
                    Some(Explanation::of(position, played, &found[0], &found[1], ending));
                (review.better, review.refutation) =
                    (Some(found[0].best.clone()), Some(found[1].best.clone()));
            }
            review
        });
        Self::of(moves.collect())
    }

    /// Reviews a game of which only White's scores are known, as from `[%eval]` comments.
    ///
    /// `first` moves first, from a position worth `start`. Each of `moves` has the score after it,
    /// and says whether it was the engine's choice.
    pub fn from_scores(
        first: Color,
        start: Score,
        moves: impl IntoIterator<Item = (Score, bool)>,
    ) -> Self {
        let moves = moves.into_iter().scan((first, start), |state, (after, is_best)| {
            let (mover, before) = *state;
            *state = (!mover, after);
            Some(MoveReview::new(mover, before.for_white(mover), after.for_white(mover), is_best))
        });
        Self::of(moves.collect())
    }

    fn of(moves: Vec<MoveReview>) -> Self {
        let accuracies = accuracy::of_sides(&moves);
        let sides = Color::ALL.map(|color| {
            let own = moves.iter().filter(|review| review.mover == color);
            Summary::of_game(own, accuracies.map(|both| both[color.index()]))
        });
        Self { moves, sides }
    }

    /// One for each move, in order.
    pub fn moves(&self) -> &[MoveReview] {
        &self.moves
    }

    /// How one side played.
    pub fn side(&self, color: Color) -> &Summary {
        &self.sides[color.index()]
    }
}

impl MoveReview {
    fn new(mover: Color, before: Score, after: Score, is_best: bool) -> Self {
        let judgement = if is_best { Judgement::Excellent } else { Judgement::of(before, after) };
        Self {
            mover,
            before,
            after,
            judgement,
            better: None,
            refutation: None,
            explanation: None,
            remarks: Vec::new(),
        }
    }

    /// The forced mate that the move allowed or lost, if that is why it is an error.
    pub fn mate_swing(&self) -> Option<MateSwing> {
        MateSwing::of(self.before, self.after).filter(|_| self.judgement.is_error())
    }

    /// From 0 to 100, by how much the move lowered the [`win_percent`]. A mating move has none.
    pub fn accuracy(&self) -> Option<f64> {
        self.is_scored().then(|| accuracy::of_move(self.before, self.after))
    }

    /// How far the score fell, with both ends limited to ±1000. A mating move has none.
    pub fn centipawn_loss(&self) -> Option<u32> {
        let fall = accuracy::limited(self.before) - accuracy::limited(self.after);
        self.is_scored().then(|| fall.max(0).unsigned_abs())
    }

    /// How many points of [`win_percent`] the move lost.
    pub fn win_percent_loss(&self) -> f64 {
        (win_percent(self.before) - win_percent(self.after)).max(0.0)
    }

    fn is_scored(&self) -> bool {
        self.after != Score::Mating(0)
    }
}
