//! `data`, `train` and `net calibrate`.

use std::{
    fs,
    path::Path,
    process::{Child, Command, Stdio},
    thread,
    time::Duration,
};

use crate::support::{PROGRAM, Ran, run};

const GAMES: &str = "1. e4 e5 2. Nf3 Nc6 1-0\n\n1. d4 d9 *\n\n1. c4 c5 2. g3 g6 0-1\n";

/// Runs words, in which `@` stands for a folder.
fn run_in(folder: &Path, line: &str) -> Ran {
    let words: Vec<String> = line.split(' ').map(|word| within(folder, word)).collect();
    run(&words.iter().map(String::as_str).collect::<Vec<_>>(), "")
}

fn start_in(folder: &Path, line: &str) -> Child {
    let words = line.split(' ').map(|word| within(folder, word));
    Command::new(PROGRAM).args(words).stdout(Stdio::null()).spawn().unwrap()
}

fn within(folder: &Path, word: &str) -> String {
    word.replace('@', &format!("{}/", folder.display()))
}

#[track_caller]
fn succeed(folder: &Path, line: &str) -> String {
    let ran = run_in(folder, line);
    assert_eq!((ran.status, ran.stderr.as_str()), (0, ""), "{line}");
    ran.stdout
}

#[test]
fn shards_and_resumed_runs_give_the_same_records() {
    let scratch = tempfile::tempdir().unwrap();
    let (at, data) = (scratch.path(), "data --classical --duplicate-filter 0 --validation 0 -o");
    let records = |name: &str| fs::read(at.join(name).join("training.bin")).unwrap();
    succeed(at, &format!("{data} @whole --games 2 --jobs 2"));
    succeed(at, &format!("{data} @first --games 1 --shard 1/2"));
    succeed(at, &format!("{data} @second --games 1 --shard 2/2"));
    assert!([records("first"), records("second")].concat() == records("whole"));

    succeed(at, &format!("{data} @grown --positions 1 --resume"));
    assert!(succeed(at, &format!("{data} @grown --games 2 --resume")).starts_with("2 games: "));
    assert!(records("grown") == records("whole"));
}

