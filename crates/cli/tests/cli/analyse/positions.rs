//! `kibitzer search`.

use serde_json::json;

use super::{assert_refused, clean, json_lines};
use crate::support::{Ran, run};

const MATE: &str = "6k1/5ppp/8/8/8/8/8/1R4K1 w - -";

fn search(flags: &[&str], input: &str) -> Ran {
    run(&[&["search", "--nodes", "2000"], flags].concat(), input)
}

fn suite() -> String {
    let operations = ["bm Rb8#; id \"=one\";", "am Rb8;", "dm 1;", "0 1"];
    operations.map(|it| format!("{MATE} {it}\r\n")).concat()
}

#[test]
fn a_suite_is_scored_in_order() {
    let text = clean(search(&["-"], &suite()));
    assert!(text.starts_with("1 (=one): ") && text.ends_with("Solved 2 of 3.\n"), "{text}");
    assert_eq!(clean(search(&["-", "--jobs", "1"], &suite())), text);
    let lines = json_lines(&search(&["-", "--format", "jsonl"], &suite()).stdout);
    let solved = Vec::from_iter(lines.iter().map(|it| it["solved"].as_bool()));
    assert_eq!(solved, [Some(true), Some(false), Some(true), None]);
    assert_eq!((&lines[3]["best"], &lines[3]["score"]), (&json!("b1b8"), &json!({ "mate": 1 })));
}

#[test]
fn csv_has_each_line_and_epd_reads_back() {
    let csv = search(&["-", "--format", "csv", "--multipv", "3"], &suite()).stdout;
    assert!(csv.lines().count() == 13 && csv.contains("\n1,'=one,"), "{csv}");
    let epd = search(&["-", "--format", "epd"], &suite()).stdout;
    assert!(epd.contains("ce 32766; pm Rb8#;"), "{epd}");
    assert_eq!(search(&["-", "--format", "epd"], &epd).stdout, epd);
}

#[test]
fn one_pass_gives_the_static_value_the_score_and_the_chances() {
    let value: i32 = clean(run(&["eval", MATE], "")).trim().parse().unwrap();
    let found = json_lines(&clean(search(&["--fen", MATE, "--format", "jsonl"], ""))).remove(0);
    assert_eq!([&found["static"], &found["wdl"]], [&json!({ "cp": value }), &json!([1000, 0, 0])]);
    let csv = clean(search(&["--fen", MATE, "--format", "csv"], ""));
    assert!(csv.trim_end().ends_with(&format!(",{value},1000,0,0")), "{csv}");
}

#[test]
fn a_bad_line_is_named_and_the_others_go_on() {
    let ran = search(&["-"], &format!("{MATE}\nnonsense\n{MATE} bm Qh5;\n{MATE}\n"));
    assert!(ran.stdout.contains("\n4: ") && ran.stderr.contains("line 2"), "{}", ran.stderr);
    assert_refused(ran, "line 3");
    assert_refused(search(&["-"], "# nothing\n"), "no positions");
}

#[test]
fn depth_and_time_limit_a_single_position() {
    let start = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
    let found = |limit: &[&str]| {
        json_lines(&clean(run(
            &[&["search", "--fen", start, "--format", "jsonl"], limit].concat(),
            "",
        )))
        .remove(0)
    };
    assert_eq!(found(&["--depth", "3"])["depth"], 3);
    assert!(found(&["--movetime", "10"])["best"].is_string());
}
