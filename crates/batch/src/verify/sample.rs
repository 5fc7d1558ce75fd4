//! Choosing games from a file of any length, in one pass.

use kibitzer_eval::Random;
use kibitzer_report::{Provenance, archive::Form};

use crate::{
    Error, ErrorKind,
    archive::{Entry, Record, Records},
    error::check_version,
};

pub struct Found {
    /// The file, and the game's number or else its place in the file.
    pub origin: String,
    pub provenance: Provenance,
    pub form: Form,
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
type File = Records<kibitzer_text::Input>;

impl Sampler {
    pub fn new(size: Option<usize>, seed: u64) -> Self {
        Self { size, random: Random::new(seed), provenance: None }
    }

    /// The chosen games in order, and then what is wrong with the file, if anything is.
    pub fn draw(&mut self, name: String, records: File) -> Stream<'_> {
        let games = games(name, records, &mut self.provenance);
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

/// Ends at the first error.
fn games(name: String, mut records: File, expected: &mut Option<Provenance>) -> Stream<'_> {
    let (form, mut games, mut is_blank) = (records.form(), 0, true);
    let mut next = move || {
        for record in records.by_ref() {
            let record = record?;
            let wrong = |error: Error| error.within(format_args!("{name}: line {}", record.line));
            let (number, stated) = match &record.entry {
                Entry::Header(_, stated) => (None, stated.clone()),
                Entry::Game(number, Some(stated)) => {
                    games += 1;
                    (Some(number.unwrap_or(games)), stated.clone())
                }
                Entry::Game(_, None) => {
                    return Err(wrong(ErrorKind::Input.saying("it does not say what analysed it")));
                }
                Entry::Text(_) | Entry::Footer(_) => continue,
            };
            is_blank = false;
            check_version(&stated).map_err(|error| error.within(&name))?;
            if let Some(other) = stated.difference(expected.get_or_insert_with(|| stated.clone())) {
                let problem = format!("unlike the first game, this has {other}");
                return Err(wrong(ErrorKind::OtherRun.saying(problem)));
            } else if let Some(number) = number {
                let origin = format!("{name}: game {number}");
                return Ok(Some(Found { origin, provenance: stated, form, record }));
            }
        }
        if is_blank { Err(ErrorKind::Input.saying("no games").within(&name)) } else { Ok(None) }
    };
    let mut has_failed = false;
    Box::new(std::iter::from_fn(move || {
        (!has_failed).then(&mut next)?.inspect_err(|_| has_failed = true).transpose()
    }))
}
