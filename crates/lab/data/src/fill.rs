//! Adding games to a folder until it holds enough.

use std::borrow::Borrow;
use std::time::{Duration, Instant};

use kibitzer_board::Game;

use crate::{Counts, DataError, EmptyGames, Folder, Generator, SampledGame, SelfPlay, Stop};

const COMMIT_INTERVAL: Duration = Duration::from_secs(10);

/// How much a folder is to hold. Filling stops at the first limit that is reached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Amount {
    /// The most games.
    pub games: Option<u64>,
    /// The game that brings the training set to this size is the last.
    pub positions: Option<u64>,
}

impl Amount {
    /// Either limit, both or none.
    pub fn new(games: Option<u64>, positions: Option<u64>) -> Self {
        Self { games, positions }
    }

    fn is_reached(self, counts: Counts) -> bool {
        self.games.is_some_and(|games| counts.games >= games)
            || self.positions.is_some_and(|positions| counts.training >= positions)
    }
}

impl Generator {
    /// Adds the self-play games of these numbers to a folder, until it holds `amount` or there are
    /// no more. As many games as it holds already are passed over.
    ///
    /// `progress` is told of each game. The folder is committed every ten seconds, and at the end.
    pub fn play_into(
        &self,
        folder: &mut Folder,
        rules: &SelfPlay,
        numbers: impl IntoIterator<Item = u64>,
        amount: Amount,
        progress: impl FnMut(Counts),
    ) -> Result<Counts, Stop> {
        let numbers = not_yet_in(folder, numbers);
        fill(folder, amount, progress, |sink| self.play(rules, numbers, sink))
    }

    /// [`play_into`](Self::play_into) for given games.
    pub fn sample_into(
        &self,
        folder: &mut Folder,
        games: impl IntoIterator<Item = impl Borrow<Game> + Send>,
        amount: Amount,
        progress: impl FnMut(Counts),
    ) -> Result<Counts, Stop> {
        let games = not_yet_in(folder, games);
        fill(folder, amount, progress, |sink| self.sample(games, sink))
    }
}

fn not_yet_in<I: IntoIterator>(folder: &Folder, games: I) -> std::iter::Skip<I::IntoIter> {
    games.into_iter().skip(folder.counts().games.try_into().unwrap_or(usize::MAX))
}

fn fill(
    folder: &mut Folder,
    amount: Amount,
    mut progress: impl FnMut(Counts),
    generate: impl FnOnce(&mut dyn FnMut(SampledGame) -> Result<(), Stop>) -> Result<(), Stop>,
) -> Result<Counts, Stop> {
    if amount.is_reached(folder.counts()) {
        return folder.commit_as(true).map(|()| folder.counts()).map_err(Stop::Failed);
    }
    let (mut committed, mut empty_games) = (Instant::now(), EmptyGames::default());
    let may_never_end = amount.games.is_none() && amount.positions.is_some();
    let ended = generate(&mut |game| {
        let before = folder.counts().training;
        folder.add(&game)?;
        if committed.elapsed() > COMMIT_INTERVAL {
            folder.commit()?;
            committed = Instant::now();
        }
        let counts = folder.counts();
        progress(counts);
        match amount.is_reached(counts) {
            true => Err(Stop::Enough),
            false => empty_games.note(counts.training > before || !may_never_end),
        }
    });
    // After a failed write, the files may not hold what the counts say.
    if !matches!(ended, Err(Stop::Failed(DataError::Io { .. }))) {
        folder.commit_as(matches!(ended, Ok(()) | Err(Stop::Enough)))?;
    }
    match ended {
        Ok(()) | Err(Stop::Enough) => Ok(folder.counts()),
        Err(error) => Err(error),
    }
}
