//! A run's whole state in one file.
//!
//! After the signature and the version come sections, each a length, that many bytes and their
//! CRC-32. The first is JSON; the others hold floats. All numbers are little-endian and 32 bits wide.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::weights::Weights;
use super::{Report, TrainError};
use crate::data::Recipe;

const SIGNATURE: &[u8; 20] = b"kibitzer checkpoint\n";
const VERSION: u32 = 1;
/// The floats of one section: few enough that a checksum says roughly where the damage is.
const SECTION: usize = 1 << 18;

/// How far a run has come.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Progress {
    pub recipe: Recipe,
    pub steps: u64,
    /// The summed loss and the number of positions since the last report.
    pub recent: (f64, u64),
    pub reports: Vec<Report>,
}

pub fn write(path: &Path, progress: &Progress, weights: &mut Weights) -> Result<(), TrainError> {
    Ok(kibitzer_files::Output::replace(path, |out| {
        out.write_all(SIGNATURE)?;
        out.write_all(&VERSION.to_le_bytes())?;
        write_section(out, &serde_json::to_vec(progress)?)?;
        for values in weights.state_mut().iter().flat_map(|values| values.chunks(SECTION)) {
            let bytes: Vec<[u8; 4]> = values.iter().map(|value| value.to_le_bytes()).collect();
            write_section(out, bytes.as_flattened())?;
        }
        io::Result::Ok(())
    })?)
}

fn write_section(out: &mut impl Write, bytes: &[u8]) -> io::Result<()> {
    out.write_all(&(bytes.len() as u32).to_le_bytes())?;
    out.write_all(bytes)?;
    out.write_all(&crc32fast::hash(bytes).to_le_bytes())
}

/// Fills `weights` from a checkpoint of the run that `recipe` describes.
pub fn read(path: &Path, recipe: &Recipe, weights: &mut Weights) -> Result<Progress, TrainError> {
    let file = File::open(path).map_err(|error| TrainError::Io { path: path.to_owned(), error })?;
    let mut reader = Reader { path, file, start: 0, offset: 0 };
    if reader.up_to(SIGNATURE.len())? != SIGNATURE {
        return Err(reader.damaged("this is not a checkpoint"));
    }
    let version = reader.word()?;
    if version != VERSION {
        let problem =
            format!("the checkpoint has version {version}, which this release cannot read");
        return Err(reader.damaged(problem));
    }
    let header = reader.section()?;
    let progress: Progress = serde_json::from_slice(&header).map_err(|it| reader.damaged(it))?;
    if let Some([setting, stored, given]) = progress.recipe.difference(recipe) {
        return Err(TrainError::OtherRun { path: path.to_owned(), setting, stored, given });
    }
    for values in weights.state_mut().into_iter().flat_map(|values| values.chunks_mut(SECTION)) {
        let bytes = reader.section()?;
        if bytes.len() != size_of_val(values) {
            return Err(reader.damaged("a section has the wrong length"));
        }
        for (value, bytes) in values.iter_mut().zip(bytes.as_chunks().0) {
            *value = f32::from_le_bytes(*bytes);
        }
    }
    reader.start = reader.offset;
    match reader.up_to(1)?.is_empty() {
        true => Ok(progress),
        false => Err(reader.damaged("extra bytes follow the end of the checkpoint")),
    }
}

struct Reader<'a> {
    path: &'a Path,
    file: File,
    /// Where the part that is being read starts.
    start: u64,
    offset: u64,
}

impl Reader<'_> {
    fn section(&mut self) -> Result<Vec<u8>, TrainError> {
        self.start = self.offset;
        let length = self.word()? as usize;
        if length > 4 * SECTION {
            return Err(self.damaged("a section has the wrong length"));
        }
        let bytes = self.up_to(length)?;
        if self.word()? != crc32fast::hash(&bytes) {
            return Err(self.damaged(format_args!("the next {length} bytes fail their checksum")));
        }
        Ok(bytes)
    }

    fn word(&mut self) -> Result<u32, TrainError> {
        self.up_to(4)?.try_into().map(u32::from_le_bytes).map_err(|_| {
            self.start = self.offset;
            self.damaged("the checkpoint is truncated")
        })
    }

    fn up_to(&mut self, length: usize) -> Result<Vec<u8>, TrainError> {
        let mut bytes = Vec::with_capacity(length);
        let read = (&self.file).take(length as u64).read_to_end(&mut bytes);
        read.map_err(|error| TrainError::Io { path: self.path.to_owned(), error })?;
        self.offset += bytes.len() as u64;
        Ok(bytes)
    }

    fn damaged(&self, problem: impl ToString) -> TrainError {
        let (path, problem) = (self.path.to_owned(), problem.to_string());
        TrainError::Checkpoint { path, offset: self.start, problem }
    }
}
