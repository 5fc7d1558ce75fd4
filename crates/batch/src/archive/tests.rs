//! Files of reports, cut and damaged in every place.

use kibitzer_analysis::{GameAnalysis, PositionAnalysis, Settings};
use kibitzer_eval::{Line, Score, Wdl};
use kibitzer_pgn::Reader;
use kibitzer_report::{Format, JSON_VERSION, Report};

use super::*;
use crate::merge::summarise;

fn layout(form: Form, shard: &str) -> Layout {
    let provenance = Provenance::new("An\t\"engine\" \\", Settings::default());
    Layout { form, provenance, shard: shard.parse().ok() }
}

/// The records of games 1 and 3, with all that makes their ends hard to find.
fn records(layout: &Layout) -> Vec<String> {
    let pgn =
        "{ 1-0\n\n}\n% mine\n[Event \"{\"]\n\n1. e4 { é 0-1\n\n[no]\n%{\"game\":2} e5 { *\n\n. } *";
    let game = Reader::new(pgn.as_bytes()).next().unwrap().unwrap();
    let found = |position: &kibitzer_board::Position| {
        let mv = ["e4", "e5", "d4"].iter().find_map(|san| position.parse_san(san).ok());
        let line = Line::new(Score::Cp(0), Wdl { win: 0, draw: 1000, loss: 0 }, Vec::from_iter(mv));
        PositionAnalysis::new(line, Vec::new())
    };
    let record = |number| {
        let analysis = GameAnalysis::new(game.history().positions().iter().map(found).collect(), 9);
        let report = Report::new(number, game.clone(), analysis).unwrap();
        let report = report.with_provenance(layout.provenance.clone());
        let text = layout.game(number, &Format::Stored(layout.form).present([&report]));
        let numbered = NumberedGame { number, origin: String::new(), game: game.clone() };
        assert!(text.starts_with(&layout.opening(&numbered)), "{text}");
        text
    };
    let input = InputId { sha256: "00".into(), games: 4 };
    vec![layout.header(), record(1), record(3), layout.footer(2, input)]
}

fn summary(text: &[u8]) -> Result<Summary, crate::Error> {
    summarise("a", Records::new("a".into(), text))
}

#[test]
fn a_cut_at_any_byte_keeps_exactly_the_whole_records() {
    for form in [Form::Pgn, Form::Jsonl] {
        let records = records(&layout(form, "none"));
        let bytes = records.concat().into_bytes();
        for end in 0..=bytes.len() {
            let read = Records::new("a".into(), &bytes[..end]).map_while(Result::ok);
            let games = read.filter(|record| matches!(record.entry, Entry::Game(..)));
            // A line of JSON is whole without its end.
            let end_of_line = usize::from(form == Form::Jsonl);
            let whole = [records[1].len(), bytes.len()].map(|length| length <= end + end_of_line);
            let expected = &records[1..=whole.iter().filter(|&&is_whole| is_whole).count()];
            assert_eq!(Vec::from_iter(games.map(|record| record.text)), expected, "{form:?} {end}");
        }
        let shard = self::records(&layout(form, "1/2")).concat().into_bytes();
        for end in (0..=shard.len()).rev().step_by(3) {
            assert_eq!(summary(&shard[..end]).is_ok(), end == shard.len(), "{form:?} {end}");
        }
    }
}

#[test]
fn a_shard_that_was_tampered_with_is_refused() {
    for form in [Form::Pgn, Form::Jsonl] {
        let records = records(&layout(form, "1/2"));
        let pick =
            |order: &[usize]| order.iter().map(|&index| &*records[index]).collect::<String>();
        let whole = records.concat();
        let later = whole.replace(&format!(":{JSON_VERSION},\"game"), ":99,\"game");
        for (text, reason) in [
            (pick(&[1, 2, 3]), "not a shard"),
            (pick(&[0, 1, 2]), "shard 1/2 is not complete"),
            (pick(&[0, 2, 3]), "should have 2 games, but has 1"),
            (pick(&[0, 1, 1, 3]), "out of place"),
            (pick(&[0, 2, 1, 3]), "out of place"),
            (pick(&[0, 1, 2, 3, 0]), "more follows"),
            (whole.replace("1/2\"", "2/2\""), "out of place"),
            (whole.replace("1/2\"", "0/2\""), "I from 1 to N"),
            (whole.replacen("multipv=1", "multipv=2", 1), "game 1 has settings"),
            (whole.replace("multipv=1", "many=1"), "unknown settings"),
            (whole.replacen(r#""version":2"#, r#""version":3,"x":1"#, 1), "version 3"),
            (later.replace("Format \"", "Format \"9"), "version"),
        ] {
            let message = summary(text.as_bytes()).unwrap_err().to_string();
            assert!(message.contains(reason), "{reason}: {message}");
        }
    }
}
