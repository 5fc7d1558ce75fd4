//! Choosing games from a file of any length, in one pass.

use std::{io::BufRead, iter, path::Path};

use anyhow::{Context, bail};
use fastrand::Rng;
use kibitzer_report::{
    Provenance,
    archive::{Entry, ReadError, Record, Records, Shard},
};

use crate::{commands::analyse::input, output::describe};

/// The size of a sample that leaves no game out.
pub const ALL: usize = usize::MAX;

pub struct Found {
    /// The file, and the game's number or else its place in the file.
    pub origin: String,
    pub provenance: Provenance,
    pub record: Record,
}

pub struct Sampler {
    size: usize,
    random: Rng,
    provenance: Option<Provenance>,
}

type Stream<'a> = Box<dyn Iterator<Item = anyhow::Result<Found>> + 'a>;

impl Sampler {
    pub fn new(size: usize, seed: u64) -> Self {
        Self { size, random: Rng::with_seed(seed), provenance: None }
    }

    /// What the first record stated. Every other one must state the same, chosen or not.
    pub fn provenance(&self) -> Option<&Provenance> {
        self.provenance.as_ref()
    }

    /// The chosen games in order, and then what is wrong with the file, if anything is.
    pub fn draw(&mut self, path: &Path) -> Stream<'_> {
        let games = games(path, &mut self.provenance);
        if self.size == ALL {
            return games;
        }
        let (mut chosen, mut failure) = (Vec::new(), None);
        for (seen, game) in (0..).zip(games) {
            match game {
                Err(error) => failure = Some(Err(error)),
                Ok(game) if chosen.len() < self.size => chosen.push(game),
                Ok(game) => {
                    let place = usize::try_from(self.random.u64(..=seen)).unwrap_or(usize::MAX);
                    if let Some(slot) = chosen.get_mut(place) {
                        *slot = game;
                    }
                }
            }
        }
        chosen.sort_by_key(|game| game.record.line);
        Box::new(chosen.into_iter().map(Ok).chain(failure))
    }
}

/// The games of one file.
struct Scan<'a> {
    name: String,
    records: Records<Box<dyn BufRead>>,
    expected: &'a mut Option<Provenance>,
    games: u64,
    /// The shard that has begun, and whether it has ended.
    shard: Option<(Shard, bool)>,
}

impl Scan<'_> {
    fn next(&mut self) -> anyhow::Result<Option<Found>> {
        for record in self.records.by_ref() {
            let record = record?;
            if let Entry::Header(_, stated) | Entry::Game(_, stated) = &record.entry
                && let Some(other) =
                    stated.difference(self.expected.get_or_insert_with(|| stated.clone()))
            {
                bail!("line {}: unlike the first game, this has {other}", record.line);
            }
            match record.entry.clone() {
                Entry::Header(shard, _) => self.shard = Some((shard, false)),
                Entry::Footer(..) => self.shard = self.shard.map(|(shard, _)| (shard, true)),
                Entry::Game(number, provenance) => {
                    self.games += 1;
                    let origin = format!("{}: game {}", self.name, number.unwrap_or(self.games));
                    return Ok(Some(Found { origin, provenance, record }));
                }
            }
        }
        match self.shard {
            Some((shard, false)) => Err(ReadError::NoFooter(shard).into()),
            None if self.games == 0 => bail!("no games"),
            _ => Ok(None),
        }
    }
}

/// Ends at the first error.
fn games<'a>(path: &Path, expected: &'a mut Option<Provenance>) -> Stream<'a> {
    let name = describe(path, "standard input");
    let records = match input::open(path) {
        Ok(content) => Records::new(content),
        Err(error) => return Box::new(iter::once(Err(error).context(name))),
    };
    let mut scan = Some(Scan { name: name.clone(), records, expected, games: 0, shard: None });
    Box::new(iter::from_fn(move || {
        let next = scan.as_mut()?.next().with_context(|| name.clone());
        next.inspect_err(|_| scan = None).transpose()
    }))
}
