//! Kibitzer against nnue-rs in alternating rounds, so that a noisy machine slows both alike.
//!
//! Prints median times and the median of the rounds' ratios. Arguments pick networks by label.

mod workloads;

use std::hint::black_box;
use std::time::Instant;

use workloads::{SHARED_NETWORKS, Workload, load, load_peer};

fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    let _result = black_box(work());
    start.elapsed().as_secs_f64()
}

/// The medians of our times, of theirs, and of theirs over ours.
fn medians(rounds: usize, mut round: impl FnMut() -> (f64, f64)) -> [f64; 3] {
    let rounds: Vec<_> =
        (0..rounds).map(|_| round()).map(|(ours, theirs)| [ours, theirs, theirs / ours]).collect();
    std::array::from_fn(|column| {
        let mut values: Vec<_> = rounds.iter().map(|round| round[column]).collect();
        values.sort_by(f64::total_cmp);
        values[values.len() / 2]
    })
}

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let workloads = [("games", Workload::games()), ("branches", Workload::branches())];
    let sink = |value| _ = black_box(value);
    println!("network   work        kibitzer     nnue-rs  ratio");
    for (label, file) in SHARED_NETWORKS {
        if !wanted.is_empty() && !wanted.iter().any(|word| word == label) {
            continue;
        }
        let (ours, peer) = (load(file), load_peer(file));
        for (name, workload) in &workloads {
            workload.check(&ours, &peer);
            let mut evaluator = ours.evaluator();
            let [ours, theirs, ratio] = medians(11, || {
                (
                    seconds(|| workload.run(&mut evaluator, sink)),
                    seconds(|| workload.run_peer(&peer, sink)),
                )
            });
            let [ours, theirs] =
                [ours, theirs].map(|time| 1e9 * time / workload.evaluations() as f64);
            println!("{label:9} {name:9} {ours:7.0} ns  {theirs:7.0} ns  {ratio:5.2}");
        }
        if label == "sf16" {
            let [ours, theirs, ratio] =
                medians(5, || (seconds(|| load(file)), seconds(|| load_peer(file))));
            println!(
                "{label:9} load      {:7.0} ms  {:7.0} ms  {ratio:5.2}",
                1e3 * ours,
                1e3 * theirs
            );
        }
    }
}
