//! Where a table's bytes come from. A file is never mapped: that would not be sound if another
//! process changed or shortened it.

use std::{
    borrow::Cow,
    fs::File,
    io,
    path::Path,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use super::{Fault, code::LOOK_AHEAD, ensure};

/// Reading a larger file whole would hold up the search that first needs it.
const LARGEST_IN_MEMORY: u64 = 32 << 20;
/// The largest block, and what decoding reads past it.
const WINDOW: usize = 1024 + LOOK_AHEAD;
/// A walk along the block counts goes either way, so a read takes in this much on both sides.
const MARGIN: usize = 128;
/// A full set has over a thousand files, and a process may be allowed only a few dozen.
const MOST_OPEN: usize = 12;

/// What the files of one set share.
pub struct Files {
    /// For files that are read whole, in bytes.
    pub memory_left: AtomicU64,
    /// The large files that are open, the last used first.
    open: Mutex<Vec<(Arc<Path>, Arc<File>)>>,
}

impl Files {
    pub fn new(memory: u64) -> Arc<Self> {
        Arc::new(Self { memory_left: memory.into(), open: Mutex::default() })
    }
}

/// A file that is read piece by piece, and opened again whenever others have displaced it.
pub struct LargeFile {
    path: Arc<Path>,
    length: u64,
    files: Arc<Files>,
}

impl LargeFile {
    fn open(&self) -> Result<Arc<File>, Fault> {
        let lock = || self.files.open.lock().unwrap_or_else(PoisonError::into_inner);
        let mut open = lock();
        if let Some(index) = open.iter().position(|(path, _)| Arc::ptr_eq(path, &self.path)) {
            open[..=index].rotate_right(1);
            return Ok(Arc::clone(&open[0].1));
        }
        drop(open);
        let file = Arc::new(File::open(&self.path).map_err(Fault::Io)?);
        ensure(file.metadata().map_err(Fault::Io)?.len() == self.length, "its length has changed")?;
        let mut open = lock();
        open.truncate(MOST_OPEN - 1);
        open.insert(0, (Arc::clone(&self.path), Arc::clone(&file)));
        Ok(file)
    }
}

pub enum Source {
    Memory(Cow<'static, [u8]>),
    File(LargeFile),
}

impl Source {
    /// Reads a small file whole if there is memory left for it.
    pub fn open(path: &Path, files: &Arc<Files>) -> io::Result<Self> {
        let file = File::open(path)?;
        let length = file.metadata()?.len();
        let mut bytes = Vec::new();
        if length <= LARGEST_IN_MEMORY
            && files
                .memory_left
                .fetch_update(Relaxed, Relaxed, |left| left.checked_sub(length))
                .is_ok()
            && bytes.try_reserve_exact(length as usize).is_ok()
        {
            io::Read::read_to_end(&mut io::Read::take(file, length), &mut bytes)?;
            return Ok(Self::Memory(bytes.into()));
        }
        let path = std::path::absolute(path)?.into();
        Ok(Self::File(LargeFile { path, length, files: Arc::clone(files) }))
    }

    pub fn length(&self) -> u64 {
        match self {
            Self::Memory(bytes) => bytes.len() as u64,
            Self::File(file) => file.length,
        }
    }

    /// The first `most` bytes, or all if there are fewer.
    pub fn start(&self, most: usize) -> Result<Cow<'_, [u8]>, Fault> {
        let length = self.length().min(most as u64) as usize;
        Ok(match self {
            Self::Memory(bytes) => bytes[..length].into(),
            Self::File(file) => {
                let mut bytes = vec![0; length];
                read_at(&*file.open()?, &mut bytes, 0).map_err(Fault::Io)?;
                bytes.into()
            }
        })
    }
}

/// The reads of one probe. They lie within the length that the file had when it was opened.
pub trait Reader {
    fn bytes(&mut self, at: u64, length: usize) -> Result<&[u8], Fault>;

    #[inline(always)]
    fn array<const N: usize>(&mut self, at: u64) -> Result<[u8; N], Fault> {
        self.bytes(at, N)?.first_chunk().copied().ok_or(PAST_THE_END)
    }
}

const PAST_THE_END: Fault = Fault::Damaged("it points past its end");

impl Reader for &[u8] {
    #[inline(always)]
    fn bytes(&mut self, at: u64, length: usize) -> Result<&[u8], Fault> {
        match self.get(at as usize..at as usize + length) {
            Some(bytes) => Ok(bytes),
            None => Err(PAST_THE_END),
        }
    }
}

/// Keeps the last piece that it read.
pub struct FileReader {
    file: Arc<File>,
    file_length: u64,
    held: std::ops::Range<u64>,
    buffer: [u8; WINDOW + 2 * MARGIN],
}

impl FileReader {
    pub fn new(file: &LargeFile) -> Result<Self, Fault> {
        Ok(Self { file: file.open()?, file_length: file.length, held: 0..0, buffer: [0; _] })
    }
}

impl Reader for FileReader {
    fn bytes(&mut self, at: u64, length: usize) -> Result<&[u8], Fault> {
        let end = at + length as u64;
        if end > self.file_length {
            return Err(PAST_THE_END);
        }
        if at < self.held.start || end > self.held.end {
            let wanted =
                at.saturating_sub(MARGIN as u64)..self.file_length.min(end + MARGIN as u64);
            let buffer = &mut self.buffer[..(wanted.end - wanted.start) as usize];
            read_at(&self.file, buffer, wanted.start).map_err(Fault::Io)?;
            self.held = wanted;
        }
        Ok(&self.buffer[(at - self.held.start) as usize..][..length])
    }
}

/// Does not depend on the file's cursor, which all threads share.
#[cfg(unix)]
fn read_at(file: &File, buffer: &mut [u8], at: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, at)
}

#[cfg(windows)]
fn read_at(file: &File, buffer: &mut [u8], at: u64) -> io::Result<()> {
    let read = std::os::windows::fs::FileExt::seek_read(file, buffer, at)?;
    if read == buffer.len() { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}

#[cfg(not(any(unix, windows)))]
fn read_at(_: &File, _: &mut [u8], _: u64) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
