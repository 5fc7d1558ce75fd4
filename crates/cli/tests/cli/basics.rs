//! `perft`, `eval` and `bench`.

use std::fs;

use crate::support::{outside, run};

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

#[test]
fn perft_ends_with_the_total() {
    assert!(run(&["perft", "3"], "").stdout.starts_with("8902 "));
    let divided =
        run(&["perft", "3", "--divide", "--fen", "1r3k1r/8/8/8/8/8/8/1R3K1R w KQkq - 0 1"], "");
    assert_eq!(divided.stdout.lines().count(), 27);
    assert!(divided.stdout.lines().last().unwrap().starts_with("12937 "));
}

#[test]
fn an_impossible_position_is_refused_with_the_reason() {
    let ran = run(&["perft", "1", "--fen", "8/8/8/3k4/8/8/8/R7 w - - 0 1"], "");
    assert_eq!((ran.status, &*ran.stdout), (1, ""));
    assert!(ran.stderr.contains("White has no king"), "{}", ran.stderr);
}

#[test]
fn wrong_usage_exits_with_two() {
    for args in [&["perft"][..], &["eval", "--raw"], &["eval", "--simd", "mmx"], &["frobnicate"]] {
        assert_eq!(run(args, "").status, 2, "{args:?}");
    }
}

#[test]
fn eval_answers_each_line_and_names_the_bad_ones() {
    let alone = run(&["eval", START], "").stdout;
    let ran =
        run(&["eval"], &format!("\u{feff}{START}\r\nnonsense\n\n{}\n{START}", "x".repeat(100_000)));
    assert_eq!((ran.status, ran.stdout), (1, format!("{alone}error\n\nerror\n{alone}")));
    assert!(ran.stderr.contains("line 2: \"nonsense\""), "{}", ran.stderr);
}

#[test]
fn a_damaged_network_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my net.bin");
    fs::write(&path, "not a network").unwrap();
    let ran = run(&["eval", "--net", path.to_str().unwrap(), START], "");
    assert_eq!((ran.status, &*ran.stdout), (1, ""));
    assert!(ran.stderr.contains(path.to_str().unwrap()), "{}", ran.stderr);
}

#[test]
fn a_file_name_cannot_control_the_terminal() {
    let stderr = run(&["analyse", "no\x1b[2J\u{9b}.pgn"], "").stderr;
    assert!(stderr.contains(r"no\u{1b}[2J\u{9b}.pgn"), "{stderr:?}");
}

#[test]
fn completions_know_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = run(&["completions", shell], "").stdout;
        assert!(script.contains("analyse") && script.contains("multipv"), "{shell}");
    }
}

#[test]
fn eval_reads_text_as_windows_saves_it() {
    let (folder, alone) = (tempfile::tempdir().unwrap(), run(&["eval", START], "").stdout);
    let text = format!("\u{feff}{START}\r{START} c0 \"Réti\";\r\n");
    let path = folder.path().join("positions.epd");
    fs::write(&path, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
    let mut command = std::process::Command::new(crate::support::PROGRAM);
    let output = command.arg("eval").stdin(fs::File::open(path).unwrap()).output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap(), alone.repeat(2));
}

#[test]
fn bench_ends_as_openbench_expects() {
    let stdout = run(&["bench", "--depth", "3"], "").stdout;
    let words: Vec<_> = stdout.lines().last().unwrap().split(' ').collect();
    assert!(
        matches!(words[..], [nodes, "nodes", speed, "nps"] if nodes.parse::<u64>().is_ok() && speed.parse::<u64>().is_ok())
    );
}

#[test]
#[ignore = "needs KIBITZER_SHARED and KIBITZER_NETS"]
fn raw_eval_prints_the_golden_values() {
    let golden =
        fs::read_to_string(outside("KIBITZER_SHARED").join("nnue/golden/sf16.tsv")).unwrap();
    let rows = golden.lines().skip(1).map(|row| row.split_once('\t').unwrap());
    let (fens, values): (Vec<_>, Vec<_>) = rows.unzip();
    let net = outside("KIBITZER_NETS").join("nn-5af11540bbfe.nnue");
    let ran = run(&["eval", "--raw", "--net", net.to_str().unwrap()], &fens.join("\n"));
    assert_eq!(ran.stdout.lines().collect::<Vec<_>>(), values);
}

#[test]
fn eval_reads_a_file_and_gives_the_results_of_games_that_are_over() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("positions.fen");
    let (path, alone) = (path.to_str().unwrap(), run(&["eval", START], "").stdout);
    assert!(run(&["eval", path], "").stderr.contains("os error 2"));
    let over =
        "R5k1/5ppp/8/8/8/8/8/6K1 b - -\n6k1/8/8/8/8/8/5PPP/r5K1 w - -\n7k/5Q2/8/8/8/8/8/K7 b - -";
    fs::write(path, format!("{over}\n{START}\nnonsense")).unwrap();
    let ran = run(&["eval", path], "");
    assert_eq!((ran.status, ran.stdout), (1, format!("1-0\n0-1\n1/2-1/2\n{alone}error\n")));
    assert!(ran.stderr.contains("positions.fen, line 5"), "{}", ran.stderr);
}

#[test]
fn bench_takes_its_depth_with_or_without_a_flag() {
    let nodes =
        |args: &[&str]| run(args, "").stdout.split(' ').next().unwrap().parse::<u64>().unwrap();
    assert_eq!(nodes(&["bench", "3"]), nodes(&["bench", "--depth", "3"]));
    assert!(nodes(&["bench", "2"]) < nodes(&["bench", "3"]));
}
