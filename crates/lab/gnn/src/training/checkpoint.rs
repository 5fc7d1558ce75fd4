//! All that a run needs to go on, as a safetensors file.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Progress, Settings, Trainer};
use crate::{
    Error, Sizes, Weights,
    data::DataSet,
    files,
    weights::{
        layout::Slot,
        store::{self, Stored},
    },
};

#[derive(Serialize, Deserialize)]
struct Note {
    settings: Settings,
    data: u32,
    progress: Progress,
}

fn moment_slots(sizes: Sizes) -> impl Iterator<Item = Slot> {
    ["mean", "square"].into_iter().flat_map(move |moment| {
        let rename = move |slot: Slot| Slot { name: format!("{moment}.{}", slot.name), ..slot };
        sizes.slots().into_iter().map(rename)
    })
}

/// Tells this data from other data, wherever and however it was stored.
pub fn fingerprint(data: &DataSet) -> u32 {
    let mut hash = crc32fast::Hasher::new();
    hash.update(&(data.training.len() as u64).to_le_bytes());
    for sample in data.training.iter().chain(&data.validation) {
        hash.update(&sample.position.key().to_le_bytes());
        hash.update(&sample.centipawns.to_le_bytes());
    }
    hash.finalize()
}

impl Trainer {
    /// Writes a checkpoint.
    ///
    /// # Errors
    ///
    /// If the system refuses. An earlier checkpoint is then kept.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let moments = self.optimiser.means.iter().chain(&self.optimiser.squares);
        let moments = moment_slots(self.settings.sizes).zip(moments.map(Vec::as_slice));
        let note =
            Note { settings: self.settings, data: self.fingerprint, progress: self.progress };
        files::replace(path.as_ref(), &store::write(self.weights.named().chain(moments), note))
    }

    /// Goes on from a checkpoint.
    ///
    /// # Errors
    ///
    /// If it is damaged, or is of other settings or data.
    pub fn resume(mut self, path: impl AsRef<Path>) -> Result<Self, Error> {
        files::read(path.as_ref(), |bytes| {
            let mut stored = Stored::read(bytes)?;
            let note: Note = stored.note()?.ok_or_else(|| Error::malformed("not a checkpoint"))?;
            self.check_fits(&note)?;
            self.weights = Weights::take(&mut stored, self.settings.scaling)?;
            let moments = self.optimiser.means.iter_mut().chain(&mut self.optimiser.squares);
            for (moment, slot) in moments.zip(moment_slots(self.weights.sizes())) {
                *moment = stored.take(slot)?;
            }
            self.progress = note.progress;
            self.shuffle();
            stored.finish().map(|()| self)
        })
    }

    fn check_fits(&self, note: &Note) -> Result<(), Error> {
        let [then, now] = [note.settings, self.settings].map(|it| serde_json::json!(it));
        let settings = then.as_object().into_iter().flatten();
        let differs = |(name, value): &(&String, &Value)| now[name] != **value;
        if let Some((name, value)) = { settings }.find(differs) {
            let problem = format!("the run began with {name} {value}, not {}", now[name]);
            return Err(Error::Setting(problem));
        }
        match note.data == self.fingerprint {
            true => Ok(()),
            false => Err(Error::Setting("the run began with other data".into())),
        }
    }
}
