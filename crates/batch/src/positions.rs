//! Searching lists of positions, and scoring test suites.

use std::{
    fmt,
    io::Write,
    iter,
    path::{Path, PathBuf},
};

use kibitzer_analysis::Analyst;
use kibitzer_board::History;
use kibitzer_report::{PositionReport, Provenance, TestPosition};
use kibitzer_text::EntryError;

use crate::{
    Error, ErrorKind, Observer, Output, input,
    journal::{Journal, Work},
    note::Recipe,
    walk::Walk,
};

/// Lists with a FEN or an EPD record on each line, and single positions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Positions {
    single: Vec<TestPosition>,
    files: Vec<PathBuf>,
}

/// What the search of [`Positions`] is written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PositionFormat {
    /// For people, with a test suite's score at the end.
    Text,
    /// A JSON object for each position.
    Jsonl,
    /// A row for each line of play.
    Csv,
    /// Each record with the search's opcodes.
    Epd,
}

/// How a search did on the records that expect something. It is displayed as `Solved 3 of 4.`
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SuiteScore {
    /// Those that it solved.
    pub solved: u64,
    /// All of them.
    pub tests: u64,
}

struct Numbered {
    number: u64,
    origin: String,
    test: TestPosition,
}

impl Work for Numbered {
    const FAILURE: ErrorKind = ErrorKind::Engine;

    fn to_search(&self) -> Option<(&History, &str)> {
        Some((self.test.as_ref(), &self.origin))
    }
}

impl Positions {
    /// Some positions, and then those of these files and of the `.epd` and `.fen` files in these folders.
    ///
    /// # Errors
    ///
    /// If one cannot be opened.
    pub fn new(
        single: Vec<TestPosition>,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self, Error> {
        Ok(Self { single, files: input::existing(paths, &["epd", "fen"])? })
    }

    /// Searches the positions in parallel, and writes them in order. `observer` hears of bad lines,
    /// which count for the positions' numbers. A run that was stopped goes on, if `provenance`, which
    /// should be that of `analyst`, is the same.
    ///
    /// # Errors
    ///
    /// If the engine cannot start; or if the output is an input, cannot be written, or is another
    /// run's unfinished work.
    pub fn search(
        &self,
        (analyst, provenance): (&Analyst<'_>, &Provenance),
        mut output: Output,
        format: PositionFormat,
        observer: &dyn Observer,
    ) -> Result<SuiteScore, Error> {
        output.refuse_inputs(&self.files)?;
        output.check_replaceable()?;
        let journal = Journal::beside(&output, &Recipe::new(provenance, ("search", format)))?;
        if format == PositionFormat::Csv {
            output.write_record(PositionReport::CSV_HEADINGS)?;
        }
        let (mut walk, mut score) =
            (Walk::new(&self.files, "positions", observer), SuiteScore::default());
        let is_labelled = matches!(format, PositionFormat::Jsonl | PositionFormat::Csv);
        let (mut has_found, mut evaluator) = (false, analyst.evaluator().filter(|_| is_labelled));
        journal.analyse_all(analyst, self.read(&mut walk), observer, |position, analysis| {
            let Some(analysis) = analysis else { return Ok(()) };
            let mut report = PositionReport::new(position.number, position.test, analysis)
                .map_err(|error| ErrorKind::Engine.saying(position.origin).because(error))?;
            if let Some(evaluator) = &mut evaluator {
                report = report.with_static_score(evaluator);
            }
            has_found = true;
            score.tests += u64::from(report.is_solved().is_some());
            score.solved += u64::from(report.is_solved() == Some(true));
            let record = match format {
                PositionFormat::Text => report.to_text(),
                PositionFormat::Jsonl => report.to_json() + "\n",
                PositionFormat::Csv => report.to_csv(),
                PositionFormat::Epd => format!("{}\n", report.to_epd()),
            };
            output.write_all(record.as_bytes())?;
            // Nobody reads a file until it is whole.
            if output.path().is_none() {
                output.flush()?;
            }
            Ok(())
        })?;
        (walk.has_found, walk.has_failed) = (has_found, walk.has_failed || journal.has_gaps());
        let shows_score = format == PositionFormat::Text && score.tests > 0;
        walk.finish(output, if shows_score { format!("{score}\n") } else { String::new() })?;
        if has_found {
            journal.remove()?;
        }
        Ok(score)
    }

    fn read(&self, walk: &mut Walk<'_>) -> impl Iterator<Item = Numbered> {
        let name = |test: &TestPosition| test.as_ref().position().to_string();
        let single = self.single.iter().map(move |test| Some((name(test), test.clone())));
        let mut entries = None;
        let listed = iter::from_fn(move || {
            loop {
                let Some(entry) = entries.as_mut().and_then(Iterator::next) else {
                    entries = Some(kibitzer_text::entries(walk.next_file()?, str::parse));
                    continue;
                };
                walk.is_blank = false;
                walk.has_failed |=
                    matches!(entry, Err(EntryError::Text(kibitzer_text::Error::Io(_))));
                let entry = entry.map_err(|error| walk.say(error)).ok();
                return Some(
                    entry.map(|(line, test)| (format!("{}: line {line}", walk.name()), test)),
                );
            }
        });
        (1..).zip(single.chain(listed)).filter_map(|(number, entry)| {
            entry.map(|(origin, test)| Numbered { number, origin, test })
        })
    }
}

impl fmt::Display for SuiteScore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Solved {} of {}.", self.solved, self.tests)
    }
}
