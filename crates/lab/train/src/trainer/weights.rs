//! The weights under training, and the way to and from a network's.

use kibitzer_eval::Random;
use kibitzer_nnue::{Builder, Calibration, Network};
use kibitzer_simd::Aligned;

use super::adam::{RateFactors, Tensor};
use super::batch::STACKS;
use super::grain::Grain;
use super::kings::{FEATURES, Kings, Place, Rates};
use super::mark_table::MarkTable;
use super::numbers::{nearest, within};
use super::transformer::{LARGEST_PART, SHARED_ROWS, shared_row};

/// The outputs of the first dense layer, and of the second.
pub const HIDDEN: usize = 16;
pub const SECOND: usize = 32;
/// What stands for 1 in a hidden layer's inputs, in its weights, and in the output.
pub const ONE: f32 = 127.0;
const WEIGHT_ONE: f32 = 64.0;
const OUTPUT_ONE: f32 = 9600.0;
/// The output is in sixteenths of the network's unit.
pub const SIXTEENTHS: f32 = 16.0;
const UNITS_PER_PAWN: u16 = 360;

/// Something for each part of a stack. Matrices have a row for each output.
#[derive(Clone, Debug)]
pub struct Parts<T> {
    pub first: T,
    pub first_bias: T,
    pub second: T,
    pub second_bias: T,
    pub last: T,
    pub last_bias: T,
    /// What each feature adds straight to the output, in any bucket.
    pub psqt: T,
}

impl<T> Parts<T> {
    #[inline(always)]
    pub fn each(&self) -> [&T; 7] {
        let Self { first, first_bias, second, second_bias, last, last_bias, psqt } = self;
        [first, first_bias, second, second_bias, last, last_bias, psqt]
    }

    #[inline(always)]
    pub fn each_mut(&mut self) -> [&mut T; 7] {
        let Self { first, first_bias, second, second_bias, last, last_bias, psqt } = self;
        [first, first_bias, second, second_bias, last, last_bias, psqt]
    }

    pub fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Parts<U> {
        let [first, first_bias, second, second_bias, last, last_bias, psqt] =
            self.each().map(convert);
        Parts { first, first_bias, second, second_bias, last, last_bias, psqt }
    }
}

pub type Stack = Parts<Tensor>;

#[derive(Clone, Debug)]
pub struct Weights {
    pub width: usize,
    pub kings: Kings,
    pub calibration: Calibration,
    /// The transformer: each bucket's own part, with a mean squared slope for each row.
    pub own: Aligned<f32>,
    pub own_squares: Vec<f32>,
    pub shared: Tensor,
    pub marks: MarkTable,
    /// The mean squared slope of each column of the accumulators.
    pub column_squares: Vec<f32>,
    pub stacks: Vec<Stack>,
}

impl Weights {
    /// About what they take in memory.
    pub fn bytes(width: usize, kings: Kings) -> usize {
        ((kings.buckets() + 4) * FEATURES + 2 * kings.mark_rows()) * width * size_of::<f32>()
    }

    fn zeroed(width: usize, kings: Kings) -> Self {
        let (byte, wide, rows) = (f32::from(i8::MAX), 1e6, kings.buckets() * FEATURES);
        let Rates { first, second, psqt, .. } = kings.rates();
        // The more inputs move a neuron, the less each may. Large steps kill neurons for good.
        let first = first / (width as f32).sqrt();
        let stack = Stack {
            first: Tensor::zeroed(HIDDEN * width, WEIGHT_ONE, byte, RateFactors::with_decay(first)),
            first_bias: Tensor::zeroed(
                HIDDEN,
                WEIGHT_ONE * ONE,
                wide,
                RateFactors::without_decay(first),
            ),
            second: Tensor::zeroed(
                SECOND * SECOND,
                WEIGHT_ONE,
                byte,
                RateFactors::with_decay(second),
            ),
            second_bias: Tensor::zeroed(
                SECOND,
                WEIGHT_ONE * ONE,
                wide,
                RateFactors::without_decay(second),
            ),
            last: Tensor::zeroed(SECOND, OUTPUT_ONE / ONE, byte, RateFactors::without_decay(2.0)),
            last_bias: Tensor::zeroed(1, OUTPUT_ONE, wide, RateFactors::without_decay(2.0)),
            psqt: Tensor::zeroed(FEATURES, OUTPUT_ONE, wide, RateFactors::without_decay(psqt)),
        };
        Self {
            width,
            kings,
            calibration: plain_calibration(UNITS_PER_PAWN),
            own: Aligned::zeroed(rows * width),
            own_squares: vec![0.0; rows],
            shared: Tensor::zeroed(
                SHARED_ROWS * width,
                kings.one(),
                LARGEST_PART,
                RateFactors::with_decay(1.0),
            ),
            marks: MarkTable::zeroed(kings.mark_rows(), width),
            column_squares: vec![0.0; width],
            stacks: vec![stack; STACKS],
        }
    }

    /// Small random weights that count material, with every neuron alive.
    pub fn random(width: usize, kings: Kings, seed: u64) -> Self {
        let (mut weights, mut random) = (Self::zeroed(width, kings), Random::new(seed));
        let mut up_to = |size: f32| size * (2.0 * random.fraction() as f32 - 1.0);
        weights.shared.fill(|index| if index / width == FEATURES { 0.3 } else { up_to(0.1) });
        let mut stack = weights.stacks[0].clone();
        stack.first.fill(|_| up_to(1.5 / (width as f32).sqrt()));
        stack.first_bias.fill(|output| if output < HIDDEN - 1 { 0.2 } else { 0.0 });
        stack.second.fill(|index| if index % SECOND < 2 * (HIDDEN - 1) { up_to(0.3) } else { 0.0 });
        stack.second_bias.fill(|_| 0.2);
        stack.last.fill(|_| up_to(0.2));
        let pawn = f32::from(UNITS_PER_PAWN) * SIXTEENTHS / OUTPUT_ONE;
        let side = |feature: usize| if feature % 128 < 64 { pawn } else { -pawn };
        stack.psqt.fill(|feature| side(feature) * [0.6, 2.0, 2.2, 3.2, 6.0, 0.0][feature / 128]);
        weights.stacks.fill(stack);
        weights
    }

