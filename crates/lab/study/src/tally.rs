//! The errors in one game, and figures from those of many.

use kibitzer_analysis::{
    quality::Metric,
    review::{Judgement, Review, win_percent},
};
use kibitzer_board::History;
use kibitzer_eval::{Random, Score};

use crate::{Record, reference::Opinion};

const RESAMPLES: usize = 2000;
/// A game is decided, for a dispute about a mate, if neither side sees a loss of so much Win%.
const SLIGHT_LOSS: f64 = 5.0;

/// For each [`Metric`], the sum of a game's errors and how many there are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tally([(f64, f64); 5]);

impl Tally {
    /// Compares the moves that have a true score before and after them.
    pub fn of(game: &History, found: &Record, truths: &[Option<Opinion>]) -> Self {
        let analysis =
            found.analysis(game).expect("a record that does not fit its game is not used");
        let mut tally = Self::default();
        let mut add = |metric: Metric, error: f64| {
            let (sum, count) = &mut tally.0[metric as usize];
            (*sum, *count) = (*sum + error * error, *count + 1.0);
        };
        for (truth, found) in truths.iter().zip(&analysis.positions) {
            if let Some((_, best @ Some(_))) = *truth {
                add(Metric::MissedMoves, f64::from(found.best_move() != best));
            }
        }
        let review = Review::new(game, &analysis);
        for ((ours, &played), truths) in
            review.moves().iter().zip(game.moves()).zip(truths.windows(2))
        {
            let [Some((before, best)), Some((after, _))] = *truths else { continue };
            let after = -after;
            let theirs =
                if best == Some(played) { Judgement::Good } else { Judgement::of(before, after) };
            let [ours_grade, theirs] =
                [ours.judgement, theirs].map(|it| it.max(Judgement::Good) as u8);
            let loss = (win_percent(before) - win_percent(after)).max(0.0);
            let is_dispute = loss.max(ours.win_percent_loss()) < SLIGHT_LOSS
                && [before, after, ours.before, ours.after]
                    .iter()
                    .any(|it| !matches!(it, Score::Cp(_)));
            let gap = if is_dispute { 0 } else { ours_grade.abs_diff(theirs) };
            add(Metric::WinPercentError, win_percent(ours.before) - win_percent(before));
            add(Metric::LossError, ours.win_percent_loss() - loss);
            add(Metric::DifferingVerdicts, f64::from(gap >= 1));
            add(Metric::WrongVerdicts, f64::from(gap >= 2));
        }
        tally
    }

    pub fn sum(&self, metric: Metric) -> f64 {
        self.0[metric as usize].0
    }

    pub fn count(&self, metric: Metric) -> f64 {
        self.0[metric as usize].1
    }
}

/// A measurement with its 95% interval. The same input gives the same interval.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    /// What was measured.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

impl Figure {
    /// The sum of the first parts over that of the second. Whole games are resampled, because the
    /// errors within one go together.
    pub(crate) fn of_ratio(
        metric: Metric,
        games: impl Iterator<Item = (f64, f64)>,
    ) -> Option<Self> {
        let is_root = matches!(metric, Metric::WinPercentError | Metric::LossError);
        let ratio = |games: &mut dyn Iterator<Item = (f64, f64)>| {
            let (above, below) =
                games.fold((0.0, 0.0), |sum, game| (sum.0 + game.0, sum.1 + game.1));
            (below > 0.0).then(|| if is_root { (above / below).sqrt() } else { above / below })
        };
        let games: Vec<_> = games.collect();
        let value = ratio(&mut games.iter().copied())?;
        let mut random = Random::new(0);
        let mut draw = || games[random.below(games.len())];
        let mut values: Vec<_> =
            (0..RESAMPLES).filter_map(|_| ratio(&mut games.iter().map(|_| draw()))).collect();
        values.sort_by(f64::total_cmp);
        let tail = values.len() / 40;
        Some(Self { value, low: *values.get(tail)?, high: values[values.len() - 1 - tail] })
    }
}

#[cfg(test)]
mod tests {
    use kibitzer_analysis::{GameAnalysis, PositionAnalysis};
    use kibitzer_board::{Move, Position, Square};
    use kibitzer_eval::{
        Line,
        Score::{Cp, Mated, Mating},
        Wdl,
    };

    use super::*;

    /// Of one move, from the scores for the side to move.
    fn tally(ours: [Score; 2], theirs: [Score; 2], is_our_choice: bool) -> Tally {
        let mut game = History::new(Position::chess960(0).unwrap());
        let [played, other] = [Square::A3, Square::A4].map(|to| Move::normal(Square::A2, to));
        game.play(played).unwrap();
        let best = [if is_our_choice { played } else { other }, game.position().legal_moves()[0]];
        let found = |at: usize| {
            PositionAnalysis::new(Line::new(ours[at], Wdl::DRAW, vec![best[at]]), Vec::new())
        };
        let record = Record::new(&game, &GameAnalysis::new(vec![found(0), found(1)], 0));
        Tally::of(&game, &record, &theirs.map(|score| Some((score, None))))
    }

    #[test]
    fn a_verdict_differs_by_one_grade_and_is_wrong_by_two() {
        let counts = |tally: Tally| {
            [Metric::DifferingVerdicts, Metric::WrongVerdicts].map(|it| tally.sum(it) > 0.0)
        };
        // These losses are no error, an inaccuracy, a mistake and a blunder.
        for (grade, loss) in [0, 70, 130, 300].into_iter().enumerate() {
            let against = |theirs| counts(tally([Cp(0), Cp(loss)], [Cp(0), Cp(theirs)], false));
            assert_eq!(
                (against(0), against(300)),
                ([grade > 0, grade > 1], [grade < 3, grade < 2])
            );
        }
        assert_eq!(counts(tally([Cp(0), Cp(300)], [Cp(0); 2], true)), [false; 2]);
        assert_eq!(counts(tally([Mating(9), Mated(9)], [Mating(9), Cp(-900)], false)), [false; 2]);
        assert_eq!(counts(tally([Mating(9), Mated(9)], [Mating(9), Cp(-300)], false)), [true; 2]);
    }

    #[test]
    fn an_error_that_both_scores_share_is_no_error_of_the_loss() {
        let tally = tally([Cp(0); 2], [Cp(100), Cp(-100)], false);
        assert!((tally.sum(Metric::WinPercentError).sqrt() - 9.1026).abs() < 1e-4);
        assert_eq!((tally.sum(Metric::LossError), tally.count(Metric::MissedMoves)), (0.0, 0.0));
    }

    #[test]
    fn the_interval_is_that_of_the_games_not_of_the_positions() {
        // 400 coin flips have a standard error of 0.025, however long each game is.
        let games = (0..400).map(|index| (f64::from(index % 2 * 50), 50.0));
        let Figure { value, low, high } = Figure::of_ratio(Metric::MissedMoves, games).unwrap();
        assert_eq!(value, 0.5);
        assert!((low - 0.451).abs() < 0.006 && (high - 0.549).abs() < 0.006, "{low} {high}");

        let pairs = (1..30).map(|size| (f64::from(size), f64::from(4 * size)));
        let half = Figure { value: 0.5, low: 0.5, high: 0.5 };
        assert_eq!(Figure::of_ratio(Metric::LossError, pairs), Some(half));
        assert_eq!(Figure::of_ratio(Metric::LossError, [(1.0, 0.0)].into_iter()), None);
    }
}
