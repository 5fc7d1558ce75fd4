//! The finished work of a run whose output only appears when it is whole.

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    fs::File,
    io::{self, BufReader, Seek, SeekFrom},
    iter, mem,
    ops::ControlFlow,
    path::PathBuf,
};

use kibitzer_analysis::{AnalysisError, Analyst, GameAnalysis};
use kibitzer_board::History;
use kibitzer_files::Compression;
use kibitzer_report::Report;
use sha2::{Digest, Sha256};

use crate::{
    Error, ErrorKind, Observer, Output,
    note::{Recipe, refusal},
};

/// So many items that need no search may wait behind those that do.
const WAITING: usize = 32;

/// An item of a run.
pub trait Work {
    /// What it is if the engine fails on it.
    const FAILURE: ErrorKind;

    /// What there is to search, if anything, and where it comes from.
    fn to_search(&self) -> Option<(&History, &str)>;
}

/// The hidden file `.NAME.work.zst`. Its first frame is the [`Recipe`]. Each later one has a task's
/// digest and its result, which is empty if it failed. The default keeps nothing, as for a stream.
#[derive(Default)]
pub struct Journal {
    /// The output's.
    path: PathBuf,
    file: RefCell<Option<Output>>,
    /// What an earlier run left: the frame of each task, unless it failed.
    known: HashMap<String, Option<u64>>,
    /// Until the first result: where the whole frames end, and what must be written after them.
    start: Cell<Option<(u64, String)>>,
    /// Whether a task that is not known would show that the input is another.
    is_in_doubt: Cell<bool>,
    has_gaps: Cell<bool>,
}

