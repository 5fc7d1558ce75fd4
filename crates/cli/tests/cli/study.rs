//! `kibitzer study`.

use std::{collections::HashMap, fs, path::PathBuf};

use tempfile::TempDir;

use crate::support::{Ran, outside, run};

const OPERA: &str = include_str!("../../../../examples/games/opera.pgn");
const SHORT: &str = "1. d4 d5 2. c4 e6 3. Nc3 Nf6 4. Bg5 Be7 5. e3 O-O 6. Nf3 h6 7. Bh4 b6 *\n\n";
const HEADING: &str = "game\tply\tscore\tbest\n";

/// A folder with two games and a reference for them.
struct Study(TempDir);

type Row = HashMap<String, String>;

impl Study {
    fn new() -> Self {
        let study = Self(TempDir::new().unwrap());
        study.write("games.pgn", &format!("{SHORT}{OPERA}"));
        let ran = study.run(&["--classical", "--make-reference", "1500"]);
        assert_eq!((ran.status, ran.stderr.as_str()), (0, ""));
        study.write("reference.tsv", &ran.stdout);
        fs::remove_dir_all(study.path("runs")).unwrap();
        study
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn run(&self, flags: &[&str]) -> Ran {
        run(
            &[&["study", &self.path("games.pgn"), "--runs", &self.path("runs")], flags].concat(),
            "",
        )
    }

    /// With the classical evaluation, unless the flags name an engine.
    fn score(&self, flags: &str) -> Ran {
        let reference = self.path("reference.tsv");
        let mut all = vec!["--reference", &reference];
        all.extend((!flags.contains("--engine")).then_some("--classical"));
        all.extend(flags.split_whitespace());
        self.run(&all)
    }

    fn rows(&self, flags: &str) -> Vec<Row> {
        let ran = self.score(&format!("{flags} --csv {}", self.path("rows.csv")));
        assert_eq!((ran.status, ran.stderr.as_str()), (0, ""));
        let csv = self.read("rows.csv");
        let cells = |line: &str| Vec::from_iter(line.split(',').map(str::to_owned));
        let headings = cells(csv.lines().next().unwrap());
        csv.lines()
            .skip(1)
            .map(|line| headings.iter().cloned().zip(cells(line)).collect())
            .collect()
    }

    fn kept_runs(&self) -> Vec<PathBuf> {
        fs::read_dir(self.path("runs")).unwrap().map(|entry| entry.unwrap().path()).collect()
    }
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

#[test]
fn a_reference_has_no_error_against_itself() {
    let study = Study::new();
    let reference = study.read("reference.tsv");
    assert!(reference.starts_with(&format!("{HEADING}1\t10\tcp ")), "{reference}");
    assert!(reference.ends_with("2\t32\tmate 1\td1d8\n"), "{reference}");

    let rows = study.rows("--strategy independent,sequential --nodes 1500");
    assert_eq!((rows[1]["games"].as_str(), rows[1]["moves"].as_str()), ("2", "27"));
    for metric in ["loss_error", "missed"] {
        assert!(number(&rows[0], metric) > 0.0);
        assert!(number(&rows[0], &format!("{metric}_low")) <= number(&rows[0], metric));
        assert_eq!(rows[0][&format!("{metric}_ratio")], "");
        for part in ["", "_high", "_ratio"] {
            assert_eq!(number(&rows[1], &format!("{metric}{part}")), 0.0);
        }
    }
    assert_eq!(number(&rows[0], "longest_chain"), 1500.0);
    assert_eq!(number(&rows[1], "parallelism"), 1.0);
    assert_eq!(study.rows("--strategy fishnet --nodes 100 --games 1")[0]["moves"], "4");
}

#[test]
fn games_that_have_been_judged_need_no_reference() {
    let study = Study::new();
    let ran = study.run(&["--classical", "--nodes", "50"]);
    assert!(ran.status == 1 && ran.stderr.contains("no game has [%eval]"), "{}", ran.stderr);

    let flags = ["--classical", "--nodes", "400", "--strategy", "sequential"];
    let judged =
        run(&[&["analyse", "-", "--format", "pgn"], &flags[..]].concat(), &OPERA.repeat(4));
    let loss_error = |more: &[&str]| {
        let ran =
            study.run(&[&flags, more, &["--csv", "-", "-o", &study.path("table.txt")]].concat());
        let (headings, row) = ran.stdout.split_once('\n').expect(&ran.stderr);
        let mut cells = headings.split(',').zip(row.split(','));
        cells.find(|cell| cell.0 == "loss_error").unwrap().1.parse::<f64>().unwrap()
    };
    study.write("games.pgn", &judged.stdout);
    assert_eq!(loss_error(&[]), 0.0);

    // On another scale, the same scores are wrong until they are refitted.
    let halved = |part: &str| {
        let end = part.find([',', ']']).unwrap_or(0);
        part[..end]
            .parse()
            .map_or(part.into(), |pawns: f64| format!("{:.2}{}", pawns / 2.0, &part[end..]))
    };
    study.write(
        "games.pgn",
        &Vec::from_iter(judged.stdout.split("%eval ").map(halved)).join("%eval "),
    );
    assert!(loss_error(&["--refit"]) < loss_error(&[]) / 4.0);
}

#[test]
fn the_grid_has_each_combination_once_and_is_drawn() {
    let study = Study::new();
    let grid = "--nodes 100,200 --hash 1,2 --chunk 1,all --overlap 0,1 --equal-nodes --games 1";
    let rows = study.rows(&format!("{grid} --plot {}", study.path("plot.svg")));
    let about =
        |row: &Row| format!("{} {} {}", row["strategy"], row["nodes_per"], row["nodes_spent"]);
    assert_eq!(rows.len(), 16);
    assert_eq!(
        Vec::from_iter(rows[..8].iter().step_by(2).map(about)),
        [
            "independent position 100.0",
            "chunks:1+1 search 193.3",
            "chunks:1+1 position 98.6",
            "sequential position 100.0"
        ]
    );
    let plot = study.read("plot.svg");
    for text in
        ["<svg", "hash size, MiB", "chunk size", "overlap 1, 200 nodes, 2 MiB, overlap extra"]
    {
        assert!(plot.contains(text), "{text}");
    }
}

#[test]
fn jobs_change_nothing() {
    let tables =
        ["1", "3"].map(|jobs| Study::new().score(&format!("--nodes 300 --jobs {jobs}")).stdout);
    assert!(tables[0].contains("\nindependent "), "{}", tables[0]);
    assert_eq!(tables[0], tables[1]);
}

#[test]
fn finished_games_are_reused_by_content_and_survive_a_kill() {
    let (study, flags) = (Study::new(), "--strategy fishnet --nodes 300");
    let whole = study.rows(flags);
    let [kept] = &study.kept_runs()[..] else { panic!("one run was made") };
    let text = fs::read_to_string(kept).unwrap();
    for length in [0, 9, text.len() / 2, text.len() - 2, text.len() - 1] {
        fs::write(kept, &text[..length]).unwrap();
        assert_eq!(study.rows(flags), whole);
        let mended = fs::read_to_string(kept).unwrap();
        assert_eq!((study.rows(flags), fs::read_to_string(kept).unwrap()), (whole.clone(), mended));
    }

    // A mark in the kept run shows where it is used.
    fs::write(kept, text.replace("\"contradictions\":", "\"contradictions\":9999")).unwrap();
    let is_marked = |flags| number(&study.rows(flags)[0], "contradictions_per_1000") > 1e6;
    study.write("games.pgn", &format!("[Event \"Renamed\"]\n{SHORT}{OPERA}"));
    assert!(is_marked(flags));
    assert!(!is_marked("--strategy fishnet --nodes 301"));
    assert!(!is_marked("--strategy fishnet --nodes 300 --hash 2"));
    study.write("games.pgn", &SHORT.replace("1. d4 d5 2. c4 e6", "1. c4 e6 2. d4 d5"));
    assert!(!is_marked("--strategy fishnet --nodes 300 --games 1"));
}

#[test]
fn a_wrong_reference_is_refused_by_line() {
    let study = Study::new();
    for (rows, reason) in [
        ("1\t10\tcp 0", "line 2: expected 4 columns"),
        ("0\t10\tcp 0\tg1f3", "line 2: the game is not"),
        ("1\t10\tcp x\tg1f3", "line 2: the score is not"),
        ("1\t10\tcp 0\tg1f3\n1\t10\tcp 0\tg1f3", "line 3: ply 10 of game 1 is given twice"),
        ("1\t10\tcp 0\ta1a8", "line 2: no such move at ply 10 of game 1"),
        ("1\t99\tcp 0\tg1f3", "line 2: no such move at ply 99"),
        ("3\t10\tcp 0\tg1f3", "needs game 3"),
        ("1\t0\tcp 0\tg1f3", "no position is 10 plies or more"),
    ] {
        study.write("reference.tsv", &format!("{HEADING}{rows}\n"));
        let ran = study.score("--nodes 10");
        assert!(ran.status == 1 && ran.stderr.contains(reason), "{}", ran.stderr);
    }
    study.write("reference.tsv", OPERA);
    assert!(study.score("").stderr.contains("not a reference"));
}

#[test]
fn a_bad_game_keeps_its_number() {
    let study = Study::new();
    study.write("games.pgn", &format!("1. e9 *\n\n{SHORT}"));
    let ran = study.run(&["--classical", "--make-reference", "50"]);
    assert!(ran.status == 1 && ran.stderr.contains("game 1"), "{}", ran.stderr);
    assert!(ran.stdout.starts_with(&format!("{HEADING}2\t10\t")), "{}", ran.stdout);
    assert!(study.score("").stderr.contains("\"e9\" is not a move"));
    study.write("reference.tsv", &ran.stdout);
    assert_eq!(number(&study.rows("--strategy sequential --nodes 50")[0], "missed"), 0.0);
}

#[test]
fn outputs_are_checked_before_any_work() {
    let study = Study::new();
    let [reference, new, lost] = ["reference.tsv", "new", "no/such"].map(|name| study.path(name));
    for (flags, status) in [
        (format!("--csv {reference}"), 1),
        (format!("--plot {lost}"), 1),
        (format!("--csv {new} --plot {new}"), 2),
        ("--csv -".into(), 2),
        ("--make-reference 5".into(), 2),
        ("--strategy best".into(), 2),
    ] {
        assert_eq!(study.score(&flags).status, status, "{flags}");
    }
    assert!(study.read("reference.tsv").starts_with(HEADING));
    assert!(!study.0.path().join("runs").exists());
}

#[test]
#[ignore = "needs Stockfish: set KIBITZER_STOCKFISH"]
fn an_outside_engine_has_runs_of_its_own() {
    let (study, flags) = (Study::new(), "--nodes 2000 --games 1 --jobs 1");
    let own = study.rows(flags);
    let engine = outside("KIBITZER_STOCKFISH");
    let theirs = study.rows(&format!("{flags} --engine {}", engine.display()));
    assert_eq!(study.kept_runs().len(), 2 * own.len());
    for (own, theirs) in own.iter().zip(&theirs) {
        assert_ne!(own["loss_error"], theirs["loss_error"]);
        // The one game is a quiet opening.
        let least = if theirs["strategy"] == "adaptive" { 100.0 } else { 1800.0 };
        assert!((least..2050.0).contains(&number(theirs, "nodes_spent")), "{theirs:?}");
    }
}
