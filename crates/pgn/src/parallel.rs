//! Reading a large file on several threads, in order.
//!
//! Threads take turns to read a part that ends between two games. Each part's results come back by a
//! channel of its own, and those channels queue up in the order of the parts.

use std::{
    io::{self, Read},
    mem,
    num::NonZeroUsize,
    ops::ControlFlow::{self, Break, Continue},
    sync::{
        Mutex,
        mpsc::{Receiver, SyncSender, sync_channel},
    },
    thread,
};

use kibitzer_text::{Decoded, Encoding};
use memchr::{memrchr, memrchr2};

use crate::{Error, Options, RawGame, Scanner, regular::split_result};

/// A part stays in the processor's cache.
const PART_BYTES: usize = 1 << 19;
/// If no game is sure to end within so much, one thread reads all the rest.
const LONGEST_PART: usize = 1 << 23;
const BATCH: usize = 1024;

/// Some results in a row. The last batch of a part also has its games, its lines and its closing text.
type Batch<T> = (Vec<Result<T, Error>>, u64, u64, String);

/// Calls `work` for each game on one of `jobs` threads, and hands the results to `sink` in the order
/// of the games, on this thread. Errors are those of a [`Scanner`], and memory stays bounded.
/// Unless `sink` stops it, it gives the [`closing_text`](Scanner::closing_text).
///
/// ```
/// use std::{num::NonZeroUsize, ops::ControlFlow};
///
/// let (pgn, mut plies) = ("1. e4 e5 *\n\n".repeat(100_000), 0);
/// let flow = kibitzer_pgn::scan_parallel(
///     pgn.as_bytes(),
///     Default::default(),
///     NonZeroUsize::new(4).unwrap(),
///     |game| Ok(game.main_line()?.moves.len()),
///     |result| result.map_or_else(ControlFlow::Break, |more| ControlFlow::Continue(plies += more)),
/// );
/// assert!(flow.is_continue() && plies == 200_000);
/// ```
pub fn scan_parallel<T: Send, B>(
    mut input: impl Read + Send,
    options: Options,
    jobs: NonZeroUsize,
    work: impl Fn(RawGame<'_, &mut dyn Read>) -> Result<T, Error> + Sync,
    mut sink: impl FnMut(Result<T, Error>) -> ControlFlow<B>,
) -> ControlFlow<B, String> {
    if jobs.get() == 1 {
        let mut scanner = Scanner::with_options(&mut input as &mut dyn Read, options);
        while let Some(game) = scanner.next_game() {
            sink(game.and_then(&work))?;
        }
        return Continue(scanner.closing_text().into());
    }
    let (queue, parts) = sync_channel(8 * jobs.get());
    let input = Decoded::new(input, options.encoding);
    let source = Source { input, encoding: None, rest: Vec::new(), offset: 0, queue: Some(queue) };
    let source = &Mutex::new(source);
    let work = &work;
    thread::scope(|scope| {
        let spawn =
            |_| thread::Builder::new().spawn_scoped(scope, move || serve(source, options, work));
        let started: Vec<_> = (0..jobs.get()).map(spawn).collect();
        if started.iter().all(Result::is_err) {
            let error = started.into_iter().find_map(Result::err).expect("there is a job");
            return sink(Err(error.into())).map_continue(|()| String::new());
        }
        let (mut games, mut lines, mut closing_text) = (0, 0, String::new());
        for (results, more_games, more_lines, text) in parts.into_iter().flatten() {
            for result in results {
                let is_last = matches!(result, Err(Error::Io(_) | Error::NotText));
                sink(result.map_err(|error| error.shifted(games, lines)))?;
                if is_last {
                    return Continue(String::new());
                }
            }
            (games, lines, closing_text) = (games + more_games, lines + more_lines, text);
        }
        Continue(closing_text)
    })
}

struct Source<R, T> {
    input: Decoded<R>,
    encoding: Option<Encoding>,
    /// What was read beyond the last part.
    rest: Vec<u8>,
    offset: u64,
    /// `None` once the last part is taken.
    queue: Option<SyncSender<Receiver<Batch<T>>>>,
}

/// Ends the queue when a thread leaves, so that nobody waits for one that has panicked.
struct CloseOnDrop<'a, R, T>(&'a Mutex<Source<R, T>>);

impl<R, T> Drop for CloseOnDrop<'_, R, T> {
    fn drop(&mut self) {
        self.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner).queue = None;
    }
}

fn serve<R: Read, T>(
    shared: &Mutex<Source<R, T>>,
    options: Options,
    work: &impl Fn(RawGame<'_, &mut dyn Read>) -> Result<T, Error>,
) -> Option<()> {
    let (_close, mut part) = (CloseOnDrop(shared), Vec::new());
    loop {
        let mut source = shared.lock().ok()?;
        let (results, receiver) = sync_channel(1);
        source.queue.as_ref()?.send(receiver).ok()?;
        let (offset, flow) = (source.offset, source.read_part(&mut part));
        // One guess must hold for all the parts.
        let options = Options { encoding: source.encoding, ..options };
        let scan = |input: &mut dyn Read| {
            let mut scanner = Scanner::with_options(input, options).starting_at(offset);
            let mut batch = Vec::new();
            while let Some(game) = scanner.next_game() {
                batch.push(game.and_then(work));
                if batch.len() == BATCH {
                    results.send((mem::take(&mut batch), 0, 0, String::new())).ok()?;
                }
            }
            let closing_text = scanner.closing_text().into();
            results.send((batch, scanner.games_seen(), scanner.lines_seen(), closing_text)).ok()
        };
        match flow {
            Continue(()) => drop(source),
            Break(failure) => {
                source.queue = None;
                return match failure {
                    Some(error) => scan(&mut (&part[..]).chain(Failing(Some(error)))),
                    None => scan(&mut (&part[..]).chain(&mut source.input)),
                };
            }
        }
        scan(&mut &part[..])?;
    }
}

impl<R: Read, T> Source<R, T> {
    /// Breaks if `part` is not whole: it goes on with the rest of the input, or with this error.
    fn read_part(&mut self, part: &mut Vec<u8>) -> ControlFlow<Option<io::Error>> {
        part.clear();
        part.append(&mut self.rest);
        loop {
            part.reserve(PART_BYTES);
            match self.input.by_ref().take(PART_BYTES as u64).read_to_end(part) {
                Ok(PART_BYTES) if part.len() <= LONGEST_PART => {}
                other => return Break(other.err()),
            }
            if let Some(end) = last_boundary(part) {
                self.encoding = self.input.guess(part);
                self.rest.extend(part.drain(end..));
                self.offset += end as u64;
                return Continue(());
            }
        }
    }
}

/// The start of the last line that is sure to start a game: it follows a result, outside any comment.
fn last_boundary(text: &[u8]) -> Option<usize> {
    let mut end = text.len();
    while let Some(newline) = memrchr(b'\n', &text[..end]) {
        let (before, line) = (text[..newline].trim_ascii_end(), &text[newline + 1..]);
        let last_line = &before[memrchr2(b'\n', b'\r', before).map_or(0, |it| it + 1)..];
        end = before.len();
        let is_plain = !last_line.starts_with(b"%") && !last_line.contains(&b';');
        if (line.starts_with(b"[Event \"") || line.starts_with(b"1. "))
            && split_result(last_line).is_some()
            && is_plain
        {
            match memrchr2(b'{', b'}', before).filter(|&brace| before[brace] == b'{') {
                Some(open) => end = open,
                None => return Some(newline + 1),
            }
        }
    }
    None
}

struct Failing(Option<io::Error>);

impl Read for Failing {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), Err)
    }
}
