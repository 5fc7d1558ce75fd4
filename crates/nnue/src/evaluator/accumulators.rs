//! Storage for accumulators.

use kibitzer_simd::{Aligned, Backend, Rows};

use crate::model::Psqt;

/// Numbered accumulators, each starting on a cache line.
#[derive(Clone, Debug)]
pub(super) struct Accumulators {
    width: usize,
    stride: usize,
    sums: Aligned<i16>,
    pub psqt: Vec<Psqt>,
}

impl Accumulators {
    pub fn new(width: usize, count: usize) -> Self {
        let stride = width.next_multiple_of(32);
        Self { width, stride, sums: Aligned::zeroed(count * stride), psqt: vec![[0; 8]; count] }
    }

    #[inline(always)]
    pub fn make_room_for(&mut self, count: usize) {
        if count > self.psqt.len() {
            self.grow(2 * count);
        }
    }

    #[cold]
    fn grow(&mut self, count: usize) {
        let mut sums = Aligned::zeroed(count * self.stride);
        sums[..self.sums.len()].copy_from_slice(&self.sums);
        self.sums = sums;
        self.psqt.resize(count, [0; 8]);
    }

    #[inline(always)]
    pub fn sums(&self, number: usize) -> &[i16] {
        &self.sums[number * self.stride..][..self.width]
    }

    #[inline(always)]
    pub fn sums_mut(&mut self, number: usize) -> &mut [i16] {
        &mut self.sums[number * self.stride..][..self.width]
    }

    #[inline(always)]
    pub fn entry_mut(&mut self, number: usize) -> (&mut [i16], &mut Psqt) {
        (&mut self.sums[number * self.stride..][..self.width], &mut self.psqt[number])
    }

    /// Whether the accumulators lie end to end, as [`rows`](Self::rows) needs.
    #[inline(always)]
    pub fn is_table(&self) -> bool {
        self.stride == self.width
    }

    #[inline(always)]
    pub fn rows<'a>(&'a self, add: &'a [u32], sub: &'a [u32]) -> Rows<'a, i16> {
        Rows::new(&self.sums, add, sub)
    }

    /// Sets `target` to `source` and the rows. It must not come before `source`.
    #[inline(always)]
    pub fn update(
        &mut self,
        backend: Backend,
        source: usize,
        target: usize,
        wide: Rows<i16>,
        narrow: Rows<i8>,
    ) {
        if source == target {
            return backend.update_in_place(self.sums_mut(target), wide, narrow);
        }
        let (before, after) = self.sums.split_at_mut(target * self.stride);
        let source = &before[source * self.stride..][..self.width];
        backend.update(&mut after[..self.width], source, wide, narrow);
    }
}
