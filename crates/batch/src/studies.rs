//! Cutting a file of games into files that a Lichess study takes whole.

use std::path::{Path, PathBuf};

use kibitzer_pgn::Reader;
use kibitzer_report::ExerciseReport;

use crate::{Error, ErrorKind, Output, input::name};

/// Copies the games of `NAME.pgn` to `NAME.1.pgn`, `NAME.2.pgn` and so on, with at most
/// [`STUDY_CHAPTERS`](ExerciseReport::STUDY_CHAPTERS) in each, and gives those paths.
///
/// # Errors
///
/// If a game cannot be read, or a file cannot be written or [replaced](Output::with_overwrite).
pub fn split_into_studies(path: &Path, overwrites: bool) -> Result<Vec<PathBuf>, Error> {
    let unread = |error| ErrorKind::Input.saying(name(path)).because(error);
    let content = kibitzer_text::open(path).map_err(|error| unread(error.into()))?;
    let (mut games, mut paths) = (Reader::new(content).peekable(), Vec::new());
    while games.peek().is_some() {
        let mut text = String::new();
        for game in games.by_ref().take(ExerciseReport::STUDY_CHAPTERS as usize) {
            game.map_err(unread)?.write_pgn(&mut text);
        }
        let part = path.with_extension(format!("{}.pgn", paths.len() + 1));
        Output::open(&part)?.with_overwrite(overwrites).finish_with(text)?;
        paths.push(part);
    }
    Ok(paths)
}
