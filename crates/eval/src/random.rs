//! Seeded choices.

use kibitzer_board::{Move, Position};

/// A small seeded generator (SplitMix64) for openings, samples and shuffles.
///
/// A seed gives the same choices on every machine and in every version.
///
/// ```
/// use kibitzer_eval::Random;
///
/// assert_eq!(Random::new(0).bits(), 0xe220_a839_7b1d_cdaf);
/// assert!(Random::new(7).below(6) < 6);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Random(u64);

impl Random {
    /// A generator from a seed.
    pub const fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// One of many unrelated generators from the same seed.
    #[inline]
    pub fn stream(seed: u64, number: u64) -> Self {
        Self(Self(seed).bits() ^ number)
    }

    /// The next 64 bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut x = self.0;
        x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        x ^ (x >> 31)
    }

    /// A number below `bound`; 0 if that is 0.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.bits()) * bound as u128) >> 64) as usize
    }

    /// A number from 0 up to but not including 1.
    #[inline]
    pub fn fraction(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// A legal move, if there is one. It does not depend on the order of move generation.
    pub fn legal_move(&mut self, position: &Position) -> Option<Move> {
        let mut moves = position.legal_moves();
        moves.sort_unstable_by_key(|mv| (mv.from(), mv.to(), mv.promotion()));
        moves.get(self.below(moves.len())).copied()
    }
}
