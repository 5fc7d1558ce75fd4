//! How close an analysis comes to a much deeper one.
//!
//! Each game gives a [`Tally`]. Those of many games give a [`Figure`] for a [`Metric`], with an
//! interval from resampling the games, because errors within a game go together.
//!
//! ```
//! use kibitzer_analysis::quality::{Metric, Tally, Verdict};
//!
//! let verdict = |expectation| Verdict { expectation, best: None };
//! let games = [0.6, 0.5].map(|found| Tally::of([(verdict(found), verdict(0.5))], &Default::default(), &[], &[]));
//! let error = Metric::SquaredError.mean(&games).expect("there are positions");
//! assert!((error.value - 0.005).abs() < 1e-9 && error.low < error.high);
//! ```

use kibitzer_board::{History, Move};
use kibitzer_book::is_known_move;
use kibitzer_eval::{Random, Score};

use crate::review::{Judgement, win_percent};

/// The plies at the start of a game that studies leave out, as most games share them.
pub const OPENING_PLIES: usize = 10;

const RESAMPLES: usize = 2000;

/// What an analysis says of a position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verdict {
    /// The expected result for the side to move, from 0 to 1.
    pub expectation: f64,
    /// The move to play, if one is legal.
    pub best: Option<Move>,
}

/// A position's score for the side to move, and the move to play if one is legal.
pub type Opinion = (Score, Option<Move>);

/// The errors in one game.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub struct Tally {
    /// The positions that were compared.
    pub positions: u64,
    /// The sum of the squared errors of the expected result.
    pub squared_error: f64,
    /// The positions whose best move is not the reference's.
    pub missed_moves: u64,
    /// The moves whose judgements were compared.
    pub moves: u64,
    /// Those that are two grades or more from the reference's, too harsh or too kind. The grades are
    /// no error, inaccuracy, mistake and blunder.
    pub wrong_verdicts: u64,
    /// The sum of the squared errors of the win percentage before those moves.
    pub win_percent_squared_error: f64,
}

impl Tally {
    /// Compares `verdicts`, each a pair of what was found and what the reference says, and the moves
    /// of the game for which there are opinions of the position before and after.
    pub fn of(
        verdicts: impl IntoIterator<Item = (Verdict, Verdict)>,
        game: &History,
        found: &[Opinion],
        reference: &[Option<Opinion>],
    ) -> Self {
        let mut tally = Self::default();
        for (found, reference) in verdicts {
            let error = found.expectation - reference.expectation;
            tally.positions += 1;
            tally.squared_error += error * error;
            tally.missed_moves += u64::from(found.best != reference.best);
        }
        let grade = |played, (before, best): Opinion, (after, _): Opinion| {
            let judgement = Judgement::of(before, -after);
            if best == Some(played) { 0 } else { (judgement as u8).saturating_sub(1) }
        };
        let pairs = found.windows(2).zip(reference.windows(2));
        for ((&played, position), (found, reference)) in
            game.moves().iter().zip(game.positions()).zip(pairs)
        {
            let [Some(before), Some(after)] = *reference else { continue };
            let own = grade(played, found[0], found[1]);
            let own = if own == 1 && is_known_move(position, played) { 0 } else { own };
            let gap = own.abs_diff(grade(played, before, after));
            let error = win_percent(found[0].0) - win_percent(before.0);
            tally.moves += 1;
            tally.wrong_verdicts += u64::from(gap >= 2);
            tally.win_percent_squared_error += error * error;
        }
        tally
    }
}

/// A measure of error. Less is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Metric {
    /// The squared error of the expected result.
    SquaredError,
    /// 1 for a best move that is not the reference's, else 0.
    MissedMoves,
    /// 1 for a move with a [wrong verdict](Tally::wrong_verdicts), else 0.
    WrongVerdicts,
    /// The error of the win percentage, in points. Its mean is the root mean square.
    WinPercentError,
}

impl Metric {
    /// The sum of the errors, and how many there are.
    fn sum(self, tally: &Tally) -> (f64, f64) {
        match self {
            Self::SquaredError => (tally.squared_error, tally.positions as f64),
            Self::MissedMoves => (tally.missed_moves as f64, tally.positions as f64),
            Self::WrongVerdicts => (tally.wrong_verdicts as f64, tally.moves as f64),
            Self::WinPercentError => (tally.win_percent_squared_error, tally.moves as f64),
        }
    }

    fn figure(self, games: impl Iterator<Item = (f64, f64)>) -> Option<Figure> {
        let Figure { value, low, high } = Figure::of_ratio(games)?;
        let finish = |x: f64| if self == Self::WinPercentError { x.sqrt() } else { x };
        Some(Figure { value: finish(value), low: finish(low), high: finish(high) })
    }

