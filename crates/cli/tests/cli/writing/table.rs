//! The commands that write files, and a check that none is forgotten.

use std::{collections::BTreeMap, fs, path::PathBuf, sync::OnceLock};

use super::{files, run_in};
use crate::support::run;

pub struct Row {
    /// Its inputs start with `in`.
    pub line: &'static str,
    pub file: &'static str,
    /// For a run that searches, plays or learns: a flag that makes it another run.
    pub other_setting: Option<&'static str>,
    pub whole: OnceLock<(Vec<u8>, usize)>,
}

const fn quick(file: &'static str, line: &'static str) -> Row {
    Row { line, file, other_setting: None, whole: OnceLock::new() }
}

const fn long(file: &'static str, line: &'static str, other_setting: &'static str) -> Row {
    Row { line, file, other_setting: Some(other_setting), whole: OnceLock::new() }
}

#[rustfmt::skip]
pub static ROWS: [Row; 30] = [
    long("out.pgn", "analyse in.pgn --classical --nodes 20 -o out.pgn", "--multipv 2"),
    long("out.jsonl.gz", "analyse in.pgn --classical --nodes 20 -o out.jsonl.gz", "--player Ann"),
    long("out.html", "analyse in.pgn --classical --nodes 20 -o out.html", "--multipv 2"),
    quick("out.txt", "report in.jsonl -o out.txt"),
    quick("out.pgn", "report in.jsonl -o out.pgn"),
    quick("out.csv", "report in.jsonl -o out.csv"),
    long("out.pgn", "exercises in.jsonl --classical --nodes 2000 -o out.pgn", "--player Ann"),
    long("out.epd", "search in.epd --classical --nodes 20 -o out.epd", "--multipv 2"),
    quick("out.pgn", "games in.pgn -o out.pgn"),
    quick("out.bin", "games in.pgn -o out.bin"),
    quick("out.jsonl", "merge in-shard.jsonl -o out.jsonl"),
    quick("out.txt", "study in.pgn --classical --make-reference 50 -o out.txt"),
    quick("out.csv", "study in.pgn --classical --reference reference.tsv --nodes 9 --csv out.csv"),
    quick("out.svg", "study in.pgn --classical --reference reference.tsv --nodes 9 --plot out.svg"),
    quick("out.nnue", "net export in.nnue out.nnue"),
    quick("out.nnue", "net calibrate in.nnue out.nnue data"),
    quick("out.nnue", "net fit in.nnue out.nnue in-judged.pgn --nodes 9"),
    long("out.pgn", "match --classical --vs-classical --nodes 9 --pairs 6 --max-plies 30 -q --pgn out.pgn", "--seed 9"),
    long("out.txt", "match --classical --vs-classical --nodes 9 --pairs 12 --max-plies 30 -q -o out.txt", "--seed 9"),
    long("out.pgn", "tournament --player classical --player random --nodes 9 --pairs 6 --max-plies 30 -q --pgn out.pgn", "--seed 9"),
    long("out.txt", "tournament --player classical --player random --nodes 9 --pairs 12 --max-plies 30 -q -o out.txt", "--seed 9"),
    long("out.pgn", "tune in.txt --classical --nodes 9 --rounds 6 --pairs 1 --max-plies 30 -q --pgn out.pgn", "--seed 9"),
    long("out.txt", "tune in.txt --classical --nodes 9 --rounds 12 --pairs 1 --max-plies 30 -q -o out.txt", "--seed 9"),
    quick("out.svg", "tune in.txt --classical --nodes 9 --rounds 2 --pairs 1 --max-plies 30 -q --plot out.svg"),
    quick("out.txt", "sprt llr 1,2,3,4,5 -o out.txt"),
    quick("out.txt", "sprt plan -o out.txt"),
    quick("out.svg", "sprt plan --plot out.svg"),
    quick("out/training.bin", "data in.pgn --classical --label-nodes 20 --validation 0 -o out"),
    quick("out.nnue", "train in-data --width 32 --positions 100 --batch 50 -o out.nnue"),
    quick("out.svg", "train in-data --width 32 --positions 100 --batch 50 -o a.nnue --plot out.svg"),
];

