//! PGN as programs and people write it.

use std::io::Read;

use kibitzer_board::{Outcome, Variant};
use kibitzer_pgn::Reader;

use crate::{games, movetext};

const CLEAN: &str = "[White \"Réti – Grünfeld\"]\n\n1. Nf3 { très\nbien } d5 1-0\n\n1. e4 *\n";

#[test]
fn encodings_and_line_ends_do_not_matter() {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(bytes).collect::<Vec<_>>()
    };
    let latin = CLEAN.chars().map(|c| if c == '–' { 0x96 } else { c as u8 }).collect();
    let texts =
        [format!("\u{feff}{CLEAN}\x1a"), CLEAN.replace('\n', "\r\n"), CLEAN.replace('\n', "\r")];
    let encoded = [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), latin];
    for bytes in texts.map(String::into_bytes).into_iter().chain(encoded) {
        assert_eq!(games(&bytes), games(CLEAN), "{}", bytes.escape_ascii());
        for split in 0..bytes.len() {
            let pieces = Reader::new(bytes[..split].chain(&bytes[split..]));
            assert_eq!(pieces.map(Result::unwrap).collect::<Vec<_>>(), games(CLEAN), "{split}");
        }
    }
}

#[test]
fn games_are_told_apart() {
    let plies = |pgn| games(pgn).iter().map(|game| game.moves().len()).collect::<Vec<_>>();
    assert_eq!(
        plies("[Event \"a\"]\n\n1. d4 d5 *\n[Event \"b\"]\n[Site \"?\"]\n1. c4 e5 2. g3 *"),
        [2, 3]
    );
    assert_eq!(plies("[Event \"a\"] 1. d4 [Event \"b\"] [Site \"?\"] 1. c4 e5"), [1, 2]);
    assert_eq!(
        plies("[White \"a\"]\n\n[White \"b\"]\n\n[Black \"c\"]\n\n1. e4\n\ne5\n\n*"),
        [0, 2]
    );
    assert_eq!(plies("1. e4 e5\n\n1. d4 d5 2. c4"), [2, 3]);
    assert_eq!(plies(" \n"), [0; 0]);
}

#[test]
fn spellings_are_written_back_as_standard() {
    for (written, standard) in [
        (
            "1. d4 d5 2. Nc3 Nf6 3. Bf4 e6 4. Qd2 Be7 5. 0-0-0 0-0!? *",
            "1. d4 d5 2. Nc3 Nf6 3. Bf4 e6 4. Qd2 Be7 5. O-O-O O-O $5 *",
        ),
        ("1.♘f3 1…♞f6 2 e2-e4 2. ... Z0 ½-½", "1. Nf3 Nf6 2. e4 -- 1/2-1/2"),
        ("e2e4 e7e5 g1f3 0000 f1c4 b8c6 e1g1", "1. e4 e5 2. Nf3 -- 3. Bc4 Nc6 4. O-O *"),
        ("1. e4 a6 2. e5 d5 3. exd6 e.p. +- a5$2*", "1. e4 a6 2. e5 d5 3. exd6 $18 3... a5 $2 *"),
        ("1. e4 ; a } b\ne5 1-0 {resigns}", "1. e4 { a ｝ b } 1... e5 { resigns } 1-0"),
        (
            "{a}1.e4({b}$1 1.d4(1.c4)d5 1-0)e5",
            "{ a } 1. e4 ({ b } 1. d4 $1 (1. c4) 1... d5 { 1-0 }) 1... e5 *",
        ),
    ] {
        assert_eq!(movetext(written), standard);
    }
}

