//! What can be wrong with PGN.

use std::io;

use kibitzer_board::ParsePositionError;

use crate::Language;

/// What a [`Reader`](crate::Reader) has found wrong.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// One game cannot be read at all. Reading goes on with the next.
    #[error(transparent)]
    Game(#[from] GameError),
    /// A game has a mistake, and is given all the same.
    #[error(transparent)]
    Slip(Slip),
    /// Text belongs to no game, and is not just prose ahead of the first. Reading goes on.
    #[error("line {line}: {text:?} is not part of a game")]
    #[non_exhaustive]
    StrayText {
        /// Where the text starts, from 1.
        line: u64,
        /// How it starts.
        text: String,
        /// All of it, with the comments around it.
        whole: String,
    },
    /// The input is not text. Reading ends.
    #[error("not PGN text: it may be compressed, or UTF-16 without a byte-order mark")]
    NotText,
    /// The input could not be read. Reading ends.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Something that is wrong with a game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: game {game}: {token:?} {fault}")]
#[non_exhaustive]
pub struct GameError {
    /// The game's number in its input, from 1.
    pub game: u64,
    /// The line of the token, from 1.
    pub line: u64,
    /// The text at fault, cut short if it is long.
    pub token: String,
    /// What is wrong with it.
    pub fault: Fault,
    pub(crate) game_text: Box<str>,
}

/// A mistake that costs no more than a part of its game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{error}; {remedy}")]
#[non_exhaustive]
pub struct Slip {
    /// What is wrong, and where.
    pub error: GameError,
    /// What has become of it.
    pub remedy: Remedy,
}

/// What a reader does about a [`Slip`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Remedy {
    /// The main line ends ahead of the token.
    #[error("the rest of the game is kept as a comment")]
    RestAsComment,
    /// The innermost variation that holds the token is not played.
    #[error("the variation is kept as a comment")]
    VariationAsComment,
    /// The game is read as if the token were not there.
    #[error("it is left out")]
    LeftOut,
    /// The token counts, though it is likely to be wrong.
    #[error("it stands as it is")]
    Kept,
}

/// What is wrong with a token. Each message reads on from the token.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// It is not a move, nor anything else that may stand among moves.
    #[error("is not a move")]
    Unreadable,
    /// No legal move fits it.
    #[error("is not a legal move")]
    IllegalMove,
    /// Several legal moves fit it.
    #[error("could be more than one move")]
    AmbiguousMove,
    /// It is a move only with the piece letters of another language, most likely this one.
    #[error("is not a move, unless the notation is {}", .0.name())]
    OtherLanguage(Language),
    /// The number goes back or skips ahead.
    #[error("is out of order: move {expected} is due")]
    #[non_exhaustive]
    MoveNumber {
        /// The number that was due.
        expected: u32,
    },
    /// It opens like a tag, but is none.
    #[error("is not a tag of the form [Name \"value\"]")]
    BadTag,
    /// The `Variant` tag names another game.
    #[error("is a variant other than chess and Chess960")]
    UnsupportedVariant,
    /// The `FEN` tag does not hold a legal position.
    #[error("cannot start a game: {0}")]
    BadStart(ParsePositionError),
    /// A comment or a variation is still open when the game ends.
    #[error("is never closed")]
    Unclosed,
    /// A bracket closes what was not opened.
    #[error("closes nothing")]
    Unopened,
    /// A variation comes before any move that it could replace.
    #[error("opens a variation, but follows no move")]
    MisplacedVariation,
    /// It is the result, but the game ends in a mate that makes another.
    #[error("is not the result of the mate that ends the game")]
    ResultAgainstMate,
    /// It ends the moves, but the `Result` tag names another result.
    #[error("is not the result that the tag gives")]
    ResultAgainstTag,
    /// The game passes one of the [`limits`](crate::limits) here.
    #[error("passes the limit of {limit} {unit}")]
    TooLarge {
        /// The most that is allowed.
        limit: usize,
        /// What is counted.
        unit: &'static str,
    },
}

impl Error {
    /// The input that no game holds because of this error, to be passed on as it was. It ends in a
    /// blank line. It is empty if there is none, or more than [`GAME_BYTES`](crate::limits::GAME_BYTES).
    pub fn text(&self) -> &str {
        match self {
            Self::Game(error) => &error.game_text,
            Self::StrayText { whole, .. } => whole,
            Self::Slip(_) | Self::NotText | Self::Io(_) => "",
        }
    }

    /// The same error in input that has so many more games and lines ahead of it.
    pub(crate) fn shifted(mut self, games: u64, lines: u64) -> Self {
        match &mut self {
            Self::Game(error) | Self::Slip(Slip { error, .. }) => {
                (error.game, error.line) = (error.game + games, error.line + lines)
            }
            Self::StrayText { line, .. } => *line += lines,
            Self::NotText | Self::Io(_) => {}
        }
        self
    }
}

impl GameError {
    pub(crate) fn new(game: u64, line: u64, token: &str, fault: Fault) -> Self {
        Self { game, line, token: excerpt(token), fault, game_text: Box::default() }
    }
}

/// The start of some text, short enough for a message. A whole FEN fits.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(100) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
