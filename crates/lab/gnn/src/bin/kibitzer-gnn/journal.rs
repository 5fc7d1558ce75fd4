//! The games that an unfinished `data` run has labelled, in a hidden folder within its output.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use kibitzer_data::Recipe;
use kibitzer_eval::Score;
use kibitzer_files::Output;
use kibitzer_gnn::data::{DataSet, Format, Sample, Split};

const VERSION: u32 = 1;

/// Whether a game is for validation, and its FENs with their centipawns.
type Line = (bool, Vec<(String, i16)>);

/// JSON Lines: the version and the recipe, then a [`Line`] for each game.
pub struct Journal {
    folder: PathBuf,
    hidden: PathBuf,
    output: Output,
}

impl Journal {
    /// Locks the folder, and gives `add` each game that an earlier run with this recipe labelled.
    pub fn open(
        folder: &Path,
        recipe: &Recipe,
        mut add: impl FnMut(Split, Vec<Sample>),
    ) -> Result<Self> {
        DataSet::prepare(folder)?;
        let hidden = folder.join(".unfinished");
        let path = hidden.join("games.jsonl");
        fs::create_dir_all(&hidden).with_context(|| hidden.display().to_string())?;
        let (mut output, mut length) = (Output::open(&path)?, 0);
        let mut read = || {
            let (mut reader, mut line) = (BufReader::new(File::open(&path)?), Vec::new());
            // A last line with no end was cut off while it was written.
            while reader.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
                if length == 0 {
                    check_header(&line, recipe)?;
                } else {
                    let (is_validation, samples): Line = serde_json::from_slice(&line)?;
                    let samples = samples.into_iter().map(|(fen, centipawns)| {
                        let mut sample = Sample::new(fen.parse()?, Score::DRAW);
                        sample.centipawns = centipawns;
                        Ok(sample)
                    });
                    add(Split::ALL[usize::from(is_validation)], samples.collect::<Result<_>>()?);
                }
                length += std::mem::take(&mut line).len() as u64;
            }
            Ok::<_, anyhow::Error>(())
        };
        if path.exists() {
            read().with_context(|| path.display().to_string())?;
        }
        output.append_after(length)?;
        if length == 0 {
            output.write_record(serde_json::to_string(&(VERSION, recipe))? + "\n")?;
        }
        Ok(Self { folder: folder.to_owned(), hidden, output })
    }

    pub fn add(&mut self, split: Split, samples: &[Sample]) -> std::io::Result<()> {
        let samples = samples.iter().map(|it| (it.position.to_string(), it.centipawns));
        let line: Line = (split == Split::Validation, samples.collect());
        self.output.write_record(serde_json::to_string(&line)? + "\n")
    }

    /// Puts the data in the folder once all of it is written, and removes the journal.
    pub fn finish(self, data: &DataSet, format: Format) -> Result<()> {
        let draft = self.hidden.join("draft");
        if draft.exists() {
            fs::remove_dir_all(&draft)?;
        }
        data.save(&draft, format)?;
        DataSet::prepare(&self.folder)?;
        for entry in fs::read_dir(&draft)?.collect::<Result<Vec<_>, _>>()? {
            fs::rename(entry.path(), self.folder.join(entry.file_name()))?;
        }
        self.discard()
    }

    pub fn discard(self) -> Result<()> {
        drop(self.output);
        Ok(fs::remove_dir_all(self.hidden)?)
    }
}

fn check_header(line: &[u8], recipe: &Recipe) -> Result<()> {
    let (version, stored): (u32, Recipe) = serde_json::from_slice(line)?;
    ensure!(version == VERSION, "it has version {version}, which this release cannot read");
    match stored.difference(recipe) {
        Some([setting, stored, given]) => {
            bail!("the unfinished run began with {setting} {stored:?}, not {given:?}")
        }
        None => Ok(()),
    }
}
