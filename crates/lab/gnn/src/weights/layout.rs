//! Which tensors a model has. Their names and shapes are those of PyTorch Geometric.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{Error, Graph};

/// The widths of a model, written as `512,256,256,128`.
///
/// ```
/// use kibitzer_gnn::Sizes;
///
/// assert_eq!(Sizes::REFERENCE.parameters(), 1_946_370);
/// assert_eq!("512,256,256,128".parse::<Sizes>()?, Sizes::REFERENCE);
/// # Ok::<(), kibitzer_gnn::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Sizes {
    pub(crate) node: usize,
    pub(crate) layer: usize,
    pub(crate) gate: usize,
    pub(crate) head: usize,
}

/// What a tensor is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Weight,
    Bias,
    Gain,
    /// Part of an edge network, whose matrices take so many inputs.
    Edges(usize),
}

pub(crate) struct Slot {
    pub name: String,
    pub shape: Vec<usize>,
    pub purpose: Purpose,
}

impl Sizes {
    /// The largest width.
    pub const MAX: usize = 1024;
    /// Those of the model that this one follows.
    pub const REFERENCE: Self = Self { node: 512, layer: 256, gate: 256, head: 128 };
    /// Those of the built-in weights.
    pub const SMALL: Self = Self { node: 64, layer: 32, gate: 16, head: 32 };

    /// The widths of the node encoder, the three layers, the attention gate and the head.
    ///
    /// # Errors
    ///
    /// If one is 0 or above [`MAX`](Self::MAX).
    pub fn new(node: usize, layer: usize, gate: usize, head: usize) -> Result<Self, Error> {
        let (sizes, max) = (Self { node, layer, gate, head }, Self::MAX);
        match [node, layer, gate, head].iter().all(|width| (1..=max).contains(width)) {
            true => Ok(sizes),
            false => Err(Error::Setting(format!("the sizes {sizes} are not all from 1 to {max}"))),
        }
    }

    /// How many numbers a model of these sizes has.
    pub fn parameters(self) -> usize {
        self.slots().iter().map(|slot| slot.shape.iter().product::<usize>()).sum()
    }

    /// The tensors, in the order of [`Parts`].
    pub(crate) fn slots(self) -> Vec<Slot> {
        use Purpose::*;
        let Self { node, layer, gate, head } = self;
        let slot =
            |name: String, shape: &[usize], purpose| Slot { name, shape: shape.into(), purpose };
        let pair = |name: &str, shape: &[usize], purposes: [Purpose; 2]| {
            [
                slot(format!("{name}.weight"), shape, purposes[0]),
                slot(format!("{name}.bias"), &shape[..1], purposes[1]),
            ]
        };
        let linear = |name, inputs, outputs| pair(name, &[outputs, inputs], [Weight, Bias]);
        let norm = |name, width| pair(name, &[width], [Gain, Bias]);
        let mut pairs =
            vec![linear("encoder.0", Graph::NODE_FEATURES, node), norm("encoder.2", node)];
        for (number, inputs) in [(1, node), (2, layer), (3, layer)] {
            let shape = [inputs * layer, Graph::EDGE_FEATURES];
            pairs.push(pair(&format!("conv{number}.nn.0"), &shape, [Edges(inputs); 2]));
            pairs.push([
                slot(format!("conv{number}.lin.weight"), &[layer, inputs], Weight),
                slot(format!("conv{number}.bias"), &[layer], Bias),
            ]);
        }
        pairs.extend([linear("pool.gate_nn.0", layer, gate), linear("pool.gate_nn.2", gate, 1)]);
        pairs.extend([
            linear("head.0", layer, head),
            norm("head.2", head),
            linear("head.3", head, 1),
        ]);
        pairs.into_iter().flatten().collect()
    }
}

impl fmt::Display for Sizes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{},{}", self.node, self.layer, self.gate, self.head)
    }
}

impl FromStr for Sizes {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let widths: Result<Vec<_>, _> = text.split(',').map(|it| it.trim().parse()).collect();
        match widths.as_deref() {
            Ok(&[node, layer, gate, head]) => Self::new(node, layer, gate, head),
            _ => {
                Err(Error::Setting(format!("{text:?} is not four widths, such as {}", Self::SMALL)))
            }
        }
    }
}

impl From<Sizes> for String {
    fn from(sizes: Sizes) -> Self {
        sizes.to_string()
    }
}

impl TryFrom<String> for Sizes {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

/// A linear map, whose weight has a row for each output, or the gain and bias of a normalisation.
pub(crate) struct Affine<T> {
    pub weight: T,
    pub bias: T,
}

/// An NNConv layer.
pub(crate) struct Layer<T> {
    /// From an edge's flags to its matrix, which has a row for each input.
    pub edges: Affine<T>,
    pub root: Affine<T>,
}

/// A model's tensors by their use, in whatever form `T` is.
pub(crate) struct Parts<T> {
    pub encoder: Affine<T>,
    pub encoder_norm: Affine<T>,
    pub layers: [Layer<T>; 3],
    pub gate: [Affine<T>; 2],
    pub head: Affine<T>,
    pub head_norm: Affine<T>,
    pub output: Affine<T>,
}

impl<T> Parts<T> {
    /// Takes one tensor for each of [`Sizes::slots`].
    pub fn new(tensors: impl IntoIterator<Item = T>) -> Self {
        let mut tensors = tensors.into_iter();
        let mut next = || tensors.next().expect("there is a tensor for each slot");
        let mut pair = || Affine { weight: next(), bias: next() };
        Self {
            encoder: pair(),
            encoder_norm: pair(),
            layers: [(); 3].map(|()| Layer { edges: pair(), root: pair() }),
            gate: [pair(), pair()],
            head: pair(),
            head_norm: pair(),
            output: pair(),
        }
    }
}

/// Added to the variance in a normalisation.
pub(crate) const NORM_EPSILON: f32 = 1e-5;
