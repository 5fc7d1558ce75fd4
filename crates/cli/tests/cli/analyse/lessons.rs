//! Remarks, reasons, insights and exercises.

use std::collections::BTreeMap;

use serde_json::json;

use super::{
    Folder, OPERA, analyse, clean, json_lines,
    real_games::{python, reviewed_games},
    verdicts::{from_fen, report},
};
use crate::support::{outside, run};

const FORK: &str = "8/q1P1k3/8/8/8/8/6PP/7K w - - 0 1";

fn remarks(pgn: &str, index: usize) -> Vec<&'static str> {
    report(pgn, "5000").review().moves()[index].remarks.iter().map(|it| it.as_str()).collect()
}

#[test]
fn a_known_opening_move_is_no_inaccuracy() {
    let gambit = report("1. e4 e5 2. f4 exf4 *", "5000");
    assert!(gambit.review().moves().iter().all(|it| !it.judgement.is_error()));
    assert_eq!(remarks("1. e4 e5 2. f4 *", 2), ["book"]);
    // A name does not excuse being mated.
    assert!(report("1. f3 e5 2. g4 *", "5000").review().moves()[2].judgement.is_error());
}

#[test]
fn remarks_stand_beside_the_judgement() {
    let opera = std::fs::read_to_string(OPERA).unwrap();
    assert!(remarks(&opera, 30).contains(&"sacrifice"));
    assert_eq!(remarks(&opera, 31), ["forced"]);
    assert_eq!(remarks(&from_fen(FORK, "1. c8=N+"), 0), ["only move"]);
    assert_eq!(remarks(&from_fen(FORK, "1. h3"), 0), ["missed win"]);
    assert_eq!(remarks(&from_fen("7k/8/6K1/8/8/8/8/RR6 w - - 0 1", "1. Ra7"), 0), ["missed mate"]);
}

#[test]
fn insights_say_why_anonymous_games_give_none() {
    let text = clean(analyse(&["--insights", "-"], "1. e4 e5 2. Qh5 *"));
    assert_eq!(text, "No game names a player to give insights for.\n");
}

#[test]
fn each_kind_of_error_has_its_sentence() {
    for (fen, moves, sentence) in [
        (
            "r3k3/pp3pp1/8/8/8/8/PP3PP1/3RK3 b - - 0 1",
            "1... Rc8 2. Rc1",
            "Allows Rxc1+, which takes the undefended rook on c1.",
        ),
        (FORK, "1. h3", "Misses c8=N+, which forks the king and the queen on a7."),
        ("3r2k1/5ppp/8/8/8/8/5PPP/R5K1 w - - 0 1", "1. Ra7", "Allows mate by Rd1#."),
        ("7k/8/6K1/8/8/8/8/5Q2 w - - 0 1", "1. Qf7", "Ends the game in a draw by stalemate."),
        ("8/8/4k3/8/4K3/8/4P3/8 w - - 0 1", "1. Ke3", "Turns a won ending into a drawn one."),
        (
            "3k4/pp1q2pp/8/8/8/1B6/PP3PPP/2R3K1 w - - 0 1",
            "1. h3",
            "Misses Rd1, which pins the queen on d7 to the king.",
        ),
    ] {
        let report = report(&from_fen(fen, moves), "20k");
        let last = report.review().moves().last().unwrap();
        let why = last.explanation.as_ref().map(|it| &*it.text);
        assert_eq!(why, Some(sentence), "{fen}");
    }
}

#[test]
fn exercises_have_one_solution_in_each_format() {
    let two_mates = from_fen("7k/8/6K1/8/8/8/8/RR6 w - - 0 1", "1. Ra7");
    let games = format!("{two_mates}\n\n[White \"Ann\"]\n{}", from_fen(FORK, "1. h3"));
    let reviews = clean(analyse(&["-", "--nodes", "3000", "--format", "jsonl"], &games));
    let exercises =
        |flags: &[&str]| run(&[&["exercises", "-", "--nodes", "20k"], flags].concat(), &reviews);

    let pgn = clean(exercises(&[]));
    assert_eq!(pgn.matches("[Event ").count(), 1);
    assert!(
        [FORK, "1. c8=N+", "2. Nxa7", "White played 1. h3."].iter().all(|it| pgn.contains(it)),
        "{pgn}"
    );
    assert_eq!(clean(exercises(&["--player", "ann", "--jobs", "1"])), pgn);
    let csv = clean(exercises(&["--format", "csv"]));
    assert!(csv.contains("\ng2p0,8/q1P1k3/8/8/8/8/6PP/7K b - - 0 1,0000 c7c8n "), "{csv}");
    assert_eq!(exercises(&["--player", "Nobody"]).status, 1);
    assert_eq!(exercises(&["--format", "jsonl"]).status, 2);
}

#[test]
#[ignore = "needs KIBITZER_SHARED and KIBITZER_PYTHON"]
fn python_chess_bears_out_every_sentence() {
    let (folder, tables) = (Folder::new(), outside("KIBITZER_SHARED").join("endgames/tables"));
    let reviews = folder.write(
        "reviews.jsonl",
        clean(run(&["report", "-", "--format", "jsonl"], reviewed_games())),
    );
    let kinds = python("check_reasons.py", &[&reviews, tables.to_str().unwrap()]);
    let kinds: BTreeMap<String, u32> = serde_json::from_str(&kinds).unwrap();
    for kind in
        ["hanging piece", "fork", "pin", "skewer", "discovered attack", "trapped piece", "mate"]
    {
        assert!(kinds.contains_key(&format!("blunder {kind}")), "{kinds:?}");
    }
}

#[test]
#[ignore = "needs KIBITZER_SHARED and KIBITZER_PYTHON"]
fn a_script_finds_the_same_insights_in_the_csv() {
    // The games are anonymous and all of one day, so they are shared out among a club.
    let games = json_lines(reviewed_games()).into_iter().enumerate();
    let games = games.filter(|(_, game)| game["moves"][1].is_string()).map(|(index, mut game)| {
        game["tags"]["White"] = json!(format!("Player, No. {}", index % 7));
        game["tags"]["Black"] = json!(format!("Player, No. {}", 7 + index % 29));
        game["tags"]["Date"] = json!(format!("2024.{:02}.{:02}", 1 + index / 40, 1 + index % 28));
        format!("{game}\n")
    });
    let folder = Folder::new();
    let reviews = folder.write("reviews.jsonl", String::from_iter(games));
    let (csv, insights) = (folder.path("moves.csv"), folder.path("insights.jsonl"));
    clean(run(&["report", &reviews, "-o", &csv], ""));
    clean(run(&["report", &reviews, "--insights", "-o", &insights], ""));
    assert_eq!(python("check_insights.py", &[&csv, &insights]), "36\n");
}
