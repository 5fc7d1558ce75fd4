//! Remarks, reasons, insights and exercises.

use std::collections::BTreeMap;

use kibitzer_analysis::review::Remark;
use kibitzer_report::Style;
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
fn a_known_trap_is_an_error_in_spite_of_its_name() {
    let trap = report("1. e4 e5 2. Nf3 Nc6 3. Bc4 Nd4 *", "48k");
    assert!(trap.analysis().positions[5].is_book && trap.review().moves()[5].judgement.is_error());
}

#[test]
fn a_sacrifice_is_left_to_be_taken_and_really_can_be() {
    let fischer = "r3r1k1/pp3pbp/1qp3p1/2B5/2BP2b1/Q1n2N2/P4PPP/3RK2R w K - 2 17";
    let fischer = report(&from_fen(fischer, "17. Kf1 Be6 18. Bxb6 Bxc4+ 19. Kg1 Ne2+"), "48k");
    assert!(fischer.review().moves()[1].remarks.contains(&Remark::Sacrifice));
    // To take the knight loses the queen; the rook is lost whatever the king does.
    let pinned = "r5k1/ppq2ppp/2p4n/3p4/8/2N4P/PP3PP1/2R1Q1K1 w - - 0 20";
    let forked = "r3k3/ppN2ppp/8/8/7q/8/PPP2PPP/6K1 b - - 0 20";
    // To take the bishop loses the queen to a check; the other is only a long trade.
    let trap = "rn1q1rk1/pp3pp1/3bb2p/8/3PQ3/5N2/PP3PPP/RNB1R1K1 b - - 0 13";
    let trade = "1r3rk1/pN3p2/1bp4p/3qR1p1/3P4/6P1/1P1Q1PP1/3R2K1 b - - 5 25";
    // Either the rook or the pinned knight is lost.
    let doomed = "b4rk1/2q1bpn1/3Np1p1/p5Np/Ppn1PQ1P/5P2/2PR1BP1/3R3K w - - 1 51";
    for (fen, moves) in [
        (doomed, "51. e5"),
        // A piece must go for the pawn; a fork makes it a trade of queens.
        ("8/8/5k1P/1P1B4/3N1P2/4K3/pr6/8 w - - 0 63", "63. Bxa2"),
        ("8/5p2/6k1/1q2n2p/3QP1pP/4N1P1/5K2/8 b - - 4 60", "60... Qc5"),
        (pinned, "20. Nxd5 Qd7"),
        (forked, "20... Kd7"),
        (trap, "13... Bd5"),
        (trade, "25... Qxd4"),
    ] {
        let pgn = from_fen(fen, moves);
        assert!(!remarks(&pgn, 0).contains(&"sacrifice"), "{pgn}");
    }
}