impl Journal {
    /// Fails if another run left it, unless the output may be overwritten.
    pub fn beside(output: &Output, recipe: &Recipe) -> Result<Self, Error> {
        let (Some(path), Some(file)) = (output.path(), output.beside("work.zst")?) else {
            return Ok(Self::default());
        };
        let (mut known, mut start) = (HashMap::new(), (0, recipe.line()));
        if let Some(mut frames) =
            file.path().and_then(|path| File::open(path).ok()).map(BufReader::new)
            && let Ok(first) = read_frame(&mut frames)
        {
            match recipe.check(&first) {
                Ok(()) => start = (frames.stream_position()?, String::new()),
                Err(why) if !output.overwrites() => return Err(refusal(path, why)),
                Err(_) => {}
            }
            while start.0 > 0
                && let Ok(text) = read_frame(&mut frames)
                && let Some((task, result)) = text.split_once('\n')
            {
                known.insert(task.to_owned(), (!result.is_empty()).then_some(start.0));
                start.0 = frames.stream_position()?;
            }
        }
        Ok(Self {
            path: path.into(),
            file: Some(file).into(),
            is_in_doubt: Cell::new(!known.is_empty() && !output.overwrites()),
            known,
            start: Some(start).into(),
            has_gaps: false.into(),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.known.is_empty()
    }

    /// Whether any task of this run has failed.
    pub fn has_gaps(&self) -> bool {
        self.has_gaps.get()
    }

    fn frame_of(&self, task: &str) -> Option<u64> {
        *self.known.get(&digest(task))?
    }

    /// What an earlier run found for a task.
    pub fn get(&self, task: &str) -> Result<Option<String>, Error> {
        let file = self.file.borrow();
        let Some((offset, path)) = self.frame_of(task).zip(file.as_ref().and_then(Output::path))
        else {
            return Ok(None);
        };
        self.is_in_doubt.set(false);
        let mut frames = BufReader::new(File::open(path)?);
        frames.seek(SeekFrom::Start(offset))?;
        Ok(read_frame(&mut frames)?.split_once('\n').map(|(_, result)| result.into()))
    }

    /// Keeps a task's result, or that it has failed.
    pub fn put(&self, task: &str, result: Option<impl FnOnce() -> String>) -> Result<(), Error> {
        self.has_gaps.set(self.has_gaps() || result.is_none());
        let Some(file) = &mut *self.file.borrow_mut() else { return Ok(()) };
        let task = digest(task);
        if self.is_in_doubt.take() && !self.known.contains_key(&task) {
            let why = ErrorKind::OtherRun.saying("it was made from other input");
            return Err(refusal(&self.path, why));
        }
        if let Some((end, recipe)) = self.start.take() {
            file.append_after(end)?;
            file.write_record(recipe)?;
        }
        Ok(file.write_record(task + "\n" + &result.map(|text| text()).unwrap_or_default())?)
    }

    /// Deletes it, once the output is in its place.
    pub fn remove(self) -> Result<(), Error> {
        Ok(self.file.into_inner().map_or(Ok(()), Output::remove)?)
    }

    /// Searches the items that no earlier run has, and hands all to `sink` in order. There is no
    /// analysis for one that needs none, or on which the engine failed.
    pub fn analyse_all<T: Work>(
        &self,
        analyst: &Analyst<'_>,
        items: impl Iterator<Item = T>,
        observer: &dyn Observer,
        mut sink: impl FnMut(T, Option<GameAnalysis>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut deliver = |item: T, searched| {
            let analysis = self.settle(&item, searched, observer)?;
            sink(item, analysis)
        };
        let (mut items, mut has_ended) = (items.fuse(), false);
        while !has_ended {
            let mut waiting = Vec::new();
            let jobs = iter::from_fn(|| {
                while waiting.len() < WAITING {
                    let item = items.next();
                    has_ended = item.is_none();
                    let item = item?;
                    match item.to_search().map(|(history, _)| history) {
                        Some(history)
                            if self.is_empty() || self.frame_of(&task(history)).is_none() =>
                        {
                            let history = history.clone();
                            return Some(Job { before: mem::take(&mut waiting), item, history });
                        }
                        _ => waiting.push(item),
                    }
                }
                None
            });
            let flow = analyst.analyse_all(jobs, |job, searched| {
                let before = job.before.into_iter().try_for_each(|item| deliver(item, None));
                let delivered = before.and_then(|()| deliver(job.item, Some(searched)));
                delivered.map_or_else(ControlFlow::Break, ControlFlow::Continue)
            });
            flow.break_value().map_or(Ok(()), Err)?;
            if !has_ended && waiting.len() < WAITING {
                return Err(ErrorKind::Engine.saying(AnalysisError::Stopped));
            }
            waiting.into_iter().try_for_each(|item| deliver(item, None))?;
        }
        Ok(())
    }

    /// Adds the verdicts on variations, if they are asked for. There is no report if the engine failed.
    pub fn analyse_variations(
        &self,
        analyst: &Analyst<'_>,
        report: Report,
        origin: &str,
        observer: &dyn Observer,
    ) -> Result<Option<Report>, Error> {
        if !analyst.settings().variations {
            return Ok(Some(report));
        }
        let (task, failed) = (report.to_json(), || ErrorKind::Engine.saying(origin));
        if let Some(kept) = self.get(&task)? {
            return Report::from_json(&kept).map(Some).map_err(|error| failed().because(error));
        }
        let mut moves = 0;
        report.game().walk(|node| moves += u64::from(!node.path.is_empty()));
        observer.found_variations(moves);
        let report = match report.analyse_variations(analyst) {
            Err(error @ AnalysisError::Search { .. }) => {
                observer.problem(ErrorKind::SkippedGame.saying(origin).because(error));
                None
            }
            other => Some(other.map_err(|error| failed().because(error))?),
        };
        self.put(&task, report.as_ref().map(|report| || report.to_json()))?;
        Ok(report)
    }

    /// Keeps an item's new analysis, or fetches its old one.
    fn settle<T: Work>(
        &self,
        item: &T,
        searched: Option<Result<GameAnalysis, AnalysisError>>,
        observer: &dyn Observer,
    ) -> Result<Option<GameAnalysis>, Error> {
        let Some((history, origin)) = item.to_search() else { return Ok(None) };
        let (task, failed) = (task(history), || ErrorKind::Engine.saying(origin));
        let analysis = match searched {
            None => {
                observer.passed_over(history);
                let report = Report::from_json(&self.get(&task)?.unwrap_or_default());
                return Ok(Some(
                    report.map_err(|error| failed().because(error))?.analysis().clone(),
                ));
            }
            Some(Ok(analysis)) => Some(analysis),
            Some(Err(error @ AnalysisError::Search { .. })) => {
                observer.problem(T::FAILURE.saying(origin).because(error));
                None
            }
            Some(Err(error)) => return Err(failed().because(error)),
        };
        let store = |analysis: &GameAnalysis| {
            let report = Report::new(1, history.clone().into(), analysis.clone());
            report.map(|report| report.to_json()).unwrap_or_default()
        };
        self.put(&task, analysis.as_ref().map(|analysis| || store(analysis)))?;
        Ok(analysis)
    }
}

struct Job<T> {
    before: Vec<T>,
    item: T,
    history: History,
}

impl<T> AsRef<History> for Job<T> {
    fn as_ref(&self) -> &History {
        &self.history
    }
}

fn task(history: &History) -> String {
    let moves = history.moves().iter().map(|mv| format!(" {mv}"));
    format!("{:?} {}", history.start().variant(), history.start()) + &moves.collect::<String>()
}

fn digest(task: &str) -> String {
    format!("{:.32x}", Sha256::digest(task))
}

fn read_frame(frames: &mut BufReader<File>) -> io::Result<String> {
    let mut bytes = Vec::new();
    Compression::Zstd.read_frame(frames, u64::MAX, &mut bytes)?;
    String::from_utf8(bytes).map_err(io::Error::other)
}
