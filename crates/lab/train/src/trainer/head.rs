//! The dense layers and the loss, forward and backward, for a tile of examples at a time.
//!
//! The forward pass rounds as the exported network will, and the backward pass takes no notice of
//! the rounding. So the weights adapt to it, and exporting loses nothing.

use kibitzer_simd::Aligned;

use super::batch::View;
use super::kings::FEATURES;
use super::loss::{Loss, Target};
use super::mark_table::MarkSums;
use super::numbers::{add, multiply_add, nearest, shorten, transpose, within};
use super::transformer::{LARGEST_SLOPE, prefetch_row};
use super::weights::{HIDDEN, ONE, Parts, SECOND, Stack};

const TILE: usize = 32;
/// The first layer's outputs that are activated; the last one skips to the output.
const ACTIVE: usize = HIDDEN - 1;
const SKIP_GAIN: f32 = 9600.0 / 8128.0;
/// What the file's integer arithmetic divides by: sums, and squared sums.
const SUM: f32 = 1.0 / 64.0;
const SQUARE: f32 = 1.0 / (1 << 19) as f32;

/// A stack's weights as the file will hold them, and its two matrices transposed.
pub struct Rounded {
    parts: Parts<Aligned<f32>>,
    first_by_input: Aligned<f32>,
    second_by_input: Aligned<f32>,
}

impl Rounded {
    pub fn new(stack: &Stack) -> Self {
        let parts = stack.map(|tensor| Aligned::zeroed(tensor.values.len()));
        let (first_by_input, second_by_input) = (parts.first.clone(), parts.second.clone());
        Self { parts, first_by_input, second_by_input }
    }

    #[inline(always)]
    pub fn copy_from(&mut self, stack: &Stack) {
        for (rounded, tensor) in self.parts.each_mut().into_iter().zip(stack.each()) {
            for (rounded, &value) in rounded.iter_mut().zip(&tensor.values) {
                *rounded = nearest(value) as f32;
            }
        }
        transpose(&mut self.first_by_input, &self.parts.first, self.parts.first.len() / HIDDEN);
        transpose(&mut self.second_by_input, &self.parts.second, SECOND);
    }
}

/// Sums over some examples. Slopes are of the loss by the output's logit, times that of the output
/// by the weight: the true gradient but for a constant factor.
pub struct Gradient {
    pub parts: Parts<Aligned<f32>>,
    /// For each column of the accumulators, the sum of its squared slopes.
    pub column_squares: Vec<f32>,
    pub loss: f64,
}

impl Gradient {
    pub fn new(stack: &Stack) -> Self {
        let parts = stack.map(|tensor| Aligned::zeroed(tensor.values.len()));
        Self { column_squares: vec![0.0; parts.first.len() / HIDDEN], parts, loss: 0.0 }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.parts.each_mut().into_iter().for_each(|part| part.fill(0.0));
        self.column_squares.fill(0.0);
        self.loss = 0.0;
    }
}

/// Examples of one stack. Their accumulators are replaced by the slopes of those.
pub struct Examples<'a> {
    pub views: &'a [View],
    pub targets: &'a [Target],
    /// Set to whether each gets slopes.
    pub is_kept: &'a mut [bool],
    pub accumulators: &'a mut [i16],
    /// What the accumulators still lack.
    pub marks: MarkSums<'a>,
}

/// What all examples of a step share.
#[derive(Clone, Copy)]
pub struct Rules<'a> {
    pub loss: Loss,
    /// What each column's slopes are multiplied by to make whole numbers.
    pub column_gains: &'a [f32],
    /// Centipawns in one unit of the output.
    pub centipawns: f32,
    /// Where the accumulators are clipped: 127 or 255.
    pub top: i16,
    /// Off only to compare with finite differences, which need a function without steps.
    pub round_down: bool,
    /// What [`Backend::vectorise`](kibitzer_simd::Backend::vectorise) says. With `round_down`
    /// every product is exact, and this changes only the speed.
    pub is_wide: bool,
}

