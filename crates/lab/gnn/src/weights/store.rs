//! Named tensors as safetensors, with a note of ours and a checksum.

use std::collections::BTreeMap;

use safetensors::{Dtype, SafeTensors, tensor::TensorView};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

use super::layout::Slot;
use crate::Error;

/// The one key of the file's metadata. With several, their order would differ from run to run.
const KEY: &str = "kibitzer-gnn";
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Envelope {
    version: u64,
    /// The CRC-32 of the note and then of the tensors, in the order of their names.
    checksum: u32,
    note: Value,
}

fn checksum(note: &Value, tensors: &BTreeMap<String, TensorView<'_>>) -> u32 {
    let mut hash = crc32fast::Hasher::new();
    let mut note = note.clone();
    note.sort_all_objects();
    hash.update(note.to_string().as_bytes());
    tensors.values().for_each(|tensor| hash.update(tensor.data()));
    hash.finalize()
}

pub fn write<'a>(
    tensors: impl Iterator<Item = (Slot, &'a [f32])>,
    note: impl Serialize,
) -> Vec<u8> {
    let encode = |values: &[f32]| values.iter().flat_map(|value| value.to_le_bytes()).collect();
    let encoded: Vec<(Slot, Vec<u8>)> = tensors.map(|(slot, it)| (slot, encode(it))).collect();
    let views = encoded.iter().map(|(slot, bytes)| {
        let view = TensorView::new(Dtype::F32, slot.shape.clone(), bytes);
        (slot.name.clone(), view.expect("a tensor fills its slot"))
    });
    let views = views.collect();
    let mut note = serde_json::to_value(note).expect("a note is plain data");
    note.sort_all_objects();
    let envelope = Envelope { version: VERSION, checksum: checksum(&note, &views), note };
    let metadata = [(KEY.to_owned(), serde_json::to_string(&envelope).expect("likewise"))];
    safetensors::serialize(views, Some(metadata.into())).expect("the header is small")
}

/// The tensors of a file that have not been taken yet.
pub struct Stored<'a> {
    tensors: BTreeMap<String, TensorView<'a>>,
    note: Option<Value>,
}

impl<'a> Stored<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self, Error> {
        let damaged =
            |error| Error::malformed(format_args!("not a whole safetensors file: {error}"));
        let (_, header) = SafeTensors::read_metadata(bytes).map_err(damaged)?;
        let tensors = SafeTensors::deserialize(bytes).map_err(damaged)?.tensors();
        let tensors = tensors.into_iter().collect();
        let metadata = header.metadata().clone().unwrap_or_default();
        let Some(text) = metadata.get(KEY) else {
            return match metadata.values().any(|text| text.contains(r#""checksum":"#)) {
                true => Err(Error::malformed("the key of the metadata is damaged")),
                false => Ok(Self { tensors, note: None }),
            };
        };
        let envelope: Value = serde_json::from_str(text).map_err(damaged_metadata)?;
        if let Some(version) = envelope["version"].as_u64().filter(|&found| found != VERSION) {
            let problem = format!("the format is version {version}, and this reads {VERSION}");
            return Err(Error::Malformed(problem));
        }
        let envelope: Envelope = serde_json::from_value(envelope).map_err(damaged_metadata)?;
        if envelope.checksum != checksum(&envelope.note, &tensors) {
            return Err(Error::malformed("the checksum is wrong, so the file is damaged"));
        }
        Ok(Self { tensors, note: Some(envelope.note) })
    }

    /// `None` for a file from another program.
    pub fn note<T: DeserializeOwned>(&self) -> Result<Option<T>, Error> {
        self.note.as_ref().map(T::deserialize).transpose().map_err(damaged_metadata)
    }

    /// The first dimension of a tensor.
    pub fn rows(&self, name: &str) -> Result<usize, Error> {
        let tensor = self.tensors.get(name).ok_or_else(|| missing(name))?;
        Ok(tensor.shape().first().copied().unwrap_or(1))
    }

    pub fn take(&mut self, slot: Slot) -> Result<Vec<f32>, Error> {
        let Slot { name, shape: expected, .. } = slot;
        let tensor = self.tensors.remove(&name).ok_or_else(|| missing(&name))?;
        if tensor.shape() != expected {
            return Err(Error::Shape { name, found: tensor.shape().into(), expected });
        }
        if tensor.dtype() != Dtype::F32 {
            return Err(Error::Malformed(format!("tensor {name} is {}, not F32", tensor.dtype())));
        }
        let values: Vec<f32> =
            tensor.data().as_chunks().0.iter().map(|&it| f32::from_le_bytes(it)).collect();
        match values.iter().position(|value| !value.is_finite()) {
            Some(at) => Err(Error::Malformed(format!("tensor {name} has {} at {at}", values[at]))),
            None => Ok(values),
        }
    }

    /// Fails if a tensor is left, which would mean another model.
    pub fn finish(self) -> Result<(), Error> {
        match self.tensors.keys().next() {
            Some(name) => {
                Err(Error::Malformed(format!("the model has no use for tensor {name:?}")))
            }
            None => Ok(()),
        }
    }
}

fn missing(name: &str) -> Error {
    Error::Malformed(format!("tensor {name} is missing"))
}

fn damaged_metadata(error: serde_json::Error) -> Error {
    Error::malformed(format_args!("the metadata does not fit: {error}"))
}