#[test]
fn killed_data_goes_on_without_a_flag_and_drops_nothing_foreign() {
    let scratch = tempfile::tempdir().unwrap();
    let (at, data) = (scratch.path(), "data --classical --duplicate-filter 1 -j1 -o");
    let records = at.join("cut/training.bin");
    let mut child = start_in(at, &format!("{data} @cut --games 100M"));
    while !records.metadata().is_ok_and(|it| it.len() > 0) {
        assert!(child.try_wait().unwrap().is_none());
        thread::sleep(Duration::from_millis(2));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    let manifest: serde_json::Value =
        serde_json::from_slice(&fs::read(at.join("cut/manifest.json")).unwrap()).unwrap();
    let games = manifest["counts"]["games"].as_u64().unwrap() + 2;
    let refuses_with = |added: &[u8]| {
        let own = fs::read(&records).unwrap();
        let longer = [&own, added].concat();
        fs::write(&records, &longer).unwrap();
        let ran = run_in(at, &format!("{data} @cut --games {games} --resume"));
        assert!(ran.stderr.contains("something was added"), "{}", ran.stderr);
        assert!(fs::read(&records).unwrap() == longer);
        fs::write(&records, own).unwrap();
    };
    refuses_with(GAMES.as_bytes());
    for name in ["cut", "whole"] {
        succeed(at, &format!("{data} @{name} --games {games}"));
    }
    let whole = fs::read(at.join("whole/training.bin")).unwrap();
    assert!(fs::read(&records).unwrap() == whole);
    refuses_with(&whole);
}

#[test]
fn games_of_a_file_are_labelled_by_an_outside_engine() {
    let scratch = tempfile::tempdir().unwrap();
    let at = scratch.path();
    fs::write(at.join("games.pgn"), GAMES).unwrap();
    let line =
        format!("data @games.pgn -o @data --validation 0 --label-nodes 50 --engine {PROGRAM}")
            + " --hidden-option Password=sesame";
    let ran = run_in(at, &line);
    assert_eq!(ran.status, 1);
    assert!(ran.stderr.contains("games.pgn: line 3: game 2"), "{}", ran.stderr);
    assert_eq!(
        ran.stdout,
        "3 games: 10 training and 0 validation positions, 2 duplicates dropped\n"
    );

    let manifest = fs::read_to_string(at.join("data/manifest.json")).unwrap();
    assert!(manifest.contains("Password") && !manifest.contains("sesame"));
    let other = format!("{} --resume", line.replace("sesame", "other"));
    assert!(run_in(at, &other).stderr.contains("made with option Password"));

    fs::write(at.join("games.pgn"), GAMES.replace("g3", "g4")).unwrap();
    assert!(run_in(at, &format!("{line} --resume")).stderr.contains("made with input"));
}

#[test]
fn a_killed_run_resumes_to_the_same_file() {
    let scratch = tempfile::tempdir().unwrap();
    let (at, train) = (scratch.path(), "train --classical --width 32 --positions 20k --batch 500");
    let table = succeed(at, &format!("{train} -o @whole.nnue --plot @loss.svg --jobs 2"));
    assert!(table.lines().last().unwrap().trim_start().starts_with("20000 "), "{table}");
    assert!(fs::read_to_string(at.join("loss.svg")).unwrap().contains("training"));

    let again = format!("{train} -o @broken.nnue --jobs 1");
    let mut child = start_in(at, &format!("{again} --checkpoint-every 0"));
    let checkpoint = at.join("broken.nnue.checkpoint");
    let has_stepped = |bytes: Vec<u8>| !bytes[..600].windows(10).any(|it| it == b"\"steps\":0,");
    while !fs::read(&checkpoint).is_ok_and(has_stepped) {
        assert!(child.try_wait().unwrap().is_none(), "it ended before it could be killed");
        thread::sleep(Duration::from_millis(2));
    }
    child.kill().and_then(|()| child.wait()).unwrap();

    assert!(run_in(at, &format!("{again} --weight-decay 0")).stderr.contains("was made with"));
    assert!(!at.join("broken.nnue").exists());
    succeed(at, &again);
    assert!(run_in(at, &format!("{again} --resume")).stderr.contains("add --overwrite"));
    assert!(fs::read(at.join("whole.nnue")).unwrap() == fs::read(at.join("broken.nnue")).unwrap());
    assert!(!checkpoint.exists());
}

#[test]
fn a_calibration_stays_with_its_network() {
    let scratch = tempfile::tempdir().unwrap();
    let at = scratch.path();
    fs::write(at.join("in.nnue"), kibitzer::net::BYTES).unwrap();
    succeed(at, "data -o @games --played --random-moves 0 --games 80");
    let fitted = succeed(at, "net calibrate @in.nnue @out.nnue @games");
    assert!(!succeed(at, "net info @in.nnue").contains(&fitted));
    succeed(at, "net export @out.nnue @out.nnue --description renamed --overwrite");
    assert!(succeed(at, "net info @out.nnue").contains(&fitted), "{fitted}");
}

#[test]
fn mistakes_are_named() {
    let scratch = tempfile::tempdir().unwrap();
    let at = scratch.path();
    fs::write(at.join("junk.bin"), [7; 64]).unwrap();
    succeed(at, "data --classical -o @data --games 1");
    for (line, status, words) in [
        ("data -o @new", 2, "--games or --positions"),
        ("data -o @new --games 1 --rate 2", 2, "0 to 1"),
        ("data -o @new --games 1 --engine x", 2, "--label-nodes"),
        ("data -o @new - --resume", 2, "not pipes"),
        ("data -o @new @missing.pgn", 1, "missing.pgn"),
        ("data -o @data --games 2 --classical", 1, "give --resume"),
        ("data -o @data --games 2 --resume", 1, "made with teacher \"classical\""),
        ("train @data -o @new --width 50", 2, "multiple of 32"),
        ("train @junk.bin -o @junk.bin", 1, "same file"),
        ("train @data -o @new --plot @data/../new", 2, "a file of their own"),
        ("train @data -o @new --plot @new.checkpoint", 2, "a file of their own"),
        ("train --classical -o @new --plot @new.data/training.bin", 1, "cannot write to"),
        ("train @data -o -", 2, "must be a file"),
        ("train @junk.bin -o @new", 1, "junk.bin: record 1 at byte 0"),
        ("train @data -o @nowhere/new", 1, "nowhere"),
    ] {
        let ran = run_in(at, line);
        assert_eq!(ran.status, status, "{line}: {}", ran.stderr);
        assert!(ran.stderr.contains(words), "{line}: {}", ran.stderr);
    }
    assert!(!at.join("new").exists());
}

#[test]
fn no_output_replaces_an_input() {
    let scratch = tempfile::tempdir().unwrap();
    let at = scratch.path();
    succeed(at, "data --classical -o @d --games 1");
    let inputs = ["d/training.bin", "d/validation.bin", "d/manifest.json", "x.checkpoint"];
    fs::write(at.join(inputs[3]), kibitzer::net::BYTES).unwrap();
    let contents = || inputs.map(|name| fs::read(at.join(name)).unwrap());
    let before = contents();
    for line in [
        "train @d -o @d/training.bin",
        "train @d -o @d/../d/manifest.json",
        "train @d -o @n --plot @d/validation.bin",
        "train --net @x.checkpoint -o @x --resume",
        "train @d --start @x.checkpoint -o @x --resume",
        "data @d/training.bin -o @d --resume",
    ] {
        let ran = run_in(at, &format!("{line} --positions 1"));
        assert!(ran.status == 1 && ran.stderr.contains("same file"), "{line}: {}", ran.stderr);
    }
    assert!(contents() == before);
    assert_eq!(fs::read_dir(at).unwrap().count(), 2);
}

#[test]
fn a_run_keeps_others_out_and_the_old_network_until_its_end() {
    let scratch = tempfile::tempdir().unwrap();
    let (at, train) =
        (scratch.path(), "train @d -o @n --width 32 --batch 50 --overwrite --positions");
    succeed(at, "data --classical -o @d --games 1");
    fs::write(at.join("n"), kibitzer::net::BYTES).unwrap();
    let mut first = start_in(at, &format!("{train} 100G -j1"));
    while !at.join("n.checkpoint").exists() {
        assert!(first.try_wait().unwrap().is_none());
        thread::sleep(Duration::from_millis(2));
    }
    let second = run_in(at, &format!("{train} 1"));
    first.kill().and_then(|()| first.wait()).unwrap();
    assert!(second.stderr.contains("another run is writing it"), "{}", second.stderr);
    assert!(fs::read(at.join("n")).unwrap() == kibitzer::net::BYTES);
}

#[cfg(target_os = "linux")]
#[test]
fn too_little_memory_is_an_error() {
    let scratch = tempfile::tempdir().unwrap();
    let at = scratch.path();
    succeed(at, "data --classical -o @d --games 1");
    for line in [
        "data --classical -o @big --games 1 --duplicate-filter 2000",
        "data --classical -o @wide --games 1 --jobs 1024",
        "train --classical -o @n --positions 4G",
        "train @d -o @n --width 2048 --batch 65536 --kings squares",
    ] {
        let mut shell = Command::new("sh");
        shell.args(["-c", r#"ulimit -v 1000000 && exec "$@""#, "sh", PROGRAM]);
        let ran = shell.args(line.split(' ').map(|word| within(at, word))).output().unwrap();
        let said = String::from_utf8_lossy(&ran.stderr);
        assert!(ran.status.code() == Some(1) && said.contains("MiB of memory"), "{line}: {said}");
    }
    assert!(!at.join("big").exists() && !at.join("n.checkpoint").exists());
}
