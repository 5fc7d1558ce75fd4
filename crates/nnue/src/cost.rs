//! The arithmetic that one evaluation costs, from the shape alone.

use crate::features::{marks, outline};
use crate::{Family, Layout};

/// Additions and multiplications for one evaluation, computed in three ways.
///
/// A sum of `n` products is `2n − 1` operations; biases, activations and PSQT are not counted.
///
/// ```
/// let cost = "flat773-2048".parse::<kibitzer_nnue::Layout>()?.cost();
/// assert_eq!((cost.dense, cost.sparse, cost.incremental), (3_168_255, 77_823, 12_287));
/// # Ok::<(), kibitzer_nnue::LayoutError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cost {
    /// Multiplying every input by its weights.
    pub dense: u64,
    /// Adding only the rows of active features, when as many are active as can be.
    pub sparse: u64,
    /// Changing four rows of each accumulator, as a move and its reply do.
    pub incremental: u64,
    /// What each further changed feature adds to `incremental`: a capture, a threat or a pawn pair.
    pub per_feature: u64,
}

impl Layout {
    /// The number of inputs of one accumulator.
    pub fn features(self) -> usize {
        self.piece_features() + self.threat_features() + self.pair_features()
    }

    /// The most features that a legal position makes active in one accumulator.
    pub(crate) fn most_active_features(self) -> usize {
        match self.family() {
            Family::Kp => 30,
            Family::T18 => 32 + 256,
            Family::T19 => 32 + 256 + 120,
            Family::Kt => 32 + 2 * marks::most(marks::FEW),
            Family::Km => 32 + 2 * marks::most(marks::ALL) + outline::ACTIVE + 120,
            Family::Flat773(_) => 32 + 5,
            _ => 32,
        }
    }

    /// The number of weights and biases.
    pub(crate) fn parameters(self) -> u64 {
        let stack: usize =
            self.layers().iter().map(|(inputs, outputs)| (inputs + 1) * outputs).sum();
        let others = 8 * self.psqt_rows() + self.width() + self.stacks() * stack;
        self.features() as u64 * self.width() as u64 + others as u64
    }

    /// What one evaluation costs.
    pub fn cost(self) -> Cost {
        let row = (self.perspectives() * self.width()) as u64;
        let layers: u64 =
            self.layers().iter().map(|(inputs, outputs)| ((2 * inputs - 1) * outputs) as u64).sum();
        Cost {
            dense: row * (2 * self.features() as u64 - 1) + layers,
            sparse: row * (self.most_active_features() as u64 - 1) + layers,
            incremental: row * 4 + layers,
            per_feature: row,
        }
    }
}
