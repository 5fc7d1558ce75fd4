//! Finished games on disk: a file for each engine and settings, and in it a line for each game.
//!
//! Lines are only ever appended, and one that a kill has cut short is not JSON, so it is passed over.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use kibitzer_analysis::{GameAnalysis, PositionAnalysis, book::is_known_move};
use kibitzer_board::History;
use kibitzer_eval::{Curve, Line, Score, Wdl};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::StudyError;

/// It goes into the files' names, so that no version reads another's.
const VERSION: u32 = 1;

/// What a study needs of one game's analysis. It does not depend on the reference.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// A digest of the start and the moves.
    pub game: String,
    /// All the nodes that were searched.
    pub nodes: u64,
    /// The most of them that had to be searched one after another.
    pub longest_chain: u64,
    /// How many contradictions the analysis has.
    pub contradictions: u64,
    /// One for each position.
    pub(crate) positions: Vec<Found>,
}

/// What was found in one position.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Found {
    /// Whether the score is a mate.
    pub is_mate: bool,
    /// Centipawns, or moves to mate.
    pub value: i32,
    /// The best move, in UCI form.
    pub best: Option<String>,
    /// See [`PositionAnalysis::doubts_mate`].
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub doubts_mate: bool,
}

impl Found {
    /// The score for the side to move.
    pub fn score(&self) -> Score {
        if self.is_mate {
            Score::from_signed_mate(self.value)
        } else {
            Score::from_uci_centipawns(self.value)
        }
    }
}

impl Record {
    pub(crate) fn new(game: &History, analysis: &GameAnalysis) -> Self {
        let found = |position: &PositionAnalysis| Found {
            is_mate: position.score().signed_mate().is_some(),
            value: position
                .score()
                .signed_mate()
                .or(position.score().uci_centipawns())
                .unwrap_or(0),
            best: position.best_move().map(|mv| mv.to_uci(game.start().variant()).to_string()),
            doubts_mate: position.doubts_mate,
        };
        Self {
            game: key(game),
            nodes: analysis.nodes,
            longest_chain: analysis.longest_chain.unwrap_or(analysis.nodes),
            contradictions: analysis.contradictions(game).len() as u64,
            positions: analysis.positions.iter().map(found).collect(),
        }
    }

    /// `None` if it does not fit the game.
    pub(crate) fn analysis(&self, game: &History) -> Option<GameAnalysis> {
        let restore = |(ply, found): (usize, &Found)| {
            let position = &game.positions()[ply];
            let best = found.best.as_ref().map(|best| position.parse_uci(best)).transpose().ok()?;
            let line = Line::new(found.score(), Wdl::DRAW, Vec::from_iter(best));
            let mut analysis = PositionAnalysis::new(line, Vec::new());
            analysis.is_book = game.moves().get(ply).is_some_and(|&mv| is_known_move(position, mv));
            analysis.doubts_mate = found.doubts_mate;
            Some(analysis)
        };
        let fits = self.positions.len() == game.positions().len();
        let positions =
            fits.then(|| self.positions.iter().enumerate().map(restore).collect::<Option<_>>());
        Some(GameAnalysis::new(positions??, self.nodes))
    }

    /// The same on another scale.
    pub(crate) fn through(&self, curve: &Curve, game: &History) -> Self {
        let mut record = self.clone();
        for (found, position) in record.positions.iter_mut().zip(game.positions()) {
            found.value = curve.apply(found.score(), position).centipawns().unwrap_or(found.value);
        }
        record
    }
}

#[derive(Serialize, Deserialize)]
struct Heading {
    run: String,
    version: u32,
}

/// The finished games of one engine with one combination of settings.
#[derive(Debug, Default)]
pub struct Runs {
    name: String,
    records: BTreeMap<String, Record>,
    /// Where new records go too.
    file: Option<(PathBuf, File)>,
}

impl Runs {
    /// Reads a file that a [`Study`](crate::Study) kept.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or does not start as one of a version that is known.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, StudyError> {
        let read = || {
            let bytes = fs::read(&path)?;
            let first = bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
            match serde_json::from_slice(first)? {
                Heading { run, version: VERSION } => Ok(Self::parse(run, &bytes)),
                Heading { version, .. } => Err(io::Error::other(format!(
                    "it has version {version}, but only version {VERSION} can be read"
                ))),
            }
        };
        read().map_err(failure(path.as_ref()))
    }

    /// Opens or starts the file of a run, whose `name` says all that the results depend on.
    pub(crate) fn open(folder: &Path, name: String) -> Result<Self, StudyError> {
        let heading = json(&Heading { run: name.clone(), version: VERSION });
        let path = folder.join(format!("{:.32x}.jsonl", Sha256::digest(&heading)));
        let open = || -> io::Result<_> {
            fs::create_dir_all(folder)?;
            let mut file = File::options().read(true).append(true).create(true).open(&path)?;
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes)?;
            match bytes.last() {
                None => file.write_all(format!("{heading}\n").as_bytes())?,
                Some(b'\n') => {}
                Some(_) => file.write_all(b"\n")?,
            }
            Ok((file, bytes))
        };
        let (file, bytes) = open().map_err(failure(&path))?;
        Ok(Self { file: Some((path, file)), ..Self::parse(name, &bytes) })
    }

    fn parse(name: String, bytes: &[u8]) -> Self {
        let records = bytes.split(|&byte| byte == b'\n').flat_map(serde_json::from_slice::<Record>);
        let records = records.map(|record| (record.game.clone(), record)).collect();
        Self { name, records, file: None }
    }

    /// The engine and the settings.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Every record, in the order of their digests.
    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.records.values()
    }

    /// The record of a game, if there is a sound one.
    pub fn get(&self, game: &History) -> Option<&Record> {
        self.records.get(&key(game)).filter(|record| record.analysis(game).is_some())
    }

    pub(crate) fn add(&mut self, record: Record) -> Result<(), StudyError> {
        if let Some((path, file)) = &mut self.file {
            // In one write, so that studies which share a folder do not mix their lines.
            file.write_all((json(&record) + "\n").as_bytes()).map_err(failure(path))?;
        }
        self.records.insert(record.game.clone(), record);
        Ok(())
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every key is a string")
}

fn failure(path: &Path) -> impl FnOnce(io::Error) -> StudyError + use<> {
    let path = path.to_owned();
    |source| StudyError::Runs { path, source }
}

fn key(game: &History) -> String {
    let mut hasher =
        Sha256::new_with_prefix(format!("{:?} {}", game.start().variant(), game.start()));
    game.moves().iter().for_each(|mv| hasher.update(mv.to_bits().to_le_bytes()));
    format!("{:.32x}", hasher.finalize())
}
