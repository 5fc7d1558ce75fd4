use std::fs;

use serde_json::Value;

use crate::support::{Ran, run};

fn sprt(line: &str, input: &str) -> Ran {
    run(&Vec::from_iter(["sprt"].into_iter().chain(line.split(' '))), input)
}

fn objects(line: &str, input: &str) -> Vec<Value> {
    let ran = sprt(&format!("{line} --format json"), input);
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[track_caller]
fn assert_near(actual: &Value, expected: f64, tolerance: f64) {
    assert!((actual.as_f64().unwrap() - expected).abs() <= tolerance, "{actual} is not {expected}");
}

#[test]
fn llr_reads_counts_as_other_tools_print_them() {
    for counts in ["0 0 0 2 60", "0,0,0,2,60", "[0, 0, 0, 2, 60]"] {
        let text = sprt(&format!("llr {counts}"), "").stdout;
        for expected in ["835.18 ± 258.14", "1.24 (-2.94, 2.94)", "undecided: go on"] {
            assert!(text.contains(expected), "{text}");
        }
    }
}

#[test]
fn llr_takes_wide_negative_and_logistic_bounds() {
    let wide = &objects("llr 0 1 4 15 60 --elo1 300", "")[0];
    assert_near(&wide["llr"], 41.18, 0.005);
    assert_eq!(wide["result"], "passed");
    let logistic =
        &objects("llr 571 4082 8434 3861 520 --elo0 -6 --elo1 -4 --model logistic", "")[0];
    assert_near(&logistic["llr"], 2.94, 0.005);
}

#[test]
fn degenerate_counts_print_no_nan() {
    for counts in ["0,0,0,0,0", "0,0,9,0,0", "0,0,0,0,1", "500,0,0,0,0"] {
        let text = sprt(&format!("llr {counts}"), "").stdout;
        assert!(text.contains("LLR") && !text.contains("NaN") && !text.contains("inf"), "{text}");
    }
}

#[test]
fn a_plan_without_a_cap_is_walds() {
    let rows = objects("plan --elo0 0 --elo1 5 --true-elo 2", "");
    assert_eq!((rows.len(), &rows[0]["games"]), (1, &40_692.into()));
    assert_near(&rows[0]["pass"], 0.357, 0.0005);
    assert_eq!(
        sprt("plan --true-elo -5,2 --compare 0,4", "").stdout,
        "bounds  true nElo  P(pass)  games\n\
         [0, 5]         -5    0.000   9475\n\
         [0, 5]          2    0.357  40692\n\
         [0, 4]         -5    0.000  12693\n\
         [0, 4]          2    0.500  65408\n"
    );
}

#[test]
fn stages_with_caps_give_hours() {
    let row =
        &objects("plan --max-pairs 48000,24000 --games-per-hour 7778,1495 --true-elo 3", "")[0];
    assert_near(&row["pass"], 0.271, 0.015);
    assert_near(&row["hours"], 17.4, 0.5);
    assert_near(&row["nelo_per_hour"], 0.0467, 0.002);
    assert_near(&row["stages"][1]["capped"], 0.296, 0.015);
}

#[test]
fn a_mix_is_totalled_and_its_bad_lines_are_named() {
    let totals = &objects("plan --stages 2 --mix -", "# short long\n0 5\n\n5\n")[0];
    assert_eq!(totals["candidates"], 2);
    assert_near(&totals["adopted"], 0.95, 1e-9);
    for input in ["1\nx\n", "1\n1 2\n", "1\nnan\n"] {
        let ran = sprt("plan --mix -", input);
        assert!(ran.status == 1 && ran.stderr.contains("line 2"), "{}", ran.stderr);
    }
}

#[test]
fn the_plot_has_a_panel_per_quantity_and_names_each_test() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let path = file.path().to_str().unwrap();
    let ran =
        run(&["sprt", "plan", "--games-per-hour", "900", "--compare", "0,4", "--plot", path], "");
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    let svg = fs::read_to_string(path).unwrap();
    for expected in ["<svg", "Chance to pass", "Hours per candidate", "[0, 5]", "[0, 4]", "</svg>"]
    {
        assert!(svg.contains(expected), "{expected}");
    }
}

#[test]
fn senseless_parameters_are_wrong_usage() {
    for line in [
        "llr 1 2 3 4",
        "llr 1 2 3 4 -5",
        "llr 1 2 3 4 5 --elo1 nan",
        "llr 1 2 3 4 5 --alpha 0.96",
        "plan --elo0 5",
        "plan --true-elo inf",
        "plan --max-pairs 0",
        "plan --games-per-hour 0",
        "plan --stages 1 --elo1 5,4",
    ] {
        let ran = sprt(line, "");
        assert_eq!((ran.status, ran.stdout.as_str()), (2, ""), "{line}");
    }
}

#[test]
fn results_can_go_to_a_file_but_not_over_the_input() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("result");
    let name = path.to_str().unwrap();
    for command in [&["sprt", "llr", "0,0,0,2,60"][..], &["sprt", "plan"]] {
        let ran = run(&[command, &["-o", name]].concat(), "");
        assert_eq!((ran.status, &*ran.stdout), (0, ""));
        assert_eq!(fs::read_to_string(&path).unwrap(), run(command, "").stdout);
    }
    fs::write(&path, "3\n").unwrap();
    assert_eq!(run(&["sprt", "plan", "--mix", name, "-o", name], "").status, 1);
    assert_eq!(run(&["sprt", "plan", "--plot", name, "-o", name], "").status, 2);
    assert_eq!(fs::read_to_string(&path).unwrap(), "3\n");
}
