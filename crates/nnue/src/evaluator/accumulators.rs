//! Storage for accumulators.

use kibitzer_simd::Aligned;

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

    /// An accumulator to read and a later one to write.
    #[inline(always)]
    pub fn source_and_target(&mut self, source: usize, target: usize) -> (&[i16], &mut [i16]) {
        let (before, after) = self.sums.split_at_mut(target * self.stride);
        (&before[source * self.stride..][..self.width], &mut after[..self.width])
    }
}
