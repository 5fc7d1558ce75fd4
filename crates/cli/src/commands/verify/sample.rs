//! Choosing games from a file of any length, in one pass.

use std::path::Path;

use anyhow::{Context, anyhow, bail};
use fastrand::Rng;
use kibitzer_report::{
    Provenance,
    archive::{Entry, ReadError, Record, Records},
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
            return Box::new(games);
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

/// Ends at the first error.
fn games<'a>(
    path: &Path,
    expected: &'a mut Option<Provenance>,
) -> impl Iterator<Item = anyhow::Result<Found>> + use<'a> {
    let name = describe(path, "standard input");
    let mut records: Box<dyn Iterator<Item = Result<Record, ReadError>>> = match input::open(path) {
        Ok(content) => Box::new(Records::new(content)),
        Err(error) => Box::new([Err(error.into())].into_iter()),
    };
    let (mut place, mut is_empty, mut open_shard) = (0, true, None);
    let mut next = move || {
        for record in records.by_ref() {
            let record = record.context(name.clone())?;
            is_empty = false;
            let (Entry::Header(_, stated) | Entry::Game(_, stated)) = &record.entry else {
                open_shard = None;
                continue;
            };
            if let Some(difference) =
                stated.difference(expected.get_or_insert_with(|| stated.clone()))
            {
                bail!("{name}: line {}: unlike the first game, this has {difference}", record.line);
            }
            match record.entry {
                Entry::Header(shard, _) => open_shard = Some(shard),
                Entry::Game(number, ref provenance) => {
                    place += 1;
                    let origin = format!("{name}: game {}", number.unwrap_or(place));
                    return Ok(Some(Found { origin, provenance: provenance.clone(), record }));
                }
                Entry::Footer(..) => {}
            }
        }
        match open_shard {
            Some(shard) => Err(anyhow!("{name}: {}", ReadError::NoFooter(shard))),
            None if is_empty => Err(anyhow!("{name}: no games")),
            None => Ok(None),
        }
    };
    let mut failed = false;
    std::iter::from_fn(move || {
        if failed { None } else { next().inspect_err(|_| failed = true).transpose() }
    })
}
