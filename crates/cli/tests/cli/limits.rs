//! Input past each limit, a full disk and a closed pipe, under caps on memory and processor time.

use std::{
    fs::{self, File},
    io,
    path::Path,
    process::{Command, Stdio},
};

use crate::support::PROGRAM;

const GAME: &str = "[White \"Sound\"]\n\n1. e4 e5 *\n\n";
const ANALYSE: &str = "analyse --nodes 1 --jobs 1 --classical";

/// The exit status and the two outputs. A cap that is reached ends in a signal, and so in a panic.
fn capped(folder: &Path, words: &str, stdout: impl Into<Stdio>) -> (i32, String, String) {
    let mut command = Command::new("sh");
    command.args(["-c", r#"ulimit -v 1000000 && ulimit -t 60 && exec "$@""#, "sh", PROGRAM]);
    let output =
        command.args(words.split(' ')).current_dir(folder).stdout(stdout).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert!(!stderr.contains("panicked") && stderr.len() < 2000, "{words}: {stderr}");
    (output.status.code().unwrap_or_else(|| panic!("{words}: killed: {stderr}")), stdout, stderr)
}

#[test]
fn a_game_past_a_limit_is_refused_and_the_next_is_analysed() {
    let folder = tempfile::tempdir().unwrap();
    let tags: String = (0..1001).map(|number| format!("[Tag{number} \"\"]\n")).collect();
    for (text, words) in [
        (format!("1. e4 {}", " ".repeat(5 << 20)), "4194304 bytes"),
        (format!("1. e4 {}", format!("{{{}}}\n", "x".repeat(1 << 19)).repeat(9)), "4194304 bytes"),
        (format!("1. e4 {{{}}}", "long words\n".repeat(100_000)), "bytes in a comment"),
        (format!("[Event \"{}\"]\n1. e4", "x".repeat(17 << 10)), "16384 bytes"),
        (tags + "1. e4", "1000 tags"),
        (format!("1. {}", "Nf3 Nf6 Ng1 Ng8\n".repeat(5001)), "20000 plies"),
        (format!("1. e4 {}", "(d4)\n".repeat(50_001)), "100000 moves"),
        (format!("1. e4 {}", "(d4\n".repeat(100_000)), "128"),
    ] {
        fs::write(folder.path().join("in.pgn"), format!("{text} *\n\n{GAME}")).unwrap();
        let (status, stdout, stderr) =
            capped(folder.path(), &format!("{ANALYSE} in.pgn"), Stdio::piped());
        assert!(
            status == 1 && stderr.contains(words) && stdout.contains("Sound"),
            "{words}: {stderr}"
        );
    }
}

#[test]
fn input_that_expands_beyond_reason_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let frame = zstd::encode_all(&vec![b'x'; 16 << 20][..], 1).unwrap();
    let bytes = [zstd::encode_all(GAME.as_bytes(), 1).unwrap(), frame.repeat(4096)].concat();
    fs::write(folder.path().join("in.pgn.zst"), bytes).unwrap();
    for flags in ["", " -o out.pgn --resume"] {
        let words = format!("{ANALYSE} in.pgn.zst{flags}");
        let (status, _, stderr) = capped(folder.path(), &words, Stdio::piped());
        assert!(status == 1 && stderr.contains("1000 times its size"), "{stderr}");
    }
}

#[test]
fn a_table_that_cannot_be_had_and_endless_input_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.pgn"), GAME).unwrap();
    for (words, message) in [
        (format!("{ANALYSE} in.pgn --hash 4096"), "4096 MiB"),
        (format!("{ANALYSE} in.pgn --hash 9999999"), "1 to 262144 MiB"),
        (format!("{ANALYSE} /dev/zero"), "/dev/zero"),
        ("net info /dev/zero".into(), "/dev/zero"),
        ("match --nodes 1 --games 2 --book /dev/zero".into(), "longer than 65536 bytes"),
        ("merge /dev/zero".into(), "/dev/zero"),
    ] {
        let (status, _, stderr) = capped(folder.path(), &words, Stdio::piped());
        assert!(status == 1 && stderr.contains(message), "{words}: {status}, {stderr}");
    }
}

#[test]
fn a_full_disk_is_an_error_and_a_closed_pipe_is_not() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.pgn"), GAME).unwrap();
    let analyses =
        ["text", "pgn", "jsonl", "html"].map(|it| format!("{ANALYSE} in.pgn --format {it}"));
    let others = [
        "eval 4k3/8/8/8/8/8/8/4K3 w - -",
        "perft 1",
        "bench --depth 1",
        "uci uci",
        "completions bash",
        "match --nodes 1 --games 2 --max-plies 2 --jobs 1 --quiet",
        "study in.pgn --make-reference 1 --jobs 1",
    ];
    for words in analyses.iter().map(String::as_str).chain(others) {
        let (status, _, stderr) = capped(folder.path(), words, File::create("/dev/full").unwrap());
        assert!(status == 1 && stderr.contains("No space left"), "{words}: {status}, {stderr}");
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let (status, _, stderr) = capped(folder.path(), words, writer);
        assert_eq!((status, stderr.as_str()), (0, ""), "{words}");
    }
}

#[test]
fn a_huge_line_of_json_and_a_flood_of_newlines_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let frame = |text: String| zstd::encode_all(text.as_bytes(), 1).unwrap();
    let line = [frame("{\"moves\":[".into()), frame("0,".repeat(1 << 20)).repeat(60)].concat();
    fs::write(folder.path().join("line.zst"), line).unwrap();
    for command in ["report", "merge", "verify"] {
        let (status, _, stderr) =
            capped(folder.path(), &format!("{command} line.zst"), Stdio::piped());
        assert!(status == 1 && stderr.contains("longer than 16777216 bytes"), "{stderr}");
    }
    fs::write(folder.path().join("lines.zst"), frame("\n".repeat(8 << 20))).unwrap();
    let (status, _, stderr) = capped(folder.path(), "games lines.zst", Stdio::piped());
    assert!(status == 1 && stderr.contains("1000 times its size"), "{stderr}");
}

#[test]
fn many_jobs_fit_under_the_cap() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.pgn"), GAME.repeat(100)).unwrap();
    fs::write(folder.path().join("big.pgn"), GAME.repeat(400_000)).unwrap();
    for words in ["games big.pgn --count -j 24", "analyse in.pgn --nodes 100 --hash 8 -j 24"] {
        let (status, _, stderr) = capped(folder.path(), words, Stdio::piped());
        assert_eq!((status, stderr.as_str()), (0, ""), "{words}");
    }
}
