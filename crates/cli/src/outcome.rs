//! How a command ends, and what it says on standard error.

use std::{
    fmt::Display,
    io::{self, Write},
    process::ExitCode,
};

use kibitzer_pgn::{Error, Fault, GameError};

/// How a command ended that did not fail outright.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Done,
    /// Some input was skipped, and a message has said why.
    Incomplete,
}

/// Writes a line to standard error. Unlike `eprintln!`, it survives a closed stream. Control
/// codes, which a file's name may hold, are escaped.
pub fn warn(message: impl Display) {
    let mut line = String::new();
    for c in message.to_string().chars() {
        if c.is_control() { line.extend(c.escape_debug()) } else { line.push(c) }
    }
    let _ = writeln!(io::stderr(), "kibitzer: {line}");
}

/// An error in the flags that only shows once they are parsed. It ends in exit status 2.
pub fn usage(message: impl Display) -> anyhow::Error {
    Usage(message.to_string()).into()
}

#[derive(Debug)]
struct Usage(String);

impl Display for Usage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

pub fn exit_code(result: anyhow::Result<Outcome>) -> ExitCode {
    match result {
        Ok(Outcome::Done) => ExitCode::SUCCESS,
        Ok(Outcome::Incomplete) => ExitCode::FAILURE,
        Err(error) if reader_has_left(&error) => ExitCode::SUCCESS,
        Err(error) => {
            warn(with_causes(&*error));
            if error.is::<Usage>() { ExitCode::from(2) } else { ExitCode::FAILURE }
        }
    }
}

/// Ends as clap does, but a network that is damaged or has not been fetched is a failure, as a missing file is.
pub fn of_flags(error: &clap::Error) -> ExitCode {
    use kibitzer::networks::Error::{Damaged, File, NotFetched};
    match std::error::Error::source(error).and_then(|cause| cause.downcast_ref()) {
        Some(fault @ (NotFetched { .. } | Damaged { .. } | File { .. })) => {
            warn(with_causes(fault))
        }
        _ => error.exit(),
    }
    ExitCode::FAILURE
}

/// An error and its sources on one line, without those that a message already ends in.
pub fn with_causes(error: &(dyn std::error::Error + 'static)) -> String {
    let causes = anyhow::Chain::new(error).skip(1).map(ToString::to_string);
    let line = causes.fold(error.to_string(), |line, cause| {
        if line.ends_with(&cause) { line } else { format!("{line}: {cause}") }
    });
    line + &anyhow::Chain::new(error).find_map(advice).unwrap_or_default()
}

/// The flag that would have avoided an error of a library.
fn advice(error: &(dyn std::error::Error + 'static)) -> Option<String> {
    let from_study = || match error.downcast_ref()? {
        kibitzer_study::StudyError::Game(error) => Some(error),
        _ => None,
    };
    match error.downcast_ref().or_else(from_study)? {
        Error::Game(GameError { fault: Fault::OtherLanguage(code), .. }) => {
            Some(format!(": try --language {code}"))
        }
        _ => None,
    }
}

/// Whether the output was a pipe that the other end has closed, as `head` does.
fn reader_has_left(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
