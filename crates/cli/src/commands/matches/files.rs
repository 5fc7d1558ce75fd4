//! The PGN, the journal and the summary.

use std::{
    fs::File,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use kibitzer::arena::{Journal, Match};

use crate::{
    outcome::{usage, warn},
    output::{Output, check_outputs, is_standard_stream, refuse_to_overwrite},
};

#[derive(clap::Args)]
#[command(next_help_heading = "Files")]
#[group(skip)]
pub struct Flags {
    /// Write the games here
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,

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

pub struct Files {
    pub journal: Option<Journal>,
    pub pgn: Option<Output>,
    /// `None` if the PGN has taken standard output.
    pub summary: Option<Output>,
}

impl Flags {
    pub fn journal_path(&self) -> Option<PathBuf> {
        let is_device = |path: &Path| path.metadata().is_ok_and(|metadata| !metadata.is_file());
        let pgn = self.pgn.as_ref().filter(|pgn| !is_standard_stream(pgn) && !is_device(pgn));
        self.journal.clone().or(pgn.map(|pgn| pgn.with_added_extension("journal")))
    }

    /// Changes no file unless all can be written, the players start and the journal agrees.
    pub fn open(&self, contest: &Match, inputs: &[PathBuf]) -> Result<Files> {
        let journal_path = self.journal_path();
        self.check(journal_path.as_deref(), inputs)?;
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
        let create = |path| Output::create(path, inputs.iter().map(PathBuf::as_path));
        let pgn = self.pgn.as_deref().map(|path| create(Some(path))).transpose()?;
        let summary = match self.output.as_deref() {
            None if self.pgn.as_deref().is_some_and(is_standard_stream) => None,
            path => Some(create(path)?),
        };
        Ok(Files { journal, pgn, summary })
    }

    fn check(&self, journal: Option<&Path>, inputs: &[PathBuf]) -> Result<()> {
        ensure!(
            journal.is_some() || !self.resume,
            usage("--resume needs --pgn FILE or --journal FILE")
        );
        let paths = [journal, self.pgn.as_deref(), self.output.as_deref()].into_iter().flatten();
        for path in paths.clone() {
            refuse_to_overwrite(path, inputs.iter().map(PathBuf::as_path)).map_err(|_| {
                usage(format!("cannot write to {}: it is an input", path.display()))
            })?;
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
