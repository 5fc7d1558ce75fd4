//! What version 0.1.1 stored. Its studies are with those of the first release.

use std::fs::File;

use kibitzer::{
    History, Network, Position,
    board::Game,
    eval::Evaluator,
    nnue::{Backend, Loader},
};
use kibitzer_report::Report;
use serde_json::Value;

use crate::support::{Copies, SECOND, assert_keeps_fields, games, json};

#[test]
fn json_lines_give_every_value() {
    let text = Copies::of(SECOND).read("analysis.jsonl");
    assert_eq!(text.lines().count(), 3);
    for line in text.lines() {
        let mut released = json(line);
        // The review follows from the positions, by today's rules.
        released.as_object_mut().unwrap().retain(|name, _| name != "review" && name != "version");
        assert_keeps_fields(&json(&Report::from_json(line).unwrap().to_json()), &released, "game");
    }
}

#[test]
fn shards_are_merged() {
    let copies = Copies::of(SECOND);
    for form in ["jsonl", "pgn"] {
        let merged = copies.run(&format!("merge shard-2.{form} shard-1.{form}"));
        assert_eq!(merged, copies.read(&format!("analysis.{form}")));
    }
}

#[test]
fn annotations_are_replaced_and_not_piled_up() {
    let copies = Copies::of(SECOND);
    let annotated = |name: &str| {
        let pgn = copies.run(&format!("analyse {name} --nodes 50 --classical --format pgn"));
        Vec::from_iter(games(&pgn).into_iter().map(|game| game.main_line))
    };
    assert_eq!(annotated("analysis.pgn"), annotated("games.pgn"));
}

/// Only other programs read these, by the names of columns and fields.
#[test]
fn tables_and_insights_keep_their_names() {
    let copies = Copies::of(SECOND);
    let headings = |csv: &str| {
        let line = csv.trim_start_matches('\u{feff}').lines().next().unwrap();
        Vec::from_iter(line.split(',').map(str::to_owned))
    };
    for (name, command) in [
        ("moves.csv", "report analysis.jsonl --format csv"),
        ("searches.csv", "search positions.epd --nodes 100 --classical --format csv"),
    ] {
        let today = headings(&copies.run(command));
        for heading in headings(&copies.read(name)) {
            assert!(today.contains(&heading), "{name} has lost {heading}");
        }
    }
    let today = copies.run("report analysis.jsonl --insights --format jsonl");
    for released in copies.read("insights.jsonl").lines().map(json) {
        let mut players = today.lines().map(json);
        let player = players.find(|player| player["player"] == released["player"]).unwrap();
        assert_keeps_names(&player, &released);
    }
}

fn assert_keeps_names(today: &Value, released: &Value) {
    for (name, value) in released.as_object().into_iter().flatten() {
        assert_keeps_names(today.get(name).expect(name), value);
    }
    if let (Some(today), Some(released)) = (today.get(0), released.get(0)) {
        assert_keeps_names(today, released);
    }
}

#[test]
fn packed_and_serde_games_are_read() {
    let copies = Copies::of(SECOND);
    let (games, forms) = (games(&copies.read("games.pgn")), copies.read("forms.jsonl"));
    assert_eq!(forms.lines().count(), games.len());
    for (game, forms) in games.iter().zip(forms.lines().map(json)) {
        let packed = |index: usize| {
            let hex = forms["packed"][index].as_str().unwrap();
            let byte = |start| u8::from_str_radix(&hex[start..start + 2], 16).unwrap();
            Vec::from_iter((0..hex.len()).step_by(2).map(byte))
        };
        assert_eq!(&Game::from_packed(&packed(0)).unwrap(), game);
        assert_eq!(&History::from_packed(&packed(1)).unwrap(), game.history());
        assert_eq!(&Position::from_packed(&packed(2)).unwrap(), game.start());
        assert_eq!(&serde_json::from_value::<Game>(forms["game"].clone()).unwrap(), game);
        let history: History = serde_json::from_value(forms["history"].clone()).unwrap();
        assert_eq!(&history, game.history());
    }
}

#[cfg(unix)]
#[test]
fn a_match_a_tournament_and_a_tuning_resume_to_the_same_files() {
    let copies = Copies::of(SECOND);
    let list = copies.read("contests.txt");
    assert_eq!(list.lines().count(), 3);
    for (name, arguments) in list.lines().map(|line| line.split_once(' ').unwrap()) {
        let files = || ["pgn", "pgn.journal"].map(|end| copies.read(&format!("{name}.{end}")));
        let (before, released) = (files(), copies.read(&format!("{name}.result")));
        let result = copies.run(&format!("{arguments} -j1 --pgn {name}.pgn --resume"));
        match name {
            "tuning" => assert_eq!(result, released),
            _ => assert_keeps_fields(&json(&result), &json(&released), name),
        }
        assert_eq!(files(), before);
    }
}

#[test]
fn a_network_with_marks_gives_the_same_values_and_is_written_back() {
    let copies = Copies::of(SECOND);
    let bytes = zstd::decode_all(File::open(copies.path("network.nnue.zst")).unwrap()).unwrap();
    let network = Network::from_bytes(&bytes).unwrap();
    assert_eq!((&bytes[..4], &*network.layout().to_string()), (&b"KBZ2"[..], "KT-128"));
    let mut written = Vec::new();
    network.export().write(&mut written).unwrap();
    assert!(written == bytes);

    for backend in Backend::available() {
        let network = Loader::new().with_backend(backend).from_bytes(&bytes).unwrap();
        let value = |fen: &str| network.evaluator().centipawns(&fen.parse::<Position>().unwrap());
        let positions = copies.read("positions.epd");
        let values: String = positions.lines().map(|fen| format!("{}\n", value(fen))).collect();
        assert_eq!(values, copies.read("values.txt"), "{backend}");
    }
}
