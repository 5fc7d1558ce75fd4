//! `--engine` and `--option`.

use crate::support::{PROGRAM, Ran, outside, run};

/// Castling, a null move and a mate, then a game of Chess960.
const GAMES: &str = "1. e4 e5 2. Bc4 Nc6 3. Nh3 a6 4. O-O -- 5. Qh5 Nf6 6. Qxf7# 1-0\n\n\
    [Variant \"Chess960\"]\n[FEN \"1r3k1r/8/8/8/8/8/8/1R3K1R w HBhb - 0 1\"]\n\n1. O-O+ Kg7 *\n";

fn analyse(flags: &[&str]) -> Ran {
    run(&[&["analyse", "-", "--nodes", "2000", "--format", "jsonl"], flags].concat(), GAMES)
}

fn assert_analyses(program: &str) {
    let [one, two] = ["1", "2"].map(|jobs| {
        analyse(&["--engine", program, "--option", "Move Overhead=5", "--multipv", "2", "-j", jobs])
    });
    assert_eq!((one.status, one.stdout.lines().count()), (0, 2), "{}", one.stderr);
    assert!(one.stdout.contains(r#"{"mate":1}"#) && one.stdout.contains(r#""best":"h5f7""#));
    assert_eq!(one.stdout, two.stdout);
}

#[test]
fn analyses_with_itself_as_an_outside_engine() {
    assert_analyses(PROGRAM);
}

#[test]
#[ignore = "needs Stockfish in KIBITZER_STOCKFISH"]
fn analyses_with_stockfish() {
    assert_analyses(outside("KIBITZER_STOCKFISH").to_str().unwrap());
}

#[test]
fn bad_engine_flags_are_refused() {
    for (flags, status, error) in [
        (&["--engine", "./no such engine"][..], 1, "cannot run"),
        (&["--engine", PROGRAM, "--option", "Contempt=9"], 1, r#"no option "Contempt""#),
        (&["--engine", PROGRAM, "--option", "Hash"], 2, "NAME=VALUE"),
        (&["--engine", PROGRAM, "--classical"], 2, "cannot be used with"),
        (&["--option", "Hash=1"], 2, "--engine"),
    ] {
        let ran = analyse(flags);
        assert!(ran.status == status && ran.stderr.contains(error), "{}", ran.stderr);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_hung_engine_does_not_outlive_a_killed_program() {
    use std::{fs, process::Command, thread, time::Duration};

    let eventually = |condition: &dyn Fn() -> bool| {
        (0..6000).any(|_| {
            thread::sleep(Duration::from_millis(5));
            condition()
        })
    };
    let folder = tempfile::tempdir().unwrap();
    let file = |name| folder.path().join(name);
    fs::write(file("games.pgn"), GAMES).unwrap();
    fs::write(file("text"), "#!/bin/sh\nsleep 600 & echo $! > draft; mv draft pid; wait\n")
        .unwrap();
    // A file that this process has written may be held open by another test's fork, and not run.
    let installed = Command::new("install").arg(file("text")).arg(file("hang")).status();
    assert!(installed.unwrap().success());

    let arguments = ["analyse", "games.pgn", "--engine", "./hang"];
    let mut program = Command::new(PROGRAM).args(arguments).current_dir(&folder).spawn().unwrap();
    let started = eventually(&|| file("pid").exists());
    program.kill().unwrap();
    program.wait().unwrap();
    assert!(started);
    let state = format!("/proc/{}/stat", fs::read_to_string(file("pid")).unwrap().trim());
    assert!(eventually(&|| !fs::read_to_string(&state).is_ok_and(|text| !text.contains(") Z"))));
}
