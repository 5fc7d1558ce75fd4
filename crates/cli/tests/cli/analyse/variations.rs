//! `analyse --variations`.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use kibitzer::{Analyst, Budget, Engine, Game, Settings, board::Variation, pgn::Reader};
use kibitzer_report::Report;
use serde_json::json;

use super::{Folder, analyse, clean, json_lines};
use crate::support::run;

const TREE: &str = "1. e4 { mine } (1. f3 $5 e5 2. g4 { oh } (2. Nc3 Qh4+ 3. g3)) \
                    (1. e3 e5 2. Qh5 Nc6 3. Qxf7+) 1... e5 2. Nf3 *";

fn tree(flags: &[&str], pgn: &str) -> String {
    clean(analyse(&[&["-", "--variations", "--nodes", "2000"], flags].concat(), pgn))
}

fn read(pgn: &str) -> Game {
    Reader::new(pgn.as_bytes()).next().unwrap().unwrap()
}

#[test]
fn every_move_is_judged_and_the_holes_are_listed() {
    let json = tree(&["--format", "jsonl"], TREE);
    let game = &json_lines(&json)[0];
    assert_eq!(game["variations"].as_array().unwrap().len(), 11);
    let fools = &game["variations"][2];
    assert_eq!(
        [&fools["path"], &fools["index"], &fools["san"]],
        [&json!([[0, 0]]), &json!(2), &json!("2. g4")]
    );
    assert_eq!(fools["review"]["why"], "Allows mate by Qh4#.");
    assert_eq!(fools["review"]["refutation"], "2... Qh4#");
    let holes = game["holes"].as_array().unwrap();
    let mut worst = [0, 1].map(|rank| holes[rank]["line"].as_str().unwrap());
    worst.sort_unstable();
    assert_eq!(worst, ["1. e3 e5 2. Qh5 Nc6 3. Qxf7+", "1. f3 e5 2. g4"]);

    let plain = json_lines(&clean(analyse(&["-", "--nodes", "2000", "--format", "jsonl"], TREE)));
    assert_eq!(
        [&plain[0]["positions"], &plain[0]["review"]],
        [&game["positions"], &game["review"]]
    );
    assert!(plain[0].get("variations").is_none());

    assert_eq!(tree(&["--format", "jsonl", "--jobs", "1"], TREE), json);
    for format in ["jsonl", "pgn", "text"] {
        let again = clean(run(&["report", "-", "--format", format], &json));
        assert_eq!(again, tree(&["--format", format], TREE));
    }
    let text = tree(&[], TREE);
    assert!(
        text.contains("  2. g4??") && text.contains("  1. f3 e5 2. g4. Better is 2. "),
        "{text}"
    );
    let cut = json.replacen(r#""variations":["#, r#""variations":[],"others":["#, 1);
    assert!(Report::from_json(&cut).unwrap_err().to_string().contains("\"variations\" is wrong"));
}

#[test]
fn a_pass_is_no_hole() {
    let pgn = "1. e4 e5 2. Nf3 (2. Qh5 Ke7 3. -- d6) *";
    let holes = json_lines(&tree(&["--format", "jsonl"], pgn)).remove(0)["holes"].to_string();
    assert!(holes.contains("2. Qh5 Ke7") && !holes.contains("--"), "{holes}");
}

#[test]
fn a_second_run_adds_nothing_and_keeps_what_a_person_wrote() {
    let annotated = tree(&["--format", "pgn"], TREE);
    assert!(annotated.contains("(1. f3!? ") && annotated.contains("2. g4?? { oh }"), "{annotated}");
    assert_eq!(tree(&["--format", "pgn"], &annotated), annotated);
    let report = Report::from_json(&tree(&["--format", "jsonl"], &annotated)).unwrap();
    assert_eq!(report.game().main_line, read(TREE).main_line);

    let folder = Folder::new();
    for name in ["a.pgn", "a.jsonl", "a.txt"].map(|name| folder.path(name)) {
        tree(&["-o", &name], TREE);
        if !name.ends_with("txt") {
            clean(run(&["verify", &name], ""));
        }
    }
}

#[test]
fn a_position_that_transposes_is_searched_once_but_a_repetition_counts() {
    let steps = AtomicUsize::new(0);
    let analyst = Analyst::new(Engine::new(), Settings::new(Budget::PerPosition(1000))).unwrap();
    let analyst = analyst.on_progress(|| _ = steps.fetch_add(1, Relaxed));
    let variations = |pgn| {
        let game = read(pgn);
        analyst.analyse_variations(&game, &analyst.analyse(&game).unwrap()).unwrap()
    };
    let short = variations("1. d4 (1. c4 e6) 1... e6 2. c4 Nf6 3. Nc3 Bb4 *");
    let long = variations("1. d4 (1. c4 e6 2. d4 Nf6 3. Nc3 Bb4) 1... e6 2. c4 Nf6 3. Nc3 Bb4 *");
    assert_eq!((long.nodes, long.positions.len()), (short.nodes, 6));
    assert_eq!(steps.load(Relaxed), (7 + 2) + (7 + 6));

    let repeated = variations(
        "[FEN \"6k1/5ppp/8/8/8/8/5PPP/Q5K1 b - - 0 1\"] 1... Kf8 2. Qb1 Kg8 3. Qa1 Kf8 4. Qb1 Kg8 \
         5. Qb8# (5. Qa1) *",
    );
    assert_eq!(repeated.positions[0].score(), kibitzer::Score::DRAW);
}

#[test]
fn the_deepest_tree_is_annotated_and_read_again() {
    let [down, up] = ["2. a3 (", ")"].map(|text| text.repeat(Variation::MAX_DEPTH));
    let pgn = format!("1. e4 e5 {down}2. Qh5 Nc6 3. Qxf7+{up} *");
    let annotated = tree(&["--format", "pgn"], &pgn);
    assert!(annotated.contains("3. Qxf7+??"), "{annotated}");
    assert_eq!(tree(&["--format", "pgn"], &annotated), annotated);
}
