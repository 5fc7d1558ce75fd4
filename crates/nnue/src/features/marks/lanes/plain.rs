//! Lanes for any processor.

#[derive(Clone, Copy)]
pub struct Lanes([u64; 2]);

impl Lanes {
    #[inline(always)]
    pub fn new(words: [u64; 2]) -> Self {
        Self(words)
    }

    #[inline(always)]
    pub fn to_array(self) -> [u64; 2] {
        self.0
    }

    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Self([self.0[0] & other.0[0], self.0[1] & other.0[1]])
    }

    #[inline(always)]
    pub fn or(self, other: Self) -> Self {
        Self([self.0[0] | other.0[0], self.0[1] | other.0[1]])
    }

    #[inline(always)]
    pub fn not(self) -> Self {
        Self([!self.0[0], !self.0[1]])
    }

    #[inline(always)]
    pub fn left<const BITS: i32>(self) -> Self {
        Self([self.0[0] << BITS, self.0[1] << BITS])
    }

    #[inline(always)]
    pub fn right<const BITS: i32>(self) -> Self {
        Self([self.0[0] >> BITS, self.0[1] >> BITS])
    }

    /// All ones for a word that is zero, and zero for any other.
    #[inline(always)]
    pub fn if_zero(self) -> Self {
        Self(self.0.map(|word| u64::from(word == 0).wrapping_neg()))
    }

    /// Reverses all 16 bytes.
    #[inline(always)]
    pub fn reverse_bytes(self) -> Self {
        Self([self.0[1].swap_bytes(), self.0[0].swap_bytes()])
    }

    #[inline(always)]
    pub fn first_of_each(self, other: Self) -> Self {
        Self([self.0[0], other.0[0]])
    }
}

/// A bit for each word that is not zero.
#[inline(always)]
pub fn nonzero(words: &[Lanes; 8]) -> u32 {
    let bits = |Lanes([a, b]): &Lanes| u32::from(*a != 0) | u32::from(*b != 0) << 1;
    words.iter().rev().fold(0, |all, two| all << 2 | bits(two))
}
