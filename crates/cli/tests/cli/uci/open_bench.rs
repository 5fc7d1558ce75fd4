//! What OpenBench relies on.

use std::{collections::HashSet, fs, process::Command};

use kibitzer::{History, Position};

use super::session::{Session, write_network};
use crate::support::run;

fn genfens(arguments: &str) -> Vec<Position> {
    let ran = run(&[&format!("genfens {arguments}"), "quit"], "");
    assert_eq!(ran.status, 0);
    let parse = |line: &str| {
        let fen = line.strip_prefix("info string genfens ").expect(line);
        assert_eq!(fen.split(' ').count(), 6);
        fen.parse().unwrap()
    };
    ran.stdout.lines().map(parse).collect()
}

#[test]
fn genfens_gives_distinct_openings_by_seed() {
    let openings = genfens("12 seed 18446744073709551615 book None some extra=words");
    assert_eq!(openings.iter().collect::<HashSet<_>>().len(), 12);
    assert!(openings.iter().all(|position| History::from(position).ending().is_none()));
    assert_eq!(genfens("3 seed 18446744073709551615 book None"), openings[..3]);
    assert_ne!(genfens("3 seed 2 book None"), openings[..3]);
}

#[test]
fn genfens_starts_from_a_book_and_names_its_faults() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my book.epd");
    let line = "r3k3/pppp4/8/8/8/8/PPPP4/R3K3 b - - hmvc 12; fmvn 40;\r\n";
    fs::write(&path, format!("{line}\r\n")).unwrap();
    let arguments = format!("4 seed 1 book {} plies 3", path.display());
    let numbers: Vec<_> = genfens(&arguments).iter().map(Position::fullmove_number).collect();
    assert_eq!(numbers, [42; 4]);

    for (book, error) in [
        (format!("{line}nonsense"), "my book.epd: line 2: "),
        (String::new(), "the book is empty"),
        ("7k/5Q2/6K1/8/8/8/8/8 b - -".into(), "found no further"),
    ] {
        fs::write(&path, book).unwrap();
        let output = run(&[&format!("genfens {arguments}")], "").stdout;
        assert!(output.starts_with("info string error: ") && output.contains(error), "{output}");
    }
}

#[test]
fn bench_gives_the_signature_whatever_the_options() {
    let mut engine = Session::start();
    engine.send("setoption name Threads value 2\nsetoption name Skill Level value 1");
    let (over_uci, direct) = (engine.ask("bench 4"), run(&["bench", "--depth", "4"], "").stdout);
    let words: Vec<_> = over_uci.split(' ').collect();
    assert!(matches!(words[..], [_, "nodes", speed, "nps"] if speed.parse::<u64>().is_ok()));
    assert!(direct.starts_with(&format!("{} nodes ", words[0])));
}

#[test]
#[ignore = "needs make, and builds the program again"]
fn make_embeds_a_network() {
    let folder = tempfile::tempdir().unwrap();
    let (network, program) = (folder.path().join("my net.nnue"), folder.path().join("My-1"));
    write_network(&network);
    let made = Command::new("make")
        .args(["-j", "-C", concat!(env!("CARGO_MANIFEST_DIR"), "/../.."), "PROFILE=dev"])
        .arg(format!("TARGET_DIR={}/make", env!("CARGO_TARGET_TMPDIR")))
        .arg(format!("EXE={}", program.display()))
        .arg(format!("EVALFILE={}", network.display()))
        // Compiling is what takes the time here.
        .env("CARGO_PROFILE_DEV_OPT_LEVEL", "0")
        .output()
        .unwrap();
    assert!(made.status.success(), "{}", String::from_utf8_lossy(&made.stderr));

    let with_file = run(&["bench", "--depth", "2", "--net", network.to_str().unwrap()], "").stdout;
    let bytes = fs::read(&network).unwrap();
    fs::remove_file(&network).unwrap();
    let mut bench = Session::of(Command::new(&program).args(["bench", "--depth", "2"]));
    assert_eq!(bench.line("").split(' ').next(), with_file.split(' ').next());
    Session::of(&mut Command::new(&program)).ask(&format!("export_net {}", network.display()));
    assert!(fs::read(&network).unwrap() == bytes);
}
