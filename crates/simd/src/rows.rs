//! Adding rows of a table to an accumulator, and taking them away.

use crate::Backend;

/// Which rows of a row-major table to add and which to subtract.
///
/// A row is as long as the accumulator that it is applied to.
#[derive(Clone, Copy, Debug)]
pub struct Rows<'a, T> {
    pub(crate) table: &'a [T],
    pub(crate) add: &'a [u32],
    pub(crate) sub: &'a [u32],
}

impl<'a, T> Rows<'a, T> {
    /// No rows.
    pub const NONE: Self = Self { table: &[], add: &[], sub: &[] };

    /// Adds the rows numbered in `add` and subtracts those in `sub`.
    #[inline]
    pub const fn new(table: &'a [T], add: &'a [u32], sub: &'a [u32]) -> Self {
        Self { table, add, sub }
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.add.is_empty() && self.sub.is_empty()
    }

    /// Row `index`. Panics if the table has no such row.
    #[inline(always)]
    pub(crate) fn row(&self, index: u32, width: usize) -> &'a [T] {
        // No product of two 32-bit numbers overflows, so one comparison is enough.
        let start = u64::from(index) * u64::from(width as u32);
        let end = usize::try_from(start + u64::from(width as u32)).unwrap_or(usize::MAX);
        &self.table[..end][end - width..]
    }
}

impl Backend {
    /// Sets `target` to `source` plus and minus rows of a 16-bit and an 8-bit table.
    ///
    /// # Panics
    /// If the accumulators differ in length, or a row lies outside its table.
    #[inline]
    pub fn update(self, target: &mut [i16], source: &[i16], wide: Rows<i16>, narrow: Rows<i8>) {
        // SAFETY: a `Backend` proves its instruction set.
        unsafe { (self.kernels.update)(target, Some(source), &wide, &narrow) }
    }

    /// [`update`](Self::update) with `sums` as both source and target.
    ///
    /// # Panics
    /// If a row lies outside its table.
    #[inline]
    pub fn update_in_place(self, sums: &mut [i16], wide: Rows<i16>, narrow: Rows<i8>) {
        // SAFETY: a `Backend` proves its instruction set.
        unsafe { (self.kernels.update)(sums, None, &wide, &narrow) }
    }
}