#[test]
fn tag_values_survive_with_or_without_escapes() {
    for (written, value) in [
        (r#"a \"b\" \\ c"#, r#"a "b" \ c"#),
        (r#"the "big" [one]"#, r#"the "big" [one]"#),
        (r"C:\games\", r"C:\games\"),
        (r#"x\"] y"#, r#"x"] y"#),
    ] {
        assert_eq!(games(format!("[Event \"{written}\"]\n*"))[0].tags.get("Event"), Some(value));
    }
}

#[test]
fn long_comments_and_tags_stay_whole() {
    let (tag, comment) = ("\"é".repeat(5000), "é{".repeat(100_000));
    let game = games(format!("[A \"{tag}\"]\n1. e4 {{{comment}}} *")).remove(0);
    assert_eq!(game.tags.get("A"), Some(&*tag));
    assert_eq!(game.main_line.notes(0).unwrap().comments, [comment]);
}

#[test]
fn the_start_position_follows_the_tags() {
    let start = |variant: &str, fen: &str| *games(format!("{variant}[FEN \"{fen}\"] *"))[0].start();
    let shuffled = "1r3k1r/8/8/8/8/8/8/1R3K1R w KQkq - 0 1";
    let standard = "[Variant \"Standard\"]";
    assert_eq!(start("", shuffled).variant(), Variant::Chess960);
    assert_eq!(start(standard, shuffled).castling_rooks().count(), 0);
    assert_eq!(start(standard, &shuffled.replace("KQkq", "HBhb")), start("", shuffled));
    assert_eq!(start("", "4k3/8/8/8/8/8/8/4K1R1 w K - 0 1").count_moves(), 14);
    let rookless = start("", "r3k3/8/8/8/8/8/8/4K2R w KQkq - 0 1");
    assert_eq!(rookless.to_string(), "r3k3/8/8/8/8/8/8/4K2R w Kq - 0 1");
    assert_eq!(games("[Variant \"chess 960\"] *")[0].start().variant(), Variant::Chess960);
}

#[test]
fn the_result_comes_from_the_tag_or_the_moves() {
    for pgn in ["[Result \"0-1\"] 1. e4", "[Result \"*\"] 1. e4 0-1", "[Result \"0-1\"] 1. e4 *"] {
        assert_eq!(games(pgn)[0].result, Outcome::BlackWins, "{pgn}");
    }
}

#[test]
fn prose_ahead_of_the_first_game_may_mention_moves() {
    let prose = "[Club games]\n\nAll of these open with 1. e4 e5\nWe won 1-0\n\n";
    let more = "; by me\n% escape\n{2024\n\n";
    let mut all = games(format!("{prose}{more}{CLEAN}"));
    let expected = "; [Club games]\n; All of these open with 1. e4 e5\n; We won 1-0\n; by me\n% escape\n; {2024\n\n[";
    assert!(all[0].to_string().starts_with(expected), "{}", all[0]);
    all[0].preface.clear();
    assert_eq!(all, games(CLEAN));
}

fn rewritten(text: &str) -> String {
    kibitzer_pgn::Reader::new(text.as_bytes()).next().unwrap().unwrap().to_string()
}

#[test]
fn control_characters_do_not_hide_a_result() {
    assert!(
        rewritten("[Result \"\u{18}1-0\"]\n1. e4 *")
            .ends_with("\n[Result \"1-0\"]\n\n1. e4 1-0\n\n")
    );
}

#[test]
fn a_written_comment_does_not_look_like_one_left_open() {
    let written = rewritten("1. e4 {it ended\u{18}1-0\n{ said who} *");
    assert!(written.contains("{ it ended 1-0 { said who }"), "{written}");
    assert_eq!(rewritten(&written), written);
}

#[test]
fn control_characters_around_a_comment_are_not_written_as_padding() {
    let written = rewritten("1. e4 {\u{18}good\u{18}} ;\u{18}a }\n*");
    assert!(written.contains("{ good } { a ｝ }"), "{written}");
    assert_eq!(rewritten(&written), written);
}

#[test]
fn a_comment_may_quote_a_game() {
    let comment = "compare\n\n1. d4 d5 1-0\n1. c4\nor so";
    let [game] = &games(format!("1. e4 {{{comment}}} e5 {{x}} *"))[..] else { panic!() };
    assert_eq!(game.main_line.notes(0).unwrap().comments, [comment]);
    assert_eq!(game.moves().len(), 2);
}

#[test]
fn no_tag_is_lost() {
    let tags = |pgn: &str| {
        let pairs = |game: &kibitzer_board::Game| {
            game.tags.iter().map(|(name, value)| format!("{name}={value} ")).collect::<String>()
        };
        games(pgn).iter().map(pairs).collect::<Vec<_>>()
    };
    assert_eq!(
        tags(
            "[White \"a\"]\n[Black \"b\"]\n\n[Event \"e\"]\n[White \"c\"]\n[Black \"d\"]\n\n1. e4 *"
        ),
        ["White=a Black=b ", "Event=e White=c Black=d "]
    );
    assert_eq!(
        tags("[Annotator \"a\"]\n[Annotator \"b\"]\n[Annotator \"b\"]\n*"),
        ["Annotator_1=a Annotator=b "]
    );
    assert_eq!(tags("[A \"a\"][A \"b\"][A_1 \"c\"] *"), ["A_2=a A=b A_1=c "]);
}

#[test]
fn joined_files_may_differ_in_encoding() {
    assert_eq!(
        games(b"1. e4 {caf\xc3\xa9} *\n1. d4 {caf\xe9} *"),
        games("1. e4 {café} *\n1. d4 {café} *")
    );
}

#[test]
fn a_comment_between_games_goes_to_the_one_it_touches() {
    for (written, meant) in [
        ("1. e4 *\n{a} {b}\n1. d4 *", "1. e4 *\n\n{a} {b} 1. d4 *"),
        ("1. e4 * {a}\n{b}\n1. d4 *", "1. e4 {a} *\n\n{b} 1. d4 *"),
        ("1. e4 *\n{a}\n\n1. d4 *\n{b}", "1. e4 {a} *\n\n1. d4 {b} *"),
    ] {
        assert_eq!(games(written), games(meant), "{written}");
    }
    assert_eq!(movetext("1. e4 (1. d4) {a} *"), "1. e4 { a } (1. d4) *");
}
