//! Writing PGN and EPD.

use std::{env, process::Command, time::Duration};

use kibitzer_board::{Epd, Eval, Game, Nag, Operation, Setup};
use proptest::prelude::*;

use crate::{
    annotated, line, movetext, played, position,
    random::{config, trees},
};

fn tag_lines(game: &Game) -> String {
    game.to_string().split_once("\n\n").unwrap().0.replace('\n', "")
}

#[test]
fn the_seven_tag_roster_comes_first() {
    let mut game = annotated();
    game.tags.extend([("Result", "0-1"), ("ECO", "C40"), ("Event", "E")]);
    assert_eq!(
        tag_lines(&game),
        concat!(
            r#"[Event "E"][Site "?"][Date "????.??.??"][Round "?"][White "Réti"][Black "?"]"#,
            r#"[Result "1-0"][Hall "B"][ECO "C40"]"#
        )
    );
    let own = game.completed_tags().to_string().replace('\n', "");
    assert_eq!(own, r#"[White "Réti"][Hall "B"][Result "1-0"][ECO "C40"][Event "E"]"#);
}

#[test]
fn tags_are_made_to_agree_with_the_game() {
    let start = position("1r3k1r/8/8/8/8/8/8/1R3K1R b HBhb - 0 40");
    let mut game = Game { main_line: line(&start, "Ke7"), ..Game::default() };
    game.tags.extend([("Result", "1-0"), ("FEN", "stale")]);
    assert!(game.to_string().ends_with(
        "[Result \"*\"]\n[FEN \"1r3k1r/8/8/8/8/8/8/1R3K1R b KQkq - 0 40\"]\n\
         [Variant \"Chess960\"]\n[SetUp \"1\"]\n\n40... Ke7 *\n\n"
    ));
    game.tags.set("Result", "+/-");
    assert!(tag_lines(&game).contains(r#"[Result "+/-"]"#));
}

#[test]
fn nested_variations_are_numbered() {
    let mut game = played("e4 e5 Nf3 Nc6");
    let mut sicilian = line(&game.history().positions()[1], "c5 Nf3 d6");
    sicilian.introduction.push("Or".into());
    sicilian.add_alternative(1, line(&sicilian.history().positions()[1], "c3")).unwrap();
    game.main_line.add_alternative(1, sicilian).unwrap();
    assert_eq!(movetext(&game), "1. e4 e5 ({ Or } 1... c5 2. Nf3 (2. c3) 2... d6) 2. Nf3 Nc6 *");
}

#[test]
fn blacks_move_is_numbered_after_a_glyph_that_stands_alone() {
    let mut game = played("e4 e5 Nf3 Nc6");
    game.main_line.notes_mut(0).unwrap().nags.push(Nag::GOOD);
    game.main_line.notes_mut(2).unwrap().nags.extend([Nag::DUBIOUS, Nag(14)]);
    assert_eq!(movetext(&game), "1. e4 $1 1... e5 2. Nf3 $6 $14 2... Nc6 *");
    assert!(format!("{:#}", game).ends_with("\n1. e4! e5 2. Nf3?! $14 2... Nc6 *\n\n"));
}

#[test]
fn text_cannot_break_out_of_a_tag_or_a_comment() {
    let mut game = Game::default();
    game.tags.set("A b]", "say \"hi\"\\\n[X");
    game.main_line.introduction = vec!["a } 1. e4\nb".into(), "c\n[Event \"x\"]\x1b".into()];
    assert!(tag_lines(&game).ends_with(r#"[A_b_ "say \"hi\"\\ [X"]"#));
    assert_eq!(movetext(&game), "{ a ｝ 1. e4\nb } { c\n [Event \"x\"] } *");
}

fn operations() -> Epd {
    let operation = |words: &[&str]| Operation {
        opcode: words[0].into(),
        operands: words[1..].iter().map(|&word| word.into()).collect(),
    };
    let written: [&[_]; 8] = [
        &["id", "WAC.1"],
        &["c9", "7"],
        &["c0", "two", "wo\"rds\nmore"],
        &["noop"],
        &["bm", "e4", "Nf3"],
        &["ce", "-12"],
        &["Opening", "Start"],
        &["eco", "A00"],
    ];
    let setup = Setup { fullmove_number: 3, ..Setup::START };
    Epd { setup, operations: written.map(operation).into() }
}

#[test]
fn epd_quotes_text_and_sorts_opcodes() {
    let text = operations().to_string();
    let expected = concat!(
        r#"Opening "Start"; bm e4 Nf3; c0 "two wo\"rds more"; c9 "7"; ce -12; eco "A00"; "#,
        r#"fmvn 3; hmvc 0; id "WAC.1"; noop;"#
    );
    assert_eq!(text.split_once(" - ").unwrap().1, expected);
    assert_eq!(text.parse::<Epd>().unwrap().to_string(), text);
}

#[test]
#[ignore = "needs python-chess in KIBITZER_PYTHON"]
fn python_chess_reads_what_we_write() {
    let mut game = annotated();
    game.main_line.notes_mut(0).unwrap().nags.push(Nag::GOOD);
    let notes = game.main_line.notes_mut(2).unwrap();
    notes.comments.push("a {b} c".into());
    notes.set_clock(Some(Duration::from_millis(61_500)));
    notes.set_elapsed(Some(Duration::from_secs(2)));
    notes.set_eval_with_depth(Eval::Centipawns(-70), 20);

    let output = Command::new(env::var_os("KIBITZER_PYTHON").expect("KIBITZER_PYTHON is not set"))
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/rules/read_written.py"))
        .args([game.to_string(), operations().to_string()])
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

proptest! {
    #![proptest_config(config(128))]

    #[test]
    fn lines_are_shorter_than_80(game in trees()) {
        let mut text = String::from("%\n");
        game.write_pgn(&mut text);
        prop_assert_eq!(&text[2..], game.to_string());
        prop_assert!(movetext(&game).lines().all(|line| line.chars().count() < 80));
        let words = |text: &str| text.split_whitespace().collect::<String>();
        let like_lichess = format!("{game:#}");
        prop_assert!(text.contains('$') || words(&text[2..]) == words(&like_lichess));
    }
}
