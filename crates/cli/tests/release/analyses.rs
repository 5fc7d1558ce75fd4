//! Analysis as JSON Lines and as PGN, whole and in shards.

use kibitzer::{Line, Score, board::Variant};
use kibitzer_analysis::{Budget, Strategy};
use kibitzer_batch::Shards;
use kibitzer_report::{Provenance, Report};
use serde_json::{Value, json};

use crate::support::{Copies, assert_keeps_fields, assert_keeps_tags, games, json, path, stored};

fn reports(name: &str) -> Vec<Report> {
    stored(name).lines().map(|line| Report::from_json(line).unwrap()).collect()
}

/// A line in the release's words, made without today's writer.
fn line_as_stored(line: &Line, variant: Variant) -> Value {
    let pv: Vec<_> = line.pv.iter().map(|mv| mv.to_uci(variant).to_string()).collect();
    let score = match line.score {
        Score::Cp(centipawns) => json!({ "cp": centipawns }),
        Score::Mating(moves) => json!({ "mate": moves }),
        Score::Mated(moves) => json!({ "mate": -i64::from(moves) }),
        table => panic!("the first release had no {table}"),
    };
    let wdl = [line.wdl.win, line.wdl.draw, line.wdl.loss];
    json!({ "score": score, "wdl": wdl, "best": pv.first(), "pv": pv })
}

#[test]
fn json_lines_give_every_value_and_are_written_back() {
    let text = stored("analysis.jsonl") + &stored("outside.jsonl.zst");
    assert_eq!(text.lines().count(), 6);
    for line in text.lines() {
        let (report, mut released) = (Report::from_json(line).unwrap(), json(line));
        let mut written = json(&report.to_json());
        written["version"] = json!(1);
        assert_keeps_fields(&written, &released, "game");

        let variant = report.game().start().variant();
        let positions = report.positions().enumerate().map(|(ply, (position, found))| {
            let mut stored = line_as_stored(&found.best, variant);
            (stored["ply"], stored["fen"]) = (json!(ply), json!(position.to_string()));
            let others = found.alternatives.iter().map(|line| line_as_stored(line, variant));
            stored["alternatives"] = others.collect();
            stored
        });
        let moves = report.game().moves().iter().map(|mv| mv.to_uci(variant).to_string());
        let read = json!({
            "version": 1,
            "game": report.number(),
            "tags": Value::from_iter(report.game().tags.iter()),
            "moves": Value::from_iter(moves),
            "nodes": report.analysis().nodes,
            "positions": Value::from_iter(positions),
        });
        // The review follows from the positions, and the provenance has its own test.
        released
            .as_object_mut()
            .unwrap()
            .retain(|name, _| name != "review" && name != "provenance");
        assert_keeps_fields(&read, &released, "game");
    }
}

#[test]
fn every_record_says_what_made_it() {
    let own = (
        ["Kibitzer 0.1.0", "Kibitzer 0.1.0", "nn-7bdd72f35ea8 (KZ-512)", ""],
        (Strategy::Adaptive, Budget::PerPosition(400), 2, 2),
    );
    let outside = (
        ["Kibitzer 0.1.0", "Wrapped", "", "Move Overhead=5"],
        ("chunks:3+1".parse().unwrap(), Budget::PerSearch(50), 1, 1),
    );
    for (name, count, expected) in [
        ("analysis.jsonl", 3, own),
        ("analysis.pgn", 3, own),
        ("shard-1.jsonl", 2, own),
        ("shard-2.pgn", 1, own),
        ("outside.jsonl.zst", 3, outside),
        ("outside.pgn.zst", 3, outside),
    ] {
        let text = stored(name);
        let stated: Vec<Provenance> = if name.contains(".pgn") {
            games(&text).iter().map(|game| Provenance::from_tags(&game.tags).unwrap()).collect()
        } else {
            let reports = text.lines().filter_map(|line| Report::from_json(line).ok());
            reports.map(|report| report.provenance().unwrap().clone()).collect()
        };
        assert_eq!(stated.len(), count, "{name}");
        for made in &stated {
            let Provenance { program, engine, network, options, settings: it, .. } = made;
            let settings = (it.strategy, it.budget, it.multipv, it.effective_hash_mib());
            let texts = [program, engine, network, options].map(String::as_str);
            assert_eq!((texts, settings), expected, "{name}");
        }
    }
}

#[test]
fn annotated_games_have_the_tags_and_scores_that_are_written_today() {
    let commands = |pgn: &str| -> Vec<String> {
        let all = pgn.split("[%").skip(1).map(|rest| rest.split(']').next().unwrap());
        all.filter(|it| it.starts_with("eval ") || it.starts_with("multipv "))
            .map(Into::into)
            .collect()
    };
    let inputs = games(&std::fs::read_to_string(path("inputs/games.pgn")).unwrap());
    for (jsonl, pgn) in
        [("analysis.jsonl", "analysis.pgn"), ("outside.jsonl.zst", "outside.pgn.zst")]
    {
        let released = games(&stored(pgn));
        assert_eq!(released.len(), inputs.len());
        for ((input, released), report) in inputs.iter().zip(released).zip(reports(jsonl)) {
            // The release's annotations must also be known as ours, and so be replaced.
            for game in [input, &released] {
                let today = Report::new(report.number(), game.clone(), report.analysis().clone());
                let today = today.unwrap().with_provenance(report.provenance().unwrap().clone());
                // The format has a new version, and its digest covers more.
                let mut annotated = today.annotated();
                for name in ["KibitzerFormat", "KibitzerSource"] {
                    assert!(annotated.tags.get(name).is_some());
                    annotated.tags.set(name, released.tags.get(name).unwrap());
                }
                assert_keeps_tags(&annotated, &released);
                assert_eq!(commands(&today.to_pgn()), commands(&released.to_string()));
            }
        }
    }
}

#[test]
fn shards_are_read_and_merged() {
    let copies = Copies::new();
    for form in ["jsonl", "pgn"] {
        let shards = Shards::open([1, 2].map(|it| path(&format!("stored/shard-{it}.{form}"))));
        let shards = shards.unwrap();
        assert_eq!((shards.games(), shards.input_games()), (3, 3));
        let merged = copies.run(&format!("merge shard-2.{form} shard-1.{form}"));
        assert_eq!(merged, stored(&format!("analysis.{form}")));
    }
    assert!(copies.run("merge shard-1.jsonl shard-2.jsonl --format text").contains("Réti"));
}
