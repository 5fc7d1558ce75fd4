//! `tournament` and `tune`, and what they share with `match`.

use std::{
    fs,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use kibitzer::eval::Random;
use tempfile::TempDir;

use crate::support::{PROGRAM, Ran, run};

const QUICK: [&str; 5] = ["--nodes", "60", "--max-plies", "60", "--quiet"];
const PLAYERS: [&str; 6] = [
    "--player",
    "name=Net",
    "--player",
    "classical,name=Weak,option.Skill Level=3",
    "--player",
    "random",
];

fn path(folder: &TempDir, name: &str) -> String {
    folder.path().join(name).to_str().unwrap().into()
}

fn done(ran: Ran) -> String {
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    ran.stdout
}

#[test]
fn a_file_says_the_same_as_flags() {
    let (folder, flags) =
        (TempDir::new().unwrap(), [&["tournament", "--pairs", "2"], &QUICK[..], &PLAYERS].concat());
    let toml = "\u{feff}pairs = 9\ndepth = 1\nmax_plies = 60\n[[player]]\nname = 'Net'\n[[player]]\nclassical = true\n\
        name = 'Weak'\noption = { 'Skill Level' = 3 }\n[[player]]\nrandom = true\n";
    let file = path(&folder, "players.toml");
    fs::write(&file, toml.replace('\n', "\r\n")).unwrap();
    let table = done(run(&flags, ""));
    assert!(table.lines().count() == 4 && table.contains("v 3"), "{table}");
    assert_eq!(done(run(&["tournament", &file, "--pairs", "2", "--nodes=60"], "")), table);
    let json =
        done(run(&["tournament", &file, "--pairs", "1", "--gauntlet", "--format", "json"], ""));
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&json).unwrap()["pairings"]
            .as_array()
            .unwrap()
            .len(),
        2
    );

    let long = format!("{toml}{}[[player]]\nname = 'Last'\n", "# a comment\n".repeat(100_000));
    for (text, problem) in [
        (&*long, "at most 1 MiB"),
        ("pears = 2", "pears"),
        ("[[player]]\nnets = 'x'", "player 1"),
        ("pairs = ", "line 1"),
    ] {
        fs::write(&file, text).unwrap();
        let ran = run(&["tournament", &file], "");
        assert!(ran.status != 0 && ran.stderr.contains(problem), "{}", ran.stderr);
    }
}

#[test]
fn a_tournament_that_is_killed_resumes_to_the_same_bytes() {
    let folder = TempDir::new().unwrap();
    let (whole, killed) = (path(&folder, "whole.pgn"), path(&folder, "killed.pgn"));
    let flags = |pgn| {
        [
            &["tournament", "--pairs", "8", "--resume", "--pgn-with", "nodes,pv", "--pgn", pgn],
            &QUICK[..],
            &PLAYERS,
        ]
        .concat()
    };
    let table = done(run(&flags(&whole), ""));
    let (mut random, length) =
        (Random::new(1), |path: &str| fs::metadata(path).map_or(0, |it| it.len()));
    let journal = killed.clone() + ".journal";
    for _ in 0..4 {
        let enough = length(&journal)
            + random.below(length(&(whole.clone() + ".journal")) as usize / 5) as u64;
        let mut child = Command::new(PROGRAM)
            .args(flags(&killed))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        while length(&journal) <= enough && child.try_wait().unwrap().is_none() {
            thread::sleep(Duration::from_millis(1));
        }
        child.kill().unwrap();
        child.wait().unwrap();
    }
    assert_eq!(done(run(&flags(&killed), "")), table);
    let pgn = fs::read_to_string(killed).unwrap();
    assert!(
        pgn == fs::read_to_string(whole).unwrap() && pgn.contains("n=60") && pgn.contains("pv=\"")
    );
}

#[test]
fn tune_raises_a_spoilt_option_of_an_outside_engine() {
    let folder = TempDir::new().unwrap();
    let [parameters, plot, journal] =
        ["params.txt", "run.svg", "run.journal"].map(|name| path(&folder, name));
    fs::write(&parameters, "# spoilt\r\nSkill Level, int, 8, 0, 20, 8, 0.1\r\n").unwrap();
    let flags = [
        "tune",
        &parameters,
        "--engine",
        PROGRAM,
        "--rounds",
        "6",
        "--pairs",
        "2",
        "--nodes",
        "300",
        "--adjudicate",
    ];
    let flags = [&flags[..], &["--plot", &plot, "--journal", &journal, "--resume"]].concat();
    let tuned = done(run(&flags, ""));
    assert!(tuned.split(", ").nth(2).unwrap().parse::<u32>().unwrap() > 12, "{tuned}");
    assert!(fs::read_to_string(&plot).unwrap().contains("Skill Level"));
    assert_eq!(done(run(&flags, "")), tuned);

    for (text, problem) in
        [("\nA, int, 1", "line 2"), ("Skill Level, int, 1, 0, 99, 1, 1", "Skill Level")]
    {
        fs::write(&parameters, text).unwrap();
        let ran = run(&["tune", &parameters, "--nodes", "1"], "");
        assert!(ran.status != 0 && ran.stderr.contains(problem), "{}", ran.stderr);
    }
}

#[test]
fn a_match_takes_a_polyglot_book_and_logs_both_engines() {
    let folder = TempDir::new().unwrap();
    let [book, log] = ["book.bin", "engines.log"].map(|name| path(&folder, name));
    done(run(&["games", "-", "-o", &book], "1. a4 h5 1/2-1/2\n\n1. h4 a5 1/2-1/2"));
    let flags =
        ["match", "--vs-engine", PROGRAM, "--vs-name", "Other", "--name", "Own", "--book", &book];
    let pgn = done(run(
        &[&flags[..], &QUICK, &["--log", &log, "--pgn", "-", "--pgn-with", "date"]].concat(),
        "",
    ));
    assert!(
        pgn.matches("1. a4 { book }").count() == 2 && pgn.matches("[Date \"2").count() == 4,
        "{pgn}"
    );
    let log = fs::read_to_string(log).unwrap();
    for (name, text) in [("Other#", "> uciok"), ("Other#", "< go nodes 60"), ("Own#", "> bestmove")]
    {
        assert!(
            log.lines().any(|line| line.contains(name) && line.contains(text)),
            "{name} {text}"
        );
    }
    assert_eq!(run(&[&flags[..], &QUICK, &["--log", &book]].concat(), "").status, 1);
}

#[test]
fn the_tables_end_a_game_that_they_know() {
    let folder = TempDir::new().unwrap();
    let book = path(&folder, "endings.epd");
    fs::write(&book, "8/8/4k3/8/4K3/4P3/8/8 b - -\n8/8/4k3/8/4K3/4P3/8/8 w - -\n8/8/8/4k3/8/8/8/R3K3 w - - 95 90").unwrap();
    let pgn = done(run(
        &[&["match", "--book", &book, "--adjudicate-tables", "--pgn", "-"], &QUICK[..]].concat(),
        "",
    ));
    let counts = ["White wins by the endgame tables", "Draw by the endgame tables"]
        .map(|it| pgn.matches(it).count());
    assert_eq!(counts, [2, 4], "{pgn}");
}
