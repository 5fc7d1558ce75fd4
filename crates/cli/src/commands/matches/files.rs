//! The PGN, the journal, the log and the summary.

use std::{
    cmp::Reverse,
    io,
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use kibitzer::arena::{Contest, Details, Journal, Keeping, Match, Pair, Recorder};
use kibitzer_files::{hidden_beside, is_regular};
use kibitzer_uci::Log;

use super::{players::Choice, progress::Progress};
use crate::{
    digest::digest_of,
    outcome::{Outcome, usage, warn},
    output::{Output, OverwriteFlag, ResumeFlag, check_distinct, is_standard_stream},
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

    /// Save each finished pair here, to go on from [default: the PGN's name plus .journal]
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,

    /// Write the summary here instead of to standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    finished: ResumeFlag,

    #[command(flatten)]
    existing: OverwriteFlag,
}

/// The outputs, locked and as yet unchanged.
pub struct Claimed {
    pub journal: Option<PathBuf>,
    pub log: Option<Log>,
    pub plot: Option<Output>,
    /// Whether the journal is a hidden one, which lasts only until the summary is written.
    is_temporary: bool,
    pgn: Option<Output>,
    summary: Output,
    keeping: Keeping,
}

/// Where the games go while they are played.
pub struct Files {
    pub journal: Option<Journal>,
    recorder: Recorder,
    temporary_journal: Option<PathBuf>,
    summary: Output,
    log: Option<Log>,
    progress: Progress,
    written: Result<()>,
}

impl Flags {
    pub fn details(&self) -> Details {
        let mut details = Details::default();
        [details.date, details.nodes, details.pv] =
            [Detail::Date, Detail::Nodes, Detail::Pv].map(|it| self.pgn_with.contains(&it));
        details
    }

    /// Comes before any engine is started, as the log must tell of one that fails to.
    pub fn claim(
        &self,
        players: &[Choice],
        mut inputs: Vec<PathBuf>,
        plot: Option<&Path>,
    ) -> Result<Claimed> {
        inputs.extend(players.iter().flat_map(|player| player.engine.files()));
        let [pgn, output, log] = [&self.pgn, &self.output, &self.log].map(Option::as_deref);
        let [pgn_file, output_file] = [pgn, output].map(|it| it.filter(|path| is_regular(path)));
        let lasting =
            self.journal.clone().or(pgn_file.map(|it| it.with_added_extension("journal")));
        let is_temporary = lasting.is_none();
        let journal = lasting.or(output_file.map(|path| hidden_beside(path, "journal")));
        ensure!(
            journal.is_some() || !self.finished.resume,
            usage("--resume needs --pgn FILE or --journal FILE")
        );
        check_distinct([journal.as_deref(), pgn, output, log, plot].into_iter().flatten())?;

        let open = |path| self.existing.open(path, &inputs);
        let open_to_resume = |path| self.existing.open_to_resume(path, &inputs);
        let summary = match output {
            None if pgn.is_some_and(is_standard_stream) => {
                Output::stream("standard error", io::stderr())
            }
            path => open(path.unwrap_or(Path::new("-")))?,
        };
        let (pgn, plot) = (pgn.map(open_to_resume).transpose()?, plot.map(open).transpose()?);
        journal.as_deref().map(open_to_resume).transpose()?;
        let mut log = log.map(open_to_resume).transpose()?;
        if let Some(log) = &mut log {
            let length = log.path().and_then(|path| path.metadata().ok()).map(|it| it.len());
            log.append_after(length.unwrap_or(0))?;
        }

        let mut keeping = Keeping::default();
        keeping.resume = self.finished.resume || is_temporary;
        keeping.overwrite = self.existing.overwrite;
        keeping.secrets = secrets(players);
        Ok(Claimed { journal, log: log.map(Log::new), plot, is_temporary, pgn, summary, keeping })
    }
}

/// Each hidden option as a player's settings have it, and with a digest for its value.
fn secrets(players: &[Choice]) -> Vec<(String, String)> {
    let mut options =
        Vec::from_iter(players.iter().flat_map(|it| &it.engine.outside.hidden_option));
    // One value may be the start of another.
    options.sort_by_key(|(_, value)| Reverse(value.len()));
    let secret = |(name, value): &(String, String)| {
        (format!("{name}={value}"), format!("{name} (digest {})", digest_of(value)))
    };
    options.into_iter().filter(|(_, value)| !value.is_empty()).map(secret).collect()
}

impl Claimed {
    /// Changes no file unless the players start and the journal agrees.
    pub fn start(self, contest: &dyn Contest, quiet: bool) -> Result<Files> {
        let Self { journal: path, log, is_temporary, pgn, summary, keeping, .. } = self;
        if path.is_some() {
            contest.try_players()?;
        }
        let (recorder, journal) = Recorder::open(contest, path.as_deref(), pgn, &keeping)
            .with_context(|| path.clone().unwrap_or_default().display().to_string())?;
        if let Some(pairs @ 1..) = journal.as_ref().map(Journal::pairs) {
            warn(format_args!("resuming with {pairs} saved pairs"));
        }
        let (temporary_journal, progress) = (path.filter(|_| is_temporary), Progress::new(quiet));
        Ok(Files { journal, recorder, temporary_journal, summary, log, progress, written: Ok(()) })
    }
}

impl Files {
    pub fn record(
        &mut self,
        contest: &Match,
        pair: &Pair,
        progress: impl FnOnce() -> String,
    ) -> ControlFlow<()> {
        self.progress.show(contest, pair, progress);
        let games = self.recorder.record(&contest.pgn(pair));
        self.written = games.and(self.log.iter().try_for_each(Log::check)).map_err(Into::into);
        if self.written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    pub fn finish(self, summary: &str) -> Result<Outcome> {
        drop(self.progress);
        self.written?;
        self.recorder.finish()?;
        self.summary.finish_with(summary)?;
        self.temporary_journal.map_or(Ok(()), std::fs::remove_file)?;
        Ok(Outcome::Done)
    }
}
