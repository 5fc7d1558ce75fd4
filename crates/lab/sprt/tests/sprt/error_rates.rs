//! Matches drawn pair by pair and judged by the real test err as often as promised.

use kibitzer_sprt::{Model, Pentanomial, Sprt, Verdict};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::assert_near;

const MATCHES: u32 = 1000;

/// Chances of the five kinds of pair, in millionths, for a candidate of the given strength.
fn chances(model: Model, elo: f64) -> [u64; 5] {
    let leaning = |x: f64| {
        [0.05 * (1.0 - 2.0 * x), 0.24 * (1.0 - x), 0.42, 0.24 * (1.0 + x), 0.05 * (1.0 + 2.0 * x)]
            .map(|p| (p * 1e6) as u64)
    };
    let strength = |counts: &[u64; 5]| {
        let estimate = Pentanomial::new(*counts).estimate().unwrap();
        if model == Model::Logistic { estimate.elo } else { estimate.nelo }
    };
    (0..5000)
        .map(|step| leaning(f64::from(step) / 10_000.0))
        .find(|counts| strength(counts) >= elo)
        .unwrap()
}

fn pass_rate(test: &Sprt, elo: f64) -> f64 {
    let chances = chances(test.model(), elo);
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[1; 32]);
    let mut passed = 0;
    for _ in 0..MATCHES {
        let mut pairs = Pentanomial::default();
        let verdict = loop {
            let draw = random.next_u64() % chances.iter().sum::<u64>();
            pairs.record((0..5).find(|&kind| draw < chances[..=kind].iter().sum()).unwrap());
            if let Some(verdict) = test.verdict(&pairs) {
                break verdict;
            }
        };
        passed += u32::from(verdict == Verdict::Pass);
    }
    f64::from(passed) / f64::from(MATCHES)
}

fn errs_one_time_in_twenty(test: Sprt) {
    let (false_passes, false_failures) =
        (pass_rate(&test, test.elo0()), 1.0 - pass_rate(&test, test.elo1()));
    println!(
        "{}: {false_passes:.3} false passes, {false_failures:.3} false failures",
        test.model()
    );
    // Three standard errors.
    assert_near(false_passes, 0.05, 0.021);
    assert_near(false_failures, 0.05, 0.021);
}

#[test]
fn normalized() {
    errs_one_time_in_twenty(Sprt::normalized(0.0, 30.0).unwrap());
}

#[test]
fn logistic() {
    errs_one_time_in_twenty(Sprt::new(Model::Logistic, 0.0, 20.0).unwrap());
}
