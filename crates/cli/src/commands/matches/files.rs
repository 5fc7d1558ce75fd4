//! The PGN, the journal and the summary.

use std::{
    fs::File,
    io::{self, Write},
    path::{self, Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use kibitzer::arena::{Journal, Match};

use crate::outcome::{usage, warn};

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
    pub summary: Output,
}

/// A stream that names itself in its errors.
pub struct Output {
    name: String,
    stream: Box<dyn Write>,
}

impl Output {
    fn create(path: &Path) -> Result<Self> {
        if is_standard(path) {
            return Ok(Self { name: "standard output".into(), stream: Box::new(io::stdout()) });
        }
        let name = path.display().to_string();
        Ok(Self { stream: Box::new(File::create(path).context(name.clone())?), name })
    }

    pub fn write(&mut self, text: &str) -> Result<()> {
        self.stream.write_all(text.as_bytes()).with_context(|| self.name.clone())
    }
}

impl Flags {
    pub fn journal_path(&self) -> Option<PathBuf> {
        let is_device = |path: &Path| path.metadata().is_ok_and(|metadata| !metadata.is_file());
        let pgn = self.pgn.as_ref().filter(|pgn| !is_standard(pgn) && !is_device(pgn));
        self.journal.clone().or(pgn.map(|pgn| pgn.with_added_extension("journal")))
    }

    /// Changes no file unless the journal allows the match to run.
    pub fn open(&self, contest: &Match) -> Result<Files> {
        let journal_path = self.journal_path();
        self.check(journal_path.as_deref())?;
        let open_journal = |path: PathBuf| {
            let journal = if self.resume {
                Journal::resume(&path, contest)
            } else {
                Journal::create(&path, contest)
            };
            journal.with_context(|| path.display().to_string())
        };
        let journal = journal_path.map(open_journal).transpose()?;
        if let Some(pairs @ 1..) = journal.as_ref().map(Journal::pairs) {
            warn(format_args!("resuming with {pairs} saved pairs"));
        }

        // The PGN is written again from the journal, which mends a game that was cut off.
        let pgn = self.pgn.as_deref().map(Output::create).transpose()?;
        let summary = match &self.output {
            None if self.pgn.as_deref().is_some_and(is_standard) => {
                Output { name: "standard error".into(), stream: Box::new(io::stderr()) }
            }
            path => Output::create(path.as_deref().unwrap_or(Path::new("-")))?,
        };
        Ok(Files { journal, pgn, summary })
    }

    fn check(&self, journal: Option<&Path>) -> Result<()> {
        ensure!(
            journal.is_some() || !self.resume,
            usage("--resume needs --pgn FILE or --journal FILE")
        );
        let paths = [journal, self.pgn.as_deref(), self.output.as_deref()].into_iter().flatten();
        let resolved = |path: &Path| path.canonicalize().or_else(|_| path::absolute(path)).ok();
        let paths: Vec<_> = paths.filter_map(resolved).collect();
        let are_distinct = (1..paths.len()).all(|index| !paths[..index].contains(&paths[index]));
        ensure!(
            are_distinct,
            usage("the PGN, the journal and the summary each need a file of their own")
        );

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

fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

fn has_content(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0)
}
