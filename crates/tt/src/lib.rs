//! A transposition table for game-tree search. It knows no chess: keys, moves and values are numbers.
//!
//! ```
//! use kibitzer_tt::{Bound, Entry, Table};
//!
//! let table = Table::new(1)?;
//! let entry = Entry { best_move: 7, value: 35, eval: 20, depth: 9, bound: Bound::Lower, pv: false };
//! table.store(0xFEED_F00D, entry);
//! assert_eq!(table.probe(0xFEED_F00D), Some(entry));
//!
//! table.clear();
//! assert_eq!(table.probe(0xFEED_F00D), None);
//! # Ok::<(), kibitzer_tt::SizeError>(())
//! ```
//!
//! A look-up touches one cache line. Threads share a [`Table`] without locks, and an entry that two
//! of them tore is not found. Used by one thread, a table behaves the same on every machine.

mod bucket;
mod entry;
mod memory;

use std::{
    fmt,
    sync::atomic::{AtomicU8, AtomicU32, Ordering::Relaxed},
};

use bucket::Bucket;
pub use entry::{Bound, Entry};

/// A fixed amount of memory that remembers search results by 64-bit key.
///
/// Keys should look random: the high bits pick a bucket and the low 32 tell its entries apart.
pub struct Table {
    buckets: Vec<Bucket>,
    /// Counts clearings. A bucket written in an earlier epoch is empty.
    epoch: AtomicU32,
    /// Counts searches since the last clearing.
    age: AtomicU8,
}

/// A table of the size asked for cannot be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SizeError {
    /// The size, in MiB, is 0 or above [`Table::MAX_MIB`].
    #[error("a hash table takes 1 to {max} MiB, not {0}", max = Table::MAX_MIB)]
    OutOfRange(usize),
    /// The system refused so many MiB.
    #[error("not enough memory for a hash table of {0} MiB")]
    OutOfMemory(usize),
}

const BUCKETS_PER_MIB: usize = (1 << 20) / size_of::<Bucket>();

impl Table {
    /// The largest size, 256 GiB. Beyond it, bucket and check would share bits of the key.
    pub const MAX_MIB: usize = 1 << 18;

    /// An empty table of any whole number of MiB.
    ///
    /// # Errors
    ///
    /// If the size is out of range or the memory cannot be had.
    pub fn new(mib: usize) -> Result<Self, SizeError> {
        if !(1..=Self::MAX_MIB).contains(&mib) {
            return Err(SizeError::OutOfRange(mib));
        }
        let count = mib.saturating_mul(BUCKETS_PER_MIB);
        let mut buckets = Vec::new();
        buckets.try_reserve_exact(count).map_err(|_| SizeError::OutOfMemory(mib))?;
        memory::ask_for_huge_pages(buckets.spare_capacity_mut());
        buckets.resize_with(count, Bucket::default);
        Ok(Self { buckets, epoch: 0.into(), age: 0.into() })
    }

    /// The table's size in MiB.
    pub fn mib(&self) -> usize {
        self.buckets.len() / BUCKETS_PER_MIB
    }

    /// Makes the table behave like a new one, in a time that does not depend on its size.
    pub fn clear(&self) {
        self.age.store(0, Relaxed);
        if self.epoch.fetch_add(1, Relaxed) == u32::MAX {
            // The epochs start again, and old buckets must not come back to life.
            self.buckets.iter().for_each(|bucket| bucket.wipe(0));
        }
    }

    /// Marks the entries so far as older, so that they are replaced sooner. They can still be found.
    pub fn start_search(&self) {
        self.age.fetch_add(1, Relaxed);
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> &Bucket {
        &self.buckets[((u128::from(key) * self.buckets.len() as u128) >> 64) as usize]
    }

    /// Starts to load a key's bucket into the cache.
    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        kibitzer_cpu::prefetch(self.bucket(key));
    }

    /// The entry stored for a key. With a full table, about one unknown key in 850 million finds
    /// another's entry, so check a move before playing it.
    #[inline(always)]
    pub fn probe(&self, key: u64) -> Option<Entry> {
        self.bucket(key).probe(key as u32, self.epoch.load(Relaxed))
    }

    /// Stores an entry in place of the same key's, or else of the bucket's shallowest and oldest.
    ///
    /// A much deeper entry for the same key is kept, and so is its move if the new one has none.
    #[inline(always)]
    pub fn store(&self, key: u64, entry: Entry) {
        self.bucket(key).store(key as u32, self.epoch.load(Relaxed), self.age.load(Relaxed), entry);
    }

    /// How much of the table the present search has written, per mille, from a sample.
    pub fn usage(&self) -> u16 {
        let (epoch, age) = (self.epoch.load(Relaxed), self.age.load(Relaxed));
        self.buckets[..1000 / bucket::SLOTS].iter().map(|bucket| bucket.count(epoch, age)).sum()
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("mib", &self.mib()).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests;