/// The flags whose files are only read.
const READ: &str = "--net --vs-net --referee-net --book --then-book --syzygy --vs-syzygy \
    --adjudicate-syzygy --reference --mix --validation --start --teacher";
/// Those whose files are only added to, and hold no result.
const ADDED_TO: &str = "--journal --log --runs";

impl Row {
    pub fn command(&self) -> &'static str {
        let words =
            if self.line.starts_with("net ") || self.line.starts_with("sprt ") { 2 } else { 1 };
        &self.line[..self.line.match_indices(' ').nth(words - 1).unwrap().0]
    }
}

pub fn inputs() -> BTreeMap<PathBuf, Vec<u8>> {
    let folder = tempfile::tempdir().unwrap();
    let game = |(round, mv)| {
        format!(
            "[Round \"{round}\"]\n[White \"Ann\"]\n\n\
             1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. {mv} Nxh5 5. Nf3 Nf4 6. g3 Ne6 0-1\n\n"
        )
    };
    let games: String =
        (1..).zip(["a3", "a4", "b3", "c3", "d3", "h3", "h4", "Nc3"]).map(game).collect();
    fs::write(folder.path().join("in.pgn"), games).unwrap();
    fs::write(folder.path().join("in.txt"), "Hash, int, 2, 1, 4, 1, 0.1\n").unwrap();
    let results =
        ["1-0", "1/2-1/2", "0-1"].map(|it| format!("1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 {it}\n\n"));
    fs::write(folder.path().join("results.pgn"), results.concat().repeat(40)).unwrap();
    for line in [
        "analyse in.pgn --classical --nodes 300 -o in.jsonl",
        "analyse in.pgn --classical --nodes 20 --shard 1/1 -o in-shard.jsonl",
        "report in.jsonl -o in-judged.pgn",
        "games in.pgn -o in.epd",
        "study in.pgn --classical --make-reference 50 -o reference.tsv",
        "data in.pgn --classical --label-nodes 20 --validation 0 -o in-data",
        "train in-data --width 32 --positions 100 --batch 50 -o in.nnue",
        "data results.pgn --classical --duplicate-filter 0 --validation 0 -o data",
    ] {
        let ended = run_in(folder.path(), "", line);
        assert_eq!(ended.0, Some(0), "{line}: {ended:?}");
    }
    files(folder.path())
}

pub fn help(command: &str) -> String {
    run(&Vec::from_iter(command.split_whitespace().chain(["-h"])), "").stdout
}

/// What a command and those below it have for writing, but no row uses.
fn forgotten(command: &str) -> Vec<String> {
    let (help, mut found) = (help(command), Vec::new());
    let below = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let below =
        below.map_while(|line| line.split_whitespace().next()).filter(|name| *name != "help");
    below.for_each(|name| found.extend(forgotten(format!("{command} {name}").trim())));

    let rows = || ROWS.iter().filter(|row| row.command() == command);
    if (help.contains("--overwrite") || help.contains("<OUT>")) && rows().next().is_none() {
        found.push(command.into());
    }
    for line in help.lines() {
        let words = Vec::from_iter(line.split_whitespace());
        let flags = words.windows(2).filter(|pair| ["<FILE>", "<FOLDER>"].contains(&pair[1]));
        for flag in flags.map(|pair| pair[0]).filter(|word| word.starts_with("--")) {
            let short = if flag == "--output" { "-o" } else { flag };
            let has = |text: &str| text.split(' ').any(|word| word == short);
            if !has(READ) && !has(ADDED_TO) && !rows().any(|row| has(row.line)) {
                found.push(format!("{command} {flag}"));
            }
        }
    }
    found
}

#[test]
fn every_output_of_the_program_has_a_row() {
    assert!(help("").contains("Commands:\n  analyse") && help("games").contains("--output <FILE>"));
    assert_eq!(forgotten(""), [""; 0]);
}
