//! Joining the files of a run's shards.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use kibitzer_report::{Presenter, Report, archive::Form};

use crate::{
    Error, ErrorKind, Format, Output,
    archive::{Entry, Record, Records, Summary, check_set},
    error::ending,
    input, is_regular,
};

/// All the shards of one run, each complete. Any version of Kibitzer may have made them.
#[derive(Clone, Debug)]
pub struct Shards {
    files: Vec<PathBuf>,
    form: Form,
    games: u64,
    input_games: u64,
}

impl Shards {
    /// Reads these files, and the PGN and JSON Lines in these folders, to check them.
    ///
    /// # Errors
    ///
    /// If a shard is missing, doubled, incomplete or of another run.
    pub fn open(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Error> {
        let files = input::existing(paths, &["pgn", "jsonl"])?;
        let summarise = |path: &PathBuf| summarise(&input::name(path), records(path)?);
        let shards = files.iter().map(summarise).collect::<Result<Vec<_>, _>>()?;
        check_set(&shards)?;
        let games = shards.iter().map(|shard| shard.games).sum();
        Ok(Self { files, form: shards[0].form, games, input_games: shards[0].input.games })
    }

    /// Their own format.
    pub fn form(&self) -> Form {
        self.form
    }

    /// The games that they hold.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// The games of the run's input, with those that it skipped.
    pub fn input_games(&self) -> u64 {
        self.input_games
    }

    /// Checks that they can be written in a format: their own, or any for people from JSON Lines.
    ///
    /// # Errors
    ///
    /// If they cannot.
    pub fn check_format(&self, format: Format) -> Result<(), Error> {
        match (format, self.form) {
            (Format::Stored(wanted), own) if wanted == own => Ok(()),
            (Format::Stored(_), _) | (_, Form::Pgn) => Err(ErrorKind::Format
                .saying("shards keep their format, but jsonl can become text, html or csv")),
            (_, Form::Jsonl) => Ok(()),
        }
    }

    /// Writes what a single run would have.
    ///
    /// # Errors
    ///
    /// If the format does not suit, a shard has changed, or the output is one or cannot be written.
    pub fn write(&self, mut output: Output, format: Format) -> Result<(), Error> {
        self.check_format(format)?;
        output.refuse_inputs(&self.files)?;
        output.check_replaceable()?;
        let mut shards: Vec<_> =
            self.files.iter().map(|path| records(path)).collect::<Result<_, _>>()?;
        let mut presenter = Presenter::new(format, None);
        output.write_record(presenter.start())?;
        // The next record of each shard by its place, and the shards whose next is yet to be read.
        let (mut heads, mut due) = (BTreeMap::new(), Vec::from_iter(0..shards.len()));
        loop {
            while let Some(index) = due.pop() {
                let Some(record) = shards[index].next().transpose()? else { continue };
                match record.entry {
                    Entry::Game(number, _) | Entry::Text(number) => {
                        heads.insert((number, index), record);
                    }
                    Entry::Header(..) | Entry::Footer(_) => due.push(index),
                }
            }
            let Some(((_, index), Record { line, mut text, .. })) = heads.pop_first() else {
                return Ok(output.finish_with(ending(&presenter)?)?);
            };
            due.push(index);
            if format != Format::Stored(self.form) {
                let place = format!("{}: line {line}", input::name(&self.files[index]));
                let report = Report::from_json(&text);
                text = presenter
                    .game(&report.map_err(|why| ErrorKind::Input.saying(place).because(why))?);
            }
            output.write_record(text)?;
        }
    }
}

fn records(path: &Path) -> Result<Records<kibitzer_text::Input>, Error> {
    let name = input::name(path);
    if !is_regular(path) {
        return Err(ErrorKind::Input
            .saying("a shard must be a file, as it is read twice")
            .within(name));
    }
    let content = kibitzer_text::open(path);
    Ok(Records::new(
        name.clone(),
        content.map_err(|why| ErrorKind::Input.saying(name).because(why))?,
    ))
}

/// Reads a file that should be one whole shard.
pub(crate) fn summarise(
    name: &str,
    mut records: impl Iterator<Item = Result<Record, Error>>,
) -> Result<Summary, Error> {
    let refuse = |why: &str| Err(ErrorKind::Input.saying(why).within(name));
    if let Some(Record { entry: Entry::Header(..), .. }) = records.next().transpose()? {
        while let Some(record) = records.next().transpose()? {
            match record.entry {
                Entry::Footer(_) if records.next().is_some() => {
                    return refuse("more follows its end");
                }
                Entry::Footer(summary) => return Ok(summary),
                _ => {}
            }
        }
    }
    refuse("it is not a shard")
}
