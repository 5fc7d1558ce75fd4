//! Where results go: a file or standard output, but never over an input.

use std::{
    fs::File,
    io::{self, Write},
    path::Path,
};

use anyhow::{Context, ensure};
use same_file::Handle;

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

    /// Writes to a file that is already open.
    pub fn of_file(path: &Path, file: File) -> Self {
        Self { name: path.display().to_string(), sink: Box::new(file) }
    }

    /// Writes a whole result at once, so that an interrupted run keeps all that it finished.
    pub fn write(&mut self, text: &str) -> anyhow::Result<()> {
        self.write_bytes(text.as_bytes())
    }

    pub fn write_bytes(&mut self, bytes: &[u8]) -> anyhow::Result<()> {
        let written = self.sink.write_all(bytes).and_then(|()| self.sink.flush());
        written.with_context(|| format!("cannot write to {}", self.name))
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
