//! Real networks, their golden values, and Stockfish itself.

use std::io::Write;
use std::process::{Command, Stdio};

use kibitzer_nnue::{Backend, Loader, Network, Output, Position};

use crate::support::{Random, bytes, outside, random_weights};

const NETWORKS: [(&str, &str, &str); 9] = [
    ("sf12", "nn-82215d0fd0df.nnue", "KP-256"),
    ("sf14", "nn-26abeed38351.nnue", "KA-512"),
    ("sf14.1", "nn-13406b1dcbe0.nnue", "HM-1024a"),
    ("sf15.1", "nn-ad9b42354671.nnue", "HM-1024c"),
    ("sf16", "nn-5af11540bbfe.nnue", "HM-1536"),
    ("sf17-big", "nn-1c0000000000.nnue", "HM-3072"),
    ("sf17-small", "nn-37f18f62d772.nnue", "HM-128"),
    ("sf18-big", "nn-c288c895ea92.nnue", "T18"),
    ("sf19", "nn-1a298aa575a0.nnue", "T19"),
];

fn golden(label: &str) -> Vec<(Position, Output)> {
    let path = outside("KIBITZER_SHARED").join(format!("nnue/golden/{label}.tsv"));
    let row = |line: &str| {
        let fields: Vec<_> = line.split('\t').collect();
        let output =
            Output { psqt: fields[1].parse().unwrap(), positional: fields[2].parse().unwrap() };
        (fields[0].parse().unwrap(), output)
    };
    std::fs::read_to_string(path).unwrap().lines().skip(1).map(row).collect()
}

#[test]
#[ignore = "needs KIBITZER_NETS and KIBITZER_SHARED"]
fn every_back_end_gives_the_golden_values_and_exports_the_same_bytes() {
    for (label, name, layout) in NETWORKS {
        let path = outside("KIBITZER_NETS").join(name);
        let (file, rows) = (std::fs::read(&path).unwrap(), golden(label));
        assert_eq!(rows.len(), 600);
        for backend in Backend::available() {
            let network = Loader::new().with_backend(backend).open(&path).unwrap();
            assert_eq!(network.layout().to_string(), layout);
            let mut evaluator = network.evaluator();
            for (position, expected) in &rows {
                assert_eq!(network.output(position), *expected, "{label} {backend} {position}");
                assert_eq!(evaluator.output(position), *expected, "{label} {backend} {position}");
            }
            for position in &Random(5).game(200) {
                evaluator.push(position);
                assert_eq!(
                    evaluator.output(position),
                    network.output(position),
                    "{label} {backend} {position}"
                );
            }
            assert!(bytes(&network) == file, "{label} {backend} exports other bytes");
        }
    }
}

/// The least that covers every row, for emulators too slow for the test above.
#[test]
#[ignore = "needs KIBITZER_NETS and KIBITZER_SHARED"]
fn the_automatic_back_end_gives_the_golden_values() {
    for (label, name, _) in NETWORKS {
        let network = Network::open(outside("KIBITZER_NETS").join(name)).unwrap();
        let (mut evaluator, rows) = (network.evaluator(), golden(label));
        assert_eq!(rows.len(), 600);
        for (position, expected) in &rows {
            assert_eq!(evaluator.output(position), *expected, "{label} {position}");
        }
        println!("{label}: {} rows agree on {}", rows.len(), Backend::auto());
    }
}

#[test]
#[ignore = "needs KIBITZER_NETS"]
fn the_skip_term_is_exact_where_stockfish_overflows() {
    let network = Network::open(outside("KIBITZER_NETS").join("nn-1c0000000000.nnue")).unwrap();
    let position: Position = "1qrn3q/2b1qqq1/8/5q2/K7/8/1q2b1qk/4qnr1 b - - 0 1".parse().unwrap();
    assert_eq!(network.output(&position), Output { psqt: 446062, positional: 259865 });
}

#[test]
#[ignore = "needs KIBITZER_STOCKFISH, release 15.1"]
fn stockfish_loads_a_built_network_and_agrees_on_its_value() {
    let network = random_weights("HM-1024c").build();
    let file = tempfile::NamedTempFile::new().unwrap();
    network.export().write(&file).unwrap();
    let mut positions = Random(6).game(300);
    positions.retain(|position| !position.is_check());
    let positions: Vec<_> = positions.into_iter().step_by(7).collect();

    let mut script = format!("setoption name EvalFile value {}\n", file.path().display());
    script.extend(positions.iter().map(|position| format!("position fen {position}\neval\n")));
    let mut stockfish = Command::new(outside("KIBITZER_STOCKFISH"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    stockfish.stdin.take().unwrap().write_all((script + "quit\n").as_bytes()).unwrap();
    let printed = String::from_utf8(stockfish.wait_with_output().unwrap().stdout).unwrap();

    let values = printed.lines().filter_map(|line| line.strip_prefix("NNUE evaluation"));
    let theirs: Vec<_> = values.filter_map(|rest| rest.split_whitespace().next()).collect();
    let in_pawns_for_white = |position: &Position| {
        let value = network.value(network.output(position)) * [1, -1][position.turn().index()];
        format!("{:+.2}", f64::from(value) / 361.0)
    };
    assert!(positions.len() > 20);
    assert_eq!(positions.iter().map(in_pawns_for_white).collect::<Vec<_>>(), theirs);
}
