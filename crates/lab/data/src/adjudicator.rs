//! Keeping self-play games level, and ending those that have nothing left to teach.

use kibitzer_board::{History, Outcome};
use kibitzer_eval::Score;

use crate::{Mover, SelfPlay};

/// A lead of more than this for [`BLUNDER_PLIES`] in a row shows a blunder.
pub(crate) const LEAD: Score = Score::Cp(200);
pub(crate) const BLUNDER_PLIES: usize = 2;
/// So many blunders of loose play are taken back, but none in the first [`OPENING_PLIES`].
const TAKE_BACKS: usize = 12;
const OPENING_PLIES: usize = 8;
/// A game ends after so many plies in a row with a score of at least [`WON`], for the same side.
const WON_PLIES: i32 = 8;
const WON: Score = Score::Cp(500);
/// And, from [`DRAWN_FROM_PLY`] on, after so many with a score within [`DRAWN`].
const DRAWN_PLIES: u32 = 12;
const DRAWN_FROM_PLY: usize = 80;
const DRAWN: Score = Score::Cp(10);
/// Or, in loose play, after so many without a capture or a pawn move. A search may
/// still win such a game, and its result is what a calibration goes by.
const IDLE_PLIES: u32 = 24;

/// Follows the scores of one game.
#[derive(Default)]
pub(crate) struct Adjudicator {
    /// Whether the play is too weak or too random for its result to mean anything.
    is_loose: bool,
    taken_back: usize,
    /// The plies in a row with a [`LEAD`].
    lopsided: usize,
    /// The plies in a row that the side to move has been winning; negative for losing.
    winning: i32,
    level: u32,
}

impl Adjudicator {
    pub fn new(rules: &SelfPlay) -> Self {
        let is_loose = !matches!(rules.mover, Mover::Search(_)) || rules.random_moves > 0.0;
        Self { is_loose, ..Self::default() }
    }

    /// Whether to go back to before a blunder, so many plies after the random opening.
    pub fn takes_back(&mut self, plies: usize, score: Score) -> bool {
        self.lopsided = if (-LEAD..=LEAD).contains(&score) { 0 } else { self.lopsided + 1 };
        let may = self.is_loose && self.taken_back < TAKE_BACKS && plies > OPENING_PLIES;
        let is_due = may && self.lopsided >= BLUNDER_PLIES;
        if is_due {
            (self.lopsided, self.taken_back) = (0, self.taken_back + 1);
        }
        is_due
    }

    pub fn judge(&mut self, game: &History, score: Score) -> Option<Outcome> {
        let sign = i32::from(score >= WON) - i32::from(score <= -WON);
        self.winning = if sign * self.winning < 0 { sign - self.winning } else { sign };
        self.level = if (-DRAWN..=DRAWN).contains(&score) { self.level + 1 } else { 0 };
        let turn = game.position().turn();
        if self.winning.abs() >= WON_PLIES {
            return Some(Outcome::from_winner(Some(if sign > 0 { turn } else { !turn })));
        }
        let is_idle = self.is_loose && game.position().halfmove_clock() >= IDLE_PLIES;
        let is_drawn = self.level >= DRAWN_PLIES || is_idle;
        (is_drawn && game.moves().len() >= DRAWN_FROM_PLY).then_some(Outcome::Draw)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_some_lasting_blunders_of_loose_play_are_taken_back() {
        let count = |mover, random_moves, plies, scores: &[i32]| {
            let mut adjudicator =
                Adjudicator::new(&SelfPlay { mover, random_moves, ..SelfPlay::default() });
            let scores = scores.iter().cycle().take(100);
            scores.filter(|&&score| adjudicator.takes_back(plies, Score::Cp(score))).count()
        };
        assert_eq!(count(Mover::OnePly(5), 0.0, 20, &[300, -300]), TAKE_BACKS);
        assert_eq!(count(Mover::OnePly(5), 0.0, 20, &[300, 0]), 0);
        assert_eq!(count(Mover::OnePly(5), 0.0, 3, &[300, -300]), 0);
        assert_eq!(count(Mover::Search(100), 0.0, 20, &[300, -300]), 0);
        assert_eq!(count(Mover::Search(100), 0.03, 20, &[300, -300]), TAKE_BACKS);
    }
}
