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
mod offer;
mod phase;
mod remark;
mod summary;
mod why;

pub(crate) use accuracy::score_of_win_percent;
pub use accuracy::{win_percent, win_percent_of_centipawns};
pub use judgement::{Judgement, MateSwing};
use kibitzer_board::{Color, History, Move, Position};
use kibitzer_eval::{Line, Score};
pub(crate) use names::{Roster, named_players};
pub use names::{folded, is_player, player_key};
pub use phase::Phase;
pub use remark::Remark;
pub(crate) use remark::is_worth_finding;
pub use summary::{Player, Players, Summary};
pub use why::{Explanation, Motif};

use crate::{GameAnalysis, PositionAnalysis};

/// A known opening move that leaves less than this is a known trap, and its name is no excuse.
const PLAYABLE: Score = Score::Cp(-80);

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
    /// Why it is an error, or what it wins, saves or gives away, where there is something to say.
    #[cfg_attr(feature = "serde", serde(default))]
    pub explanation: Option<Explanation>,
    /// What else there is to say of it.
    #[cfg_attr(feature = "serde", serde(default))]
    pub remarks: Vec<Remark>,
}

/// A move in its game, with the analysis on either side of it.
struct Judged<'a> {
    game: &'a History,
    ply: usize,
    position: &'a Position,
    played: Move,
    before: &'a PositionAnalysis,
    after: &'a PositionAnalysis,
}

impl Judged<'_> {
    fn is_best(&self) -> bool {
        self.before.best_move() == Some(self.played)
    }

    /// The move so many plies earlier, with the position before it.
    fn earlier(&self, plies: usize) -> Option<(&Position, Move)> {
        let ply = self.ply.checked_sub(plies)?;
        Some((&self.game.positions()[ply], self.game.moves()[ply]))
    }
}

impl Review {
    /// Reviews a game, or as many of its moves as the analysis covers.
    pub fn new(game: &impl AsRef<History>, analysis: &GameAnalysis) -> Self {
        let game = game.as_ref();
        let pairs = analysis.positions.windows(2).take(game.moves().len()).enumerate();
        Self::of(
            pairs.map(|(ply, found)| MoveReview::of(game, ply, &found[0], &found[1])).collect(),
        )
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
    /// Judges the move after `ply` others, from the analysis of the positions on either side of it.
    ///
    /// # Panics
    ///
    /// If the game has no such move.
    pub fn of(
        game: &History,
        ply: usize,
        before: &PositionAnalysis,
        after: &PositionAnalysis,
    ) -> Self {
        let mv = Judged {
            game,
            ply,
            position: &game.positions()[ply],
            played: game.moves()[ply],
            before,
            after,
        };
        let mut review =
            Self::new(mv.position.turn(), before.score(), -after.score(), mv.is_best());
        let is_book = before.is_book
            && match review.judgement {
                Judgement::Inaccuracy => review.after >= PLAYABLE,
                other => !other.is_error(),
            }
            && review.after.signed_mate().or(review.before.signed_mate()).is_none();
        if is_book || before.doubts_mate {
            review.judgement = review.judgement.min(Judgement::Good);
        }
        review.remarks = if is_book { vec![Remark::Book] } else { Remark::of(&mv, &review) };
        review.explanation = Explanation::of(&mv, &review);
        if review.judgement.is_error() {
            (review.better, review.refutation) =
                (Some(before.best.clone()), Some(after.best.clone()));
        }
        review
    }

    /// The [kind](Explanation::kind) of an error whose lines are known; `other` if they show no reason.
    pub fn kind(&self) -> Option<String> {
        let kind =
            || self.explanation.as_ref().map_or(Motif::Other.as_str().into(), Explanation::kind);
        self.better.is_some().then(kind)
    }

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
