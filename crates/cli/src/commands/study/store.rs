//! Finished games on disk: a file for each engine and settings, and in it a line for each game.
//!
//! Lines are only ever appended, and one that a kill has cut short is not JSON, so it is passed over.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use kibitzer::{History, Score};
use kibitzer_analysis::{GameAnalysis, PositionAnalysis};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// It goes into the files' names, so that no version reads another's.
const VERSION: u32 = 1;

/// What a study needs of one game's analysis. It does not depend on the reference.
#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    /// A digest of the start and the moves.
    game: String,
    pub nodes: u64,
    pub longest_chain: u64,
    pub contradictions: u64,
    pub positions: Vec<Found>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Found {
    pub is_mate: bool,
    /// Centipawns, or moves to mate.
    pub value: i32,
    pub best: Option<String>,
}

impl Found {
    pub fn score(&self) -> Score {
        if self.is_mate { Score::from_signed_mate(self.value) } else { Score::Cp(self.value) }
    }
}

impl Record {
    fn new(game: &History, analysis: &GameAnalysis) -> Self {
        let found = |position: &PositionAnalysis| Found {
            is_mate: position.score().signed_mate().is_some(),
            value: position.score().signed_mate().or(position.score().centipawns()).unwrap_or(0),
            best: position.best_move().map(|mv| mv.to_uci(game.start().variant()).to_string()),
        };
        Self {
            game: key(game),
            nodes: analysis.nodes,
            longest_chain: analysis.longest_chain.unwrap_or(analysis.nodes),
            contradictions: analysis.contradictions(game).len() as u64,
            positions: analysis.positions.iter().map(found).collect(),
        }
    }
}

pub struct Store {
    path: PathBuf,
    file: File,
    records: HashMap<String, Record>,
}

impl Store {
    /// `run` must name everything that the results depend on.
    pub fn open(folder: &Path, run: &str) -> Result<Self> {
        let heading = serde_json::json!({ "version": VERSION, "run": run }).to_string();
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
        let (file, bytes) = open().with_context(|| format!("cannot use {}", path.display()))?;
        let records = bytes.split(|&byte| byte == b'\n').flat_map(serde_json::from_slice::<Record>);
        let records = records.map(|record| (record.game.clone(), record)).collect();
        Ok(Self { path, file, records })
    }

    pub fn get(&self, game: &History) -> Option<&Record> {
        let record = self.records.get(&key(game));
        record.filter(|record| record.positions.len() == game.positions().len())
    }

    pub fn add(&mut self, game: &History, analysis: &GameAnalysis) -> Result<()> {
        let record = Record::new(game, analysis);
        // In one write, so that studies which share a folder do not mix their lines.
        let line = serde_json::to_string(&record)? + "\n";
        let written = self.file.write_all(line.as_bytes());
        written.with_context(|| format!("cannot write to {}", self.path.display()))?;
        self.records.insert(record.game.clone(), record);
        Ok(())
    }
}

fn key(game: &History) -> String {
    let mut hasher =
        Sha256::new_with_prefix(format!("{:?} {}", game.start().variant(), game.start()));
    game.moves().iter().for_each(|mv| hasher.update(mv.to_bits().to_le_bytes()));
    format!("{:.32x}", hasher.finalize())
}