    /// The mean over all positions or moves; `None` if there are none.
    pub fn mean(self, games: &[Tally]) -> Option<Figure> {
        self.figure(games.iter().map(|game| self.sum(game)))
    }

    /// The error as a multiple of another analysis's, of the same games in the same order; `None`
    /// if that has no error. Games are resampled in pairs, so this tells strategies apart long
    /// before the intervals of their [means](Self::mean) do.
    pub fn relative(self, games: &[Tally], baseline: &[Tally]) -> Option<Figure> {
        let pairs = games.iter().zip(baseline);
        self.figure(pairs.map(|(game, baseline)| (self.sum(game).0, self.sum(baseline).0)))
    }
}

/// A measurement with its 95% interval. The same input gives the same interval.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Figure {
    /// What was measured.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

impl Figure {
    /// The sum of the first parts over that of the second, with a percentile bootstrap.
    fn of_ratio(games: impl Iterator<Item = (f64, f64)>) -> Option<Self> {
        fn ratio(games: impl Iterator<Item = (f64, f64)>) -> Option<f64> {
            let (above, below) =
                games.fold((0.0, 0.0), |sum, game| (sum.0 + game.0, sum.1 + game.1));
            (below > 0.0).then(|| above / below)
        }
        let games: Vec<_> = games.collect();
        let value = ratio(games.iter().copied())?;
        let mut random = Random::new(0);
        let mut draw = || games[random.below(games.len())];
        let mut values: Vec<_> =
            (0..RESAMPLES).filter_map(|_| ratio(games.iter().map(|_| draw()))).collect();
        values.sort_by(f64::total_cmp);
        let tail = values.len() / 40;
        Some(Self { value, low: *values.get(tail)?, high: values[values.len() - 1 - tail] })
    }
}

#[cfg(test)]
mod tests {
    use kibitzer_board::{Position, Square};

    use super::*;

    fn tally(positions: u64, missed_moves: u64) -> Tally {
        Tally { positions, missed_moves, ..Tally::default() }
    }

    #[test]
    fn a_tally_squares_errors_and_counts_other_moves() {
        let verdict =
            |expectation, to| Verdict { expectation, best: Some(Move::normal(Square::A2, to)) };
        let truth = verdict(0.5, Square::A3);
        let found = Tally::of(
            [(verdict(1.0, Square::A3), truth), (verdict(0.25, Square::A4), truth)],
            &History::default(),
            &[],
            &[],
        );
        assert_eq!(found, Tally { squared_error: 0.3125, ..tally(2, 1) });
    }

    #[test]
    fn a_verdict_is_wrong_from_two_grades_apart() {
        let (mut game, played) =
            (History::new(Position::chess960(0).unwrap()), Move::normal(Square::A2, Square::A3));
        game.play(played).unwrap();
        let opinions = |best, loss| [(Score::DRAW, best), (Score::Cp(loss), None)];
        let wrong = |found: [Opinion; 2], reference: [Opinion; 2]| {
            Tally::of([], &game, &found, &reference.map(Some)).wrong_verdicts
        };
        // These losses are no error, an inaccuracy, a mistake and a blunder.
        for (grade, loss) in [0, 70, 130, 300].into_iter().enumerate() {
            assert_eq!(wrong(opinions(None, loss), opinions(None, 0)), u64::from(grade >= 2));
            assert_eq!(wrong(opinions(None, loss), opinions(None, 300)), u64::from(grade < 2));
        }
        assert_eq!(wrong(opinions(Some(played), 300), opinions(None, 0)), 0);

        let reference = [Some((Score::Cp(100), None)); 2];
        let tally = Tally::of([], &game, &opinions(None, 0), &reference);
        assert!((Metric::WinPercentError.mean(&[tally]).unwrap().value - 9.1026).abs() < 1e-4);
    }

    #[test]
    fn the_interval_is_that_of_the_games_not_of_the_positions() {
        // 400 coin flips have a standard error of 0.025, however long each game is.
        let games: Vec<_> = (0..400).map(|index| tally(50, index % 2 * 50)).collect();
        let Figure { value, low, high } = Metric::MissedMoves.mean(&games).unwrap();
        assert_eq!(value, 0.5);
        assert!((low - 0.451).abs() < 0.006 && (high - 0.549).abs() < 0.006, "{low} {high}");
    }

    #[test]
    fn games_are_compared_in_pairs() {
        let games =
            |factor: u64| Vec::from_iter((1..30_u64).map(|index| tally(99, index * factor)));
        let half = Metric::MissedMoves.relative(&games(1), &games(2));
        assert_eq!(half, Some(Figure { value: 0.5, low: 0.5, high: 0.5 }));
        assert_eq!(Metric::MissedMoves.relative(&games(1), &games(0)), None);
        assert_eq!(Metric::SquaredError.mean(&[]), None);
    }
}
