//! An output that may be compressed, and that only one run writes at a time.

use std::{
    fmt,
    fs::File,
    io::{self, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use zstd::bulk::Compressor;

use crate::{Error, ErrorKind, input};

/// Where a run writes. Each game is written whole and flushed, so a stopped run keeps all that it
/// finished.
pub struct Output<'a> {
    name: String,
    target: Target<'a>,
    compressor: Option<Compressor<'static>>,
}

enum Target<'a> {
    File(PathBuf, File),
    Stream(Box<dyn Write + 'a>),
}

impl<'a> Output<'a> {
    /// A file, compressed if its name ends in `.zst`. What it holds stays until a run starts to write.
    ///
    /// # Errors
    ///
    /// If it cannot be written, or another run is writing it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let (path, name) = (path.as_ref(), path.as_ref().display().to_string());
        let open = || {
            let compressor = is_compressed(path).then(compressor).transpose()?;
            let target = match is_regular(path) {
                true => Target::File(path.to_owned(), kibitzer_files::open_locked(path)?),
                false => Target::Stream(Box::new(File::create(path)?)),
            };
            Ok((target, compressor))
        };
        let (target, compressor) = open().map_err(|error| unwritable(&name, error))?;
        Ok(Self { name, target, compressor })
    }

    /// Any writer, with a name for messages.
    pub fn stream(name: &str, writer: impl Write + 'a) -> Self {
        Self { name: name.into(), target: Target::Stream(Box::new(writer)), compressor: None }
    }

    /// The path, if it is a regular file.
    pub(crate) fn path(&self) -> Option<&Path> {
        match &self.target {
            Target::File(path, _) => Some(path),
            Target::Stream(_) => None,
        }
    }

    pub(crate) fn refuse_inputs(&self, inputs: &[PathBuf]) -> Result<(), Error> {
        let is_output = |input: &&PathBuf| {
            self.path().is_some_and(|path| kibitzer_files::is_same_file(path, input))
        };
        let Some(input) = inputs.iter().find(is_output) else { return Ok(()) };
        let why = format!("it is the same file as the input ({})", input::name(input));
        Err(unwritable(&self.name, io::Error::other(why)))
    }

    /// Drops all but the first bytes of a file, and goes on after them.
    pub(crate) fn keep(&mut self, bytes: u64) -> Result<(), Error> {
        let Target::File(_, file) = &mut self.target else { return Ok(()) };
        let cut = file.set_len(bytes).and_then(|()| file.seek(SeekFrom::Start(bytes)));
        cut.map(drop).map_err(|error| unwritable(&self.name, error))
    }

    /// Writes one record. Compressed, it is a frame of its own, so that a file can be cut after any
    /// record and go on to the same bytes.
    pub(crate) fn write(&mut self, record: impl AsRef<[u8]>) -> Result<(), Error> {
        let record = record.as_ref();
        let writer: &mut dyn Write = match &mut self.target {
            Target::File(_, file) => file,
            Target::Stream(writer) => writer,
        };
        let written = match &mut self.compressor {
            _ if record.is_empty() => return Ok(()),
            Some(zstd) => zstd.compress(record).and_then(|it| writer.write_all(&it)),
            None => writer.write_all(record),
        };
        written.and_then(|()| writer.flush()).map_err(|error| unwritable(&self.name, error))
    }
}

impl fmt::Debug for Output<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Output").field("name", &self.name).finish_non_exhaustive()
    }
}

fn unwritable(name: &str, error: io::Error) -> Error {
    ErrorKind::Output.saying(format_args!("cannot write to {name}")).because(error)
}

fn compressor() -> io::Result<Compressor<'static>> {
    let mut compressor = Compressor::new(zstd::DEFAULT_COMPRESSION_LEVEL)?;
    compressor.include_checksum(true)?;
    Ok(compressor)
}

pub(crate) fn is_compressed(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zst"))
}

/// Whether the path is a file that can be read again, or would be one once it is created.
pub fn is_regular(path: &Path) -> bool {
    // On some systems, opening `/dev/stdin` again shares the place in the file.
    let is_stream = path == Path::new("-")
        || ["/dev/fd", "/dev/stdin", "/dev/stdout"].iter().any(|name| path.starts_with(name));
    !is_stream && path.metadata().map_or(true, |about| about.is_file())
}
