//! Neighbouring results that cannot both be right.

use kibitzer_board::{History, Move};
use kibitzer_eval::{Line, Score};

use crate::GameAnalysis;

/// How the analysis of a position and that of the next one disagree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Contradiction {
    /// The move played is not the best, yet comes out better than it by more than
    /// [`MARGIN`](Self::MARGIN).
    BetterThanBest,
    /// The best move was played, and a forced mate, for either side, is gone.
    MateIsGone,
}

impl Contradiction {
    /// The gain in expected result that still passes for noise.
    pub const MARGIN: f64 = 0.05;

    /// Compares the best lines before and after a move. A pass proves nothing, as no search tries it.
    pub(crate) fn between(before: &Line, played: Move, after: &Line, margin: f64) -> Option<Self> {
        if played == Move::NULL {
            None
        } else if before.pv.first() == Some(&played) {
            let is_gone = match before.score {
                Score::Mating(_) => !matches!(after.score, Score::Mated(_)),
                Score::Mated(_) => !matches!(after.score, Score::Mating(_)),
                _ => false,
            };
            is_gone.then_some(Self::MateIsGone)
        } else {
            // Expectations are multiples of 0.0005, so this only keeps rounding from deciding.
            let gain = (-after.wdl).expectation() - before.wdl.expectation();
            (gain > margin + 1e-9).then_some(Self::BetterThanBest)
        }
    }
}

impl GameAnalysis {
    /// The contradictions in this analysis of `game`, each with the ply before its move.
    pub fn contradictions(&self, game: &impl AsRef<History>) -> Vec<(usize, Contradiction)> {
        let moves = self.positions.windows(2).zip(game.as_ref().moves()).enumerate();
        moves
            .filter_map(|(ply, (pair, &played))| {
                Contradiction::between(&pair[0].best, played, &pair[1].best, Contradiction::MARGIN)
                    .map(|contradiction| (ply, contradiction))
            })
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use kibitzer_board::Square;
    use kibitzer_eval::Wdl;

    use super::{Contradiction::*, *};

    #[test]
    fn only_a_clear_gain_or_a_lost_mate_counts() {
        let [best, other] = [Square::A3, Square::A4].map(|to| Move::normal(Square::A2, to));
        let line =
            |score, win| Line::new(score, Wdl { win, draw: 1000 - win, loss: 0 }, vec![best]);
        let between = |before: Line, played, after: Line| {
            let after = Line::new(after.score, -after.wdl, after.pv);
            Contradiction::between(&before, played, &after, Contradiction::MARGIN)
        };
        let even = |win| line(Score::DRAW, win);
        assert_eq!(between(even(100), other, even(200)), None);
        assert_eq!(between(even(100), other, even(201)), Some(BetterThanBest));
        assert_eq!(between(even(100), best, even(900)), None);
        assert_eq!(between(even(100), Move::NULL, even(900)), None);

        let sure = |score| line(score, 1000);
        let (mating, mated) = (Score::Mating(3), Score::Mated(2));
        assert_eq!(between(sure(mating), best, sure(mated)), None);
        assert_eq!(between(sure(mating), best, sure(Score::Cp(-900))), Some(MateIsGone));
        assert_eq!(between(sure(mated), best, sure(Score::Cp(900))), Some(MateIsGone));
        assert_eq!(between(sure(mating), other, sure(Score::Cp(-900))), None);
    }
}
