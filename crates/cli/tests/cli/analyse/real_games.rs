//! Real games and a real network, checked by python-chess.

use std::{env, fs, path::Path, process::Command, sync::LazyLock};

use super::{Folder, OPERA, analyse, assert_refused, clean, json_lines};
use crate::support::{outside, run};

const LICHESS: &str = "data/games/lichess-2025-05.pgn";

/// The Lichess games as JSON Lines: from the file in `KIBITZER_REVIEWS`, or analysed with few nodes.
pub fn reviewed_games() -> &'static str {
    static REVIEWS: LazyLock<String> = LazyLock::new(|| reviews_with(&[]));
    &REVIEWS
}

/// The same with other flags.
pub fn reviews_with(flags: &[&str]) -> String {
    if let Some(path) = env::var_os("KIBITZER_REVIEWS") {
        return fs::read_to_string(path).unwrap();
    }
    let games = outside("KIBITZER_SHARED").join(LICHESS);
    clean(analyse(&[&[games.to_str().unwrap(), "--format", "jsonl"], flags].concat(), ""))
}

/// What one of the scripts in this folder prints.
pub fn python(script: &str, args: &[&str]) -> String {
    let script = format!("{}/tests/cli/analyse/{script}", env!("CARGO_MANIFEST_DIR"));
    let output = Command::new(outside("KIBITZER_PYTHON")).arg(script).args(args).output().unwrap();
    assert!(output.status.success(), "{args:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Analyses a file, and has python-chess compare the result with it. Gives the number of games.
fn read_back(original: &Path, flags: &[&str]) -> usize {
    let annotated = tempfile::Builder::new().suffix(".pgn").tempfile().unwrap();
    let paths = [original, annotated.path()].map(|path| path.to_str().unwrap());
    clean(analyse(&[&[paths[0], "-o", paths[1]], flags].concat(), ""));
    python("read_back.py", &paths).trim().parse().unwrap()
}

#[test]
#[ignore = "needs KIBITZER_SHARED and KIBITZER_PYTHON"]
fn python_chess_reads_the_lichess_games_back() {
    let games = outside("KIBITZER_SHARED").join(LICHESS);
    assert_eq!(read_back(&games, &["--nodes", "20", "--chunk", "5", "--overlap", "1"]), 438);
}

#[test]
#[ignore = "needs KIBITZER_SHARED and KIBITZER_PYTHON"]
fn python_chess_reads_the_corpus_back() {
    // python-chess miscounts the games of these two originals.
    let miscounted = ["lichess_broadcast_tags_only.pgn", "null_move_bad_tag.pgn"];
    let mut games = 0;
    for entry in fs::read_dir(outside("KIBITZER_SHARED").join("data/pgn")).unwrap() {
        let path = entry.unwrap().path();
        if miscounted.iter().any(|name| path.ends_with(name)) {
            clean(analyse(&[path.to_str().unwrap()], ""));
        } else if path.extension().unwrap() == "pgn" {
            games += read_back(&path, &["--nodes", "50"]);
        }
    }
    assert_eq!(games, 62);
}

#[test]
#[ignore = "needs KIBITZER_SHARED and a network in KIBITZER_NETS"]
fn jobs_and_back_ends_give_the_same_bytes() {
    let all = fs::read_to_string(outside("KIBITZER_SHARED").join(LICHESS)).unwrap();
    let twenty = &all[..all.match_indices("[Event ").nth(20).unwrap().0];
    let net = outside("KIBITZER_NETS").join("nn-5af11540bbfe.nnue");
    let with = |jobs, simd| {
        let engine = ["--net", net.to_str().unwrap(), "--jobs", jobs, "--simd", simd];
        let search = ["-", "--nodes", "100", "--chunk", "5", "--overlap", "1", "--format", "jsonl"];
        clean(analyse(&[&engine[..], &search].concat(), twenty))
    };
    let first = with("1", "auto");
    assert_eq!(json_lines(&first).len(), 20);
    assert!(first == with("2", "auto"), "the number of jobs changed the output");
    assert!(first == with("2", "scalar"), "the back end changed the output");
    for line in first.lines() {
        assert_eq!(kibitzer_report::Report::from_json(line).unwrap().to_json(), line);
    }
}

#[test]
#[ignore = "needs KIBITZER_SHARED"]
fn the_corpus_is_verified_and_resumed_in_both_formats() {
    let corpus = fs::read_dir(outside("KIBITZER_SHARED").join("data/pgn")).unwrap();
    let paths = corpus.map(|entry| entry.unwrap().path().into_os_string().into_string().unwrap());
    let paths: Vec<_> = paths.filter(|path| path.ends_with(".pgn")).collect();
    let folder = Folder::new();
    for output in ["all.pgn", "all.jsonl"].map(|name| folder.path(name)) {
        let mut flags = vec!["--resume", "--nodes", "30", "--multipv", "2", "-o", &output];
        flags.extend(paths.iter().map(String::as_str));
        clean(analyse(&flags, ""));
        let whole = fs::read(&output).unwrap();
        clean(analyse(&flags, ""));
        assert!(fs::read(&output).unwrap() == whole);
        clean(run(&["verify", &output, "--sample", "all"], ""));
    }
}

#[test]
#[ignore = "needs a network in KIBITZER_NETS"]
fn a_network_goes_by_its_content() {
    let (folder, net) = (Folder::new(), outside("KIBITZER_NETS").join("nn-37f18f62d772.nnue"));
    let (copy, output) = (folder.write("renamed", fs::read(&net).unwrap()), folder.path("a.pgn"));
    clean(analyse(&[OPERA, "--net", &copy, "-o", &output], ""));
    clean(run(&["verify", &output, "--net", net.to_str().unwrap()], ""));
    assert_refused(run(&["verify", &output], ""), "analysed with network \"nn-37f18f62d772 (");
}

#[test]
#[ignore = "needs KIBITZER_STOCKFISH"]
fn an_outside_engines_file_is_resumed_and_verified() {
    let (folder, engine) = (Folder::new(), outside("KIBITZER_STOCKFISH"));
    let engine = ["--engine", engine.to_str().unwrap(), "--option", "Use NNUE=false"];
    let flags = [&engine[..], &["-", "--format", "pgn"]].concat();
    let output = folder.write("a.pgn", clean(analyse(&flags, "1. e4 * 1. c4 *")));
    let resume = |pgn| analyse(&[&flags[..], &["--resume", "-o", &output]].concat(), pgn);
    assert_refused(resume("1. e4 * 1. d4 * 1. c4 *"), "its game 2 is not the one that is due");
    clean(resume("1. e4 * 1. c4 * 1. f4 *"));
    let verdict = clean(run(&[&["verify", &output], &engine[..]].concat(), ""));
    assert!(verdict.contains("again: 3 ") && verdict.contains("Use NNUE=false"), "{verdict}");
}
