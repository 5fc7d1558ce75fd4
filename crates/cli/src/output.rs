//! Where results go: a file or standard output, but never over an input.

use std::{
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use same_file::Handle;

use crate::outcome::{usage, warn};

pub struct Output {
    name: String,
    sink: Box<dyn Write>,
}

impl Output {
    /// Creates or empties a file; no path or `-` is standard output. Among `inputs`, `-` is
    /// standard input.
    pub fn create<'a>(
        path: Option<&Path>,
        inputs: impl IntoIterator<Item = &'a Path>,
    ) -> anyhow::Result<Self> {
        let path = path.unwrap_or(Path::new("-"));
        let name = describe(path, "standard output");
        refuse_to_overwrite(path, inputs)?;
        let sink: Box<dyn Write> = if is_standard_stream(path) {
            Box::new(io::stdout())
        } else {
            Box::new(File::create(path).with_context(|| format!("cannot write to {name}"))?)
        };
        Ok(Self { name, sink })
    }

    /// Writes a whole result at once, so that an interrupted run keeps all that it finished.
    pub fn write(&mut self, text: &str) -> anyhow::Result<()> {
        let written = self.sink.write_all(text.as_bytes()).and_then(|()| self.sink.flush());
        written.with_context(|| format!("cannot write to {}", self.name))
    }
}

/// Opens an output for a library's run, without changing it. `stdout` stands for `-`.
pub fn open_locked<'a>(
    path: &Path,
    inputs: &[PathBuf],
    stdout: impl Write + 'a,
) -> anyhow::Result<kibitzer_batch::Output<'a>> {
    refuse_to_overwrite(path, inputs.iter().map(Path::new))?;
    Ok(match is_standard_stream(path) {
        true => kibitzer_batch::Output::stream("standard output", stdout),
        false => kibitzer_batch::Output::open(path)?,
    })
}

/// Finds, before any work, what can be known to go wrong with a command's outputs: one is an input,
/// is another output, or cannot be written. It changes no file.
pub fn check_outputs<'a>(
    outputs: impl IntoIterator<Item = &'a Path>,
    inputs: impl IntoIterator<Item = &'a Path> + Clone,
) -> anyhow::Result<()> {
    let (mut earlier, mut placeholders) = (Vec::<&Path>::new(), Placeholders(Vec::new()));
    for path in outputs {
        refuse_to_overwrite(path, inputs.clone())?;
        // Only files that exist can be compared through `..` and links.
        if !is_standard_stream(path) {
            let context = || format!("cannot write to {}", path.display());
            placeholders.reserve(path).with_context(context)?;
        }
        let is_same = |other: &&Path| *other == path || kibitzer_files::is_same_file(other, path);
        ensure!(!earlier.iter().any(is_same), usage("the outputs each need a file of their own"));
        earlier.push(path);
    }
    Ok(())
}

/// Files made only to see that they can be.
struct Placeholders(Vec<PathBuf>);

impl Placeholders {
    /// Makes sure that a file exists and can be written, without changing what it holds.
    fn reserve(&mut self, path: &Path) -> io::Result<()> {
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
}

impl Drop for Placeholders {
    fn drop(&mut self) {
        self.0.iter().for_each(|path| drop(std::fs::remove_file(path)));
    }
}

/// Fails if `path` leads to the same file as one of `inputs`.
pub fn refuse_to_overwrite<'a>(
    path: &Path,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> anyhow::Result<()> {
    let Some(target) = identify(path, Handle::stdout) else { return Ok(()) };
    for input in inputs {
        ensure!(
            identify(input, Handle::stdin).as_ref() != Some(&target),
            "cannot write to {}: it is the same file as the input ({})",
            describe(path, "standard output"),
            describe(input, "standard input")
        );
    }
    Ok(())
}

/// The format that a file's extension names, before any `.zst`. One that names none gets a warning.
pub fn format_by_extension<F: clap::ValueEnum>(path: &Path) -> Option<F> {
    let name = path.to_string_lossy().to_lowercase();
    let extension = Path::new(name.trim_end_matches(".zst")).extension()?.to_str()?;
    let unknown = |_: &String| warn(format_args!(".{extension} names no format; see --format"));
    F::from_str(extension, true).inspect_err(unknown).ok()
}

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// A path for a message; `stream` stands in for `-`.
pub fn describe(path: &Path, stream: &str) -> String {
    if is_standard_stream(path) { stream.to_owned() } else { path.display().to_string() }
}

/// The regular file behind a path, whatever links lead there. Devices and pipes lose nothing by
/// being written to, and opening a pipe could wait for ever.
fn identify(path: &Path, stream: fn() -> io::Result<Handle>) -> Option<Handle> {
    if is_standard_stream(path) {
        stream()
            .ok()
            .filter(|handle| handle.as_file().metadata().is_ok_and(|about| about.is_file()))
    } else {
        path.is_file().then(|| Handle::from_path(path).ok())?
    }
}
