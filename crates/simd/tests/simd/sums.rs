//! The kernels that work on accumulators.

use kibitzer_simd::{Readout, Rows};

use crate::cases::{ACTIVATIONS, RECTIFIERS, cases, guarded};

#[test]
fn updates_agree() {
    const TABLE_ROWS: usize = 6;
    for mut case in cases(600) {
        let width = case.size(1100);
        let source = case.sums(width);
        let words = case.sums(TABLE_ROWS * width);
        let bytes = case.values(TABLE_ROWS * width, -128, 127);
        let bytes = case.unaligned(bytes);
        // A move, a move with threats, or a refresh.
        let (low, wide, narrow) = case.pick(&[(1, 2, 0), (0, 3, 5), (0, 33, 0)]);
        let counts = [(low, wide), (low, wide), (0, narrow), (0, narrow)]
            .map(|(fewest, most)| case.between(fewest, most));
        let [a, b, c, d]: [Vec<u32>; 4] = counts
            .map(|count| (0..count).map(|_| case.between(0, TABLE_ROWS - 1) as u32).collect());
        let (wide, narrow) = (Rows::new(&words, &a, &b), Rows::new(&bytes, &c, &d));
        case.agree((width, counts), |backend| {
            guarded(width, |target| backend.update(target, &source, wide, narrow))
        });
        case.agree((width, counts, "in place"), |backend| {
            guarded(width, |sums| {
                sums.copy_from_slice(&source);
                backend.update_in_place(sums, wide, narrow);
            })
        });
    }
}

#[test]
fn activations_agree() {
    for mut case in cases(300) {
        let width = case.size(600);
        let sums = case.sums(width);
        for activation in ACTIVATIONS {
            case.agree((width, activation), |backend| {
                guarded(activation.outputs(width), |out| backend.activate(activation, &sums, out))
            });
        }
    }
}

#[test]
fn pairwise_products_agree_for_every_pair_in_range() {
    let factors = || -2..=257i16;
    let firsts = factors().flat_map(|a| factors().map(move |_| a));
    let sums: Vec<i16> = firsts.chain(factors().flat_map(|_| factors())).collect();
    for case in cases(1) {
        for activation in ACTIVATIONS {
            case.agree(activation, |backend| {
                let outputs = activation.outputs(sums.len());
                guarded(outputs, |out| backend.activate(activation, &sums, out))
            });
        }
    }
}

#[test]
fn readouts_agree() {
    for mut case in cases(600) {
        let width = case.size(2100);
        let sums = case.sums(width);
        // With a ceiling of 255, 128 is the largest weight whose product fits 16 bits.
        let limit = case.pick(&[1, 127, 128, 129, 32768]);
        let weights = case.values(width, -limit, limit.min(32767));
        let ceiling = case.pick(&[0, 127, 255, 255, 256, 32767]);
        for rectifier in RECTIFIERS {
            case.agree((width, rectifier, ceiling, limit), |backend| {
                vec![Readout::new(backend, rectifier, ceiling, &weights).forward(&sums)]
            });
        }
    }
}
