//! Finished analyses, presented again or turned into exercises.

use std::{
    collections::HashSet,
    io::Read,
    path::{Path, PathBuf},
};

use kibitzer_analysis::{AnalysisError, Analyst};
use kibitzer_report::{ExerciseReport, Presenter, Provenance, Report, archive::Form, html};
use sha2::{Digest, Sha256};

use crate::{
    Error, ErrorKind, Format, Observer, Output,
    archive::{Entry, Summary, check_set},
    error::ending,
    games::{check_player, sides_of},
    input, is_regular,
    journal::Journal,
    note::Recipe,
    walk::Walk,
};

/// Files of JSON Lines that any version has written, whole or in shards.
///
/// A line that several files have counts once. Games keep their numbers, but those of a whole file
/// that starts again count on from the last.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reports {
    files: Vec<PathBuf>,
    player: Option<String>,
}

impl Reports {
    /// These files, and the `.jsonl` files in these folders. `-` is standard input.
    ///
    /// # Errors
    ///
    /// If one cannot be opened.
    pub fn new(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Error> {
        let mut files = input::existing(paths, &["jsonl"])?;
        // Beside their merge, shards add nothing, and it has the games in order.
        files.sort_by_cached_key(|path| is_shard(path));
        Ok(Self { files, player: None })
    }

    /// Takes only the games of one [player](kibitzer_analysis::review::is_player), if one is named.
    #[must_use]
    pub fn with_player(self, player: Option<String>) -> Self {
        Self { player, ..self }
    }

    /// Hands each report to `sink`. `observer` hears of the lines that cannot be read, and of
    /// unfinished files and missing shards.
    ///
    /// # Errors
    ///
    /// Only those of `sink`.
    pub fn each<E>(
        &self,
        observer: &dyn Observer,
        sink: impl FnMut(Report) -> Result<(), E>,
    ) -> Result<(), E> {
        self.walk(observer, sink).map(drop)
    }

    fn walk<'a, E>(
        &'a self,
        observer: &'a dyn Observer,
        mut sink: impl FnMut(Report) -> Result<(), E>,
    ) -> Result<Walk<'a>, E> {
        let mut walk = Walk::new(&self.files, "games", observer);
        let (mut last, mut shift, mut seen) = (0_u64, 0, HashSet::new());
        // The shards of each run, and whether any had a game that no earlier file had.
        let (mut runs, mut is_new) = (Vec::<(Vec<Summary>, bool)>::new(), false);
        while let Some(mut records) = walk.next_analysis() {
            if records.form() != Form::Jsonl {
                walk.say("this is not JSON Lines; write that with `analyse --format jsonl`");
                walk.is_blank = false;
                continue;
            }
            while let Some(record) = records.next() {
                walk.is_blank = false;
                let Ok(record) = record.map_err(|error| observer.problem(error)) else { continue };
                match record.entry {
                    Entry::Header(..) => is_new = false,
                    Entry::Footer(shard) => add_shard(&mut runs, shard, is_new),
                    _ if !seen.insert(Sha256::digest(&record.text)) => {}
                    _ => {
                        is_new = true;
                        let place = || format!("{}: line {}", walk.name(), record.line);
                        let skip = |why| ErrorKind::SkippedGame.saying(place()).because(why);
                        let report = Report::from_json(&record.text);
                        let Ok(report) = report.map_err(|why| observer.problem(skip(why))) else {
                            continue;
                        };
                        if records.is_in_shard() {
                            shift = 0;
                        } else if report.number().saturating_add(shift) <= last {
                            shift = last;
                        }
                        last = report.number().saturating_add(shift);
                        if !self.sides(&report).is_empty() {
                            walk.has_found = true;
                            sink(report.with_number(last))?;
                        }
                    }
                }
            }
            walk.has_failed |= records.has_failed();
        }
        let needed = runs.iter().filter(|(_, is_needed)| *is_needed);
        needed
            .filter_map(|(shards, _)| check_set(shards).err())
            .for_each(|why| observer.problem(why));
        check_player(&walk, self.player.as_deref());
        Ok(walk)
    }

    fn sides(&self, report: &Report) -> Vec<kibitzer_board::Color> {
        sides_of(|name| report.game().tags.get(name), self.player.as_deref())
    }

    /// Writes what an analysis in that format would have.
    ///
    /// # Errors
    ///
    /// If the output is an input, or cannot be written.
    pub fn write(
        &self,
        mut output: Output,
        format: Format,
        observer: &dyn Observer,
    ) -> Result<(), Error> {
        let mut presenter = Presenter::new(format, self.player.as_deref());
        output.refuse_inputs(&self.files)?;
        let mut start = presenter.start();
        let walk = self.walk(observer, |report| {
            output.write_record(std::mem::take(&mut start) + &presenter.game(&report))
        })?;
        walk.finish(output, ending(&presenter)?)
    }

    /// Writes the [exercises](Analyst::exercises) of the games as PGN, as CSV, or in a page with the
    /// reviews. Says how many there are. A run that was stopped goes on, if `provenance`, which should
    /// be that of `analyst`, is the same.
    ///
    /// # Errors
    ///
    /// For any other format; if the engine cannot start; or if the output is an input, cannot be
    /// written, or is another run's unfinished work.
    pub fn write_exercises(
        &self,
        (analyst, provenance): (&Analyst<'_>, &Provenance),
        mut output: Output,
        format: Format,
        observer: &dyn Observer,
    ) -> Result<u64, Error> {
        let mut page =
            (format == Format::Html).then(|| Presenter::new(format, self.player.as_deref()));
        let (mut start, render): (_, fn(&ExerciseReport<'_>) -> String) = match (format, &page) {
            (_, Some(page)) => (page.start(), html::exercise),
            (Format::Stored(Form::Pgn), _) => (String::new(), |it| it.to_game().to_string()),
            (Format::Csv, _) => (ExerciseReport::CSV_HEADINGS.into(), |it| it.to_csv()),
            _ => return Err(ErrorKind::Format.saying("exercises are written as pgn, csv or html")),
        };
        output.refuse_inputs(&self.files)?;
        let recipe = Recipe::new(provenance, ("exercises", format, &self.player));
        let (journal, mut count) = (Journal::beside(&output, &recipe)?, 0);
        let find = |report: &Report| -> Result<Option<Vec<String>>, Error> {
            let failed = |kind: ErrorKind| kind.saying(format_args!("game {}", report.number()));
            let exercises =
                match analyst.exercises(report.game(), report.review(), &self.sides(report)) {
                    Err(error @ AnalysisError::Search { .. }) => {
                        observer.problem(failed(ErrorKind::SkippedGame).because(error));
                        return Ok(None);
                    }
                    other => other.map_err(|error| failed(ErrorKind::Engine).because(error))?,
                };
            let texts =
                exercises.iter().map(|it| ExerciseReport::new(report, it).map(|it| render(&it)));
            texts
                .collect::<Result<_, _>>()
                .map(Some)
                .map_err(|why| failed(ErrorKind::Engine).because(why))
        };
        let mut walk = self.walk(observer, |report| {
            let task = report.to_json();
            let mut texts = journal.get(&task)?.and_then(|kept| serde_json::from_str(&kept).ok());
            if texts.is_none() {
                texts = find(&report)?;
                journal.put(
                    &task,
                    texts.as_ref().map(|texts| move || serde_json::json!(texts).to_string()),
                )?;
            }
            let texts: Vec<String> = texts.unwrap_or_default();
            let review = page.as_mut().map(|page| page.game(&report)).unwrap_or_default();
            count += texts.len() as u64;
            observer.passed_over(report.game().history());
            Ok::<_, Error>(
                output.write_record(std::mem::take(&mut start) + &review + &texts.concat())?,
            )
        })?;
        let has_games = walk.has_found;
        walk.has_found &= count > 0 || page.is_some();
        walk.has_failed |= journal.has_gaps();
        walk.finish(output, page.map(|page| page.end()).unwrap_or_default())?;
        if has_games {
            journal.remove()?;
        }
        Ok(count)
    }
}

fn is_shard(path: &Path) -> bool {
    let mut start = [0; 8];
    is_regular(path)
        && kibitzer_text::open(path).and_then(|mut content| content.read_exact(&mut start)).is_ok()
        && start == *b"{\"shard\""
}

fn add_shard(runs: &mut Vec<(Vec<Summary>, bool)>, shard: Summary, is_new: bool) {
    match runs.iter_mut().find(|(shards, _)| shard.difference(&shards[0]).is_none()) {
        Some((shards, _)) if shards.iter().any(|other| other.shard == shard.shard) => {}
        Some((shards, is_needed)) => {
            shards.push(shard);
            *is_needed |= is_new;
        }
        None => runs.push((vec![shard], is_new)),
    }
}
