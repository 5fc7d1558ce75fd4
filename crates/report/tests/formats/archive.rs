//! Files of reports, cut and damaged in every place.

use kibitzer_analysis::{Budget, Settings, Strategy};
use kibitzer_report::{
    Provenance, Report,
    archive::{Entry, Form, InputId, Layout, ReadError, Records, ShardSummary},
};

use crate::{fools_game, fools_report};

fn provenance() -> Provenance {
    let settings = Settings::new(Budget::PerSearch(7)).with_strategy(Strategy::SEQUENTIAL);
    let options = [("Path".into(), r#"C:\\"x"\"#.into())];
    Provenance::new("An\tengine", settings.with_multipv(2)).with_options(&options)
}

/// The records of shard 1/2, with games 1 and 3.
fn shard(form: Form) -> Vec<String> {
    let layout = Layout::new(form, provenance(), "1/2".parse().ok());
    let mut game = fools_game();
    let comments = ["0-1\n\n\n[Event \"é\"]\n%", "} {", "; {\n\n\n"].map(String::from);
    game.main_line.notes_mut(1).unwrap().comments = comments.into();
    let record = |number| {
        let analysis = fools_report(game.clone()).analysis().clone();
        let report = Report::new(number, game.clone(), analysis).unwrap();
        let text = layout.game(&report.with_provenance(provenance()));
        assert!(text.starts_with(&layout.opening(number, &game)));
        assert!(!text.starts_with(&layout.opening(number + 2, &game)));
        text
    };
    let input = InputId { sha256: "00".into(), games: 4 };
    vec![layout.header(), record(1), record(3), layout.footer(2, input)]
}

#[test]
fn a_cut_at_any_byte_keeps_exactly_the_whole_records() {
    for form in [Form::Pgn, Form::Jsonl] {
        let records = shard(form);
        let bytes = records.concat().into_bytes();
        for end in 0..=bytes.len() {
            let mut read = Vec::new();
            for (record, expected) in Records::new(&bytes[..end]).zip(&records) {
                match record {
                    Ok(record) => {
                        assert_eq!((record.form, &record.text), (form, expected));
                        read.extend(record.text.bytes());
                    }
                    Err(ReadError::CutShort { bytes, .. }) if bytes.len() < expected.len() => {
                        read.extend(bytes)
                    }
                    Err(other) => panic!("{end}: {other}"),
                }
            }
            assert_eq!(read, &bytes[..end]);
            assert_eq!(ShardSummary::read(&bytes[..end]).is_ok(), end == bytes.len());
        }
        let game = Records::new(records[2].as_bytes()).next().unwrap().unwrap();
        assert_eq!(game.entry, Entry::Game(Some(3), provenance()));
    }
}

#[test]
fn a_shard_that_was_tampered_with_is_refused() {
    for form in [Form::Pgn, Form::Jsonl] {
        let records = shard(form);
        let pick =
            |order: &[usize]| order.iter().map(|&index| &*records[index]).collect::<String>();
        let whole = records.concat();
        for (text, reason) in [
            (pick(&[1, 2, 3]), "not a shard"),
            (pick(&[0, 1, 2]), "shard 1/2 is not complete"),
            (pick(&[0, 2, 3]), "should have 2 games, but has 1"),
            (pick(&[0, 1, 1, 3]), "out of place"),
            (pick(&[0, 2, 1, 3]), "out of place"),
            (pick(&[0, 1, 2, 3, 0]), "more follows"),
            (whole.replace("1/2", "2/2"), "out of place"),
            (whole.replace("1/2", "0/2"), "I from 1 to N"),
            (whole.replacen("search=7", "search=8", 1), "game 1 has settings"),
            (whole.replace("search=7", "move=7"), "unknown settings"),
            (whole.replacen(r#""version":1"#, r#""version":2,"x":1"#, 1), "version 2"),
            (
                whole.replace("Format \"1", "Format \"2").replace(":2,\"game", ":3,\"game"),
                "version",
            ),
        ] {
            let message = ShardSummary::read(text.as_bytes()).unwrap_err().to_string();
            assert!(message.contains(reason), "{message}");
        }
    }
}
