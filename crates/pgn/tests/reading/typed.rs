//! Games as people type and paste them.

use kibitzer_board::{Game, Outcome};
use kibitzer_pgn::{Options, Reader};

use crate::{games, movetext, read};

const RUY: &str = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Bxc6 dxc6 5. O-O Qd6 6. Re1 Ke7 1-0";

fn in_language(pgn: &str, code: &str) -> Game {
    let options = Options::default().with_language(code.parse().unwrap());
    Reader::with_options(pgn.as_bytes(), options).next().unwrap().unwrap()
}

fn error(pgn: &str) -> String {
    read(pgn).remove(0).unwrap_err()
}

fn plies(pgn: &str) -> Vec<usize> {
    games(pgn).iter().map(|game| game.moves().len()).collect()
}

#[test]
fn spellings_give_the_same_game() {
    for typed in [
        RUY.to_lowercase(),
        RUY.to_uppercase(),
        RUY.replace(" 2.", ", 2.").replace(" 3.", ",3."),
        RUY.replace("1-0", "1 - 0"),
        RUY.replace("1-0", "1:0"),
        RUY.replace('-', "—"),
        RUY.replace("O-O", "00"),
        RUY.replace("O-O", "OO").replace("Ke7", "Ke7."),
    ] {
        assert_eq!(movetext(&typed), RUY, "{typed}");
    }
    assert_eq!(
        movetext("1. e4 a6 N 2. e5 d5 3. exd6ep ½ – ½"),
        "1. e4 a6 $146 2. e5 d5 3. exd6 1/2-1/2"
    );
}

#[test]
fn a_lower_case_b_is_not_guessed() {
    let moves = "1. e4 d5 2. b3 a6 3. h3 dxe4 4. Nc3 c5 5. a3 c4 6. bxc4";
    assert_eq!(games(moves)[0].moves()[10].to_string(), "b3c4");
    assert!(error(&moves.to_lowercase()).contains(r#""bxc4" could be more than one move"#));
}

#[test]
fn other_languages_are_read_on_request_and_else_suggested() {
    for (code, name, letters) in [
        ("de", "German", ["K", "D", "T", "L", "S"]),
        ("fr", "French", ["R", "D", "T", "F", "C"]),
        ("es", "Spanish", ["R", "D", "T", "A", "C"]),
        ("ru", "Russian", ["Кр", "Ф", "Л", "С", "К"]),
    ] {
        let translate = |c: char| "KQRBN".find(c).map_or(c.to_string(), |it| letters[it].into());
        let typed: String = RUY.chars().map(translate).collect();
        assert_eq!(in_language(&typed, code), games(RUY)[0], "{typed}");
        assert!(error(&typed).ends_with(&format!("unless the notation is {name}")), "{typed}");
    }
    assert_eq!(in_language(RUY, "de"), games(RUY)[0]);
    assert_eq!(in_language("1. Pf3 *", "nl"), games("1. Nf3 *")[0]);
    assert_eq!(movetext("1. Pf3 *"), "1. f3 *");
    let promoted = in_language("[FEN \"8/P6k/8/8/8/8/8/K7 w - - 0 1\"] 1. a8=T *", "de");
    assert_eq!(promoted.moves()[0].to_string(), "a7a8r");
}

#[test]
fn a_move_number_out_of_order_starts_a_game_or_is_reported() {
    assert_eq!(plies("1. e4 e5 2. Nf3 Nc6 1. d4 d5"), [4, 2]);
    for (pgn, number, due) in [
        ("1. e4 e5 3. Nf3 *", "3.", 2),
        ("1. e4 e5 2. Nf3 Nc6 2. d4 *", "2.", 3),
        ("[A \"b\"] 5. e4 *", "5.", 1),
        ("1. e4 e5 (1... c5 2. Nf3 d6 2. c3) *", "2.", 3),
        ("1. e4 e5 14 Nf3 *", "14", 2),
    ] {
        assert!(
            error(pgn).contains(&format!("{number:?} is out of order: move {due} is due")),
            "{pgn}"
        );
    }
    assert_eq!(plies("[FEN \"4k3/8/8/8/8/8/4P3/4K3 b - - 0 1\"] 40... Kd7 41. e4 *"), [2]);
}

#[test]
fn a_fen_above_the_moves_is_the_start() {
    let fen = "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1";
    for label in ["", "FEN ", "FEN: ", "Start position: "] {
        let all = games(format!("{label}{fen}\n1. e4 *\n\n{label}{fen}\n{label}{fen} 1. e3"));
        assert!(all.iter().all(|game| game.start().to_string() == fen));
        assert_eq!(Vec::from_iter(all.iter().map(|game| game.moves().len())), [1, 0, 1]);
    }
    assert!(error(&format!("We began from {fen}\n1. e4 *")).ends_with("is not part of a game"));
}

#[test]
fn a_forfeit_keeps_its_result_and_adds_no_move() {
    for result in ["0-0", "½-0", "0-1/2", "+/-", "-:+"] {
        for (moves, count) in [
            ("", 0),
            ("1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5", 6),
            ("1. Nf3 d5 2. g3 c5 3. Bg2 e5 4. 0-0", 7),
        ] {
            let all = games(format!("[Result \"{result}\"]\n\n{moves} {result}\n\n").repeat(2));
            assert_eq!(
                (all.len(), all[1].moves().len(), all[1].result),
                (2, count, Outcome::Unknown)
            );
            assert!(all[0].to_string().contains(&format!("[Result \"{result}\"]")));
            assert!(!all[0].to_string().contains('$'));
        }
    }
}

#[test]
fn tags_may_be_split_or_have_curly_quotes() {
    for tag in ["[Event\n\"a b\"]", "[Event \"a\nb\"\n]", "[Event “a b”]", "[Event „a b“]"]
    {
        assert_eq!(games(format!("{tag}\n\n1. e4 *"))[0].tags.get("Event"), Some("a b"), "{tag}");
    }
}

#[test]
fn a_closed_comment_may_hold_anything() {
    let comment = "a\n[Diagram \"x\"]\n\n% b\n\n[Event \"c\"]\n\n1. d4 1-0";
    let [game] = &games(format!("[White \"A\"]\n\n1. e4 e5 {{{comment}\n}} 2. Nf3 *"))[..] else {
        panic!()
    };
    assert_eq!((game.moves().len(), &*game.main_line.notes(1).unwrap().comments[0]), (3, comment));
}

#[test]
fn a_named_encoding_is_used() {
    let options = Options::default().with_encoding("windows-1251".parse().unwrap());
    let mut reader = Reader::with_options(&b"[White \"\xc1\xe5\xeb\xfb\xe5\"]\n\n*"[..], options);
    assert_eq!(reader.next().unwrap().unwrap().tags.get("White"), Some("Белые"));
}
