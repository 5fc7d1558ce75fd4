//! One step: a batch goes forward and backward, and the weights move.
//!
//! How the work is cut, and the order in which floats are added, never depend on the threads.

use std::cmp::Reverse;

use kibitzer_simd::{Aligned, Backend};

use super::adam::Step;
use super::batch::{Batch, STACKS};
use super::grain::Grain;
use super::head::{self, Examples, Gradient, Rounded, Rules};
use super::kings::{FEATURES, Kings};
use super::loss::Loss;
use super::mark_lists::{BLOCK, Block};
use super::mark_table::{self, MarkSums};
use super::numbers::add;
use super::row_descent::TYPICAL_SLOPE;
use super::transformer;
use super::weights::Weights;
use crate::data::parallel::share;

/// The most examples of one task in the dense layers.
const TASK: usize = 1024;
/// How fast the columns' scales follow their slopes.
const COLUMN_DECAY: f32 = 0.95;

/// The memory that a step works in.
pub struct Pass {
    pub batch: Batch,
    /// A row for each view: its accumulator, and later the slopes of that.
    accumulators: Aligned<i16>,
    /// Whether each example has slopes.
    is_kept: Vec<bool>,
    loss: Loss,
    rounded: Vec<Rounded>,
    /// One for each task, and their sums for each stack.
    parts: Vec<Gradient>,
    pub gradients: Vec<Gradient>,
    pub column_gains: Vec<f32>,
    pub sparse: Vec<transformer::Scratch>,
    /// The table of marks in whole numbers.
    rounded_marks: Aligned<i8>,
    blocks: Vec<Block>,
    pub marks: Vec<mark_table::Scratch>,
    dense: Vec<head::Scratch>,
    backend: Backend,
}

impl Pass {
    /// About what [`new`](Self::new) allocates.
    pub fn bytes(width: usize, batch: usize, jobs: usize) -> usize {
        (4 * batch + 10 * FEATURES * jobs).saturating_mul(width)
    }

    pub fn new(weights: &Weights, loss: Loss, batch: usize, jobs: usize, backend: Backend) -> Self {
        let (width, stack) = (weights.width, &weights.stacks[0]);
        Self {
            batch: Batch::new(weights.kings),
            accumulators: Aligned::zeroed(2 * batch * width),
            is_kept: vec![false; batch],
            loss,
            blocks: Vec::new(),
            rounded: weights.stacks.iter().map(Rounded::new).collect(),
            parts: (0..batch / TASK + STACKS).map(|_| Gradient::new(stack)).collect(),
            gradients: weights.stacks.iter().map(Gradient::new).collect(),
            column_gains: vec![0.0; width],
            sparse: (0..jobs).map(|_| transformer::Scratch::new(width, backend)).collect(),
            rounded_marks: weights.marks.rounded(Grain::FINE),
            marks: (0..jobs).map(|_| mark_table::Scratch::new(weights.kings.mark_rows())).collect(),
            dense: (0..jobs).map(|_| head::Scratch::new(width)).collect(),
            backend,
        }
    }

    /// Finds the slopes of the dense layers and of the accumulators. Returns the summed loss.
    pub fn measure(&mut self, weights: &mut Weights, round_down: bool) -> f64 {
        if !weights.has_column_scales() {
            self.forward(weights);
            self.learn(weights, round_down);
            self.follow_columns(weights, 0.0);
        }
        let mean = weights.column_squares.iter().sum::<f32>() / weights.width as f32;
        for (gain, square) in self.column_gains.iter_mut().zip(&weights.column_squares) {
            *gain = TYPICAL_SLOPE / (square + mean / 100.0 + 1e-30).sqrt();
        }
        self.forward(weights);
        self.learn(weights, round_down);
        self.follow_columns(weights, COLUMN_DECAY);
        self.gradients.iter().map(|gradient| gradient.loss).sum()
    }

    fn forward(&mut self, weights: &Weights) {
        let backend = self.backend;
        let mut rows: Vec<Vec<&mut [i16]>> =
            self.batch.members.iter().map(|members| Vec::with_capacity(members.len())).collect();
        for (view, row) in
            self.batch.views.iter().zip(self.accumulators.chunks_exact_mut(weights.width))
        {
            rows[usize::from(view.bucket)].push(row);
        }
        let buckets = weights.own.chunks_exact(FEATURES * weights.width).zip(rows);
        let tasks = largest_first(&self.batch, buckets);
        share(&mut self.sparse, tasks, |scratch, (bucket, (own, mut rows))| {
            let parts = [own, &weights.shared.values];
            backend.vectorise(
                #[inline(always)]
                |_| scratch.forward(&self.batch, bucket, parts, &mut rows),
            );
        });
    }

