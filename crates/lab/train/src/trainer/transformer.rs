//! The sparse first layer, one king bucket at a time.
//!
//! A bucket's rows fit the second-level cache, which the whole table would not. Both directions are
//! sums of 16-bit rows, by the kernel that evaluation uses: forward of weights, and backward of the
//! gradients of the views that have a feature. Whole numbers add up alike in any order.

use std::ops::Range;

use kibitzer_simd::{Aligned, Backend, Rows, prefetch};

use super::adam::{Pace, RateFactors, Step};
use super::batch::Batch;
use super::kings::{FEATURES, Kings};
use super::numbers::{add, nearest};
use super::row_descent::descend;

/// The largest part of a weight. Two parts for each of 32 pieces fit 16 bits.
pub const LARGEST_PART: f32 = 500.0;
/// The size at which a column's scaled gradients are cut off.
pub const LARGEST_SLOPE: f32 = 1023.0;
/// So many of the largest slopes fit 16 bits.
pub const GROUP: usize = 32;
/// How many views ahead a row is asked for.
const AHEAD: usize = 4;
/// The own parts have the fewest examples to learn from, and decay so many times as fast.
const OWN_DECAY: f32 = 2.5;

/// A weight is the sum of a part that all buckets share and a part of the bucket's own, so that a
/// rare bucket profits from the others. The own king's shared part is the bias, in an extra row.
pub const SHARED_ROWS: usize = FEATURES + 1;
const OWN_KING: Range<usize> = 640..704;

#[inline(always)]
pub fn shared_row(feature: usize) -> usize {
    if OWN_KING.contains(&feature) { FEATURES } else { feature }
}

/// Rounds the sum of the two parts.
#[inline(always)]
fn join(row: &mut [i16], own: &[f32], shared: &[f32]) {
    for ((weight, own), shared) in row.iter_mut().zip(own).zip(shared) {
        *weight = nearest(own + shared) as i16;
    }
}

/// The memory of one thread.
pub struct Scratch {
    width: usize,
    backend: Backend,
    rounded: Aligned<i16>,
    zeros: Aligned<i16>,
    partial: Aligned<i16>,
    /// For each feature, the views whose gradients have yet to be added.
    waiting: Vec<[u32; GROUP]>,
    /// How many views have each feature.
    counts: [usize; FEATURES],
    /// The gradient of each feature that is counted.
    pub slopes: Aligned<i32>,
    /// That of the shared part, over all the buckets that this thread has done.
    pub shared_slopes: Aligned<i32>,
}

impl Scratch {
    pub fn new(width: usize, backend: Backend) -> Self {
        Self {
            width,
            backend,
            rounded: Aligned::zeroed(FEATURES * width),
            zeros: Aligned::zeroed(width),
            partial: Aligned::zeroed(width),
            waiting: vec![[0; GROUP]; FEATURES],
            counts: [0; FEATURES],
            slopes: Aligned::zeroed(FEATURES * width),
            shared_slopes: Aligned::zeroed(SHARED_ROWS * width),
        }
    }

    /// Computes the accumulator of each view of a bucket.
    #[inline(always)]
    pub fn forward(
        &mut self,
        batch: &Batch,
        bucket: usize,
        [own, shared]: [&[f32]; 2],
        accumulators: &mut [&mut [i16]],
    ) {
        let (width, members) = (self.width, &batch.members[bucket]);
        let mut used = [false; FEATURES];
        for (_, view) in members {
            for &feature in view.features() {
                used[usize::from(feature)] = true;
            }
        }
        let rows = self.rounded.chunks_exact_mut(width).zip(own.chunks_exact(width));
        for (feature, (row, own)) in rows.enumerate() {
            if used[feature] {
                join(row, own, &shared[shared_row(feature) * width..][..width]);
            }
        }
        let mut rows = [0; 32];
        for (place, (_, view)) in members.iter().enumerate() {
            if let Some(later) = accumulators.get(place + AHEAD) {
                prefetch_row(later);
            }
            let features = view.features();
            for (row, &feature) in rows.iter_mut().zip(features) {
                *row = feature.into();
            }
            let rows = Rows::new(&self.rounded, &rows[..features.len()], &[]);
            self.backend.update(accumulators[place], &self.zeros, rows, Rows::NONE);
        }
    }

    /// Sums the gradient of each feature of a bucket from `slopes`, which has a row for each view
    /// of an example that is kept.
    #[inline(always)]
    pub fn backward(&mut self, batch: &Batch, bucket: usize, is_kept: &[bool], slopes: &[i16]) {
        let width = self.width;
        self.counts = [0; FEATURES];
        let members = batch.members[bucket].iter();
        let members: Vec<_> = members.filter(|(view, _)| is_kept[*view as usize / 2]).collect();
        for (place, &&(member, ref view)) in members.iter().enumerate() {
            if let Some(&&(later, _)) = members.get(place + AHEAD) {
                prefetch_row(&slopes[later as usize * width..][..width]);
            }
            for &feature in view.features() {
                let feature = usize::from(feature);
                self.waiting[feature][self.counts[feature] % GROUP] = member;
                self.counts[feature] += 1;
                if self.counts[feature].is_multiple_of(GROUP) {
                    self.add_waiting(feature, GROUP, slopes);
                }
            }
        }
        for feature in 0..FEATURES {
            let count = self.counts[feature];
            if !count.is_multiple_of(GROUP) {
                self.add_waiting(feature, count % GROUP, slopes);
            }
            if count > 0 {
                let shared = &mut self.shared_slopes[shared_row(feature) * width..];
                add(shared, &self.slopes[feature * width..][..width]);
            }
        }
    }

    #[inline(always)]
    fn add_waiting(&mut self, feature: usize, count: usize, slopes: &[i16]) {
        let rows = Rows::new(slopes, &self.waiting[feature][..count], &[]);
        self.backend.update(&mut self.partial, &self.zeros, rows, Rows::NONE);
        let keep = if self.counts[feature] > GROUP { !0 } else { 0 };
        let sums = &mut self.slopes[feature * self.width..][..self.width];
        for (sum, &partial) in sums.iter_mut().zip(self.partial.iter()) {
            *sum = (*sum & keep) + i32::from(partial);
        }
    }

    /// Moves the bucket's own parts against the gradient of the last [`backward`](Self::backward).
    #[inline(always)]
    pub fn descend(&self, own: &mut [f32], squares: &mut [f32], pace: Pace) {
        let rows = own.chunks_exact_mut(self.width).zip(self.slopes.chunks_exact(self.width));
        for (((row, slopes), square), &count) in rows.zip(squares).zip(&self.counts) {
            descend(row, square, (count > 0).then_some(slopes), pace);
        }
    }
}

/// That of the own parts.
pub fn pace(step: Step, kings: Kings) -> Pace {
    step.pace(RateFactors { rate: kings.rates().own, decay: OWN_DECAY }, kings.one(), LARGEST_PART)
}

#[inline(always)]
pub fn prefetch_row(row: &[i16]) {
    for index in (0..row.len()).step_by(32) {
        prefetch(row, index);
    }
}
