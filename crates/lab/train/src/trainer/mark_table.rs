//! The first layer's rows for marks, a slice of their columns at a time.
//!
//! No king zone divides these rows, so it is the columns that are cut to fit the second-level cache.

use kibitzer_simd::{Aligned, Backend, Rows};

use super::Kings;
use super::adam::{Pace, RateFactors, Step};
use super::grain::Grain;
use super::mark_lists::{BLOCK, Block, ByView};
use super::numbers::nearest;
use super::row_descent::descend;
use super::transformer::{GROUP, prefetch_row};

/// The columns of a slice.
pub const SLICE: usize = 128;
/// How many views ahead a slice's slopes are asked for.
const AHEAD: usize = 8;

/// The weights, a slice after another.
#[derive(Clone, Debug)]
pub struct MarkTable {
    rows: usize,
    width: usize,
    pub values: Aligned<f32>,
    /// One mean squared slope for each row of each slice: the columns are scaled alike already.
    squares: Vec<f32>,
}

/// One task's share of the table, and of its rounded copy.
pub struct Slice<'a> {
    pub number: usize,
    values: &'a mut [f32],
    squares: &'a mut [f32],
    rounded: Vec<&'a mut [i8]>,
}

impl MarkTable {
    pub fn zeroed(rows: usize, width: usize) -> Self {
        let (values, squares) = (Aligned::zeroed(rows * width), vec![0.0; rows * width / SLICE]);
        Self { rows, width, values, squares }
    }

    /// Where the weight at this place in a file's table is kept.
    fn place(&self, in_file: usize) -> usize {
        let (row, column) = (in_file / self.width, in_file % self.width);
        (column / SLICE * self.rows + row) * SLICE + column % SLICE
    }

    /// Sets the first rows to those of a file, times `gain`.
    pub fn set(&mut self, table: &[i8], gain: f32) {
        for (in_file, &weight) in table.iter().enumerate() {
            let place = self.place(in_file);
            self.values[place] = (gain * f32::from(weight)).clamp(i8::MIN.into(), i8::MAX.into());
        }
    }

    /// The table of a file.
    pub fn rounded(&self, grain: Grain) -> Aligned<i8> {
        let mut table = Aligned::zeroed(self.values.len());
        for (number, slice) in table.chunks_exact_mut(SLICE).enumerate() {
            let place = self.place(number * SLICE);
            let round = grain.rounder(self.squares[place / SLICE], i8::MAX.into());
            slice.iter_mut().zip(&self.values[place..]).for_each(|(to, &it)| *to = round(it) as i8);
        }
        table
    }

    pub fn slices<'a>(
        &'a mut self,
        rounded: &'a mut [i8],
    ) -> impl Iterator<Item = Slice<'a>> + Send {
        let rows = self.rows;
        let state =
            self.values.chunks_exact_mut(rows * SLICE).zip(self.squares.chunks_exact_mut(rows));
        let mut slices: Vec<_> = state
            .enumerate()
            .map(|(number, (values, squares))| Slice {
                number,
                values,
                squares,
                rounded: Vec::with_capacity(rows),
            })
            .collect();
        for row in rounded.chunks_exact_mut(self.width) {
            for (slice, part) in slices.iter_mut().zip(row.chunks_exact_mut(SLICE)) {
                slice.rounded.push(part);
            }
        }
        slices.into_iter()
    }

    /// All that a checkpoint keeps.
    pub fn state_mut(&mut self) -> [&mut [f32]; 2] {
        [&mut self.values, &mut self.squares]
    }
}

/// Adds the marks of one view after another to their accumulators.
pub struct MarkSums<'a> {
    backend: Backend,
    table: &'a [i8],
    lists: &'a ByView,
    view: usize,
}

impl<'a> MarkSums<'a> {
    pub fn new(backend: Backend, table: &'a [i8], lists: &'a ByView, first_view: usize) -> Self {
        Self { backend, table, lists, view: first_view }
    }

    #[inline(always)]
    pub fn add_next(&mut self, accumulators: &mut [i16], width: usize) {
        if self.table.is_empty() {
            return;
        }
        for sums in accumulators.chunks_exact_mut(width) {
            let rows = Rows::new(self.table, self.lists.rows.get(self.view), &[]);
            self.backend.update_in_place(sums, Rows::NONE, rows);
            self.view += 1;
        }
    }
}

/// The memory of one thread.
pub struct Scratch {
    /// A slice of the slopes of a block of views.
    block: Aligned<i16>,
    /// A slice of the gradient, in the rows that some view has.
    pub slopes: Aligned<i32>,
    is_seen: Vec<bool>,
}

impl Scratch {
    pub fn new(rows: usize) -> Self {
        // Twice the room earns a huge page, on which no look-up misses the TLB.
        let block = Aligned::zeroed(2 * BLOCK * SLICE * usize::from(rows > 0));
        Self { block, slopes: Aligned::zeroed(rows * SLICE), is_seen: vec![false; rows] }
    }

    /// Sums a slice of the gradient from `slopes`, which has a row for each view.
    #[inline(always)]
    pub fn backward(&mut self, blocks: &[Block], slopes: &[i16], width: usize, slice: usize) {
        self.is_seen.fill(false);
        let copies = &mut self.block.as_chunks_mut::<SLICE>().0[..BLOCK];
        let start = |view: u32| view as usize * width + slice * SLICE;
        for block in blocks {
            for (place, (copy, &view)) in copies.iter_mut().zip(&block.views).enumerate() {
                if let Some(&later) = block.views.get(place + AHEAD) {
                    prefetch_row(&slopes[start(later)..][..SLICE]);
                }
                copy.copy_from_slice(&slopes[start(view)..][..SLICE]);
            }
            let rows = self.slopes.as_chunks_mut::<SLICE>().0.iter_mut().zip(&mut self.is_seen);
            for (row, (sums, is_seen)) in rows.enumerate() {
                for places in block.by_row.get(row).chunks(GROUP) {
                    let mut partial = [0i16; SLICE];
                    for &place in places {
                        let slopes = &copies[usize::from(place) % BLOCK];
                        for lane in 0..SLICE {
                            partial[lane] += slopes[lane];
                        }
                    }
                    let keep = -i32::from(std::mem::replace(is_seen, true));
                    for lane in 0..SLICE {
                        sums[lane] = (sums[lane] & keep) + i32::from(partial[lane]);
                    }
                }
            }
        }
    }

    /// Moves a slice against the gradient of the last [`backward`](Self::backward).
    #[inline(always)]
    pub fn descend(&self, Slice { values, squares, rounded, .. }: Slice, pace: Pace) {
        let rows = values.chunks_exact_mut(SLICE).zip(squares).zip(rounded);
        let slopes = self.slopes.chunks_exact(SLICE).zip(&self.is_seen);
        for (((row, square), rounded), (slopes, &is_seen)) in rows.zip(slopes) {
            descend(row, square, is_seen.then_some(slopes), pace);
            if is_seen {
                rounded.iter_mut().zip(row).for_each(|(to, weight)| *to = nearest(*weight) as i8);
            }
        }
    }
}

pub fn pace(step: Step, kings: Kings) -> Pace {
    step.pace(RateFactors::with_decay(0.25), kings.one(), i8::MAX.into())
}
