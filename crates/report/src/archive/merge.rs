//! Checking that shards belong together, and joining them.

use std::{
    collections::{BTreeMap, btree_map},
    io::{BufRead, ErrorKind},
};

use super::{Entry, Form, InputId, ReadError, Record, Records, Shard};
use crate::Provenance;

/// What a complete shard says about itself.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ShardSummary {
    /// The format.
    pub form: Form,
    /// Which one it is.
    pub shard: Shard,
    /// What analysed its games.
    pub provenance: Provenance,
    /// How many games it has.
    pub games: u64,
    /// The input of the whole run.
    pub input: InputId,
}

impl ShardSummary {
    /// Reads a whole shard.
    ///
    /// # Errors
    ///
    /// If it is no shard or is not complete, or if a game in it is missing, doubled, out of order,
    /// or analysed otherwise than the header says.
    pub fn read(input: impl BufRead) -> Result<Self, ReadError> {
        let mut records = Records::new(input);
        let Some(Record { form, entry: Entry::Header(shard, provenance), .. }) =
            records.next().transpose()?
        else {
            return Err(ReadError::NoHeader);
        };
        let (mut games, mut last) = (0, 0);
        while let Some(record) = records.next() {
            let Record { line, entry, .. } = match record {
                Err(ReadError::CutShort { .. }) => break,
                // This is how a decompressor reports the same.
                Err(ReadError::Io(error)) if error.kind() == ErrorKind::UnexpectedEof => break,
                other => other?,
            };
            let reason = match entry {
                Entry::Game(Some(number), found) if number > last && shard.contains(number) => {
                    (games, last) = (games + 1, number);
                    let Some(difference) = found.difference(&provenance) else { continue };
                    format!("game {number} has {difference}")
                }
                Entry::Game(..) | Entry::Header(..) => {
                    format!("this is out of place in shard {shard}")
                }
                Entry::Footer(stated, _) if stated != games => {
                    format!("shard {shard} should have {stated} games, but has {games}")
                }
                Entry::Footer(..) if records.next().is_some() => {
                    format!("more follows the end of shard {shard}")
                }
                Entry::Footer(_, input) => {
                    return Ok(Self { form, shard, provenance, games, input });
                }
            };
            return Err(ReadError::Wrong { line, reason });
        }
        Err(ReadError::NoFooter(shard))
    }

    fn difference(&self, expected: &Self) -> Option<String> {
        let [count, expected_count] = [self, expected].map(|summary| summary.shard.count());
        if self.form != expected.form {
            Some("another format".into())
        } else if count != expected_count {
            Some(format!("a split into {count} shards, not {expected_count}"))
        } else if self.input != expected.input {
            Some("other input".into())
        } else {
            self.provenance.difference(&expected.provenance)
        }
    }
}

/// Why shards cannot be merged. Files go by the names that [`check_shards`] was given.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MergeError {
    /// No shard was given.
    #[error("there are no shards")]
    Empty,
    /// Some were not given.
    #[error("{}", missing(first, *more))]
    Missing {
        /// The first few of them.
        first: Vec<Shard>,
        /// How many others there are.
        more: usize,
    },
    /// One was given twice.
    #[error("shard {shard} is given twice: as {} and as {}", names[0], names[1])]
    Doubled {
        /// Which one.
        shard: Shard,
        /// Its two files.
        names: [String; 2],
    },
    /// Two are of different runs.
    #[error("{name} (shard {shard}) does not belong with {other}: it has {difference}")]
    Mismatched {
        /// The file that differs.
        name: String,
        /// Its shard.
        shard: Shard,
        /// The first file.
        other: String,
        /// How it differs.
        difference: String,
    },
}

fn missing(first: &[Shard], more: usize) -> String {
    let list = first.iter().map(Shard::to_string).collect::<Vec<_>>().join(", ");
    match (first.len(), more) {
        (1, 0) => format!("shard {list} is missing"),
        (_, 0) => format!("shards {list} are missing"),
        _ => format!("shards {list} and {more} more are missing"),
    }
}

/// Checks that the named shards are all those of one run, each once, in any order.
///
/// # Errors
///
/// If one is of another run, is doubled or is missing.
pub fn check_shards(shards: &[(String, ShardSummary)]) -> Result<(), MergeError> {
    const LISTED: usize = 50;

    let (first_name, first) = shards.first().ok_or(MergeError::Empty)?;
    let mut names = BTreeMap::new();
    for (name, summary) in shards {
        let (name, shard) = (name.clone(), summary.shard);
        if let Some(difference) = summary.difference(first) {
            return Err(MergeError::Mismatched {
                name,
                shard,
                other: first_name.clone(),
                difference,
            });
        }
        match names.entry(shard.index()) {
            btree_map::Entry::Vacant(place) => place.insert(name),
            btree_map::Entry::Occupied(place) => {
                return Err(MergeError::Doubled { shard, names: [place.remove(), name] });
            }
        };
    }
    let count = first.shard.count();
    let absent = (1..=count).filter(|index| !names.contains_key(index));
    let first: Vec<_> = absent.filter_map(|index| Shard::new(index, count)).take(LISTED).collect();
    let more = count as usize - names.len() - first.len();
    if first.is_empty() { Ok(()) } else { Err(MergeError::Missing { first, more }) }
}

/// The games of shards that passed [`check_shards`], in order. Their [bodies](Record::body) are
/// what a single run writes. An error comes with the index of its shard.
pub fn merge<R: BufRead>(
    shards: Vec<R>,
) -> impl Iterator<Item = Result<Record, (usize, ReadError)>> {
    let mut shards: Vec<_> = shards.into_iter().map(Records::new).collect();
    // The next game of each shard by its number, and the shards whose next game is yet to be read.
    let (mut heads, mut due) = (BTreeMap::new(), (0..shards.len()).collect::<Vec<_>>());
    std::iter::from_fn(move || {
        while let Some(index) = due.pop() {
            match shards[index].next() {
                Some(Ok(record @ Record { entry: Entry::Game(number, _), .. })) => {
                    heads.insert((number, index), record);
                }
                Some(Ok(_)) => due.push(index),
                Some(Err(error)) => return Some(Err((index, error))),
                None => {}
            }
        }
        let ((_, index), record) = heads.pop_first()?;
        due.push(index);
        Some(Ok(record))
    })
}
