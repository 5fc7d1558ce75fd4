//! What matches, tournaments and tunings have in common.

use std::{collections::BTreeMap, time::Duration};

use crate::{Adjudication, Control, MatchError, Pair};

/// Games that a [`Journal`](crate::Journal) can hold.
pub trait Contest {
    /// All that decides the games and how they are judged, by name. What may change on resuming is left out.
    fn settings(&self) -> BTreeMap<String, String>;

    /// Starts each player and the referee once, to find a mistake before anything is at stake.
    ///
    /// # Errors
    ///
    /// If one cannot be started.
    fn try_players(&self) -> Result<(), MatchError>;

    /// Both games of one of its pairs as PGN. `None` for a pair beyond its end.
    fn pgn(&self, pair: &Pair) -> Option<String>;
}

/// How games are played and recorded, whoever plays them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Conditions {
    /// When games end early.
    pub adjudication: Adjudication,
    /// By how much a move may overrun the clock without losing.
    pub time_margin: Duration,
    /// How many games are played at once. 0 counts as 1.
    pub jobs: usize,
    /// What else the PGN holds.
    pub details: Details,
}

/// What a game's PGN holds on request.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Details {
    /// The day on which it ended, in UTC.
    pub date: bool,
    /// Each move's nodes, as `n=1234`.
    pub nodes: bool,
    /// The line that the mover expected, as `pv="e2e4 e7e5"`.
    pub pv: bool,
}

impl Conditions {
    pub(crate) fn check(&self) -> Result<(), MatchError> {
        match &self.adjudication.referee {
            Some(referee) if (Control { clock: None, ..referee.control }).is_empty() => {
                Err(MatchError::NoLimit("the referee".to_owned()))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn settings(&self) -> BTreeMap<String, String> {
        let Details { date, nodes, pv } = self.details;
        let details =
            [(date, "date"), (nodes, "nodes"), (pv, "pv")].into_iter().filter(|(is_on, _)| *is_on);
        BTreeMap::from([
            (
                "what the PGN adds".to_owned(),
                Vec::from_iter(details.map(|(_, name)| name)).join(","),
            ),
            ("adjudication".to_owned(), self.adjudication.fingerprint()),
            ("the time margin".to_owned(), format!("{} ms", self.time_margin.as_millis())),
        ])
    }
}