    /// The weights of a network of our layout. Its PSQT values become their mean over the buckets.
    pub fn of(network: &Network, kings: Kings) -> Self {
        let width = network.layout().width();
        let (mut weights, mut file) = (Self::zeroed(width, kings), network.to_builder());
        let pawn = network.scale().units_per_pawn().clamp(4, u16::MAX.into());
        weights.calibration = plain_calibration(pawn as u16);

        let gain = kings.one() / Kings::of(network.layout()).unwrap_or(kings).one();
        let (places, mut uses, mut buckets) = (kings.places(), [0.0; SHARED_ROWS], [0.0; FEATURES]);
        for place in &places {
            uses[shared_row(place.feature)] += 1.0;
            buckets[place.feature] += 1.0;
        }
        for &Place { bucket, feature, row } in &places {
            let (own, shared) = (bucket * FEATURES + feature, shared_row(feature));
            for column in 0..width {
                let weight = gain * f32::from(file.piece_weights_mut()[row * width + column]);
                weights.own[own * width + column] = weight;
                weights.shared.values[shared * width + column] += weight / uses[shared];
            }
            for (stack, value) in weights.stacks.iter_mut().zip(file.piece_psqt_mut()[row]) {
                stack.psqt.values[feature] += value as f32 / buckets[feature];
            }
        }
        for &Place { bucket, feature, .. } in &places {
            let own = &mut weights.own[(bucket * FEATURES + feature) * width..][..width];
            let shared = &weights.shared.values[shared_row(feature) * width..];
            own.iter_mut().zip(shared).for_each(|(own, shared)| *own -= shared);
        }
        weights.marks.set(file.threat_weights_mut(), gain);
        let bias = weights.shared.values[FEATURES * width..].iter_mut().zip(file.bias_mut());
        bias.for_each(|(shared, bias)| *shared += gain * f32::from(*bias));

        for (number, stack) in weights.stacks.iter_mut().enumerate() {
            for (index, [matrix, bias]) in stack.each_mut().as_chunks_mut().0.iter_mut().enumerate()
            {
                let layer = file.layer_mut(number, index);
                matrix.values = layer.weights.iter().map(|&weight| weight.into()).collect();
                bias.values = layer.bias.iter().map(|&value| value as f32).collect();
            }
        }
        weights
    }

    /// Rounds everything. Features that cannot occur stay zero, which stores shortest.
    pub fn to_builder(&self, grain: Grain) -> Builder {
        let (width, mut file) = (self.width, Builder::new(self.kings.layout(self.width)));
        file.set_calibration(self.calibration);
        file.threat_weights_mut().copy_from_slice(&self.marks.rounded(grain));
        let round = |tensor: &Tensor, at: usize| {
            nearest(within(tensor.values[at], -tensor.limit, tensor.limit))
        };
        for Place { bucket, feature, row } in self.kings.places() {
            let (own, shared) = (bucket * FEATURES + feature, shared_row(feature));
            let weights = &mut file.piece_weights_mut()[row * width..][..width];
            let parts = self.own[own * width..].iter().zip(&self.shared.values[shared * width..]);
            let round_weight = grain.rounder(self.own_squares[own], i16::MAX.into());
            for (weight, (own, shared)) in weights.iter_mut().zip(parts) {
                *weight = round_weight(own + shared) as i16;
            }
            file.piece_psqt_mut()[row] =
                std::array::from_fn(|it| round(&self.stacks[it].psqt, feature));
        }
        for (number, stack) in self.stacks.iter().enumerate() {
            for (index, [matrix, bias]) in stack.each().as_chunks().0.iter().enumerate() {
                let layer = file.layer_mut(number, index);
                layer
                    .weights
                    .iter_mut()
                    .enumerate()
                    .for_each(|(at, to)| *to = round(matrix, at) as i8);
                layer.bias.iter_mut().enumerate().for_each(|(at, to)| *to = round(bias, at));
            }
        }
        file
    }

    /// The first step has no earlier slopes to take them from.
    pub fn has_column_scales(&self) -> bool {
        self.column_squares.iter().any(|&square| square != 0.0)
    }

    pub fn centipawns_per_output(&self) -> f32 {
        100.0 / SIXTEENTHS / f32::from(self.calibration.units_per_pawn())
    }

    /// All that a checkpoint keeps, in its order.
    pub fn state_mut(&mut self) -> Vec<&mut [f32]> {
        let tensors = self.stacks.iter_mut().flat_map(Parts::each_mut).chain([&mut self.shared]);
        let adam = tensors.flat_map(|it| [&mut it.values[..], &mut it.means, &mut it.squares]);
        let others = [&mut self.column_squares[..], &mut self.own_squares, &mut self.own];
        adam.chain(others).chain(self.marks.state_mut()).collect()
    }
}

/// The labels' own scale, until [`calibrate`](crate::calibrate) finds a better one.
fn plain_calibration(pawn: u16) -> Calibration {
    Calibration::new(pawn, [pawn; 3], [pawn / 4; 3]).expect("constant curves are sound")
}
