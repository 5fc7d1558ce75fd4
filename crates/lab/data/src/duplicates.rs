//! Finding duplicates in bounded memory.

use kibitzer_eval::Random;
use kibitzer_simd::{Aligned, prefetch};

use crate::{DataError, check_memory};

/// A Bloom filter. It never lets a duplicate through, and takes a few new keys for old ones as it
/// fills. Its state depends on the set of keys alone, so it can be rebuilt from the records.
#[derive(Debug)]
pub(crate) struct DuplicateFilter(Aligned<u64>);

impl DuplicateFilter {
    pub fn new(mib: usize) -> Result<Self, DataError> {
        // Two more for the alignment.
        check_memory((mib + 2).saturating_mul(1 << 20), "the duplicate filter")?;
        Ok(Self(Aligned::zeroed(mib << 17)))
    }

    #[inline]
    pub fn prefetch(&self, key: u64) {
        prefetch(&self.0, self.word(key));
    }

    /// Notes a key, and says whether it is new.
    #[inline]
    pub fn insert(&mut self, key: u64) -> bool {
        let hash = Random::new(key).bits();
        let bits = (0..4).fold(0, |bits, part| bits | 1 << (hash >> (6 * part) & 63));
        let index = self.word(key);
        let is_new = self.0[index] & bits != bits;
        self.0[index] |= bits;
        is_new
    }

    #[inline]
    fn word(&self, key: u64) -> usize {
        ((u128::from(key) * self.0.len() as u128) >> 64) as usize
    }
}
