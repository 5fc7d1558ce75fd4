//! What a folder of data says about itself.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fmt::Display;
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{DataError, Split};

const NAME: &str = "manifest.json";
const VERSION: u64 = 1;
const LARGEST: u64 = 1 << 20;

/// Every setting that decides what a folder holds, by name. Only the same recipe can add to it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recipe(BTreeMap<String, String>);

impl Recipe {
    /// Adds or replaces a setting.
    #[must_use]
    pub fn with(mut self, setting: &str, value: impl Display) -> Self {
        self.0.insert(setting.to_owned(), value.to_string());
        self
    }

    /// Adds a setting that is stored only as a digest.
    #[must_use]
    pub fn with_secret(self, setting: &str, value: &str) -> Self {
        self.with(setting, digest(value))
    }

    /// The value of a setting.
    pub fn get(&self, setting: &str) -> Option<&str> {
        self.0.get(setting).map(String::as_str)
    }

    /// The first setting that differs: its name, its value here and its value in `other`.
    pub fn difference(&self, other: &Self) -> Option<[String; 3]> {
        let mut settings = self.0.keys().chain(other.0.keys());
        let setting = settings.find(|setting| {
            let (here, there) = (self.get(setting), other.get(setting));
            // Version 0.1 stored secrets as they were.
            here != there && here.is_none_or(|here| Some(&*digest(here)) != there)
        })?;
        let value = |recipe: &Self| recipe.get(setting).unwrap_or("none").to_owned();
        Some([setting.clone(), value(self), value(other)])
    }
}

fn digest(value: &str) -> String {
    format!("digest {:.16x}", Sha256::digest(value))
}

/// How much a folder holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counts {
    /// The games that were sampled.
    pub games: u64,
    /// The records to learn from.
    pub training: u64,
    /// The records to measure with.
    pub validation: u64,
    /// The samples that were dropped as seen before.
    pub duplicates: u64,
}

impl Counts {
    pub(crate) fn records(&mut self, split: Split) -> &mut u64 {
        match split {
            Split::Training => &mut self.training,
            Split::Validation => &mut self.validation,
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    version: u64,
    pub recipe: Recipe,
    pub counts: Counts,
    /// Whether the run that wrote it has ended, so that any further record is someone else's.
    #[serde(default)]
    pub finished: bool,
}

impl Manifest {
    pub fn new(recipe: Recipe) -> Self {
        Self { version: VERSION, recipe, counts: Counts::default(), finished: false }
    }

    pub fn path(folder: &Path) -> PathBuf {
        folder.join(NAME)
    }

    /// Whether a file is what a kill during [`write`](Self::write) leaves.
    pub fn is_draft(name: &OsStr) -> bool {
        name.to_str().is_some_and(|name| name.contains(NAME) && name.ends_with(".part"))
    }

    pub fn read(folder: &Path) -> Result<Self, DataError> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }
        let (path, mut text) = (folder.join(NAME), Vec::new());
        let read = File::open(&path).and_then(|file| file.take(LARGEST).read_to_end(&mut text));
        read.map_err(DataError::io(&path))?;
        let parsed = match serde_json::from_slice(&text) {
            Ok(Versioned { version }) if version != VERSION => {
                Err(format!("the data has version {version}, which this release cannot read"))
            }
            _ => serde_json::from_slice(&text).map_err(|error| error.to_string()),
        };
        parsed.map_err(|problem| DataError::Manifest { path, problem })
    }

    pub fn write(&self, folder: &Path) -> Result<(), DataError> {
        let path = folder.join(NAME);
        let write = |file: &mut kibitzer_files::Output| {
            writeln!(file, "{}", serde_json::to_string_pretty(self)?)
        };
        kibitzer_files::Output::replace(&path, write).map_err(DataError::io(&path))
    }
}

pub(crate) fn records_path(folder: &Path, split: Split) -> PathBuf {
    folder.join(match split {
        Split::Training => "training.bin",
        Split::Validation => "validation.bin",
    })
}
