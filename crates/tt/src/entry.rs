//! What the table stores, and how that fits one word.

/// What a stored value says about the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bound {
    /// Nothing: the entry only keeps a static evaluation.
    None,
    /// The true value is at least this.
    Lower,
    /// The true value is at most this.
    Upper,
    /// The true value is this.
    Exact,
}

impl Bound {
    /// Whether the true value is at least the stored one.
    #[inline(always)]
    pub const fn at_least(self) -> bool {
        self as u8 & 1 != 0
    }

    /// Whether the true value is at most the stored one.
    #[inline(always)]
    pub const fn at_most(self) -> bool {
        self as u8 & 2 != 0
    }
}

/// What one search of one position found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Entry {
    /// The best move in the caller's encoding, or 0 for none.
    pub best_move: u16,
    /// The search's value.
    pub value: i16,
    /// The static evaluation.
    pub eval: i16,
    /// The search's depth, up to [`MAX_DEPTH`](Self::MAX_DEPTH).
    pub depth: u8,
    /// How to read `value`.
    pub bound: Bound,
    /// Whether the position has been on a principal variation.
    pub pv: bool,
}

impl Entry {
    /// Greater depths are stored as this.
    pub const MAX_DEPTH: u8 = 254;
}

/// An entry and its age. The depth is stored plus one, so only an empty slot is zero.
#[derive(Clone, Copy)]
pub(crate) struct Packed(pub u64);

const AGE_MASK: u8 = 31;

impl Packed {
    #[inline(always)]
    pub fn new(entry: Entry, age: u8) -> Self {
        Self(
            u64::from(entry.best_move)
                | u64::from(entry.value as u16) << 16
                | u64::from(entry.eval as u16) << 32
                | u64::from(entry.depth.min(Entry::MAX_DEPTH) + 1) << 48
                | (entry.bound as u64) << 56
                | u64::from(entry.pv) << 58
                | u64::from(age & AGE_MASK) << 59,
        )
    }

    #[inline(always)]
    pub fn entry(self) -> Entry {
        Entry {
            best_move: self.0 as u16,
            value: (self.0 >> 16) as i16,
            eval: (self.0 >> 32) as i16,
            depth: ((self.0 >> 48) as u8).wrapping_sub(1),
            bound: match self.0 >> 56 & 3 {
                0 => Bound::None,
                1 => Bound::Lower,
                2 => Bound::Upper,
                _ => Bound::Exact,
            },
            pv: self.0 >> 58 & 1 != 0,
        }
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// How many searches ago it was written.
    #[inline(always)]
    pub fn searches_before(self, age: u8) -> u8 {
        age.wrapping_sub((self.0 >> 59) as u8) & AGE_MASK
    }

    /// Both halves in one, to tie a slot's check to its contents.
    #[inline(always)]
    pub fn folded(self) -> u32 {
        self.0 as u32 ^ (self.0 >> 32) as u32
    }
}
