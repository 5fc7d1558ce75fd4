//! The flags that say where results go, and what may become of a file that is there.

use std::{
    io,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
pub use kibitzer_files::Output;
use kibitzer_files::{is_regular, is_same_file, plain_extension};

use crate::outcome::{usage, warn};

/// `-o` and `--overwrite`.
#[derive(clap::Args)]
pub struct OutputFlags {
    /// Write to this file instead of standard output. A name that ends in .zst or .gz compresses it
    #[arg(
        short = 'o',
        long = "output",
        id = "output",
        value_name = "FILE",
        default_value = "-",
        hide_default_value = true
    )]
    pub path: PathBuf,

    #[command(flatten)]
    pub existing: OverwriteFlag,
}

impl OutputFlags {
    /// The files that some paths name. Of a folder or a pattern, the output is not one.
    pub fn inputs(&self, paths: &[PathBuf], extensions: &[&str]) -> Result<Vec<PathBuf>> {
        let mut files = kibitzer_text::files(paths, extensions)?;
        let all = files.clone();
        files.retain(|file| paths.contains(file) || !is_same_file(file, &self.path));
        Ok(if files.is_empty() { all } else { files })
    }

    /// See [`OverwriteFlag::open`].
    pub fn open(&self, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Output> {
        self.existing.open(&self.path, inputs)
    }
}

/// `--overwrite`, which counts for all the files that a command writes.
#[derive(clap::Args, Clone, Copy)]
pub struct OverwriteFlag {
    /// Replace a file that holds games, analysis or weights, once the new one is whole
    #[arg(long)]
    pub overwrite: bool,
}

impl OverwriteFlag {
    /// Takes a file's lock, and changes nothing. It fails if the file is one of the inputs, or may not
    /// be replaced. Call it before the work, and [`Output::finish`] after.
    pub fn open(
        self,
        path: &Path,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Output> {
        let output = self.open_to_resume(path, inputs)?;
        output.check_replaceable()?;
        Ok(output)
    }

    /// The same for a run that first looks whether the file is its own.
    pub fn open_to_resume(
        self,
        path: &Path,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Output> {
        let output = Output::open(path)?.with_overwrite(self.overwrite);
        output.refuse_inputs(inputs)?;
        Ok(output)
    }
}

/// `--resume`, for a command that also has `--overwrite`.
#[derive(clap::Args, Clone, Copy)]
pub struct ResumeFlag {
    /// Go on from a finished run too. An unfinished one goes on without this flag
    #[arg(long)]
    pub resume: bool,
}

/// Writes to standard output at once.
pub fn print(text: impl AsRef<[u8]>) -> io::Result<()> {
    Output::open("-")?.finish_with(text)
}

/// Fails if two of a command's outputs are one file.
pub fn check_distinct<'a>(outputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    let mut earlier = Vec::<&Path>::new();
    for path in outputs {
        let is_same = |other: &&Path| *other == path || is_same_file(other, path);
        ensure!(!earlier.iter().any(is_same), usage("the outputs each need a file of their own"));
        earlier.push(path);
    }
    Ok(())
}

/// The format that a file's extension names, before any `.zst` or `.gz`. One that names none gets a
/// warning.
pub fn format_by_extension<F: clap::ValueEnum>(path: &Path) -> Option<F> {
    let extension = plain_extension(path).filter(|_| is_regular(path))?;
    let unknown = |_: &String| {
        warn(format_args!(".{extension} names no format, so the default is written; see --format"));
    };
    F::from_str(&extension, true).inspect_err(unknown).ok()
}

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// A path for a message; `stream` stands in for `-`.
pub fn describe(path: &Path, stream: &str) -> String {
    if is_standard_stream(path) { stream.to_owned() } else { path.display().to_string() }
}
