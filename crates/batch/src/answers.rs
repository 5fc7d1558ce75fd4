//! A line of output for each line of a list of positions.

use std::{io::Write, path::Path};

use kibitzer_board::{Epd, Position};

use crate::{Error, ErrorKind, Observer, Output, input::name};

/// The position of a FEN or an EPD record.
///
/// # Errors
///
/// If it is neither, or breaks a rule.
pub fn parse_position(text: &str) -> Result<Position, Error> {
    fn refuse(text: &str, why: impl std::error::Error + Send + Sync + 'static) -> Error {
        ErrorKind::Input.saying(format_args!("{text:?}: {why}")).because(why)
    }
    let epd: Epd = text.parse().map_err(|why| refuse(text, why))?;
    epd.position().map_err(|why| refuse(text, why))
}

/// Writes what `answer` says of each position of a file, or of standard input for `-`. A comment or
/// a blank line gets a blank line. A bad line gets `error`, and `observer` hears why. No answer is
/// held back while the next line is awaited, so another program can ask through a pipe.
///
/// # Errors
///
/// If the file cannot be read, or the output cannot be written.
pub fn answer_positions(
    path: &Path,
    mut output: Output,
    observer: &dyn Observer,
    answer: &mut dyn FnMut(&Position) -> Result<String, String>,
) -> Result<(), Error> {
    let unread = |error| ErrorKind::Input.saying(name(path)).because(error);
    let answer = |text: &str| answer(&parse_position(text).map_err(|error| error.to_string())?);
    for answer in kibitzer_text::entry_answers(kibitzer_text::open(path).map_err(unread)?, answer) {
        let answer = answer.map_err(unread)?;
        output.write_all(answer.text.as_bytes())?;
        output.write_all(b"\n")?;
        if answer.is_awaited || answer.problem.is_some() {
            output.flush()?;
        }
        if let Some(problem) = answer.problem {
            observer.problem(ErrorKind::Input.saying(format_args!("{}, {problem}", name(path))));
        }
    }
    Ok(output.finish()?)
}
