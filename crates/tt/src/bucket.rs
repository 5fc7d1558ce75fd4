//! One cache line of entries, and which of them gives way.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use crate::entry::{Bound, Entry, Packed};

pub const SLOTS: usize = 5;

/// An entry for the same key is kept if it is deeper than the new one by more than this.
const DEPTH_TOLERANCE: i32 = 3;
/// How many plies of depth an entry's worth loses with each later search.
const DEPTH_PER_AGE: i32 = 2;

#[derive(Default)]
#[repr(C, align(64))]
pub struct Bucket {
    entries: [AtomicU64; SLOTS],
    /// The key's low half XOR the folded entry, so that halves of two writes do not match.
    checks: [AtomicU32; SLOTS],
    epoch: AtomicU32,
}

const _: () = assert!(size_of::<Bucket>() == 64);

impl Bucket {
    #[inline(always)]
    fn entry(&self, slot: usize) -> Packed {
        Packed(self.entries[slot].load(Relaxed))
    }

    /// The slot that holds `key`, or else the first empty one: slots fill from the front.
    #[inline(always)]
    fn find(&self, key: u32) -> Option<(usize, Packed)> {
        (0..SLOTS).map(|slot| (slot, self.entry(slot))).find(|&(slot, packed)| {
            packed.is_empty() | (self.checks[slot].load(Relaxed) ^ packed.folded() == key)
        })
    }

    #[inline(always)]
    pub fn probe(&self, key: u32, epoch: u32) -> Option<Entry> {
        if self.epoch.load(Relaxed) != epoch {
            return None;
        }
        let (_, packed) = self.find(key)?;
        (!packed.is_empty()).then(|| packed.entry())
    }

    #[inline(always)]
    pub fn store(&self, key: u32, epoch: u32, age: u8, mut entry: Entry) {
        if self.epoch.load(Relaxed) != epoch {
            self.wipe(epoch);
        }
        let slot = match self.find(key) {
            Some((slot, old)) if !old.is_empty() => {
                entry = merge(old.entry(), entry);
                slot
            }
            Some((slot, _)) => slot,
            None => self.least_valuable(age),
        };
        let packed = Packed::new(entry, age);
        self.entries[slot].store(packed.0, Relaxed);
        self.checks[slot].store(key ^ packed.folded(), Relaxed);
    }

    #[inline]
    fn least_valuable(&self, age: u8) -> usize {
        let worth = |&slot: &usize| {
            let packed = self.entry(slot);
            i32::from(packed.entry().depth) - DEPTH_PER_AGE * i32::from(packed.searches_before(age))
        };
        (0..SLOTS).min_by_key(worth).unwrap_or(0)
    }

    #[inline(always)]
    pub fn wipe(&self, epoch: u32) {
        self.entries.iter().for_each(|entry| entry.store(0, Relaxed));
        self.epoch.store(epoch, Relaxed);
    }

    /// The number of entries of this epoch and age.
    pub fn count(&self, epoch: u32, age: u8) -> u16 {
        let fresh = |packed: &Packed| !packed.is_empty() && packed.searches_before(age) == 0;
        let count = (0..SLOTS).map(|slot| self.entry(slot)).filter(fresh).count();
        if self.epoch.load(Relaxed) == epoch { count as u16 } else { 0 }
    }
}

/// What to keep of two entries for one key.
#[inline(always)]
fn merge(old: Entry, new: Entry) -> Entry {
    let tolerance = DEPTH_TOLERANCE + 2 * i32::from(new.pv);
    let much_shallower = i32::from(new.depth) + tolerance < i32::from(old.depth);
    let kept = if much_shallower && new.bound != Bound::Exact { old } else { new };
    Entry { best_move: if new.best_move == 0 { old.best_move } else { new.best_move }, ..kept }
}
