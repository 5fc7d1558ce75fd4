//! An engine in a match, and the searcher that one job keeps of it.

use std::{
    fmt,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use kibitzer_eval::{Analyser, AnalyserError, Searcher};

use crate::MatchError;

/// An [`Analyser`] with what a match needs to know of it.
#[derive(Clone)]
pub struct Player {
    analyser: Arc<dyn Analyser>,
    name: String,
    hash_mib: usize,
    settings: String,
}

impl Player {
    /// A player under the analyser's own name, with a table of 16 MiB.
    pub fn new(analyser: impl Analyser + 'static) -> Self {
        Self {
            name: analyser.name(),
            analyser: Arc::new(analyser),
            hash_mib: 16,
            settings: String::new(),
        }
    }

    /// Sets the name used in games and errors.
    #[must_use]
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Sets the size of the table. Each job has its own.
    #[must_use]
    pub fn with_hash_mib(self, hash_mib: usize) -> Self {
        Self { hash_mib, ..self }
    }

    /// Describes what else decides its play, such as options or a network. A
    /// [`Journal`](crate::Journal) is not resumed if this has changed.
    #[must_use]
    pub fn with_settings(self, settings: impl Into<String>) -> Self {
        Self { settings: settings.into(), ..self }
    }

    /// The name used in games and errors.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn fingerprint(&self) -> String {
        format!("{}, {} MiB, {}", self.name, self.hash_mib, self.settings)
    }
}

impl fmt::Debug for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Player").field(&self.fingerprint()).finish()
    }
}

/// One job's searcher of a player. It is kept from game to game, unless it fails.
pub(crate) struct PlayerSearcher<'a> {
    player: &'a Player,
    searcher: Option<Box<dyn Searcher>>,
    has_started: bool,
}

impl<'a> PlayerSearcher<'a> {
    pub fn new(player: &'a Player) -> Self {
        Self { player, searcher: None, has_started: false }
    }

    /// Opens the searcher if there is none. What has started before is worth a second try.
    pub fn open(&mut self) -> Result<(), MatchError> {
        if self.searcher.is_none() {
            let Player { analyser, name, hash_mib, .. } = self.player;
            let open = || without_panic(|| analyser.open_player(*hash_mib));
            let opened = open().or_else(|error| if self.has_started { open() } else { Err(error) });
            self.searcher =
                Some(opened.map_err(|source| MatchError::Start { name: name.clone(), source })?);
            self.has_started = true;
        }
        Ok(())
    }

    /// Calls the searcher, and drops it if that fails.
    pub fn call<T>(
        &mut self,
        request: impl FnOnce(&mut dyn Searcher) -> Result<T, AnalyserError>,
    ) -> Result<T, AnalyserError> {
        let searcher =
            self.searcher.as_deref_mut().ok_or_else(|| AnalyserError::other("not running"))?;
        without_panic(|| request(searcher)).inspect_err(|_| self.searcher = None)
    }
}

/// Whatever a panic leaves broken belongs to a searcher, which is then dropped.
fn without_panic<T>(call: impl FnOnce() -> Result<T, AnalyserError>) -> Result<T, AnalyserError> {
    catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|payload| {
        let owned = payload.downcast_ref::<String>().map(String::as_str);
        let message = owned.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(AnalyserError::other(format!("panicked: {message}")))
    })
}
