//! Files of many reports, as PGN or JSON Lines, that can be split into shards and joined again.
//!
//! A [`Layout`] gives what such a file has beside its reports, and [`Records`] reads it all back.

mod records;
mod set;
mod shard;
#[cfg(test)]
mod tests;

use kibitzer_report::{Provenance, archive::Form};
pub(crate) use records::{Entry, RECORD_BYTES, Record, Records, ends_report};
use serde::{Deserialize, Serialize};
pub(crate) use set::{Summary, check_set};
pub use shard::{ParseShardError, Shard};

use crate::NumberedGame;

/// Version 2 added [`Mark::Text`].
const SHARD_VERSION: u32 = 2;

/// What the input of a run was, whatever its files were called.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct InputId {
    /// The digest of all its bytes, uncompressed, in hexadecimal.
    pub sha256: String,
    /// Its games, those that could not be read included.
    pub games: u64,
}

/// A line that only shards have.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Mark {
    Shard {
        version: u32,
        part: Shard,
        provenance: Box<Provenance>,
    },
    /// PGN does not number its games, but shards are merged by number.
    Game(u64),
    /// What follows was not analysed: the game of this number, or text after it.
    Text(u64),
    ShardComplete {
        games: u64,
        input: InputId,
    },
}

/// Whether a line of PGN is a [`Mark`]. Readers of PGN pass over a line that starts with `%`.
pub(crate) fn is_mark(line: &str) -> bool {
    let name = line.strip_prefix("%{\"").and_then(|rest| rest.split_once("\":"));
    matches!(name, Some(("shard" | "game" | "text" | "shard_complete", _)))
}

/// What one run writes around its reports. Outside a shard, the marks are empty.
pub(crate) struct Layout {
    pub form: Form,
    pub provenance: Provenance,
    pub shard: Option<Shard>,
}

impl Layout {
    pub fn header(&self) -> String {
        let provenance = self.provenance.clone().into();
        let mark = |part| self.line(&Mark::Shard { version: SHARD_VERSION, part, provenance });
        self.shard.map(mark).unwrap_or_default()
    }

    /// The record of a game, from its report in this form.
    pub fn game(&self, number: u64, report: &str) -> String {
        match self.form {
            Form::Pgn => self.line(&Mark::Game(number)) + report,
            Form::Jsonl => report.into(),
        }
    }

    /// How that record will start.
    pub fn opening(&self, &NumberedGame { number, ref game, .. }: &NumberedGame) -> String {
        self.game(number, &self.form.opening(number, game, &self.provenance))
    }

    /// The record of what was not analysed. Only PGN has a place for it.
    pub fn text(&self, number: u64, text: &str) -> String {
        match self.form {
            Form::Pgn => self.line(&Mark::Text(number)) + text,
            Form::Jsonl => String::new(),
        }
    }

    pub fn footer(&self, games: u64, input: InputId) -> String {
        self.line(&Mark::ShardComplete { games, input })
    }

    fn line(&self, mark: &Mark) -> String {
        let escape = if self.form == Form::Pgn { "%" } else { "" };
        let json = || serde_json::to_string(mark).expect("every key is a string");
        self.shard.map(|_| format!("{escape}{}\n", json())).unwrap_or_default()
    }
}
