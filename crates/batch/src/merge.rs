//! Joining the files of a run's shards.

use std::path::{Path, PathBuf};

use kibitzer_report::Presenter;
use kibitzer_report::{
    Report,
    archive::{Form, ReadError, ShardSummary, check_shards, merge},
};

use crate::{Error, ErrorKind, Format, Output, error::write, input, is_regular};

/// All the shards of one run, each complete. Any version of Kibitzer may have made them.
#[derive(Clone, Debug)]
pub struct Shards {
    files: Vec<PathBuf>,
    form: Form,
    games: u64,
    input_games: u64,
}

impl Shards {
    /// Reads the files, in any order, to check them.
    ///
    /// # Errors
    ///
    /// If one is missing, doubled, incomplete or of another run.
    pub fn open(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Error> {
        let files: Vec<_> = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        let named = |path: &PathBuf| Ok((path.display().to_string(), summarise(path)?));
        let shards = files.iter().map(named).collect::<Result<Vec<_>, Error>>()?;
        check_shards(&shards).map_err(|error| ErrorKind::OtherRun.saying(error))?;
        let games = shards.iter().map(|(_, shard)| shard.games).sum();
        Ok(Self { files, form: shards[0].1.form, games, input_games: shards[0].1.input.games })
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
        let readers = self.files.iter().map(|path| open(path)).collect::<Result<_, _>>()?;
        let mut presenter =
            (!matches!(format, Format::Stored(_))).then(|| Presenter::new(format, None));
        output.check_replaceable()?;
        presenter.iter().try_for_each(|presenter| write(&mut output, presenter.start()))?;
        for record in merge(readers) {
            let record =
                record.map_err(|(index, error)| input::unreadable(&self.files[index], error))?;
            match &mut presenter {
                Some(presenter) => {
                    let place = ErrorKind::Input.saying(format!("line {} of a shard", record.line));
                    let report =
                        Report::from_json(record.body()).map_err(|it| place.because(it))?;
                    write(&mut output, presenter.game(&report))
                }
                None => write(&mut output, record.body()),
            }?;
        }
        presenter.iter().try_for_each(|presenter| write(&mut output, presenter.end()))?;
        Ok(output.finish()?)
    }
}

fn open(path: &Path) -> Result<kibitzer_text::Input, Error> {
    kibitzer_text::open(path).map_err(|error| input::unreadable(path, error))
}

fn summarise(path: &Path) -> Result<ShardSummary, Error> {
    let refuse = |why: &str| ErrorKind::Input.saying(why).within(path.display());
    if !is_regular(path) {
        return Err(refuse("a shard must be a file, as it is read twice"));
    }
    ShardSummary::read(open(path)?).map_err(|error| match error {
        ReadError::NoFooter(_) => refuse(&format!("{error}; finish it with `analyse --resume`")),
        other => input::unreadable(path, other),
    })
}
