//! Files, links and pipes.

use std::{
    fs::{self, File},
    io::{self, Write},
    process::{Command, Stdio},
};

use super::{Folder, OPERA, analyse, assert_refused, clean};
use crate::support::{PROGRAM, outside};

#[test]
fn the_extension_picks_the_format() {
    let folder = tempfile::tempdir().unwrap();
    for (name, start) in [
        ("a.pgn", "[Event"),
        ("a.jsonl", "{\"version\":2"),
        ("a.html", "<!doctype"),
        ("a", "Game 1"),
    ] {
        let path = folder.path().join(name);
        assert_eq!(clean(analyse(&[OPERA, "-o", path.to_str().unwrap()], "")), "");
        assert!(fs::read_to_string(path).unwrap().starts_with(start));
    }
}

#[test]
fn an_unknown_extension_gets_text_and_a_warning() {
    let folder = Folder::new();
    let path = folder.path("a.xlsx");
    let ran = analyse(&[OPERA, "-o", &path], "");
    assert!(ran.status == 0 && ran.stderr.contains(".xlsx names no format"), "{}", ran.stderr);
    assert!(fs::read_to_string(&path).unwrap().starts_with("Game 1"));
    clean(analyse(&[OPERA, "-o", &path, "--format", "text"], ""));
}

#[test]
fn the_output_never_replaces_an_input() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("a.pgn"), "1. e4 *").unwrap();
    fs::hard_link(path("a.pgn"), path("hard.pgn")).unwrap();
    std::os::unix::fs::symlink("a.pgn", path("soft.pgn")).unwrap();
    for args in [
        &["a.pgn", "-o", "./a.pgn"][..],
        &[OPERA, "a.pgn", "-o", "hard.pgn"],
        &["a.pgn", "-o", "soft.pgn"],
        &["soft.pgn", "-o", "a.pgn"],
        &["-", "-o", "a.pgn"],
        &["a.pgn"],
    ] {
        let mut command = Command::new(PROGRAM);
        command.arg("analyse").args(args).current_dir(&folder);
        command.stdin(File::open(path("a.pgn")).unwrap());
        command.stdout(File::options().append(true).open(path("a.pgn")).unwrap());
        let output = command.output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{args:?}");
        assert!(String::from_utf8(output.stderr).unwrap().contains("same file"), "{args:?}");
        assert_eq!(fs::read_to_string(path("a.pgn")).unwrap(), "1. e4 *", "{args:?}");
    }
}

#[test]
#[ignore = "needs a network in KIBITZER_NETS"]
fn the_output_never_replaces_the_network() {
    let folder = tempfile::tempdir().unwrap();
    let net = folder.path().join("my net.nnue");
    let size = fs::copy(outside("KIBITZER_NETS").join("nn-37f18f62d772.nnue"), &net).unwrap();
    let net = net.to_str().unwrap();
    let ran = analyse(&[OPERA, "--net", net, "-o", net], "");
    assert!(ran.status == 1 && ran.stderr.contains("same file"), "{}", ran.stderr);
    assert_eq!(fs::metadata(net).unwrap().len(), size);
}

#[test]
fn a_run_that_cannot_start_names_the_file_and_keeps_the_old_output() {
    let folder = tempfile::tempdir().unwrap();
    let [old, missing, net, empty] = ["old.pgn", "missing.pgn", "my net.bin", "empty"]
        .map(|name| folder.path().join(name).into_os_string().into_string().unwrap());
    fs::write(&old, "precious").unwrap();
    fs::write(&net, "no network").unwrap();
    fs::create_dir(&empty).unwrap();
    for args in [[OPERA, OPERA, &missing], [OPERA, OPERA, &empty], [OPERA, "--net", &net]] {
        let ran = analyse(&[&args[..], &["-o", &old]].concat(), "");
        assert!(ran.status == 1 && ran.stderr.contains(args[2]), "{}", ran.stderr);
        assert_eq!(fs::read_to_string(&old).unwrap(), "precious");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_one_clear_error() {
    let ran = analyse(&[OPERA, OPERA, "-o", "/dev/full"], "");
    assert_eq!((ran.status, ran.stderr.lines().count()), (1, 1));
    assert!(ran.stderr.starts_with("kibitzer: cannot write to /dev/full: No space"));
}

#[test]
fn a_closed_pipe_ends_an_endless_run_quietly() {
    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    let mut command = Command::new(PROGRAM);
    command.args(["analyse", "-", "--nodes", "100"]);
    let mut child =
        command.stdin(Stdio::piped()).stdout(writer).stderr(Stdio::piped()).spawn().unwrap();
    let mut games = child.stdin.take().unwrap();
    while games.write_all(b"1. e4 e5 *\n\n").is_ok() {}
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
#[ignore = "needs KIBITZER_PYTHON to open a terminal"]
fn a_terminal_gets_a_progress_bar_and_colours() {
    for (no_color, is_colored) in [("", true), ("1", false)] {
        let mut command = Command::new(outside("KIBITZER_PYTHON"));
        command.args(["-c", "import pty, sys; pty.spawn(sys.argv[1:])"]);
        command.env("TERM", "xterm").env("NO_COLOR", no_color);
        let output = command.args([PROGRAM, "analyse", OPERA, "--nodes", "300"]).output().unwrap();
        let screen = String::from_utf8(output.stdout).unwrap();
        assert!(screen.contains(" positions, ") && screen.contains("Result: 1-0"), "{screen}");
        assert_eq!(screen.contains("\x1b[32m17. Rd8#"), is_colored, "{screen}");
    }
}

#[test]
fn compression_is_read_by_content_and_written_by_name() {
    let (folder, game) = (Folder::new(), fs::read(OPERA).unwrap());
    let frame = zstd::encode_all(&game[..], 19).unwrap();
    let skippable = [0x50, 0x2a, 0x4d, 0x18, 1, 0, 0, 0, 7];
    let input = folder.write("games", [&skippable[..], &frame, &skippable, &frame].concat());
    let output = folder.path("out.PGN.zst");
    clean(analyse(&[&input, "-o", &output], ""));
    let plain = clean(analyse(&[OPERA, OPERA, "--format", "pgn"], ""));
    assert_eq!(zstd::decode_all(File::open(output).unwrap()).unwrap(), plain.as_bytes());

    let gzipped = folder.path("out.jsonl.gz");
    clean(analyse(&[&input, "-o", &gzipped], ""));
    assert!(fs::read(&gzipped).unwrap().starts_with(b"\x1f\x8b"));
    assert_eq!(clean(crate::support::run(&["report", &gzipped, "--format", "pgn"], "")), plain);

    let cut = folder.write("cut.pgn.zst", [&frame, &frame, &frame[..50]].concat());
    let ran = analyse(&[&cut], "");
    assert!(ran.stdout.starts_with("Game 1"));
    assert_refused(ran, "cut.pgn.zst: incomplete frame");
}

#[test]
fn a_file_that_another_run_is_writing_is_left_alone() {
    let folder = Folder::new();
    let output = folder.write("out.pgn", "busy");
    let held = File::open(&output).unwrap();
    held.lock().unwrap();
    assert_refused(analyse(&[OPERA, "-o", &output], ""), "another run is writing it");
    assert_eq!(fs::read(output).unwrap(), b"busy");
}
