//! Games and histories through serde. The golden texts are version 1, and must stay readable.

use kibitzer_board::{Game, History, Position, Setup, Variant, Variation};
use proptest::prelude::*;
use serde_json::{from_str, to_string};

use crate::{
    annotated, line, nested, position,
    random::{config, trees},
};

const HISTORY: &str = concat!(
    r#"{"version":1,"start":"4k3/8/8/8/8/8/8/4K2R w K - 0 1","variant":"standard","#,
    r#""moves":["e1g1","0000"]}"#
);
const GAME: &str = concat!(
    r#"{"version":1,"tags":[["White","Réti"],["Hall","B"]],"result":"1-0","#,
    r#""start":"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1","variant":"standard","#,
    r#""lines":[{"replaces":null,"introduction":["Hi"],"moves":["e2e4","e7e5","g1f3"],"#,
    r#""notes":[{"index":1,"nags":[2],"comments":["Hm"]}]},"#,
    r#"{"replaces":{"line":0,"index":1},"introduction":[],"moves":["c7c5"],"notes":[]}]}"#
);

#[test]
fn version_1_is_written_and_read() {
    let history = History::from(line(&position("4k3/8/8/8/8/8/8/4K2R w K -"), "O-O --"));
    assert_eq!(to_string(&history).unwrap(), HISTORY);
    assert_eq!(from_str::<History>(HISTORY).unwrap(), history);
    assert_eq!(to_string(&annotated()).unwrap(), GAME);
    assert_eq!(from_str::<Game>(GAME).unwrap(), annotated());
}

#[test]
fn a_move_is_uci_text_and_its_stored_parts_are_still_read() {
    let start = position("4k3/P7/8/3pP3/8/8/8/4K2R w K d6");
    for (san, text, stored) in [
        ("e6", "e5e6", r#"{"from":"e5","to":"e6","kind":"normal"}"#),
        ("a8=N", "a7a8n", r#"{"from":"a7","to":"a8","kind":{"promotion":"knight"}}"#),
        ("O-O", "e1h1 castle", r#"{"from":"e1","to":"h1","kind":"castle"}"#),
        ("exd6", "e5d6 en passant", r#"{"from":"e5","to":"d6","kind":"en_passant"}"#),
        ("--", "0000", r#"{"from":"a1","to":"a1","kind":"null"}"#),
    ] {
        let (mv, text) = (start.parse_san(san).unwrap(), format!("{text:?}"));
        assert_eq!(to_string(&mv).unwrap(), text);
        assert_eq!([from_str(&text).ok(), from_str(stored).ok()], [Some(mv); 2]);
        assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&mv).unwrap()), Ok(mv));
    }
}

#[test]
fn an_eval_is_written_as_a_score_is() {
    let eval = kibitzer_board::Eval::Centipawns(5);
    assert_eq!(to_string(&eval).unwrap(), r#"{"cp":5}"#);
    assert_eq!(from_str(r#"{"centipawns":5}"#).ok(), Some(eval));
}

#[test]
fn a_preface_makes_version_2() {
    let game = Game { preface: vec!["% a".into()], ..annotated() };
    let preface = r#"]},{"replaces":null,"introduction":["% a"],"moves":[],"notes":[]}]}"#;
    let text = GAME.replacen(":1,", ":2,", 1).strip_suffix("]}]}").unwrap().to_owned() + preface;
    assert_eq!(to_string(&game).unwrap(), text);
    assert_eq!(from_str::<Game>(&text).unwrap(), game);
    assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&game).unwrap()), Ok(game));
}

#[test]
fn what_is_no_legal_game_is_refused() {
    for (right, wrong, message) in [
        (r#""version":1"#, r#""version":3"#, "it has version 3"),
        (r#""version":1"#, r#""version":2"#, "the preface is missing"),
        ("g1f3", "g1g3", "g1g3 is not a legal move, at index 2"),
        ("c7c5", "c2c4", "c2c4 is not a legal move"),
        ("Hall", "White", "a tag occurs twice"),
        (r#"{"index":1"#, r#"{"index":3"#, "a note has no move"),
        (r#""line":0"#, r#""line":1"#, "line 1 replaces no earlier move"),
        (r#"{"line":0,"index":1}"#, "null", "line 1 replaces no earlier move"),
        (r#""index":1}"#, r#""index":3}"#, "no move to replace"),
        (r#""lines""#, r#""lines":[],"other""#, "no main line"),
    ] {
        let error = from_str::<Game>(&GAME.replace(right, wrong)).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    assert!(from_str::<History>(&HISTORY.replace(":1,", ":2,")).is_err());
}

#[test]
fn deep_variations_and_chess960_without_castling_survive() {
    let bare =
        Setup { variant: Variant::Chess960, ..(&position("k7/8/8/8/8/8/8/K7 w - -")).into() };
    let deepest = Game { main_line: nested(Variation::MAX_DEPTH), ..Game::default() };
    for game in [deepest, Game::new(Position::try_from(bare).unwrap())] {
        assert_eq!(from_str::<Game>(&to_string(&game).unwrap()).unwrap(), game);
    }
}

proptest! {
    #![proptest_config(config(64))]

    #[test]
    fn games_read_back_from_text_and_binary_formats(game in trees()) {
        let both = (game.history().clone(), game);
        prop_assert_eq!(&from_str::<(History, Game)>(&to_string(&both).unwrap()).unwrap(), &both);
        prop_assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&both).unwrap()), Ok(both));
    }
}
