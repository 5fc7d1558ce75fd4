//! Timing two things in alternating rounds, so that a noisy machine slows both alike.

use std::hint::black_box;
use std::time::Instant;

pub fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    let _result = black_box(work());
    start.elapsed().as_secs_f64()
}

/// [`seconds`] of a second run: the first takes back the caches from the other contestant.
#[allow(dead_code, reason = "not every benchmark that shares this file needs it")]
pub fn warm_seconds(mut work: impl FnMut()) -> f64 {
    work();
    seconds(work)
}

/// The medians of the first times, of the second times, and of the second over the first.
pub fn medians(rounds: usize, mut round: impl FnMut() -> (f64, f64)) -> [f64; 3] {
    let rounds: Vec<_> = (0..rounds).map(|_| round()).map(|(a, b)| [a, b, b / a]).collect();
    std::array::from_fn(|column| {
        let mut values: Vec<_> = rounds.iter().map(|round| round[column]).collect();
        values.sort_by(f64::total_cmp);
        values[values.len() / 2]
    })
}