impl Rules<'_> {
    /// What the product of two accumulators is divided by, to stay below 128.
    #[inline(always)]
    fn divisor(&self) -> u16 {
        ((self.top as u16 + 1) / 16).pow(2) * 2
    }

    #[inline(always)]
    fn activate(&self, x: f32) -> f32 {
        let x = within(x, 0.0, ONE);
        if self.round_down { x.floor() } else { x }
    }
}

/// The memory of one thread: a row for each example of a tile.
pub struct Scratch {
    width: usize,
    inputs: Aligned<f32>,
    input_slopes: Aligned<f32>,
    first: [[f32; HIDDEN]; TILE],
    first_slopes: [[f32; HIDDEN]; TILE],
    hidden: [[f32; SECOND]; TILE],
    hidden_slopes: [[f32; SECOND]; TILE],
    /// The second layer's sums, and then their slopes.
    second: [[f32; SECOND]; TILE],
    transposed: [f32; SECOND * TILE],
}

impl Scratch {
    pub fn new(width: usize) -> Self {
        Self {
            width,
            inputs: Aligned::zeroed(TILE * width),
            input_slopes: Aligned::zeroed(TILE * width),
            first: [[0.0; HIDDEN]; TILE],
            first_slopes: [[0.0; HIDDEN]; TILE],
            hidden: [[0.0; SECOND]; TILE],
            hidden_slopes: [[0.0; SECOND]; TILE],
            second: [[0.0; SECOND]; TILE],
            transposed: [0.0; SECOND * TILE],
        }
    }

    #[inline(always)]
    pub fn learn(&mut self, weights: &Rounded, rules: Rules, all: Examples, sums: &mut Gradient) {
        let (mut rest, mut marks, pair) = (all.accumulators, all.marks, 2 * self.width);
        let tiles = all.views.chunks(2 * TILE).zip(all.targets.chunks(TILE));
        for ((views, targets), is_kept) in tiles.zip(all.is_kept.chunks_mut(TILE)) {
            let accumulators;
            (accumulators, rest) = rest.split_at_mut(targets.len() * pair);
            marks.add_next(accumulators, self.width);
            self.multiply_pairs(accumulators, rules);
            self.forward(weights, rules);
            self.first_slopes = [[0.0; HIDDEN]; TILE];
            let mut kept = 0;
            for (row, (views, &target)) in views.as_chunks().0.iter().zip(targets).enumerate() {
                prefetch_row(rest.get(row * pair..(row + 1) * pair).unwrap_or_default());
                let (activated, output) = self.output(row, views, weights, rules);
                let (loss, slope) = rules.loss.measure(output * rules.centipawns, target);
                sums.loss += f64::from(loss);
                let slope = rules.loss.sample(slope);
                is_kept[row] = slope.is_some();
                if let Some(slope) = slope {
                    self.move_row(row, kept);
                    self.start_back(kept, views, (&activated, slope), weights, sums);
                    kept += 1;
                }
            }
            // The spare rows get no slope, so what they hold does not matter.
            self.second[kept..].fill([0.0; SECOND]);
            self.backward(kept.next_multiple_of(8).max(8), weights, rules, sums);
            let kept =
                accumulators.chunks_exact_mut(pair).zip(is_kept).filter(|(_, is_kept)| **is_kept);
            for ((accumulators, _), slopes) in kept.zip(self.input_slopes.chunks_exact(self.width))
            {
                split_pairs(accumulators, slopes, rules, &mut sums.column_squares);
            }
        }
    }

    #[inline(always)]
    fn multiply_pairs(&mut self, accumulators: &[i16], rules: Rules) {
        let half = self.width / 2;
        let kept_bits = if rules.round_down { !(rules.divisor() - 1) } else { !0 };
        let (clip, gain) = (|sum| clip(sum, rules.top) as u16, 1.0 / f32::from(rules.divisor()));
        let views = accumulators.chunks_exact(self.width);
        for (inputs, sums) in self.inputs.chunks_exact_mut(half).zip(views) {
            for ((input, a), b) in inputs.iter_mut().zip(&sums[..half]).zip(&sums[half..]) {
                *input = f32::from((clip(*a) * clip(*b)) & kept_bits) * gain;
            }
        }
    }

