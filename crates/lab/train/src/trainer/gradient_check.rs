//! The fast gradients against finite differences of a plain twin of the network.

use kibitzer_board::{History, Outcome, Portable};
use kibitzer_eval::Random;
use kibitzer_nnue::{Backend, Network};

use super::batch::{Batch, STACKS};
use super::grain::Grain;
use super::kings::{FEATURES, Kings};
use super::loss::{Loss, Target};
use super::mark_table::SLICE;
use super::pass::Pass;
use super::transformer::shared_row;
use super::weights::{HIDDEN, SECOND, Weights};
use crate::data::Record;
use crate::metrics::CENTIPAWNS_PER_LOGIT;
use crate::validate;

const WIDTH: usize = SLICE;
/// Exact in a float beside any weight here.
const NUDGE: f32 = 1.0 / 256.0;

fn records() -> Vec<Record> {
    let (mut random, mut game) = (Random::new(1), History::default());
    let next = |_| {
        for _ in 0..7 {
            match random.legal_move(game.position()).filter(|_| game.moves().len() < 260) {
                Some(mv) => game.play(mv).unwrap(),
                None => game = History::default(),
            }
        }
        Record::new(game.position(), random.below(600) as i16 - 300, Outcome::Draw)
    };
    (0..150).map(next).collect()
}

/// Whole numbers, so that rounding changes none, and no accumulator on a corner of its clipping.
fn weights(kings: Kings) -> Weights {
    let (mut weights, mut random) = (Weights::random(WIDTH, kings, 3), Random::new(2));
    weights.own.iter_mut().for_each(|own| *own = 4.0 * (random.below(5) as f32 - 2.0));
    for (index, shared) in weights.shared.values.iter_mut().enumerate() {
        *shared = 4.0 * (*shared / 2.0).round() + f32::from(index / WIDTH == FEATURES);
    }
    weights.marks.values.iter_mut().for_each(|it| *it = 4.0 * (random.below(3) as f32 - 1.0));
    for stack in &mut weights.stacks {
        stack.psqt.values.iter_mut().for_each(|value| *value /= 8.0);
        for tensor in [&mut stack.first, &mut stack.second, &mut stack.last] {
            tensor
                .values
                .iter_mut()
                .for_each(|value| *value = 3.0 * *value + random.below(3) as f32);
        }
        stack.each_mut().into_iter().flat_map(|it| &mut it.values).for_each(|it| *it = it.round());
    }
    weights
}

fn layer(weights: &[f32], bias: &[f32], inputs: &[f64]) -> Vec<f64> {
    let dot = |row: &[f32]| row.iter().zip(inputs).map(|(&w, x)| f64::from(w) * x).sum::<f64>();
    let rows = weights.chunks(weights.len() / bias.len());
    rows.zip(bias).map(|(row, &bias)| dot(row) + f64::from(bias)).collect()
}

/// The summed loss, in double precision and with no rounding.
fn plain_loss(weights: &Weights, batch: &Batch) -> f64 {
    let clip = |x: f64| x.clamp(0.0, 127.0);
    let loss = |(number, (views, target)): (usize, (&[super::batch::View], &Target))| {
        let stack = &weights.stacks[(views[0].features().len() - 1) / 4];
        let (mut inputs, mut direct) = (Vec::new(), 0.0);
        for ((view, sign), number) in views.iter().zip([0.5, -0.5]).zip(2 * number..) {
            let (bucket, mut sums) = (usize::from(view.bucket), [0.0; WIDTH]);
            for feature in view.features().iter().map(|&feature| usize::from(feature)) {
                direct += sign * f64::from(stack.psqt.values[feature]);
                let own = &weights.own[(bucket * FEATURES + feature) * WIDTH..];
                let shared = &weights.shared.values[shared_row(feature) * WIDTH..];
                (0..WIDTH).for_each(|at| sums[at] += f64::from(own[at]) + f64::from(shared[at]));
            }
            if weights.kings.mark_rows() > 0 {
                for &row in batch.marks.rows.get(number) {
                    let row = &weights.marks.values[row as usize * WIDTH..];
                    (0..WIDTH).for_each(|at| sums[at] += f64::from(row[at]));
                }
            }
            let (top, divisor) = match weights.kings {
                Kings::ZonesAndMotifs => (255.0, 512.0),
                _ => (127.0, 128.0),
            };
            let sums = sums.map(|sum| sum.clamp(0.0, top));
            inputs.extend((0..WIDTH / 2).map(|at| sums[at] * sums[at + WIDTH / 2] / divisor));
        }
        let first = layer(&stack.first.values, &stack.first_bias.values, &inputs);
        let active = &first[..HIDDEN - 1];
        let squared = active.iter().map(|y| clip(y * y / f64::from(1 << 19)));
        let hidden: Vec<f64> = squared.chain(active.iter().map(|y| clip(y / 64.0))).collect();
        let second = layer(&stack.second.values, &stack.second_bias.values, &hidden);
        let second: Vec<f64> = second.iter().map(|z| clip(z / 64.0)).collect();
        let last = layer(&stack.last.values, &stack.last_bias.values, &second)[0];
        let output = last + first[HIDDEN - 1] * 9600.0 / 8128.0 + direct;
        (1.0 / (1.0 + (-output * logits(weights)).exp()) - f64::from(target.usual)).powi(2)
    };
    batch.views.chunks(2).zip(&batch.targets).enumerate().map(loss).sum()
}

