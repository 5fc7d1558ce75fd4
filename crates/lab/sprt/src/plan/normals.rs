//! Seeded normal deviates.

use rand_xoshiro::{
    SplitMix64,
    rand_core::{RngCore, SeedableRng},
};

/// Marsaglia's polar method on SplitMix64, whose stream is fixed by its definition.
pub(super) struct Normals {
    bits: SplitMix64,
    spare: Option<f64>,
}

impl Normals {
    /// Different `stream`s of one seed are independent.
    pub fn new(seed: u64, stream: [u64; 2]) -> Self {
        let mix = |seed, word: u64| SplitMix64::seed_from_u64(seed).next_u64() ^ word;
        Self { bits: SplitMix64::seed_from_u64(stream.into_iter().fold(seed, mix)), spare: None }
    }

    pub fn sample(&mut self) -> f64 {
        if let Some(spare) = self.spare.take() {
            return spare;
        }
        loop {
            let [x, y] = [(); 2].map(|()| self.bits.next_u64() as i64 as f64 / i64::MAX as f64);
            let square = x * x + y * y;
            if 0.0 < square && square < 1.0 {
                let scale = (-2.0 * libm::log(square) / square).sqrt();
                self.spare = Some(y * scale);
                return x * scale;
            }
        }
    }
}
