//! Kibitzer against nnue-rs in alternating rounds, so that a noisy machine slows both alike.
//!
//! Prints median times and the median of the rounds' ratios. Arguments pick networks by label.

mod timing;
mod workloads;

use std::hint::black_box;

use timing::{medians, seconds, warm_seconds};
use workloads::{PeerUpdate, SHARED_NETWORKS, Workload, load, load_peer};

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let workloads = [("games", Workload::games()), ("branches", Workload::branches())];
    let sink = |value| _ = black_box(value);
    println!("network   work        kibitzer     nnue-rs  ratio   given lists  ratio");
    for (label, file) in SHARED_NETWORKS {
        if !wanted.is_empty() && !wanted.iter().any(|word| word == label) {
            continue;
        }
        let (ours, peer) = (load(file), load_peer(file));
        for (name, workload) in &workloads {
            workload.check(&ours, &peer);
            let mut evaluator = ours.evaluator();
            let nanoseconds = 1e9 / workload.evaluations() as f64;
            let [boards, lists] = [PeerUpdate::FromBoards, PeerUpdate::FromLists].map(|how| {
                let [ours, theirs, ratio] = medians(7, || {
                    let ours = warm_seconds(|| workload.run(&mut evaluator, sink));
                    (ours, warm_seconds(|| workload.run_peer(&peer, how, sink)))
                });
                (ours * nanoseconds, format!("{:7.0} ns  {ratio:5.2}", theirs * nanoseconds))
            });
            println!("{label:9} {name:9} {:7.0} ns  {}    {}", boards.0, boards.1, lists.1);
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
