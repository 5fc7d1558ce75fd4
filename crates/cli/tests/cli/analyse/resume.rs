//! `--resume`.

use std::{
    fs,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use super::{AWKWARD, Folder, OPERA, analyse, assert_refused, clean};
use crate::support::{PROGRAM, Ran};

fn resume(input: &str, output: &str, flags: &[&str]) -> Ran {
    let nodes: &[&str] = if flags.contains(&"--nodes") { &[] } else { &["--nodes", "20"] };
    analyse(&[&[input, "--classical", "--resume", "-o", output], nodes, flags].concat(), "")
}

#[test]
fn a_file_cut_anywhere_goes_on_to_the_same_bytes() {
    let folder = Folder::new();
    let input = folder.write("in.pgn", AWKWARD);
    for name in ["a.pgn", "a.jsonl", "a.pgn.zst", "a.jsonl.gz"] {
        for flags in [&[][..], &["--shard", "1/2"]] {
            let output = folder.write(name, "");
            clean(resume(&input, &output, flags));
            let whole = fs::read(&output).unwrap();
            let spread = (0..whole.len()).step_by(whole.len() / 9);
            for end in spread.chain([1, 3]).chain(whole.len() - 4..=whole.len()) {
                folder.write(name, &whole[..end]);
                clean(resume(&input, &output, flags));
                assert!(fs::read(&output).unwrap() == whole, "{name} {flags:?} cut at {end}");
            }
            folder.write(name, [&whole[..], &[0; 99]].concat());
            if flags.is_empty() {
                clean(resume(&input, &output, flags));
                assert!(fs::read(&output).unwrap() == whole, "{name} with zeros");
            }
        }
    }
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 5, "a note was left behind");
}

#[test]
fn finished_games_are_kept_rather_than_analysed_again() {
    let folder = Folder::new();
    let (input, output) = (folder.write("in.pgn", AWKWARD), folder.path("a.pgn"));
    clean(resume(&input, &output, &[]));
    let marked = fs::read_to_string(&output).unwrap().replacen("[%eval ", "[%eval 7", 1);
    folder.write("a.pgn", &marked[..marked.len() - 9]);
    clean(resume(&input, &output, &["--jobs", "1", "--simd", "scalar"]));
    assert_eq!(fs::read_to_string(&output).unwrap(), marked);
}

#[test]
fn a_killed_run_knows_all_its_input_by_content() {
    let (folder, games) = (Folder::new(), fs::read_to_string(OPERA).unwrap().repeat(12));
    let (input, output) = (folder.write("in.pgn", &games), folder.path("a.jsonl.zst"));
    let flags = ["--nodes", "500"];
    let mut command = Command::new(PROGRAM);
    command.args(["analyse", &input, "--classical", "-o", &output, "--jobs", "1"]).args(flags);
    let mut child = command.stdin(Stdio::null()).spawn().unwrap();
    let has = |path: &str, bytes| fs::metadata(path).is_ok_and(|about| about.len() > bytes);
    let note = || fs::read_to_string(folder.path(".a.jsonl.zst.unfinished")).unwrap_or_default();
    while !(has(&output, 0) && note().matches('\n').count() == 2) {
        assert!(child.try_wait().unwrap().is_none(), "the run ended before it could be killed");
        thread::sleep(Duration::from_millis(1));
    }
    child.kill().unwrap();
    child.wait().unwrap();

    let killed = fs::read(&output).unwrap();
    folder.write("in.pgn", games.clone() + "1. e4 *");
    assert_refused(resume(&input, &output, &flags), "other input");
    assert!(fs::read(&output).unwrap() == killed);

    let moved = folder.write("moved.zst", zstd::encode_all(games.as_bytes(), 1).unwrap());
    let unbroken = folder.path("b.jsonl.zst");
    clean(resume(&moved, &output, &flags));
    clean(resume(&moved, &unbroken, &flags));
    assert!(fs::read(output).unwrap() == fs::read(unbroken).unwrap());
}

#[test]
fn another_run_is_refused_and_its_file_stays() {
    let folder = Folder::new();
    let input = folder.write("in.pgn", AWKWARD);
    let other_move = folder.write("move.pgn", AWKWARD.replace("3. e4", "3. e3"));
    let other_tag = folder.write("tag.pgn", AWKWARD.replace("Réti", "Reti"));
    let shorter = folder.write("short.pgn", AWKWARD.split_once("[FEN").unwrap().0);
    let longer = folder.write("long.pgn", format!("{AWKWARD}\n1. b3 *"));
    for (name, format) in [("a.pgn", "jsonl"), ("a.jsonl.zst", "pgn")] {
        let (output, shard) = (folder.path(name), folder.path(&format!("shard-{name}")));
        clean(resume(&input, &output, &[]));
        clean(resume(&input, &shard, &["--shard", "1/2"]));
        for (input, output, flags, reason) in [
            (&input, &output, &["--nodes", "21"][..], "position=20 multipv=1 hash=1\", not"),
            (&input, &output, &["--strategy", "independent"], "settings"),
            (&input, &output, &["--format", format], "another format"),
            (&input, &output, &["--shard", "1/2"], "it is a whole run, not shard 1/2"),
            (&input, &shard, &["--shard", "2/2"], "it is shard 1/2, not shard 2/2"),
            (&other_move, &output, &[], "its game 3 is not"),
            (&other_tag, &output, &[], "its game 3 is not"),
            (&shorter, &output, &[], "its game 2 is not"),
            (&longer, &shard, &["--shard", "1/2"], "other input"),
        ] {
            let before = fs::read(output).unwrap();
            assert_refused(resume(input, output, flags), reason);
            assert!(fs::read(output).unwrap() == before, "{reason}");
        }
    }
}

#[test]
fn a_file_that_is_not_ours_is_never_cut() {
    let (folder, game) = (Folder::new(), fs::read(OPERA).unwrap());
    let compressed = zstd::encode_all(&game[..], 1).unwrap();
    for content in [&b"x"[..], b"precious", b"precious\n", b"{}\n", b"\0\0x", &game, &compressed] {
        for name in ["a.pgn", "a.jsonl", "a.pgn.zst", "a.pgn.gz"] {
            let output = folder.write(name, content);
            assert_refused(resume(OPERA, &output, &[]), "cannot resume");
            assert_eq!(fs::read(output).unwrap(), content);
        }
    }
    assert_eq!(resume(OPERA, "-", &["--format", "pgn"]).status, 2);
}
