//! `kibitzer report`.

use super::{AWKWARD, Folder, OPERA, analyse, assert_refused, clean};
use crate::support::run;

#[test]
fn it_writes_the_bytes_that_analyse_would_have() {
    let games = String::from(AWKWARD) + include_str!("page-games.pgn");
    let analysed =
        |flags: &[&str]| clean(analyse(&[&[OPERA, "-", "--multipv", "2"], flags].concat(), &games));
    let stored = analysed(&["--format", "jsonl"]);
    let formats = ["text", "pgn", "jsonl", "html", "csv"].map(|format| vec!["--format", format]);
    for flags in formats.into_iter().chain([vec!["--insights"], vec!["--player", "john smith"]]) {
        let presented = clean(run(&[&["report", "-"], &flags[..]].concat(), &stored));
        assert_eq!(presented, analysed(&flags), "{flags:?}");
    }
}

#[test]
fn names_stay_text_in_a_spreadsheet() {
    let game = "[White \"=1+1\"]\n[Black \"Réti, \\\"R\\\"\"]\n\n1. e4 1-0";
    let csv = clean(analyse(&["-", "--format", "csv"], game));
    assert!(csv.starts_with("\u{feff}game,") && csv.lines().count() == 2);
    assert!(csv.contains(",'=1+1,\"Réti, \"\"R\"\"\",white,1,"), "{csv}");
}

#[test]
fn a_file_as_windows_saves_it_gives_the_same() {
    let (folder, stored) = (Folder::new(), clean(analyse(&["-", "--format", "jsonl"], AWKWARD)));
    let saved = format!("\u{feff}{}\r\n", stored.replace('\n', "\r\n"));
    let wide = Vec::from_iter(saved.encode_utf16().flat_map(u16::to_le_bytes));
    for path in [folder.write("narrow.jsonl", saved), folder.write("wide.jsonl", wide)] {
        assert_eq!(clean(run(&["report", &path, "--format", "jsonl"], "")), stored);
    }
}

#[test]
fn a_bad_line_is_named_and_the_others_go_on() {
    let stored = clean(analyse(&["-", "--format", "jsonl"], AWKWARD));
    let ran = run(&["report", "-"], &stored.replacen('\n', "\n{\"version\":1\n", 1));
    assert!(ran.stdout.contains("Game 5"));
    assert_refused(ran, "line 2");
    let folder = Folder::new();
    let old = folder.write("old.pgn", "kept");
    for command in ["report", "exercises"] {
        assert_refused(
            run(&[command, OPERA, "--overwrite", "-o", &old], ""),
            "this is not JSON Lines",
        );
        assert_eq!(std::fs::read_to_string(&old).unwrap(), "kept");
    }
}

#[test]
fn the_games_of_shards_keep_their_numbers() {
    let shards = ["1/2", "2/2"]
        .map(|part| clean(analyse(&["-", "--format", "jsonl", "--shard", part], AWKWARD)));
    let games =
        super::json_lines(&clean(run(&["report", "-", "--format", "jsonl"], &shards.concat())));
    assert_eq!(Vec::from_iter(games.iter().filter_map(|it| it["game"].as_u64())), [1, 3, 5, 2, 4]);
}

#[test]
fn missing_shards_are_said_and_a_merge_beside_them_counts_once() {
    let (folder, whole) = (Folder::new(), clean(analyse(&["-", "--format", "jsonl"], AWKWARD)));
    let shard = |index: u32| {
        let text =
            clean(analyse(&["-", "--format", "jsonl", "--shard", &format!("{index}/3")], AWKWARD));
        folder.write(&format!("{index}.jsonl"), &text);
        text
    };
    let report = || run(&["report", &folder.path(""), "--format", "jsonl"], "");
    let second = shard(2);
    assert_refused(report(), "shards 1/3, 3/3 are missing");
    let unfinished = second.rsplit_once("{\"shard_").unwrap().0;
    assert_refused(run(&["report", "-"], unfinished), "shard 2/3 is not complete");
    folder.write("merged.jsonl", &whole);
    assert_eq!(clean(report()), whole);
    let _ = [1, 3].map(shard);
    assert_eq!(clean(report()), whole);
}

#[test]
fn insights_into_too_many_players_are_an_error() {
    let line =
        clean(analyse(&["-", "--format", "jsonl"], "[White \"Ann\"]\n[Black \"Bob\"]\n1. e4 e5 *"));
    let game =
        |number| line.replace("Ann", &format!("A{number}")).replace("Bob", &format!("B{number}"));
    let ran = run(
        &["report", "-", "--insights", "--format", "jsonl"],
        &String::from_iter((0..3000).map(game)),
    );
    assert_eq!(ran.stdout, "");
    assert_refused(ran, "5000 players at most");
}
