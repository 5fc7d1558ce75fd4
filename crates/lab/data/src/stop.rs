//! Ending a run of a generator from its sink.

use crate::DataError;

const MOST_EMPTY_GAMES: u32 = 10_000;

/// An error type for a [`Generator`](crate::Generator)'s sink that wants only so many positions.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Stop {
    /// The sink has what it wanted.
    #[error("there are enough positions")]
    Enough,
    /// Labelling or storing failed.
    #[error(transparent)]
    Failed(#[from] DataError),
    /// [`EmptyGames`] shows that the sink will never have enough.
    #[error(
        "{MOST_EMPTY_GAMES} games in a row gave no new training position: the sampling is too \
         strict, or all is taken for a duplicate"
    )]
    NoNewPositions,
}

/// Counts the games in a row that gave no new training position.
#[derive(Clone, Copy, Debug, Default)]
pub struct EmptyGames(u32);

impl EmptyGames {
    /// Notes a game. The 10,000th in a row that gave nothing is [`Stop::NoNewPositions`].
    pub fn note(&mut self, gave_any: bool) -> Result<(), Stop> {
        self.0 = if gave_any { 0 } else { self.0.saturating_add(1) };
        if self.0 < MOST_EMPTY_GAMES { Ok(()) } else { Err(Stop::NoNewPositions) }
    }
}
