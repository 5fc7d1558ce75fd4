//! The writer.

use std::{
    fmt,
    fs::{self, File},
    io::{self, ErrorKind, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use same_file::Handle;

use crate::{
    Compression, destination,
    draft::{Draft, open_locked},
    hidden_beside, is_regular,
    paths::{describe, identify, is_standard},
    precious::is_precious,
    unfinished_note,
};

/// What is written is passed on, and compressed, in pieces of about this size.
const PIECE_BYTES: usize = 1 << 18;

/// A file that one writer holds, or a stream. It is buffered.
///
/// What is [written](Write) goes to a draft, which [`finish`](Self::finish) puts in the file's place.
/// Dropping it instead leaves the file as it was. A link keeps leading to the file, and the file keeps
/// its permissions. Devices and pipes are written to directly.
///
/// Every error names the file. Its kind is [`WouldBlock`](ErrorKind::WouldBlock) if another writer
/// holds it, and [`AlreadyExists`](ErrorKind::AlreadyExists) if it may not be replaced.
pub struct Output {
    /// As it was given.
    path: PathBuf,
    sink: Sink,
    compression: Option<Compression>,
    piece: Vec<u8>,
    overwrites: bool,
    is_empty: bool,
}

enum Sink {
    /// `old` is held for its lock, which hard links share.
    Draft {
        draft: Draft,
        target: PathBuf,
        old: Option<File>,
    },
    InPlace(File),
    Stream(Box<dyn Write + Send>),
}

impl Output {
    /// Takes a file's lock, and changes nothing. `-` is standard output.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        let compression = Compression::of_path(path);
        let open = || {
            compression.map(|compression| compression.frame(&[])).transpose()?;
            Sink::open(path)
        };
        let sink = open().map_err(|error| named(path, &error))?;
        Ok(Self::new(path, sink, compression))
    }

    /// Any writer, with a name for messages. One called `-` counts as standard output.
    pub fn stream(name: impl AsRef<Path>, writer: impl Write + Send + 'static) -> Self {
        Self::new(name.as_ref(), Sink::Stream(Box::new(writer)), None)
    }

    /// Puts what `write` writes, even nothing, in the place of whatever the file holds, if all goes well.
    pub fn replace<T, E: From<io::Error>>(
        path: impl AsRef<Path>,
        write: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut output = Self::open(path)?.with_overwrite(true);
        let value = write(&mut output)?;
        output.is_empty = false;
        output.finish()?;
        Ok(value)
    }

    fn new(path: &Path, sink: Sink, compression: Option<Compression>) -> Self {
        let path = path.to_owned();
        Self { path, sink, compression, piece: Vec::new(), overwrites: false, is_empty: true }
    }

    /// Whether it may replace a file that may hold someone's games, analysis or weights: PGN, EPD,
    /// JSON Lines or anything binary, by its name or its content. Pages, text, CSV and plots are
    /// replaced in any case.
    #[must_use]
    pub fn with_overwrite(self, overwrites: bool) -> Self {
        Self { overwrites, ..self }
    }

    /// What [`with_overwrite`](Self::with_overwrite) was given.
    pub fn overwrites(&self) -> bool {
        self.overwrites
    }

    /// The path, if it is a regular file.
    pub fn path(&self) -> Option<&Path> {
        (!matches!(self.sink, Sink::Stream(_))).then_some(&self.path)
    }

    /// Whether it is a file that holds anything.
    pub fn has_content(&self) -> bool {
        self.path().is_some_and(|path| path.metadata().is_ok_and(|about| about.len() > 0))
    }

    /// Fails if the file may not be replaced. Writing checks this too, but a long run should not wait.
    pub fn check_replaceable(&self) -> io::Result<()> {
        let is_at_stake = !self.overwrites && matches!(self.sink, Sink::Draft { .. });
        if is_at_stake && self.has_content() && self.name(is_precious(&self.path))? {
            let why = "it exists, and may hold someone's work; add --overwrite to replace it";
            return self.name(Err(io::Error::new(ErrorKind::AlreadyExists, why)));
        }
        Ok(())
    }

    /// Fails if it is one of these files, under any name or link. Among them, `-` is standard input.
    pub fn refuse_inputs(
        &self,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> io::Result<()> {
        let Some(ours) = identify(&self.path, Handle::stdout) else { return Ok(()) };
        for input in inputs {
            if identify(input.as_ref(), Handle::stdin).as_ref() == Some(&ours) {
                let input = describe(input.as_ref(), "standard input");
                let why = format!("it is the same file as the input ({input})");
                return self.name(Err(io::Error::new(ErrorKind::InvalidInput, why)));
            }
        }
        Ok(())
    }

    /// Opens the hidden file `.NAME.label`, for a journal or a note that lasts until the run ends.
    /// A stream has none.
    pub fn beside(&self, label: &str) -> io::Result<Option<Self>> {
        let open = |path| {
            let hidden = Self::open(hidden_beside(path, label))?.with_overwrite(true);
            // It may tell as much as the file itself.
            if let (Sink::Draft { old: Some(old), .. }, Sink::Draft { draft, .. }) =
                (&self.sink, &hidden.sink)
            {
                self.name(draft.inherit(old))?;
            }
            Ok(hidden)
        };
        self.path().map(open).transpose()
    }

    /// Goes on in the file itself, after its first `bytes`, so that each
    /// [record](Self::write_record) outlasts a kill. The rest is dropped: the caller must have
    /// recognised it as its own. The file is created if need be. A stream stays as it is.
    pub fn append_after(&mut self, bytes: u64) -> io::Result<()> {
        let cut = self.sink.in_place().and_then(|file| {
            file.map_or(Ok(0), |file| file.set_len(bytes).and(file.seek(SeekFrom::Start(bytes))))
        });
        self.name(cut).map(drop)
    }

    /// The file itself, created if need be and otherwise unchanged, to read and write at will. It
    /// keeps the lock until it is closed, and is not compressed.
    pub fn into_file(mut self) -> io::Result<File> {
        let file = self.sink.in_place().and_then(|file| {
            file.ok_or_else(|| io::Error::other("it is not a regular file"))?.try_clone()
        });
        self.name(file)
    }

    /// Writes and flushes. Compressed, a record is a frame of its own, so that a file can be cut after
    /// any record and go on to the same bytes.
    pub fn write_record(&mut self, record: impl AsRef<[u8]>) -> io::Result<()> {
        self.write_all(record.as_ref()).and_then(|()| self.flush())
    }

    /// Writes records from a file of the same kind, which are not compressed again.
    pub fn copy_records(&mut self, mut records: impl Read) -> io::Result<()> {
        self.flush()?;
        let compression = self.compression.take();
        let copied = io::copy(&mut records, self).and_then(|_| self.flush());
        self.compression = compression;
        copied
    }

    /// Writes the last bytes, and [finishes](Self::finish).
    pub fn finish_with(mut self, bytes: impl AsRef<[u8]>) -> io::Result<()> {
        self.write_all(bytes.as_ref()).and_then(|()| self.finish())
    }

    /// Puts the draft in the file's place, unless nothing was written.
    pub fn finish(mut self) -> io::Result<()> {
        self.flush()?;
        let finished = match self.sink {
            Sink::Draft { draft, target, old } if !self.is_empty => {
                // Windows replaces no file that is open.
                drop(old);
                draft.persist(&target).inspect(|()| drop(fs::remove_file(unfinished_note(&target))))
            }
            Sink::InPlace(file) => file.sync_all(),
            _ => Ok(()),
        };
        finished.map_err(|error| named(&self.path, &error))
    }

    /// Deletes the file, as a journal is once its run has ended.
    pub fn remove(self) -> io::Result<()> {
        match self.path().map_or(Ok(()), fs::remove_file) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            removed => self.name(removed),
        }
    }

    fn name<T>(&self, result: io::Result<T>) -> io::Result<T> {
        result.map_err(|error| named(&self.path, &error))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.is_empty && !bytes.is_empty() {
            self.check_replaceable()?;
            self.is_empty = false;
        }
        self.piece.extend_from_slice(bytes);
        if self.piece.len() >= PIECE_BYTES {
            self.flush()?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let piece = &self.piece;
        let writer: &mut dyn Write = match &mut self.sink {
            Sink::Draft { draft: Draft { file, .. }, .. } | Sink::InPlace(file) => file,
            Sink::Stream(writer) => writer,
        };
        let written = match self.compression.filter(|_| !piece.is_empty()) {
            Some(compression) => compression.frame(piece).and_then(|it| writer.write_all(&it)),
            None => writer.write_all(piece),
        };
        let flushed = written.and_then(|()| writer.flush());
        self.piece.clear();
        self.name(flushed)
    }
}

impl fmt::Debug for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Output").field("path", &self.path).finish_non_exhaustive()
    }
}

