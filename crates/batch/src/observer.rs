//! Following a run.

use kibitzer_board::History;

use crate::Error;

/// Hears of what does not end a run. Any `Fn(Error)` is one.
pub trait Observer {
    /// Something is wrong with a game or a file. The run goes on without it.
    fn problem(&self, problem: Error);

    /// A game is about to be analysed that [`Input::rereadable`](crate::Input::rereadable) does not
    /// have, so that it could not be counted ahead.
    fn found(&self, _game: &History) {}

    /// So many moves of a game's variations are about to be analysed.
    fn found_variations(&self, _moves: u64) {}

    /// An earlier run has dealt with this game.
    fn passed_over(&self, _game: &History) {}
}

impl<F: Fn(Error)> Observer for F {
    fn problem(&self, problem: Error) {
        self(problem);
    }
}
