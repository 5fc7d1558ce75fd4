//! When a bot should resign, or agree to a draw.

use kibitzer_board::Position;
use kibitzer_eval::Score;

const HOPELESS: Score = Score::Cp(-900);
const WORSE: Score = Score::Cp(-150);
const LEVEL: i32 = 20;
/// Before this move, a level score says little about the result.
const FIRST_DRAWN_MOVE: u32 = 30;
/// The moves for which a score must hold.
const BRIEFLY: usize = 3;
const LONG: usize = 8;

/// Advice on resigning and on draws, from one side's scores in one game.
///
/// ```
/// use kibitzer::{Advisor, Position, Score};
///
/// let mut advisor = Advisor::default();
/// for score in [Score::Cp(-950), Score::Cp(-1200), Score::Mated(9)] {
///     advisor.note(&Position::start(), score);
/// }
/// assert!(advisor.should_resign() && advisor.should_accept_draw());
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Advisor {
    scores: Vec<Score>,
    position: Option<Position>,
}

impl Advisor {
    /// Takes note of a search of a position in which the bot is to move.
    pub fn note(&mut self, position: &Position, score: Score) {
        self.scores.push(score);
        self.position = Some(*position);
    }

    /// Whether it has been nine pawns behind for three moves, against pieces that can mate.
    pub fn should_resign(&self) -> bool {
        let can_lose = self.position.is_some_and(|it| !it.pieces().cannot_mate(!it.turn()));
        can_lose && self.run_of(|score| score <= HOPELESS) >= BRIEFLY
    }

    /// Whether it has been clearly worse for three moves, or level for as long from move 30.
    pub fn should_accept_draw(&self) -> bool {
        let is_no_better = |score| score <= Score::Cp(LEVEL);
        self.run_of(|score| score <= WORSE) >= BRIEFLY
            || (self.is_late() && self.run_of(is_no_better) >= BRIEFLY)
    }

    /// True on every eighth move of a level stretch from move 30, so that offers do not pester.
    pub fn should_offer_draw(&self) -> bool {
        let level = self.run_of(|score| (Score::Cp(-LEVEL)..=Score::Cp(LEVEL)).contains(&score));
        self.is_late() && level > 0 && level.is_multiple_of(LONG)
    }

    fn is_late(&self) -> bool {
        self.position.is_some_and(|it| it.fullmove_number() >= FIRST_DRAWN_MOVE)
    }

    /// For how many of the latest moves a score has held.
    fn run_of(&self, holds: impl Fn(Score) -> bool) -> usize {
        self.scores.iter().rev().take_while(|&&score| holds(score)).count()
    }
}
