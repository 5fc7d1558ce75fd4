//! Storage for accumulators.

use kibitzer_simd::{Aligned, Backend, Rows};

use crate::model::Psqt;

/// Numbered accumulators, end to end. At the usual widths each starts on a cache line.
#[derive(Clone, Debug)]
pub(super) struct Accumulators {
    width: usize,
    sums: Aligned<i16>,
    pub psqt: Vec<Psqt>,
}

impl Accumulators {
    pub fn new(width: usize, count: usize) -> Self {
        Self { width, sums: Aligned::zeroed(count * width), psqt: vec![[0; 8]; count] }
    }

    #[inline(always)]
    pub fn make_room_for(&mut self, count: usize) {
        if count > self.psqt.len() {
            self.grow(2 * count);
        }
    }

    #[cold]
    fn grow(&mut self, count: usize) {
        let mut sums = Aligned::zeroed(count * self.width);
        sums[..self.sums.len()].copy_from_slice(&self.sums);
        self.sums = sums;
        self.psqt.resize(count, [0; 8]);
    }

    #[inline(always)]
    pub fn sums(&self, number: usize) -> &[i16] {
        &self.sums[number * self.width..][..self.width]
    }

    #[inline(always)]
    pub fn sums_mut(&mut self, number: usize) -> &mut [i16] {
        &mut self.sums[number * self.width..][..self.width]
    }

    #[inline(always)]
    pub fn entry_mut(&mut self, number: usize) -> (&mut [i16], &mut Psqt) {
        (&mut self.sums[number * self.width..][..self.width], &mut self.psqt[number])
    }

    /// Accumulators as rows, to add to another.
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
        let (before, after) = self.sums.split_at_mut(target * self.width);
        let source = &before[source * self.width..][..self.width];
        backend.update(&mut after[..self.width], source, wide, narrow);
    }
}
