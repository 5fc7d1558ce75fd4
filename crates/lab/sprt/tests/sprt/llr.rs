//! The test and the estimates on ordinary, one-sided and arbitrary counts.

use std::collections::HashMap;

use kibitzer_sprt::{Model, Pentanomial, Sprt, SprtError, Verdict};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::assert_near;

#[test]
fn a_published_stockfish_test_reproduces() {
    let pairs = Pentanomial::new([302, 8339, 52636, 8554, 333]);
    assert_near(Sprt::normalized(-0.5, 2.5).unwrap().llr(&pairs), 2.94, 0.005);
}

#[test]
fn a_one_sided_match_goes_on_with_finite_figures() {
    let pairs = Pentanomial::new([0, 0, 0, 2, 60]);
    let test = Sprt::normalized(0.0, 5.0).unwrap();
    assert_near(test.llr(&pairs), 1.2387, 5e-5);
    assert_eq!(test.verdict(&pairs), None);
    let estimate = pairs.estimate().unwrap();
    assert_eq!(estimate.score, 123.0 / 124.0);
    assert_near(estimate.elo, 835.18, 0.005);
    assert_near(estimate.elo_error, 258.14, 0.005);
    assert_eq!(pairs.pairs_ratio(), None);
}

#[test]
fn a_few_pairs_prove_nothing() {
    for counts in [[0, 0, 1, 0, 0], [0, 0, 0, 0, 1], [0, 0, 3, 0, 0], [0, 0, 0, 3, 0]] {
        let estimate = Pentanomial::new(counts).estimate().unwrap();
        assert!(estimate.elo_error > 300.0 + estimate.elo.abs() / 2.0, "{estimate:?}");
        assert!(estimate.nelo_error > estimate.nelo.abs() && estimate.los < 0.95, "{estimate:?}");
    }
    assert!(Pentanomial::new([0, 0, 0, 0, 100]).estimate().unwrap().elo_error > 100.0);
}

/// Sums the chances of all results of a short match, so nothing is sampled.
#[test]
fn the_interval_of_a_short_match_usually_holds_the_true_elo() {
    for chances in [
        [0.25, 0.0, 0.5, 0.0, 0.25],
        [0.02, 0.2, 0.5, 0.25, 0.03],
        [0.0, 0.03, 0.87, 0.1, 0.0],
        [0.02, 0.05, 0.18, 0.25, 0.5],
    ] {
        let score: f64 = (0..5).map(|points| chances[points] * points as f64 / 4.0).sum();
        let elo = 400.0 * (score / (1.0 - score)).log10();
        let mut results = HashMap::from([(Pentanomial::default(), 1.0)]);
        for length in 1..25 {
            for (before, chance) in std::mem::take(&mut results) {
                for (half_points, next) in chances.into_iter().enumerate() {
                    let mut pairs = before;
                    pairs.record(half_points);
                    *results.entry(pairs).or_default() += chance * next;
                }
            }
            let held = results.iter().filter(|(pairs, _)| {
                pairs.estimate().is_some_and(|it| (it.elo - elo).abs() <= it.elo_error)
            });
            let coverage: f64 = held.map(|(_, chance)| chance).sum();
            assert!(coverage > 0.93, "{coverage} after {length} pairs of {chances:?}");
        }
    }
}

fn for_the_opponent(pairs: &Pentanomial) -> Pentanomial {
    let mut counts = pairs.counts();
    counts.reverse();
    Pentanomial::new(counts)
}

#[test]
fn bounds_beyond_the_usual_iteration_are_solved() {
    let pairs = Pentanomial::new([0, 1, 4, 15, 60]);
    let test = Sprt::normalized(0.0, 300.0).unwrap();
    assert_near(test.llr(&pairs), 41.18, 0.005);
    assert_eq!(test.verdict(&pairs), Some(Verdict::Pass));
    assert_eq!(
        Sprt::normalized(-300.0, 0.0).unwrap().verdict(&for_the_opponent(&pairs)),
        Some(Verdict::Fail)
    );
}

#[test]
fn the_ratio_is_smooth_where_the_start_of_the_iteration_changes() {
    let pairs = Pentanomial::new([3, 20, 60, 70, 30]);
    let llr = |elo1| Sprt::normalized(0.0, elo1).unwrap().llr(&pairs);
    for elo1 in [100.0, 231.5, 231.6] {
        assert_near(llr(elo1), llr(elo1 + 0.1), 0.05);
    }
}

#[test]
fn no_pairs_are_no_evidence() {
    let empty = Pentanomial::default();
    assert_eq!(empty.estimate(), None);
    assert_eq!(Sprt::normalized(0.0, 5.0).unwrap().llr(&empty), 0.0);
}

#[test]
fn senseless_parameters_are_refused() {
    assert_eq!(Sprt::normalized(5.0, 5.0), Err(SprtError::BoundsOrder(5.0, 5.0)));
    for bad in [f64::NAN, f64::INFINITY, 1000.5] {
        assert!(matches!(Sprt::normalized(0.0, bad), Err(SprtError::BoundOutOfRange(_))));
    }
    let test = Sprt::normalized(0.0, 5.0).unwrap();
    for (alpha, beta) in [(0.0, 0.05), (0.05, -1.0), (0.5, 0.5), (f64::NAN, 0.05)] {
        assert!(matches!(test.with_error_rates(alpha, beta), Err(SprtError::ErrorRates(..))));
    }
}

fn pairs(max: u64) -> impl Strategy<Value = Pentanomial> {
    prop::array::uniform5(prop_oneof![Just(0), 0..10u64, 0..1000u64, 0..=max])
        .prop_map(Pentanomial::new)
}

fn tests() -> impl Strategy<Value = Sprt> {
    let elo = || prop_oneof![-10.0..10.0, -1000.0..=1000.0f64];
    let model = prop_oneof![Just(Model::Normalized), Just(Model::Logistic)];
    (model, elo(), elo()).prop_filter_map("equal bounds", |(model, a, b): (_, f64, f64)| {
        Sprt::new(model, a.min(b), a.max(b)).ok()
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_figure_is_finite(pairs in pairs(u64::MAX), test in tests()) {
        prop_assert!(test.llr(&pairs).is_finite());
        if let Some(e) = pairs.estimate() {
            let figures = [e.score, e.elo, e.elo_error, e.nelo, e.nelo_error, e.nelo_error_corrected, e.los];
            prop_assert!(figures.iter().all(|figure| figure.is_finite()), "{e:?}");
        }
    }

    #[test]
    fn swapping_sides_negates_the_ratio(pairs in pairs(100_000), test in tests()) {
        let mirrored = Sprt::new(test.model(), -test.elo1(), -test.elo0()).unwrap();
        let llr = test.llr(&pairs);
        assert_near(mirrored.llr(&for_the_opponent(&pairs)), -llr, 1e-4 * (1.0 + llr.abs()));
    }
}