    fn learn(&mut self, weights: &Weights, round_down: bool) {
        let backend = self.backend;
        for (rounded, stack) in self.rounded.iter_mut().zip(&weights.stacks) {
            backend.vectorise(
                #[inline(always)]
                |_| rounded.copy_from(stack),
            );
        }
        let (batch, mut rest) = (&self.batch, &mut self.accumulators[..]);
        let (mut tasks, mut rest_kept) = (Vec::new(), &mut self.is_kept[..]);
        for (stack, ends) in batch.starts.windows(2).enumerate() {
            for start in (ends[0]..ends[1]).step_by(TASK) {
                let end = ends[1].min(start + TASK);
                let (accumulators, is_kept);
                (is_kept, rest_kept) = rest_kept.split_at_mut(end - start);
                (accumulators, rest) = rest.split_at_mut(2 * (end - start) * weights.width);
                let (views, targets) =
                    (&batch.views[2 * start..2 * end], &batch.targets[start..end]);
                let marks = MarkSums::new(backend, &self.rounded_marks, &batch.marks, 2 * start);
                tasks.push((stack, Examples { views, targets, is_kept, accumulators, marks }));
            }
        }
        let stacks: Vec<usize> = tasks.iter().map(|&(stack, _)| stack).collect();
        let rules = Rules {
            loss: self.loss,
            column_gains: &self.column_gains,
            centipawns: weights.centipawns_per_output(),
            top: weights.kings.one() as i16,
            round_down,
            is_wide: false,
        };
        let tasks = tasks.into_iter().zip(&mut self.parts);
        share(&mut self.dense, tasks, |scratch, ((stack, examples), sums)| {
            sums.clear();
            let rounded = &self.rounded[stack];
            backend.vectorise(
                #[inline(always)]
                |is_wide| scratch.learn(rounded, Rules { is_wide, ..rules }, examples, sums),
            );
        });

        self.gradients.iter_mut().for_each(Gradient::clear);
        for (stack, part) in stacks.into_iter().zip(&self.parts) {
            let total = &mut self.gradients[stack];
            for (total, part) in total.parts.each_mut().into_iter().zip(part.parts.each()) {
                add(total, part);
            }
            add(&mut total.column_squares, &part.column_squares);
            total.loss += part.loss;
        }
    }

    fn follow_columns(&self, weights: &mut Weights, decay: f32) {
        for (column, square) in weights.column_squares.iter_mut().enumerate() {
            let sum: f32 = self.gradients.iter().map(|it| it.column_squares[column]).sum();
            *square = decay * *square + (1.0 - decay) * sum / self.batch.views.len() as f32 + 1e-30;
        }
    }

    /// Takes the slopes of the last [`measure`](Self::measure) through the transformer, and moves
    /// every weight.
    pub fn descend(&mut self, weights: &mut Weights, step: Step) {
        let backend = self.backend;
        let pace = transformer::pace(step, weights.kings);
        let own = weights.own.chunks_exact_mut(FEATURES * weights.width);
        let tasks =
            largest_first(&self.batch, own.zip(weights.own_squares.chunks_exact_mut(FEATURES)));
        self.sparse.iter_mut().for_each(|scratch| scratch.shared_slopes.fill(0));
        share(&mut self.sparse, tasks, |scratch, (bucket, (own, squares))| {
            backend.vectorise(
                #[inline(always)]
                |_| {
                    scratch.backward(&self.batch, bucket, &self.is_kept, &self.accumulators);
                    scratch.descend(own, squares, pace);
                },
            );
        });
        if !self.rounded_marks.is_empty() {
            self.descend_marks(weights, step);
        }
        backend.vectorise(
            #[inline(always)]
            |_| {
                weights.shared.descend(&self.shared_gradient(), step);
                for (stack, gradient) in weights.stacks.iter_mut().zip(&self.gradients) {
                    for (tensor, slopes) in stack.each_mut().into_iter().zip(gradient.parts.each())
                    {
                        tensor.descend(slopes, step);
                    }
                }
            },
        );
    }

    fn sort_marks(&mut self, kings: Kings) {
        let views = 0..self.batch.views.len() as u32;
        let kept: Vec<u32> = views.filter(|&view| self.is_kept[view as usize / 2]).collect();
        self.blocks.resize(kept.len().div_ceil(BLOCK), Block::default());
        let rows = kings.mark_rows();
        share(
            &mut self.marks,
            self.blocks.iter_mut().zip(kept.chunks(BLOCK)),
            |_, (block, views)| {
                block.fill(views, &self.batch.marks, rows);
            },
        );
    }

    fn descend_marks(&mut self, weights: &mut Weights, step: Step) {
        let pace = mark_table::pace(step, weights.kings);
        self.sort_marks(weights.kings);
        share(&mut self.marks, weights.marks.slices(&mut self.rounded_marks), |scratch, slice| {
            self.backend.vectorise(
                #[inline(always)]
                |_| {
                    scratch.backward(&self.blocks, &self.accumulators, weights.width, slice.number);
                    scratch.descend(slice, pace);
                },
            );
        });
    }

    #[inline(always)]
    fn shared_gradient(&mut self) -> Vec<f32> {
        let (total, others) = self.sparse.split_first_mut().expect("there is at least one thread");
        for other in others {
            add(&mut total.shared_slopes, &other.shared_slopes);
        }
        let (width, mut gradient) = (self.column_gains.len(), vec![0.0; total.shared_slopes.len()]);
        for (row, sums) in
            gradient.chunks_exact_mut(width).zip(total.shared_slopes.chunks_exact(width))
        {
            for ((slope, &sum), gain) in row.iter_mut().zip(sums).zip(&self.column_gains) {
                *slope = sum as f32 / gain;
            }
        }
        gradient
    }

    #[cfg(test)]
    pub fn backward_marks(&mut self, kings: Kings) {
        self.sort_marks(kings);
        self.marks[0].backward(&self.blocks, &self.accumulators, self.column_gains.len(), 0);
    }

    #[cfg(test)]
    pub fn backward(&mut self, bucket: usize) {
        self.sparse[0].backward(&self.batch, bucket, &self.is_kept, &self.accumulators);
    }
}

/// Numbers one item for each bucket. The longest task comes first, so that threads end together.
fn largest_first<T>(
    batch: &Batch,
    items: impl Iterator<Item = T>,
) -> std::vec::IntoIter<(usize, T)> {
    let mut tasks: Vec<_> = items.enumerate().collect();
    tasks.sort_by_key(|&(bucket, _)| Reverse(batch.members[bucket].len()));
    tasks.into_iter()
}
