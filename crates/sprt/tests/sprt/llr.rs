//! The test and the estimates on ordinary, one-sided and arbitrary counts.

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
fn bounds_beyond_the_usual_iteration_are_solved() {
    let pairs = Pentanomial::new([0, 1, 4, 15, 60]);
    let test = Sprt::normalized(0.0, 300.0).unwrap();
    assert_near(test.llr(&pairs), 41.18, 0.005);
    assert_eq!(test.verdict(&pairs), Some(Verdict::Pass));
    assert_eq!(
        Sprt::normalized(-300.0, 0.0).unwrap().verdict(&pairs.mirrored()),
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
        assert_near(mirrored.llr(&pairs.mirrored()), -llr, 1e-4 * (1.0 + llr.abs()));
    }
}
