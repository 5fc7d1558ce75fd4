//! The record of a game: tags, moves, notes and result.

mod clocks;
pub mod commands;
mod edit;
mod eval;
mod notes;
mod outcome;
mod tags;
mod variation;
mod walk;
mod write;
mod writer;

pub use edit::VariationMut;
pub use eval::{Eval, ParseEvalError};
pub use notes::{Nag, Notes};
pub use outcome::{Outcome, ParseOutcomeError};
pub use tags::Tags;
pub use variation::{Variation, VariationError};
pub use walk::Node;
pub use writer::PgnWriter;

use alloc::{string::String, vec::Vec};

use crate::{History, IllegalMove, Move, Position};

/// The record of a game, in which every move is legal. `Display` writes it as PGN.
///
/// ```
/// use kibitzer_board::{Game, Nag, Outcome};
///
/// let mut game = Game::default();
/// game.tags.set("White", "A. Fool");
/// for text in ["f3", "e5"] {
///     game.play(game.position().parse_san(text)?)?;
/// }
/// let notes = game.play(game.position().parse_san("g4")?)?;
/// notes.nags.push(Nag::BLUNDER);
/// notes.comments.push("Oops.".into());
/// game.play(game.position().parse_san("Qh4")?)?;
/// game.result = Outcome::BlackWins;
///
/// let pgn = game.to_string();
/// assert!(pgn.starts_with("[Event \"?\"]\n") && pgn.contains("[White \"A. Fool\"]\n"));
/// assert!(pgn.ends_with("\n\n1. f3 e5 2. g4 $4 { Oops. } 2... Qh4# 0-1\n\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// The PGN ends in a blank line, so games can be written one after another. It starts with the Seven
/// Tag Roster, with `?` where a tag is not set. `Result`, `Variant`, `SetUp` and `FEN` are added or
/// corrected to agree with the moves and the result. A comment cannot hold `}`, so that becomes `｝`.
/// `{:#}` writes the moves as Lichess does: on one line, and with `g4??` for `g4 $4`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Game {
    /// What stands ahead of the tags, as it is written: `{ comments }`, and lines that start with `;`
    /// or `%`. Any other text is written after a `;`.
    pub preface: Vec<String>,
    /// The players, the event and so on.
    pub tags: Tags,
    /// The moves that were played, with their notes and the variations that branch off them.
    pub main_line: Variation,
    /// How the game ended.
    pub result: Outcome,
}

impl Game {
    /// A game without tags or moves.
    pub fn new(start: Position) -> Self {
        Self { main_line: Variation::new(start), ..Self::default() }
    }

    /// The moves and positions of the main line.
    pub fn history(&self) -> &History {
        self.main_line.history()
    }

    /// The first position.
    pub fn start(&self) -> &Position {
        self.history().start()
    }

    /// The last position of the main line.
    pub fn position(&self) -> &Position {
        self.history().position()
    }

    /// The moves of the main line.
    pub fn moves(&self) -> &[Move] {
        self.history().moves()
    }

    /// Adds a move to the main line and returns its empty notes.
    ///
    /// # Errors
    ///
    /// As [`Position::play`]; the game is then unchanged.
    pub fn play(&mut self, mv: Move) -> Result<&mut Notes, IllegalMove> {
        self.main_line.play(mv)
    }

    /// The main line, to add, promote, cut and remove variations. No edit changes the
    /// [`result`](Self::result) or the tags.
    pub fn edit(&mut self) -> VariationMut<'_> {
        self.main_line.edit()
    }
}

/// The result is that of [`History::ending`], or unknown if the game can go on.
impl From<History> for Game {
    fn from(history: History) -> Self {
        let result = history.ending().map_or(Outcome::Unknown, Outcome::from);
        Self { main_line: history.into(), result, ..Self::default() }
    }
}

impl AsRef<History> for Game {
    fn as_ref(&self) -> &History {
        self.history()
    }
}

impl From<&Game> for History {
    fn from(game: &Game) -> Self {
        game.history().clone()
    }
}

impl From<Game> for History {
    fn from(game: Game) -> Self {
        game.main_line.into()
    }
}
