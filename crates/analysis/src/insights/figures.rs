//! Totals for some moves, and the same over time.

use std::{collections::BTreeMap, mem, ops::AddAssign};

use kibitzer_board::Game;

use crate::review::{Judgement, MoveReview};

/// Totals for some moves. Add them up with `+=`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Figures {
    /// The moves.
    pub moves: u64,
    /// The inaccuracies among them.
    pub inaccuracies: u64,
    /// The mistakes.
    pub mistakes: u64,
    /// The blunders.
    pub blunders: u64,
    /// In whole thousandths, so that the order of the games does not matter.
    accuracy_sum: u64,
    moves_with_accuracy: u64,
}

impl Figures {
    pub(super) fn of_move(review: &MoveReview) -> Self {
        let is = |judgement| u64::from(review.judgement == judgement);
        Self {
            moves: 1,
            inaccuracies: is(Judgement::Inaccuracy),
            mistakes: is(Judgement::Mistake),
            blunders: is(Judgement::Blunder),
            accuracy_sum: review.accuracy().map_or(0, |it| (it * 1000.0).round() as u64),
            moves_with_accuracy: review.accuracy().is_some().into(),
        }
    }

    /// The plain mean of the moves' [accuracies](MoveReview::accuracy). It is higher than a game's
    /// accuracy, which weighs bad moves more.
    pub fn accuracy(&self) -> Option<f64> {
        (self.moves_with_accuracy > 0)
            .then(|| self.accuracy_sum as f64 / self.moves_with_accuracy as f64 / 1000.0)
    }
}

impl AddAssign for Figures {
    fn add_assign(&mut self, other: Self) {
        self.moves += other.moves;
        self.inaccuracies += other.inaccuracies;
        self.mistakes += other.mistakes;
        self.blunders += other.blunders;
        self.accuracy_sum += other.accuracy_sum;
        self.moves_with_accuracy += other.moves_with_accuracy;
    }
}

/// Figures by day; or by month or year, if there would be more than 24 periods.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trend {
    periods: BTreeMap<String, Figures>,
    coarseness: usize,
}

impl Trend {
    const MOST_PERIODS: usize = 24;
    /// The lengths of a day's name, a month's and a year's.
    const LENGTHS: [usize; 3] = [10, 7, 4];

    /// The periods in order, with names such as `2024-05`.
    pub fn periods(&self) -> impl Iterator<Item = (&str, Figures)> {
        self.periods.iter().map(|(name, figures)| (name.as_str(), *figures))
    }

    pub(super) fn add(&mut self, date: &str, figures: Figures) {
        let period = &date[..date.len().min(Self::LENGTHS[self.coarseness])];
        *self.periods.entry(period.into()).or_default() += figures;
        if self.periods.len() > Self::MOST_PERIODS && self.coarseness + 1 < Self::LENGTHS.len() {
            self.coarseness += 1;
            mem::take(&mut self.periods)
                .into_iter()
                .for_each(|(date, figures)| self.add(&date, figures));
        }
    }
}

/// As much of a game's date as its tags tell: `2024-05-31`, `2024-05` or `2024`.
pub fn date_of(game: &Game) -> Option<String> {
    ["Date", "UTCDate"].into_iter().find_map(|name| {
        let mut parts = game
            .tags
            .get(name)?
            .trim()
            .split(['.', '-', '/'])
            .map_while(|it| it.parse::<u16>().ok());
        let year = parts.next().filter(|year| (1000..=9999).contains(year))?;
        let rest = parts.zip([12, 31]).take_while(|&(part, most)| (1..=most).contains(&part));
        Some(rest.fold(year.to_string(), |date, (part, _)| format!("{date}-{part:02}")))
    })
}