    #[inline(always)]
    fn forward(&mut self, weights: &Rounded, rules: Rules) {
        for (first, second) in self.first.iter_mut().zip(&mut self.second) {
            first.copy_from_slice(&weights.parts.first_bias[..HIDDEN]);
            second.copy_from_slice(&weights.parts.second_bias[..SECOND]);
        }
        multiply_add(
            rules.is_wide,
            self.first.as_flattened_mut(),
            &self.inputs,
            &weights.first_by_input,
            self.width,
        );
        for (hidden, first) in self.hidden.iter_mut().zip(&self.first) {
            let (mut squared, mut linear) = ([0.0; HIDDEN], [0.0; HIDDEN]);
            for lane in 0..HIDDEN {
                squared[lane] = rules.activate(first[lane] * first[lane] * SQUARE);
                linear[lane] = rules.activate(first[lane] * SUM);
            }
            hidden[..ACTIVE].copy_from_slice(&squared[..ACTIVE]);
            hidden[ACTIVE..2 * ACTIVE].copy_from_slice(&linear[..ACTIVE]);
        }
        let (second, hidden) = (self.second.as_flattened_mut(), self.hidden.as_flattened());
        multiply_add(rules.is_wide, second, hidden, &weights.second_by_input, SECOND);
    }

    /// One example's second layer after its activation, and its output.
    #[inline(always)]
    fn output(
        &self,
        row: usize,
        [ours, theirs]: &[View; 2],
        weights: &Rounded,
        rules: Rules,
    ) -> ([f32; SECOND], f32) {
        let (second, last) = (&self.second[row], &weights.parts.last[..SECOND]);
        let (mut activated, mut terms) = ([0.0; SECOND], [0.0; 8]);
        for lane in 0..SECOND {
            activated[lane] = rules.activate(second[lane] * SUM);
        }
        for lane in 0..SECOND {
            terms[lane % 8] += activated[lane] * last[lane];
        }
        let (psqt, mut direct) = (&weights.parts.psqt[..FEATURES], 0.0);
        for (&ours, &theirs) in ours.features().iter().zip(theirs.features()) {
            direct += psqt[usize::from(ours)] - psqt[usize::from(theirs)];
        }
        let output = terms.iter().sum::<f32>()
            + weights.parts.last_bias[0]
            + self.first[row][ACTIVE] * SKIP_GAIN
            + direct / 2.0;
        (activated, output)
    }

    /// Closes the gap that skipped examples leave.
    #[inline(always)]
    fn move_row(&mut self, from: usize, to: usize) {
        if from != to {
            self.inputs.copy_within(from * self.width..(from + 1) * self.width, to * self.width);
            (self.first[to], self.hidden[to]) = (self.first[from], self.hidden[from]);
            self.second[to] = self.second[from];
        }
    }

    /// Takes the slope of an example's output back to its second layer.
    #[inline(always)]
    fn start_back(
        &mut self,
        row: usize,
        [ours, theirs]: &[View; 2],
        (activated, slope): (&[f32; SECOND], f32),
        weights: &Rounded,
        sums: &mut Gradient,
    ) {
        let (second, last) = (&mut self.second[row], &weights.parts.last[..SECOND]);
        let psqt_slopes = &mut sums.parts.psqt[..FEATURES];
        for (&ours, &theirs) in ours.features().iter().zip(theirs.features()) {
            psqt_slopes[usize::from(ours)] += slope / 2.0;
            psqt_slopes[usize::from(theirs)] -= slope / 2.0;
        }
        sums.parts.last_bias[0] += slope;
        self.first_slopes[row][ACTIVE] = shorten(slope * SKIP_GAIN);
        let last_slopes = &mut sums.parts.last[..SECOND];
        for lane in 0..SECOND {
            last_slopes[lane] += slope * activated[lane];
            second[lane] = shorten(if_unclipped(second[lane] * SUM, slope * SUM * last[lane]));
        }
    }

