//! Files of many reports, as PGN or JSON Lines, that can be split into shards and joined again.
//!
//! A [`Layout`] gives the text of such a file piece by piece, and [`Records`] reads the pieces
//! back, telling a whole one from one that a stop cut short. A [`Shard`] holds every Nth game
//! between a header and a footer. [`check_shards`] and [`merge`] turn a set of shards into the very
//! text that one run would have written.
//!
//! ```
//! use kibitzer_analysis::Settings;
//! use kibitzer_report::{Provenance, archive::*};
//!
//! let provenance = Provenance::new("Kibitzer 0.1.0", Settings::default());
//! let layout = Layout::new(Form::Jsonl, provenance, Some("2/3".parse()?));
//! let input = InputId { sha256: "e3b0…".into(), games: 1 };
//! let text = layout.header() + &layout.footer(0, input);
//!
//! let shard = ShardSummary::read(text.as_bytes())?;
//! let error = check_shards(&[("two.jsonl".into(), shard)]).unwrap_err();
//! assert_eq!(error.to_string(), "shards 1/3, 3/3 are missing");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod merge;
mod records;
mod shard;

use kibitzer_board::Game;
pub use merge::{MergeError, ShardSummary, check_shards, merge};
pub use records::{Entry, ReadError, Record, Records};
pub use shard::{InputId, ParseShardError, Shard};
use shard::{Mark, SHARD_VERSION};

use crate::{Provenance, Report, json, tags};

/// The formats that can be read back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// Games as [`Report::to_pgn`] writes them.
    Pgn,
    /// Lines as [`Report::to_json`] writes them.
    Jsonl,
}

/// What one run writes: a [header](Self::header), each [game](Self::game), a
/// [footer](Self::footer).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layout {
    /// The format.
    pub form: Form,
    /// What analyses the games.
    pub provenance: Provenance,
    /// Which part of the games it is, if not all.
    pub shard: Option<Shard>,
}

impl Layout {
    /// A layout from its parts.
    pub fn new(form: Form, provenance: Provenance, shard: Option<Shard>) -> Self {
        Self { form, provenance, shard }
    }

    /// The line that says which shard this is. It is empty if this is none.
    pub fn header(&self) -> String {
        let provenance = self.provenance.clone();
        let mark = |part| Mark::Shard { version: SHARD_VERSION, part, provenance };
        self.shard.map(|part| mark(part).line(self.form)).unwrap_or_default()
    }

    /// The record of a game. The report should have this layout's provenance.
    pub fn game(&self, report: &Report) -> String {
        match self.form {
            Form::Pgn => self.number_line(report.number()) + &report.to_pgn(),
            Form::Jsonl => report.to_json() + "\n",
        }
    }

    /// How the record of a game will start, whatever its analysis finds. A record of another game,
    /// or with another provenance, starts otherwise.
    pub fn opening(&self, number: u64, game: &Game) -> String {
        match self.form {
            Form::Jsonl => json::opening(number, game, Some(&self.provenance)),
            Form::Pgn => {
                let tags = tags::opening(game, Some(&self.provenance));
                let text =
                    Game { tags, result: game.result, ..Game::new(*game.start()) }.to_string();
                let tag_lines = text.split_inclusive('\n').take_while(|line| line.starts_with('['));
                self.number_line(number) + &tag_lines.collect::<String>()
            }
        }
    }

    /// The line that says that a shard is complete, with so many games of this input. It is empty
    /// if this is no shard.
    pub fn footer(&self, games: u64, input: InputId) -> String {
        self.shard.map(|_| Mark::ShardComplete { games, input }.line(self.form)).unwrap_or_default()
    }

    /// PGN does not number its games, but shards are merged by number.
    fn number_line(&self, number: u64) -> String {
        self.shard.map(|_| Mark::Game(number).line(self.form)).unwrap_or_default()
    }
}