impl Sink {
    fn open(path: &Path) -> io::Result<Self> {
        if is_standard(path) {
            return Ok(Self::Stream(Box::new(io::stdout())));
        } else if !is_regular(path) {
            // `/dev/stdout` may lead to a file that someone else is appending to.
            return Ok(Self::Stream(Box::new(File::options().append(true).open(path)?)));
        }
        let target = destination(path)?;
        let draft = Draft::beside(&target)?;
        let old =
            target.exists().then(|| open_locked(&mut File::options(), &target)).transpose()?;
        old.iter().try_for_each(|old| draft.inherit(old))?;
        Ok(Self::Draft { draft, target, old })
    }

    /// Gives up the draft for the file itself, whose own lock then keeps other writers out.
    fn in_place(&mut self) -> io::Result<Option<&mut File>> {
        if let Self::Draft { draft, target, old } = self {
            let create = || {
                let file = open_locked(File::options().create(true), target)?;
                // Some file systems have no permissions to set.
                let _ = file.set_permissions(draft.file.metadata()?.permissions());
                io::Result::Ok(file)
            };
            *self = Self::InPlace(old.take().map_or_else(create, Ok)?);
        }
        Ok(if let Self::InPlace(file) = self { Some(file) } else { None })
    }
}

fn named(path: &Path, error: &io::Error) -> io::Error {
    let name = describe(path, "standard output");
    io::Error::new(error.kind(), format!("cannot write to {name}: {error}"))
}