#[test]
fn a_queen_that_is_given_away_is_remarked_on_though_the_game_is_won() {
    for (fen, words) in [
        ("5rk1/5ppp/8/8/8/3Q4/PPP2PPP/R3R1K1 w - - 0 30", " the queen on g6."),
        (
            "5rk1/5ppp/8/8/8/3Q4/PPPB1PPP/RN2R1K1 w - - 0 30",
            "(giveaway) Gives away the queen on g6.",
        ),
    ] {
        let text = report(&from_fen(fen, "30. Qg6 hxg6"), "20k").text(Style::Plain).to_string();
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn a_best_move_says_what_it_wins_or_saves_and_a_quiet_error_says_nothing() {
    let why = |pgn: &str| {
        let last = report(pgn, "20k").review().moves().last().unwrap().clone();
        (last.explanation.as_ref().map(|it| it.text.clone()).unwrap_or_default(), last.kind())
    };
    assert_eq!(
        why(&from_fen(FORK, "1. c8=N+")),
        ("Forks the king and the queen on a7.".into(), None)
    );
    assert_eq!(why("1. e4 e5 2. Nf3 Qh4 3. Nxh4 *").0, "Wins the queen on h4.");
    assert_eq!(
        why("1. e4 e5 2. Ke2 Nf6 3. Ke1 Bc5 4. Qe2 O-O 5. Kd1 *").1.as_deref(),
        Some("other")
    );
    assert_eq!(why(&from_fen("6k1/5ppp/8/8/8/2r5/5PPP/R5K1 b - - 0 1", "1... Rc8")).0, "");
    // Taking back wins nothing, and a mate needs no word.
    assert_eq!(why("1. e4 e5 2. Nf3 Nc6 3. d4 exd4 4. Nxd4 Nxd4 5. Qxd4 *").0, "");
    let opera = std::fs::read_to_string(OPERA).unwrap();
    assert_eq!((why(&opera), remarks(&opera, 32)), ((String::new(), None), vec![]));
}

#[test]
fn the_same_wrong_move_in_several_games_is_named() {
    let games = ["1. e4 e5 2. Nf3 Qh4", "1. e4 e5 2. Nf3 Qg5", "1. Nf3 e5 2. e4 Qh4"];
    let games = games.map(|moves| format!("[Black \"Bob\"]\n\n{moves} *\n\n")).concat();
    let insights = |format| clean(analyse(&["-", "--insights", "--format", format], &games));
    let recurring = json_lines(&insights("jsonl")).remove(0)["recurring"].take();
    assert_eq!(recurring.as_array().unwrap().len(), 1);
    assert_eq!([&recurring[0]["games"], &recurring[0]["last_game"]], [2, 3]);
    assert!(
        insights("text").contains("In 2 games, first in game 1: 1. e4 e5 2. Nf3 Qh4. Better is ")
    );
}

#[test]
fn an_exercise_is_judged_from_its_position_alone() {
    let fen = "r5k1/pp4pp/7N/6q1/8/1Q6/6PP/7K b - - 0 30";
    let game = from_fen(fen, "30... Kh8 31. Nf7+ Kg8 32. Nh6+ Kh8 33. Nf7+ Kg8 34. h3");
    let reviews = clean(analyse(&["-", "--nodes", "5000", "--format", "jsonl"], &game));
    // Both Nh6+ and Nxg5+ win from the last position, so it is no exercise.
    let ran = run(&["exercises", "-", "--nodes", "20k"], &reviews);
    assert!(reviews.contains("blunder\",") && !ran.stdout.contains("move 34"), "{}", ran.stdout);
}

#[test]
fn insights_say_why_anonymous_games_give_none() {
    let text = clean(analyse(&["--insights", "-"], "1. e4 e5 2. Qh5 *"));
    assert_eq!(text, "No game names a player to give insights for.\n");
}

#[test]
fn each_kind_of_error_has_its_sentence() {
    for (fen, moves, sentence) in [
        ("r3k3/pp3pp1/8/8/8/8/PP3PP1/3RK3 b - - 0 1", "1... Rc8 2. Rc1", "Hangs the rook on c1."),
        (
            "2r2rk1/pp3ppp/2n1p3/3n4/8/5N2/PP1B1PPP/2R1R1K1 w - - 0 1",
            "1. Rxc6",
            "Gives up the rook for a knight.",
        ),
        (
            "r3k3/ppp2ppp/2n5/1B6/8/8/PPP2PPP/R3K3 w - - 0 1",
            "1. Bxc6+ Kf8",
            "Misses the recapture bxc6.",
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
        (
            "r3kb1r/ppp1pppp/2n5/3q2B1/3P3P/5B2/PPP2PP1/R2QK2R b KQkq - 0 10",
            "10... Qxd4",
            "Allows Bxc6+, which removes the guard of the queen on d4.",
        ),
        (
            "r1b1kb1r/ppp2pp1/2nq1n1p/3pp3/5P2/3P1NPP/PPPNP3/R1BQKB1R w KQkq - 0 7",
            "7. f5",
            "Allows e4, which wins material by threatening mate.",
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
        [FORK, "1. c8=N+", "2. Nxa7", "White played 1. h3.", "[ChapterName \"Game 2, move 1\"]"]
            .iter()
            .all(|it| pgn.contains(it)),
        "{pgn}"
    );
    assert_eq!(clean(exercises(&["--player", "ann", "--jobs", "1"])), pgn);
    let csv = clean(exercises(&["--format", "csv"]));
    assert!(csv.contains("\ng2p0,8/q1P1k3/8/8/8/8/6PP/7K b - - 0 1,0000 c7c8n "), "{csv}");
    assert_eq!(exercises(&["--player", "Nobody"]).status, 1);
    assert_eq!(exercises(&["--format", "jsonl"]).status, 2);
}

#[test]
fn exercises_are_split_into_files_that_a_study_takes() {
    let games = (from_fen(FORK, "1. h3") + "\n\n").repeat(65);
    let reviews = clean(analyse(&["-", "--nodes", "500", "--format", "jsonl"], &games));
    let exercises =
        |flags: &[&str]| run(&[&["exercises", "-", "--nodes", "2k"], flags].concat(), &reviews);
    let (whole, folder) = (exercises(&[]), Folder::new());
    assert!(whole.stderr.contains("64 of these 65 exercises; see --studies"), "{}", whole.stderr);
    assert_eq!(exercises(&["--studies"]).status, 2);

    let taken = folder.write("b.2.pgn", "1. e4 *");
    assert_eq!(exercises(&["--studies", "-o", &folder.path("b.pgn")]).status, 1);
    assert_eq!(std::fs::read_to_string(taken).unwrap(), "1. e4 *");
    clean(exercises(&["--studies", "-o", &folder.path("a.pgn")]));
    let parts =
        ["a.1.pgn", "a.2.pgn"].map(|name| std::fs::read_to_string(folder.path(name)).unwrap());
    assert_eq!((parts.concat(), parts[1].matches("[Event ").count()), (whole.stdout, 1));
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
