//! The PGN, the journal, the log and the summary.

use std::{
    fs::File,
    io::{self, Write},
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use kibitzer::arena::{Contest, Details, Journal, Match, Pair};
use kibitzer_uci::Log;

use super::progress::Progress;
use crate::{
    outcome::{Outcome, usage, warn},
    output::{Output, check_outputs, is_standard_stream, refuse_to_overwrite},
};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Detail {
    Date,
    Nodes,
    Pv,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Files")]
#[group(skip)]
pub struct Flags {
    /// Write the games here
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,

    /// Add these to the PGN
    #[arg(long, value_name = "LIST", value_delimiter = ',', requires = "pgn")]
    pgn_with: Vec<Detail>,

    /// Add to this file all that the engines are told and say
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,

    /// Save each finished pair here, for --resume [default: the PGN's name plus .journal]
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,

    /// Go on from the journal, if there is one
    #[arg(long)]
    resume: bool,

    /// Start afresh, although the PGN or the journal exists
    #[arg(long, conflicts_with = "resume")]
    overwrite: bool,

    /// Write the summary here instead of to standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

/// Where the games go while they are played.
pub struct Files {
    pub journal: Option<Journal>,
    pgn: Option<Output>,
    /// `None` if the PGN has taken standard output.
    summary: Option<Output>,
    log: Option<Log>,
    progress: Progress,
    written: Result<()>,
}

impl Files {
    pub fn record(
        &mut self,
        contest: &Match,
        pair: &Pair,
        progress: impl FnOnce() -> String,
    ) -> ControlFlow<()> {
        self.progress.show(contest, pair, progress);
        self.written = self
            .pgn
            .iter_mut()
            .try_for_each(|pgn| pgn.write_record(contest.pgn(pair)))
            .map_err(Into::into)
            .and_then(|()| {
                self.log.iter().try_for_each(Log::check).context("cannot write to the log")
            });
        if self.written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    pub fn finish(self, summary: &str) -> Result<Outcome> {
        drop(self.progress);
        self.written?;
        match self.summary {
            Some(output) => output.finish_with(summary)?,
            None => io::stderr().write_all(summary.as_bytes())?,
        }
        Ok(Outcome::Done)
    }
}

impl Flags {
    pub fn details(&self) -> Details {
        let mut details = Details::default();
        [details.date, details.nodes, details.pv] =
            [Detail::Date, Detail::Nodes, Detail::Pv].map(|it| self.pgn_with.contains(&it));
        details
    }

    /// Checks all the outputs, and opens the log: it must tell of an engine that fails to start.
    pub fn prepare(&self, inputs: &[PathBuf], others: &[PathBuf]) -> Result<Option<Log>> {
        self.check(self.journal_path().as_deref(), inputs, others)?;
        let open = |path: &Path| match is_standard_stream(path) {
            true => Ok(Log::new(io::stdout())),
            false => File::options().append(true).create(true).open(path).map(Log::new),
        };
        self.log.as_deref().map(open).transpose().context("cannot write to the log")
    }

    pub fn journal_path(&self) -> Option<PathBuf> {
        let is_device = |path: &Path| path.metadata().is_ok_and(|metadata| !metadata.is_file());
        let pgn = self.pgn.as_ref().filter(|pgn| !is_standard_stream(pgn) && !is_device(pgn));
        self.journal.clone().or(pgn.map(|pgn| pgn.with_added_extension("journal")))
    }

    /// Changes no file unless the players start and the journal agrees.
    pub fn open(
        &self,
        contest: &dyn Contest,
        log: Option<Log>,
        progress: Progress,
    ) -> Result<Files> {
        let journal_path = self.journal_path();
        if journal_path.is_some() || self.output.is_some() {
            contest.try_players()?;
        }
        let open_journal = |path: PathBuf| {
            let journal = if self.resume {
                Journal::resume(&path, contest)
            } else {
                Journal::create(&path, contest)
            };
            journal.with_context(|| path.display().to_string())
        };
        let mut journal = journal_path.map(open_journal).transpose()?;
        let old_pgn = self.pgn.as_deref().filter(|pgn| self.resume && has_content(pgn));
        if let Some((journal, pgn)) = journal.as_mut().zip(old_pgn) {
            let name = pgn.display();
            let file = File::open(pgn).with_context(|| format!("cannot read {name}"))?;
            ensure!(
                journal.matches_pgn(contest, file)?,
                "{name} holds games that are not the journal's; name another file"
            );
        }
        if let Some(pairs @ 1..) = journal.as_ref().map(Journal::pairs) {
            warn(format_args!("resuming with {pairs} saved pairs"));
        }

        // The PGN is written again from the journal, which mends a game that was cut off.
        let mut pgn = self.pgn.as_deref().map(Output::open).transpose()?;
        pgn.iter_mut().try_for_each(|pgn| pgn.append_after(0))?;
        let summary = match self.output.as_deref() {
            None if self.pgn.as_deref().is_some_and(is_standard_stream) => None,
            path => {
                Some(Output::open(path.unwrap_or(Path::new("-")))?.with_overwrite(self.overwrite))
            }
        };
        Ok(Files { journal, pgn, summary, log, progress, written: Ok(()) })
    }

    fn check(&self, journal: Option<&Path>, inputs: &[PathBuf], others: &[PathBuf]) -> Result<()> {
        ensure!(
            journal.is_some() || !self.resume,
            usage("--resume needs --pgn FILE or --journal FILE")
        );
        let paths = [journal, self.pgn.as_deref(), self.output.as_deref(), self.log.as_deref()];
        let paths = paths.into_iter().flatten().chain(others.iter().map(PathBuf::as_path));
        refuse_to_overwrite(Path::new("-"), inputs.iter().map(PathBuf::as_path))?;
        for path in paths.clone() {
            refuse_to_overwrite(path, inputs.iter().map(PathBuf::as_path)).map_err(|_| {
                usage(format!("cannot write to {}: it is an input", path.display()))
            })?;
        }
        for path in paths.clone().filter(|path| path.extension().is_some_and(|it| it == "zst")) {
            warn(format_args!("{} is written uncompressed", path.display()));
        }
        check_outputs(paths, [])?;

        if self.overwrite || (self.resume && journal.is_some_and(has_content)) {
            return Ok(());
        }
        let advice = if self.resume {
            "but there is no journal to resume it from"
        } else {
            "add --resume to go on, or --overwrite to start afresh"
        };
        for path in [self.pgn.as_deref(), journal].into_iter().flatten() {
            ensure!(!has_content(path), "{} exists; {advice}", path.display());
        }
        Ok(())
    }
}

fn has_content(path: &Path) -> bool {
    !is_standard_stream(path) && path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0)
}
