//! The PGN, the journal and the summary.

use std::{
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use kibitzer::arena::{Journal, Match};
use same_file::is_same_file;

use crate::{
    outcome::{usage, warn},
    output::{Output, is_standard_stream},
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
    pub fn open(&self, contest: &Match, inputs: &[&Path]) -> Result<Files> {
        let journal_path = self.journal_path();
        let mut placeholders = Placeholders::default();
        self.check(journal_path.as_deref(), inputs, &mut placeholders)?;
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
        if let (true, Some(journal), Some(pgn)) = (self.resume, &mut journal, &self.pgn) {
            ensure!(
                is_rebuilt_by(pgn, journal, contest)?,
                "{} holds games that are not the journal's; name another file",
                pgn.display()
            );
        }
        placeholders.keep();
        if let Some(pairs @ 1..) = journal.as_ref().map(Journal::pairs) {
            warn(format_args!("resuming with {pairs} saved pairs"));
        }

        // The PGN is written again from the journal, which mends a game that was cut off.
        let create = |path| Output::create(path, []);
        let pgn = self.pgn.as_deref().map(|path| create(Some(path))).transpose()?;
        let summary = match self.output.as_deref() {
            None if self.pgn.as_deref().is_some_and(is_standard_stream) => None,
            path => Some(create(path)?),
        };
        Ok(Files { journal, pgn, summary })
    }

    fn check(
        &self,
        journal: Option<&Path>,
        inputs: &[&Path],
        placeholders: &mut Placeholders,
    ) -> Result<()> {
        ensure!(
            journal.is_some() || !self.resume,
            usage("--resume needs --pgn FILE or --journal FILE")
        );
        let paths = [journal, self.pgn.as_deref(), self.output.as_deref()].into_iter().flatten();
        for (path, input) in paths.clone().flat_map(|path| inputs.iter().map(move |i| (path, i))) {
            let is_input = has_content(path) && is_same_file(path, input).unwrap_or(false);
            ensure!(
                !is_input,
                usage(format!("cannot write to {}: it is an input", path.display()))
            );
        }
        // Only files that exist can be compared through `..` and links.
        for path in paths.clone().filter(|path| !is_standard_stream(path)) {
            placeholders
                .reserve(path)
                .with_context(|| format!("cannot write to {}", path.display()))?;
        }
        let paths: Vec<_> = paths.collect();
        let are_same = |a: &Path, b: &Path| {
            a == b || (a.is_file() && b.is_file() && is_same_file(a, b).unwrap_or(false))
        };
        let are_distinct = (1..paths.len())
            .all(|index| !paths[..index].iter().any(|earlier| are_same(earlier, paths[index])));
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

/// Files made only to see that they can be, and removed again unless the match starts.
#[derive(Default)]
struct Placeholders(Vec<PathBuf>);

impl Placeholders {
    /// Makes sure that a file exists and can be written, without changing what it holds.
    fn reserve(&mut self, path: &Path) -> std::io::Result<()> {
        let is_new = !path.exists();
        // To open and close a pipe would end it for its reader.
        if is_new || path.is_file() || path.is_dir() {
            File::options().append(true).create(true).open(path)?;
        }
        if is_new {
            self.0.push(path.canonicalize()?);
        }
        Ok(())
    }

    fn keep(mut self) {
        self.0.clear();
    }
}

impl Drop for Placeholders {
    fn drop(&mut self) {
        for path in &self.0 {
            let _ = fs::remove_file(path);
        }
    }
}

/// Whether a PGN is empty or starts with the journal's first pair, as far as it goes.
fn is_rebuilt_by(pgn: &Path, journal: &mut Journal, contest: &Match) -> Result<bool> {
    if is_standard_stream(pgn) || !has_content(pgn) {
        return Ok(true);
    }
    let Some(pair) = journal.first_pair()? else { return Ok(false) };
    let expected = contest.games(&pair).map(|game| game.to_string()).concat();
    let mut start = Vec::new();
    File::open(pgn)
        .and_then(|file| file.take(expected.len() as u64).read_to_end(&mut start))
        .with_context(|| format!("cannot read {}", pgn.display()))?;
    Ok(expected.as_bytes().starts_with(&start))
}

fn has_content(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0)
}
