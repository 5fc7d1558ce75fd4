//! Messages from an engine.

use std::{fmt, str::FromStr};

use kibitzer_board::UciMove;

use super::{
    Info, OptionSpec, ParseError,
    words::{OneLine, Words, write_field},
};

/// A message from an engine.
///
/// Its first word must be the keyword: engines print banners and logs, in which any word may occur.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reply {
    /// `id name`.
    Name(String),
    /// `id author`.
    Author(String),
    /// `option`.
    Option(OptionSpec),
    /// `uciok`: the engine has said who it is and what options it has.
    UciOk,
    /// `readyok`.
    ReadyOk,
    /// `info`.
    Info(Box<Info>),
    /// `bestmove`.
    BestMove {
        /// The engine's choice; `None` for `(none)`.
        best: Option<UciMove>,
        /// The answer that it expects.
        ponder: Option<UciMove>,
    },
    /// `copyprotection`, with its status.
    CopyProtection(String),
    /// `registration`, with its status.
    Registration(String),
}

impl From<Info> for Reply {
    fn from(info: Info) -> Self {
        Self::Info(Box::new(info))
    }
}

impl FromStr for Reply {
    type Err = ParseError;

    fn from_str(line: &str) -> Result<Self, ParseError> {
        let mut words = Words(line);
        match words.next().unwrap_or_default() {
            "id" => match words.next() {
                Some("name") => Ok(Self::Name(words.rest().into())),
                Some("author") => Ok(Self::Author(words.rest().into())),
                other => Err(ParseError::expected("name or author", "id", other)),
            },
            "option" => OptionSpec::read(words).map(Self::Option),
            "uciok" => Ok(Self::UciOk),
            "readyok" => Ok(Self::ReadyOk),
            "info" => Info::read(words).map(Self::from),
            "bestmove" => {
                let best = words.value();
                if best.is_none() && !words.accept("(none)") {
                    return Err(ParseError::expected("a move", "bestmove", words.next()));
                }
                words.find(|&word| word == "ponder");
                Ok(Self::BestMove { best, ponder: words.value() })
            }
            "copyprotection" => Ok(Self::CopyProtection(words.rest().into())),
            "registration" => Ok(Self::Registration(words.rest().into())),
            _ => Err(ParseError::Unknown(line.into())),
        }
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => write!(f, "id name {}", OneLine(name)),
            Self::Author(author) => write!(f, "id author {}", OneLine(author)),
            Self::Option(option) => option.fmt(f),
            Self::UciOk => f.write_str("uciok"),
            Self::ReadyOk => f.write_str("readyok"),
            Self::Info(info) => info.fmt(f),
            Self::BestMove { best, ponder } => {
                match best {
                    Some(best) => write!(f, "bestmove {best}")?,
                    None => f.write_str("bestmove (none)")?,
                }
                write_field(f, "ponder", *ponder)
            }
            Self::CopyProtection(status) => write!(f, "copyprotection {}", OneLine(status)),
            Self::Registration(status) => write!(f, "registration {}", OneLine(status)),
        }
    }
}
