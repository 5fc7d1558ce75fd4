//! Messages to an engine.

use std::{fmt, str::FromStr};

use kibitzer_board::{CastlingNotation, History, Move, Setup, UciMove, Variant};

use super::{
    Go, ParseError,
    words::{OneLine, Words, write_field, write_moves},
};

/// A message to an engine.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Command {
    /// `uci`: asks for the engine's name and options.
    Uci,
    /// `debug on` or `debug off`.
    Debug(bool),
    /// `isready`: asks for a `readyok`.
    IsReady,
    /// `setoption`.
    SetOption {
        /// The option's name, in any case.
        name: String,
        /// Its new value; `None` presses a button.
        value: Option<String>,
    },
    /// `register`, with its arguments.
    Register(String),
    /// `ucinewgame`.
    NewGame,
    /// `position`, not yet checked against the rules.
    Position {
        /// Where the moves start from; `None` for `startpos`.
        start: Option<Setup>,
        /// The moves played since.
        moves: Vec<UciMove>,
    },
    /// `go`.
    Go(Go),
    /// `stop`.
    Stop,
    /// `ponderhit`: the opponent played the expected move.
    PonderHit,
    /// `quit`.
    Quit,
}

impl Command {
    /// The `position` command for a game, with castling written as in `notation`.
    ///
    /// Few engines accept a null move, so the command starts after the last one.
    pub fn position(history: &History, notation: Variant) -> Self {
        let first = history.moves().iter().rposition(|&mv| mv == Move::NULL).map_or(0, |i| i + 1);
        let start = Setup { variant: notation, ..Setup::from(&history.positions()[first]) };
        let moves = history.moves()[first..].iter().map(|mv| mv.to_uci(notation)).collect();
        Self::Position { start: (start != Setup::START).then_some(start), moves }
    }

    /// Reads the command that `keyword` starts; `None` if it starts none.
    pub(crate) fn read(keyword: &str, mut words: Words<'_>) -> Option<Result<Self, ParseError>> {
        Some(match keyword {
            "uci" => Ok(Self::Uci),
            "debug" => match words.next() {
                Some("on") => Ok(Self::Debug(true)),
                Some("off") => Ok(Self::Debug(false)),
                other => Err(ParseError::expected("on or off", keyword, other)),
            },
            "isready" => Ok(Self::IsReady),
            "setoption" => read_set_option(words),
            "register" => Ok(Self::Register(words.rest().into())),
            "ucinewgame" => Ok(Self::NewGame),
            "position" => read_position(words),
            "go" => Go::read(words).map(Self::Go),
            "stop" => Ok(Self::Stop),
            "ponderhit" => Ok(Self::PonderHit),
            "quit" => Ok(Self::Quit),
            _ => return None,
        })
    }
}

fn read_set_option(mut words: Words<'_>) -> Result<Command, ParseError> {
    let skipped = words.until(&["name"]);
    words.next();
    match words.until(&["value"]) {
        "" => Err(ParseError::expected("name and an option's name", "setoption", Some(skipped))),
        name => Ok(Command::SetOption {
            name: name.into(),
            value: words.accept("value").then(|| words.rest().into()),
        }),
    }
}

fn read_position(mut words: Words<'_>) -> Result<Command, ParseError> {
    let skipped = words.until(&["startpos", "fen"]);
    let start = match (words.next(), words.until(&["moves"])) {
        (Some("fen"), fen) => Some(fen.parse().map_err(ParseError::Fen)?),
        // Skipping a move like any unknown word would give the wrong position.
        (Some(_), extra) if Words(extra).any(|word| word.parse::<UciMove>().is_ok()) => {
            return Err(ParseError::expected("the word moves", "startpos", Some(extra)));
        }
        (Some(_), _) => None,
        (None, _) => {
            return Err(ParseError::expected("startpos or fen", "position", Some(skipped)));
        }
    };
    words.next();
    let moves = words.moves();
    match words.next() {
        None => Ok(Command::Position { start, moves }),
        other => Err(ParseError::expected("a move", "moves", other)),
    }
}

impl FromStr for Command {
    type Err = ParseError;

    fn from_str(line: &str) -> Result<Self, ParseError> {
        let mut words = Words(line);
        while let Some(word) = words.next() {
            if let Some(command) = Self::read(word, words) {
                return command;
            }
        }
        Err(ParseError::Unknown(line.into()))
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Uci => f.write_str("uci"),
            Self::Debug(on) => f.write_str(if *on { "debug on" } else { "debug off" }),
            Self::IsReady => f.write_str("isready"),
            Self::SetOption { name, value } => {
                write!(f, "setoption name {}", OneLine(name))?;
                write_field(f, "value", value.as_deref().map(OneLine))
            }
            Self::Register(arguments) => write!(f, "register {}", OneLine(arguments)),
            Self::NewGame => f.write_str("ucinewgame"),
            Self::Position { start, moves } => {
                match start {
                    None => f.write_str("position startpos")?,
                    Some(setup) if setup.variant == Variant::Chess960 => {
                        write!(f, "position fen {}", setup.fen(CastlingNotation::Shredder))?;
                    }
                    Some(setup) => write!(f, "position fen {setup}")?,
                }
                write_moves(f, "moves", moves)
            }
            Self::Go(go) => go.fmt(f),
            Self::Stop => f.write_str("stop"),
            Self::PonderHit => f.write_str("ponderhit"),
            Self::Quit => f.write_str("quit"),
        }
    }
}
