//! What goes wrong, and where.

use std::fmt::Display;

use kibitzer_report::{Presenter, Provenance};

type Source = Box<dyn std::error::Error + Send + Sync>;

/// What went wrong. The message says where, and its sources say why.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
    #[source]
    source: Option<Source>,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file cannot be read, or is not what it should be.
    Input,
    /// One game cannot be read or analysed, and is left out.
    SkippedGame,
    /// The output cannot be written.
    Output,
    /// The engine cannot be started, or failed where no game may be left out.
    Engine,
    /// The output cannot take the format that was asked for.
    Format,
    /// Another version of Kibitzer made the file, so its results are not this one's.
    OtherVersion,
    /// The file was made from other input, or with another engine or other settings.
    OtherRun,
    /// A game's stored analysis is not what analysing it again gives.
    Different,
}

impl Error {
    /// What kind it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn because(self, source: impl Into<Source>) -> Self {
        Self { source: Some(source.into()), ..self }
    }

    /// Puts a place, or what was being done, ahead of the message.
    pub(crate) fn within(self, context: impl Display) -> Self {
        Self { message: format!("{context}: {}", self.message), ..self }
    }
}

/// An [`Output`](crate::Output)'s errors name their file.
impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        ErrorKind::Output.saying(&error).because(error)
    }
}

impl ErrorKind {
    pub(crate) fn saying(self, message: impl Display) -> Error {
        Error { kind: self, message: message.to_string(), source: None }
    }
}

/// What follows the games of an output.
pub(crate) fn ending(presenter: &Presenter) -> Result<String, Error> {
    if presenter.is_cut() {
        let limit = kibitzer_analysis::review::Players::LIMIT;
        let problem = format!("insights hold {limit} players at most; choose some with --player");
        return Err(ErrorKind::Format.saying(problem));
    }
    Ok(presenter.end())
}

/// Fails unless a file was made as this run makes it.
pub(crate) fn check_provenance(stated: &Provenance, ours: &Provenance) -> Result<(), Error> {
    check_version(stated)?;
    let refuse = |other| Err(ErrorKind::OtherRun.saying(format_args!("it was made with {other}")));
    stated.difference(ours).map_or(Ok(()), refuse)
}

/// Fails unless this version of Kibitzer is the one that made a file.
pub(crate) fn check_version(stated: &Provenance) -> Result<(), Error> {
    let (theirs, ours) = (&stated.program, Provenance::PROGRAM);
    if theirs == ours {
        return Ok(());
    }
    Err(ErrorKind::OtherVersion.saying(format_args!(
        "another version made it: {theirs:?}, and this is {ours:?}, whose results differ"
    )))
}
