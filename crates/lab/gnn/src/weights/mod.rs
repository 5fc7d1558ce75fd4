//! A model's numbers.

pub(crate) mod layout;
pub(crate) mod store;

use std::{fmt, path::Path};

use kibitzer_eval::Random;
pub use layout::Sizes;
use layout::{Purpose, Slot};
use serde::{Deserialize, Serialize};
use store::Stored;

use crate::{Error, Scaling, files};

/// Far above any trained weight. An overflow would go unnoticed, as ReLU turns NaN into zero.
const LARGEST_WEIGHT: f32 = 1e6;

/// A model's numbers, with the [`Scaling`] that it was trained for. The default ones are trained.
///
/// ```
/// use kibitzer_gnn::Weights;
///
/// let weights = Weights::default();
/// assert_eq!(Weights::from_bytes(&weights.to_bytes())?, weights);
/// # Ok::<(), kibitzer_gnn::Error>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Weights {
    sizes: Sizes,
    scaling: Scaling,
    /// One for each of the sizes' slots.
    pub(crate) tensors: Vec<Vec<f32>>,
}

#[derive(Default, Serialize, Deserialize)]
struct Note {
    scaling: Scaling,
}

impl Weights {
    /// Weights to start training from.
    pub fn random(sizes: Sizes, scaling: Scaling, seed: u64) -> Self {
        let mut random = Random::new(seed);
        let tensor = |slot: Slot| {
            let (middle, reach) = match slot.purpose {
                Purpose::Weight => (0.0, (3.0 / slot.shape[1] as f32).sqrt()),
                Purpose::Bias => (0.0, 0.1),
                Purpose::Gain => (1.0, 0.0),
                // No message is negative, so their sum grows with the inputs, not with their root.
                Purpose::Edges(inputs) => (0.0, 1.0 / inputs as f32),
            };
            let value = |_| middle + reach * (2.0 * random.fraction() as f32 - 1.0);
            (0..slot.shape.iter().product()).map(value).collect()
        };
        Self { sizes, scaling, tensors: sizes.slots().into_iter().map(tensor).collect() }
    }

    /// Reads a safetensors file. One from another program has no checksum, and counts as trained
    /// for [`Scaling::Log`].
    ///
    /// # Errors
    ///
    /// If it is damaged, or a tensor is missing, spare or of the wrong shape.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        files::read(path.as_ref(), Self::from_bytes)
    }

    /// Like [`open`](Self::open), from memory.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let mut stored = Stored::read(bytes)?;
        let note: Note = stored.note()?.unwrap_or_default();
        let weights = Self::take(&mut stored, note.scaling)?;
        stored.finish()?;
        for (Slot { name, .. }, tensor) in weights.sizes.slots().iter().zip(&weights.tensors) {
            if let Some(at) = tensor.iter().position(|value| value.abs() > LARGEST_WEIGHT) {
                let problem = format!("tensor {name} has {:e} at {at}, too large", tensor[at]);
                return Err(Error::Malformed(problem));
            }
        }
        Ok(weights)
    }

    /// Says what the output means, for weights from a program that does not store that.
    #[must_use]
    pub fn with_scaling(self, scaling: Scaling) -> Self {
        Self { scaling, ..self }
    }

    pub(crate) fn take(stored: &mut Stored<'_>, scaling: Scaling) -> Result<Self, Error> {
        let [node, layer, gate, head] = ["encoder.0", "conv1", "pool.gate_nn.0", "head.0"]
            .map(|part| stored.rows(&format!("{part}.bias")));
        let sizes = Sizes::new(node?, layer?, gate?, head?)?;
        let tensors = sizes.slots().into_iter().map(|slot| stored.take(slot));
        Ok(Self { sizes, scaling, tensors: tensors.collect::<Result<_, _>>()? })
    }

    /// Writes a safetensors file.
    ///
    /// # Errors
    ///
    /// If the system refuses. An earlier file of that name is then kept.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        files::replace(path.as_ref(), &self.to_bytes())
    }

    /// What [`save`](Self::save) writes.
    pub fn to_bytes(&self) -> Vec<u8> {
        store::write(self.named(), Note { scaling: self.scaling })
    }

    pub(crate) fn named(&self) -> impl Iterator<Item = (Slot, &[f32])> {
        self.sizes.slots().into_iter().zip(self.tensors.iter().map(Vec::as_slice))
    }

    /// The model's widths.
    pub fn sizes(&self) -> Sizes {
        self.sizes
    }

    /// What its output means.
    pub fn scaling(&self) -> Scaling {
        self.scaling
    }
}

impl Default for Weights {
    fn default() -> Self {
        let bytes = include_bytes!("../../default.safetensors");
        Self::from_bytes(bytes).expect("the built-in weights are sound")
    }
}

impl fmt::Debug for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Weights");
        fields.field("sizes", &self.sizes).field("scaling", &self.scaling).finish_non_exhaustive()
    }
}
