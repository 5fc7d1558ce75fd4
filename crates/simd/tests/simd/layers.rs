//! Dense layers, alone and stacked.

use kibitzer_simd::{Dense, Head, Layer, Stack};

use crate::cases::{ACTIVATIONS, Case, RECTIFIERS, cases, guarded};

#[test]
fn rectifiers_agree() {
    for mut case in cases(300) {
        let (len, shift) = (case.size(100), case.between(0, 8) as u32);
        let high = case.pick(&[200 << shift, 70_000, i32::MAX]);
        let sums = case.values(len, -high - 1, high);
        for rectifier in RECTIFIERS {
            case.agree((len, rectifier, shift), |backend| {
                guarded(len, |output| backend.rectify(rectifier, shift, &sums, output))
            });
        }
    }
}

/// Biases and weights, either small enough to keep later layers off their limits, or anything.
fn layer(case: &mut Case, outputs: usize, inputs: usize) -> (Vec<i32>, Vec<i8>) {
    let bias = case.pick(&[4000, 4000, 4000, i32::MAX]);
    let weight = case.pick(&[3, 20, 63, 127]);
    (case.values(outputs, -bias - 1, bias), case.values(outputs * inputs, -weight - 1, weight))
}

fn dense_agrees(case: &Case, bias: &[i32], weights: &[i8], input: &[u8]) {
    case.agree((input.len(), bias.len()), |backend| {
        let layer = Dense::new(backend, bias, weights);
        let dense = guarded(bias.len(), |output| layer.forward(input, output));
        [dense, guarded(bias.len(), |output| layer.forward_sparse(input, output))].concat()
    });
}

#[test]
fn dense_layers_agree() {
    for mut case in cases(200) {
        let (inputs, outputs) = (case.size(300), case.size(70).max(1));
        let (bias, weights) = layer(&mut case, outputs, inputs);
        let low = case.pick(&[0, -127, -2000]);
        let input = case.values::<i32>(inputs, low, 127).iter().map(|&x| x.max(0) as u8).collect();
        let input = case.unaligned(input);
        dense_agrees(&case, &bias, &weights, &input);
    }
}

#[test]
fn the_largest_products_do_not_saturate_in_the_longest_layer() {
    for (case, weight) in cases(2).zip([i8::MIN, i8::MAX]) {
        for inputs in [Dense::MAX_INPUTS - 1, Dense::MAX_INPUTS] {
            let bias = [i32::MIN, 0, i32::MAX];
            dense_agrees(&case, &bias, &vec![weight; 3 * inputs], &vec![127; inputs]);
        }
    }
}

#[test]
fn stacks_agree() {
    let (mut outputs, mut distinct) = (0, 0);
    for (i, mut case) in cases(160).enumerate() {
        let any = case.between(1, 32);
        let (head, hidden) = case.pick(&[
            (Head::Plain, any),
            (Head::Plain, 32),
            (Head::Skip, 16),
            (Head::SquaredSkip, 16),
            (Head::Concatenated, 32),
        ]);
        let activation = case.pick(&ACTIVATIONS);
        let widest = Dense::MAX_INPUTS / activation.outputs(2);
        let width = if i == 0 { widest } else { case.size(300) };
        let (second, last) = head.inputs(hidden).unwrap();
        let plain = [(hidden, 2 * activation.outputs(width)), (32, second), (1, last)]
            .map(|(outputs, inputs)| layer(&mut case, outputs, inputs));
        let layers = plain.each_ref().map(|(bias, weights)| Layer { bias, weights });
        let pairs = [(); 6].map(|()| (case.sums(width), case.sums(width)));
        let run = |backend| -> Vec<i64> {
            let stack = Stack::new(backend, width, activation, head, layers);
            pairs.iter().map(|(ours, theirs)| stack.forward(ours, theirs)).collect()
        };
        let values = case.agree((width, activation, head, hidden), run);
        outputs += values.len();
        distinct += std::collections::BTreeSet::from_iter(values).len();
    }
    // Stacks stuck at their limits would agree whatever their first layer did.
    assert!(2 * distinct > outputs, "only {distinct} of {outputs} outputs depend on the input");
}

#[test]
fn two_blocks_are_summed_in_16_bits_only_where_that_cannot_overflow() {
    // The first two weights of the first and the last block meet in one lane once the zeros between
    // them are skipped. With inputs of 127 they fit up to a sum of 258.
    let mut input = [0; 64];
    input[..2].fill(127);
    input[60..62].fill(127);
    for (case, sign) in cases(2).zip([1, -1]) {
        for last in 0..8 {
            let mut weights = [0; 64];
            [weights[0], weights[1], weights[60], weights[61]] =
                [127, 127, 1, last].map(|w| sign * w);
            dense_agrees(&case, &[0], &weights, &input);
        }
    }
}
