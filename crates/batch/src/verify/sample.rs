//! Choosing games from a file of any length, in one pass.

use std::{iter, path::Path};

use kibitzer_eval::Random;
use kibitzer_report::{
    Provenance,
    archive::{Entry, ReadError, Record, Records, Shard},
};

use crate::{Error, ErrorKind, error::check_version, input};

pub struct Found {
    /// The file, and the game's number or else its place in the file.
    pub origin: String,
    pub provenance: Provenance,
    pub record: Record,
}

pub struct Sampler {
    /// `None` to leave no game out.
    size: Option<usize>,
    random: Random,
    /// What the first record stated. Every other one must state the same, chosen or not.
    provenance: Option<Provenance>,
}

type Stream<'a> = Box<dyn Iterator<Item = Result<Found, Error>> + 'a>;

impl Sampler {
    pub fn new(size: Option<usize>, seed: u64) -> Self {
        Self { size, random: Random::new(seed), provenance: None }
    }

    /// The chosen games in order, and then what is wrong with the file, if anything is.
    pub fn draw(&mut self, path: &Path) -> Stream<'_> {
        let games = games(path, &mut self.provenance);
        let Some(size) = self.size else { return games };
        let (mut chosen, mut failure) = (Vec::new(), None);
        for (seen, game) in (1..).zip(games) {
            match game {
                Err(error) => failure = Some(Err(error)),
                Ok(game) if chosen.len() < size => chosen.push(game),
                Ok(game) => {
                    if let Some(slot) = chosen.get_mut(self.random.below(seen)) {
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
    records: Records<kibitzer_text::Input>,
    expected: &'a mut Option<Provenance>,
    games: u64,
    /// The shard that has begun, and whether it has ended.
    shard: Option<(Shard, bool)>,
}

impl Scan<'_> {
    fn next(&mut self) -> Result<Option<Found>, Error> {
        for record in self.records.by_ref() {
            let record = record.map_err(|error| ErrorKind::Input.saying(error))?;
            if let Entry::Header(_, stated) | Entry::Game(_, stated) = &record.entry {
                check_version(stated)?;
                let first = self.expected.get_or_insert_with(|| stated.clone());
                if let Some(other) = stated.difference(first) {
                    let problem = format!("unlike the first game, this has {other}");
                    let line = format!("line {}", record.line);
                    return Err(ErrorKind::OtherRun.saying(problem).within(line));
                }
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
            Some((shard, false)) => Err(ErrorKind::Input.saying(ReadError::NoFooter(shard))),
            None if self.games == 0 => Err(ErrorKind::Input.saying("no games")),
            _ => Ok(None),
        }
    }
}

/// Ends at the first error.
fn games<'a>(path: &Path, expected: &'a mut Option<Provenance>) -> Stream<'a> {
    let name = input::name(path);
    let records = match kibitzer_text::open(path) {
        Ok(content) => Records::new(content),
        Err(error) => return Box::new(iter::once(Err(input::unreadable(path, error)))),
    };
    let mut scan = Some(Scan { name: name.clone(), records, expected, games: 0, shard: None });
    Box::new(iter::from_fn(move || {
        let next = scan.as_mut()?.next().map_err(|error| error.within(&name));
        next.inspect_err(|_| scan = None).transpose()
    }))
}