/// Logits in one unit of the output.
fn logits(weights: &Weights) -> f64 {
    let pawn = 16.0 * f64::from(weights.calibration.units_per_pawn());
    100.0 / pawn / f64::from(CENTIPAWNS_PER_LOGIT)
}

/// Compares some slopes, each with the way to its weight, as vectors.
fn check<W: Fn(&mut Weights) -> &mut f32>(
    name: &str,
    tolerance: f64,
    (weights, batch): (&mut Weights, &Batch),
    slopes: impl Iterator<Item = (f32, W)>,
) {
    let (mut error, mut size) = (0.0, 0.0);
    for (slope, weight) in slopes {
        let mut loss_after = |change| {
            *weight(weights) += change;
            plain_loss(weights, batch)
        };
        let difference = loss_after(NUDGE) - loss_after(-2.0 * NUDGE);
        *weight(weights) += NUDGE;
        let expected = difference / f64::from(2.0 * NUDGE) / logits(weights);
        error += (f64::from(slope) - expected).powi(2);
        size += expected.powi(2);
    }
    assert!(size > 0.0 && (error / size).sqrt() < tolerance, "{name}: {}", (error / size).sqrt());
}

fn pass(weights: &Weights, records: &[Record]) -> Pass {
    let mut pass = Pass::new(weights, Loss::default(), records.len(), 1, Backend::auto());
    pass.batch.fill(Portable, records, Loss::default());
    pass
}

#[test]
fn gradients_match_finite_differences() {
    check_gradients(Kings::ZonesAndThreats);
    check_gradients(Kings::ZonesAndMotifs);
}

fn check_gradients(kings: Kings) {
    let mut weights = weights(kings);
    let mut pass = pass(&weights, &records());
    let loss = pass.measure(&mut weights, false);
    assert!((loss / plain_loss(&weights, &pass.batch) - 1.0).abs() < 1e-4);

    for (stack, part) in
        [3, STACKS - 1].into_iter().flat_map(|it| (0..7).map(move |part| (it, part)))
    {
        let slopes = pass.gradients[stack].parts.each()[part];
        let some = (0..slopes.len()).step_by(slopes.len() / SECOND * 2 + 1);
        let slopes = some.map(|at| {
            (slopes[at], reach(move |all| &mut all.stacks[stack].each_mut()[part].values[at]))
        });
        check(&format!("stack {stack}, part {part}"), 1e-3, (&mut weights, &pass.batch), slopes);
    }

    // The transformer's slopes are rounded to whole numbers of about 40.
    let gains = pass.column_gains.clone();
    for bucket in 0..weights.kings.buckets() {
        pass.backward(bucket);
        let members = &pass.batch.members[bucket];
        if members.len() > 32 {
            let features = members[0].1.features().iter();
            let slopes = features.enumerate().map(|(column, &feature)| {
                let at = usize::from(feature) * WIDTH + column;
                let own = reach(move |all| &mut all.own[bucket * FEATURES * WIDTH + at]);
                (pass.sparse[0].slopes[at] as f32 / gains[column], own)
            });
            check("own part", 0.03, (&mut weights, &pass.batch), slopes);
        }
    }
    assert!(pass.batch.members.iter().any(|members| members.len() > 32));
    let shared = &pass.sparse[0].shared_slopes;
    let slopes = (0..shared.len()).step_by(701).chain(FEATURES * WIDTH..shared.len()).map(|at| {
        (shared[at] as f32 / gains[at % WIDTH], reach(move |all| &mut all.shared.values[at]))
    });
    check("shared part", 0.03, (&mut weights, &pass.batch), slopes);

    pass.backward_marks(weights.kings);
    let rows = pass.batch.marks.rows.get(100).iter();
    let slopes = rows.enumerate().map(|(column, &row)| {
        let at = row as usize * WIDTH + column;
        (
            pass.marks[0].slopes[at] as f32 / gains[column],
            reach(move |all| &mut all.marks.values[at]),
        )
    });
    check("marks", 0.03, (&mut weights, &pass.batch), slopes);
}

/// Tells the compiler that the result borrows from the argument.
fn reach<W: Fn(&mut Weights) -> &mut f32>(way: W) -> W {
    way
}

#[test]
fn the_exported_network_is_the_one_that_is_trained() {
    for kings in [Kings::Zones, Kings::Squares, Kings::ZonesAndThreats, Kings::ZonesAndMotifs] {
        let (mut weights, records) = (weights(kings), records());
        let loss = pass(&weights, &records).measure(&mut weights, true) / records.len() as f64;
        let network = weights.to_builder(Grain::FINE).build();
        let exported = validate(&network, &records).unwrap().loss;
        assert!((loss / exported - 1.0).abs() < 2e-3, "{loss} {exported}");

        let again = Weights::of(&network, kings).to_builder(Grain::FINE).build();
        assert!(
            records.iter().all(|it| again.output(it.snapshot()) == network.output(it.snapshot()))
        );
    }
}

#[test]
fn a_start_with_fewer_marks_keeps_its_values() {
    let (before, records) =
        (weights(Kings::ZonesAndThreats).to_builder(Grain::FINE).build(), records());
    let after = Weights::of(&before, Kings::ZonesAndMotifs).to_builder(Grain::FINE).build();
    let value = |network: &Network, it: &Record| network.value(network.output(it.snapshot()));
    let size: i32 = records.iter().map(|it| value(&before, it).abs()).sum();
    let error: i32 = records.iter().map(|it| (value(&after, it) - value(&before, it)).abs()).sum();
    // Only the clipping differs: 255 is not quite twice 127.
    assert!(error < size / 20, "{error} {size}");
}
