//! Ratings and tuning, on simulated games.

use kibitzer_sprt::{
    Pentanomial, fit_ratings,
    spsa::{Parameter, Spsa},
};
use rand_xoshiro::{
    SplitMix64,
    rand_core::{RngCore, SeedableRng},
};

/// Half points of a game with this lead in Elo, which is drawn as often as it can be times `drawish`.
fn game(random: &mut SplitMix64, lead: f64, drawish: f64) -> usize {
    let score = 1.0 / (1.0 + libm::pow(10.0, -lead / 400.0));
    let half_draws = drawish * score.min(1.0 - score);
    let roll = (random.next_u64() >> 11) as f64 / (1_u64 << 53) as f64;
    usize::from(roll < score - half_draws) + usize::from(roll < score + half_draws)
}

#[test]
fn intervals_cover_the_true_ratings_95_times_in_100() {
    let (truth, mut random) = ([160.0, 70.0, 0.0, -30.0, -200.0], SplitMix64::seed_from_u64(1));
    for (is_gauntlet, pairs, drawish) in
        [(false, 10, 0.3), (false, 100, 0.8), (true, 25, 0.0), (true, 100, 0.5)]
    {
        let pairings = (0..5).flat_map(|a| (a + 1..5).map(move |b| [a, b]));
        let pairings = Vec::from_iter(pairings.filter(|it| !is_gauntlet || it[0] == 0));
        let mut covered = 0;
        for _ in 0..1000 {
            let results = Vec::from_iter(pairings.iter().map(|&[a, b]| {
                let mut result = Pentanomial::default();
                let mut play = || game(&mut random, truth[a] - truth[b], drawish);
                (0..pairs).for_each(|_| result.record(play() + play()));
                ([a, b], result)
            }));
            let ratings = fit_ratings(5, &results).unwrap();
            covered += ratings
                .iter()
                .zip(truth)
                .filter(|(it, elo)| (it.elo - elo).abs() <= it.error)
                .count();
        }
        println!("gauntlet {is_gauntlet}, {pairs} pairs: {covered} of 5000");
        assert!((4675..=4850).contains(&covered), "{is_gauntlet}, {pairs}: {covered}");
    }
}

#[test]
fn a_sweep_is_finite_and_strangers_have_no_ratings() {
    let sweep = Pentanomial::new([0, 0, 0, 0, 1_000_000]);
    let ratings = fit_ratings(3, &[([0, 1], sweep), ([1, 2], sweep)]).unwrap();
    assert!(
        ratings[0].elo > 2000.0 && ratings[1].elo.abs() < 0.01 && ratings[0].error > 100.0,
        "{ratings:?}"
    );
    assert_eq!(fit_ratings(4, &[([0, 1], sweep), ([2, 3], sweep)]), None);
    assert_eq!(fit_ratings(2, &[([0, 2], sweep)]), None);
    assert_eq!(fit_ratings(0, &[]), None);
}

#[test]
fn spsa_finds_the_top_of_a_noisy_hill() {
    let lines = ["A, int, 90, 0, 100, 10, 0.004", "B, float, -0.8, -1, 1, 0.2, 0.004"];
    let mut spsa = Spsa::new(lines.map(|it| it.parse().unwrap()).into(), 10_000, 3);
    let elo = |it: &[f64]| -((it[0] - 30.0) / 5.0).powi(2) - ((it[1] - 0.4) * 10.0).powi(2);
    let mut random = SplitMix64::seed_from_u64(2);
    while let Some([first, second]) = spsa.trial() {
        assert!(first[0].fract() == 0.0 && (0.0..=100.0).contains(&second[0]));
        spsa.record(
            (0..2).map(|_| game(&mut random, elo(&first) - elo(&second), 0.5) as i64 - 1).sum(),
        );
    }
    let values = Vec::from_iter(spsa.parameters().iter().map(|it| it.value));
    assert!(elo(&values) > -5.0, "{values:?}");
}

#[test]
fn parameters_read_back_or_say_what_is_wrong() {
    let line = "Move Overhead, int, 10, 0, 50, 2.25, 0.002";
    assert_eq!(line.parse::<Parameter>().unwrap().to_string(), line);
    for (line, problem) in [
        ("A, int, 1", "expected"),
        ("A, long, 1, 0, 2, 1, 1", "int or float"),
        ("A, int, 3, 0, 2, 1, 1", "between"),
        ("A, int, nan, 0, 2, 1, 1", "not a number"),
        ("A, float, 1, 0, 2, 0, 1", "above zero"),
    ] {
        assert!(line.parse::<Parameter>().unwrap_err().to_string().contains(problem), "{line}");
    }
}