    /// Goes on to the inputs, for the first `rows` examples: a multiple of 8.
    #[inline(always)]
    fn backward(
        &mut self,
        rows: usize,
        weights: &Rounded,
        rules: Rules,
        Gradient { parts: sums, .. }: &mut Gradient,
    ) {
        let second = self.second[..rows].as_flattened();
        transpose(&mut self.transposed[..SECOND * rows], second, SECOND);
        multiply_add(
            rules.is_wide,
            &mut sums.second,
            &self.transposed[..SECOND * rows],
            self.hidden[..rows].as_flattened(),
            rows,
        );
        self.hidden_slopes = [[0.0; SECOND]; TILE];
        multiply_add(
            rules.is_wide,
            self.hidden_slopes[..rows].as_flattened_mut(),
            second,
            &weights.parts.second,
            SECOND,
        );

        for row in 0..rows {
            let (hidden, mut slopes) = (&self.hidden_slopes[row], [0.0; HIDDEN]);
            for (lane, (slope, &sum)) in slopes.iter_mut().zip(&self.first[row]).enumerate() {
                *slope = shorten(
                    if_unclipped(sum * sum * SQUARE, hidden[lane] * 2.0 * SQUARE * sum)
                        + if_unclipped(sum * SUM, hidden[ACTIVE + lane] * SUM),
                );
            }
            self.first_slopes[row][..ACTIVE].copy_from_slice(&slopes[..ACTIVE]);
            add(&mut sums.first_bias, &self.first_slopes[row]);
            add(&mut sums.second_bias, &self.second[row]);
        }

        let (first, transposed) =
            (self.first_slopes[..rows].as_flattened(), &mut self.transposed[..HIDDEN * rows]);
        transpose(transposed, first, HIDDEN);
        let (inputs, slopes) =
            (&self.inputs[..rows * self.width], &mut self.input_slopes[..rows * self.width]);
        multiply_add(rules.is_wide, &mut sums.first, transposed, inputs, rows);
        slopes.fill(0.0);
        multiply_add(rules.is_wide, slopes, first, &weights.parts.first, HIDDEN);
    }
}

/// Turns the slopes of an example's products into those of their factors, as whole numbers.
#[inline(always)]
fn split_pairs(
    accumulators: &mut [i16],
    input_slopes: &[f32],
    rules: Rules,
    column_squares: &mut [f32],
) {
    let (half, product) = (input_slopes.len() / 2, 1.0 / f32::from(rules.divisor()));
    let (low_squares, high_squares) = column_squares.split_at_mut(half);
    let (low_gains, high_gains) = rules.column_gains.split_at(half);
    let views = accumulators.chunks_exact_mut(2 * half);
    for (sums, slopes) in views.zip(input_slopes.chunks_exact(half)) {
        let (low, high) = sums.split_at_mut(half);
        for (low, high) in low.as_chunks_mut().0.iter_mut().zip(high.as_chunks_mut().0) {
            (*low, *high) = (partners(*low, *high, rules.top), partners(*high, *low, rules.top));
        }
        scale_slopes(low, (slopes, product), low_gains, low_squares);
        scale_slopes(high, (slopes, product), high_gains, high_squares);
    }
}

/// What each of `own` is multiplied by, or zero where it is clipped.
#[inline(always)]
fn partners(own: [i16; 16], mut other: [i16; 16], top: i16) -> [i16; 16] {
    for lane in 0..16 {
        other[lane] = clip(other[lane], top) & -i16::from((own[lane] > 0) & (own[lane] < top));
    }
    other
}

#[inline(always)]
fn scale_slopes(
    partners: &mut [i16],
    (slopes, product): (&[f32], f32),
    gains: &[f32],
    squares: &mut [f32],
) {
    for (((partner, slope), gain), square) in
        partners.iter_mut().zip(slopes).zip(gains).zip(squares)
    {
        let slope = slope * product * f32::from(*partner);
        *square += slope * slope;
        *partner = nearest(within(slope * gain, -LARGEST_SLOPE, LARGEST_SLOPE)) as i16;
    }
}

#[inline(always)]
fn clip(sum: i16, top: i16) -> i16 {
    Ord::min(sum.max(0), top)
}

#[inline(always)]
fn if_unclipped(x: f32, slope: f32) -> f32 {
    if (x > 0.0) & (x < ONE) { slope } else { 0.0 }
}
