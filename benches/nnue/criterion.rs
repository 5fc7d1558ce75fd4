//! Updating, evaluating and loading real networks, side by side with nnue-rs.

mod workloads;

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, Throughput};
use workloads::{PeerUpdate, SHARED_NETWORKS, Workload, load, load_peer};

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let workloads = [("games", Workload::games()), ("branches", Workload::branches())];
    let sink = |value| _ = black_box(value);
    for (label, file) in SHARED_NETWORKS {
        let (ours, peer) = (load(file), load_peer(file));
        let mut group = criterion.benchmark_group(label);
        for (name, workload) in &workloads {
            workload.check(&ours, &peer);
            let mut evaluator = ours.evaluator();
            group
                .throughput(Throughput::Elements(workload.evaluations() as u64))
                .bench_function(BenchmarkId::new(*name, "kibitzer"), |b| {
                    b.iter(|| workload.run(&mut evaluator, sink))
                })
                .bench_function(BenchmarkId::new(*name, "nnue-rs"), |b| {
                    b.iter(|| workload.run_peer(&peer, PeerUpdate::FromBoards, sink))
                })
                .bench_function(BenchmarkId::new(*name, "nnue-rs-lists"), |b| {
                    b.iter(|| workload.run_peer(&peer, PeerUpdate::FromLists, sink))
                });
        }
        group
            .sample_size(10)
            .throughput(Throughput::Elements(1))
            .bench_function("load/kibitzer", |b| b.iter_with_large_drop(|| load(file)))
            .bench_function("load/nnue-rs", |b| b.iter_with_large_drop(|| load_peer(file)));
    }
    criterion.final_summary();
}
