//! A mistake costs as little as it can, and nothing that was written is lost.

use kibitzer_pgn::{Error, Reader, limits};

use crate::{games, movetext, read};

/// The messages, and the moves of the game that follows them.
fn mended(pgn: &str) -> (Vec<String>, String) {
    let mut items = read(pgn);
    let written = items.pop().unwrap().unwrap().to_string();
    let again = read(&written).pop().unwrap().unwrap().to_string();
    let moves = again.split_once("\n\n").unwrap().1.trim().replace('\n', " ");
    (items.into_iter().map(Result::unwrap_err).collect(), moves)
}

/// What a program writes that passes everything on.
fn copied(pgn: &str) -> String {
    let mut reader = Reader::new(pgn.as_bytes());
    let write = |item: Result<_, Error>| {
        item.map_or_else(|error| error.text().into(), |game| format!("{game}"))
    };
    reader.by_ref().map(write).collect::<String>() + reader.closing_text()
}

#[test]
fn a_full_stop_may_follow_any_word() {
    assert_eq!(
        movetext(
            "1. e4 e5 2. Nf3!. f6 $2. {Weak.} 3. Nxe5 fxe5 (3... Qe7 4. Nf3 +-.) 4. Qh5+. +. 1-0."
        ),
        "1. e4 e5 2. Nf3 $1 2... f6 $2 { Weak. } 3. Nxe5 fxe5 (3... Qe7 4. Nf3 $18) 4. Qh5+ 1-0"
    );
}

#[test]
fn a_game_is_given_up_to_a_move_that_cannot_be_played() {
    let pgn = "[FEN \"8/5pk1/6p1/7p/7P/4K1P1/R4P2/8 w - - 0 48\"]\n\n\
        48. Ra6 Kf8 49. Kf4 Kg7 50. Kg5 Kf8 51. Kf6 Kg8 52. Ra8+ Kh7 53. Kxf7 Ke4 1-0";
    let (slips, moves) = mended(pgn);
    let message = "\"Ke4\" is not a legal move; the rest of the game is kept as a comment";
    assert_eq!(slips, [format!("line 3: game 1: {message}")]);
    assert!(moves.ends_with("53. Kxf7 { Ke4 } 1-0"), "{moves}");

    for (pgn, kept) in [
        (
            "1. e4 e5 2.Ke3?! $2 {a} (2. d4 e.p.) Nc6 0-1 {b}",
            "1. e4 e5 { 2. Ke3?! $2 } { a } { (2. d4 e.p.) Nc6 } { b } 0-1",
        ),
        ("1. e4 e5 3. Nf3 *", "1. e4 e5 { 3. Nf3 } *"),
        ("1. e4 e5 2.Zf3 Nc6 *", "1. e4 e5 { 2.Zf3 Nc6 } *"),
        ("1. e4 e5 2. Sf3 Ke3 *", "1. e4 e5 { 2. Sf3 Ke3 } *"),
        ("1. e4 (1. d4 e5", "1. e4 { (1. d4 e5 } *"),
        ("1. e4 {oops e5", "1. e4 { {oops e5 } *"),
        ("1. e4 [#] e5", "1. e4 { [#] e5 } *"),
    ] {
        let (slips, moves) = mended(pgn);
        assert_eq!((slips.len(), moves.as_str()), (1, kept));
    }
}

#[test]
fn a_variation_that_cannot_be_played_becomes_a_comment() {
    for (pgn, kept) in [
        (
            "1. e4 e5 2. Nf3 Nc6 3. Bb5 (3. Bc4 Bc5 3. c3 Nf6) 3... a6 4. Ba4 1-0",
            "1. e4 e5 2. Nf3 Nc6 3. Bb5 { (3. Bc4 Bc5 3. c3 Nf6) } 3... a6 4. Ba4 1-0",
        ),
        ("1. e4 (1. d4 d5 (1... d4) 2. c4) e5 *", "1. e4 (1. d4 d5 { (1... d4) } 2. c4) 1... e5 *"),
        ("1. e4 (1. d4 (1. e5) x {a}) e5 *", "1. e4 { (1. d4 (1. e5) x } { a } { ) } 1... e5 *"),
        ("[A \"b\"] (1. d4) 1. e4 *", "{ (1. d4) } 1. e4 *"),
    ] {
        let (slips, moves) = mended(pgn);
        assert_eq!((slips.len(), moves.as_str()), (1, kept));
        assert!(slips[0].ends_with("the variation is kept as a comment"), "{slips:?}");
    }
}

#[test]
fn each_stray_bracket_is_reported_and_costs_nothing() {
    let (slips, moves) = mended("1. e4 } e5 (1... c5 ]) ) 2. Nf3 *");
    assert_eq!((slips.len(), moves.as_str()), (3, "1. e4 e5 (1... c5) 2. Nf3 *"));
    assert_eq!(slips[0], "line 1: game 1: \"}\" closes nothing; it is left out");
}

#[test]
fn a_result_that_cannot_be_right_is_reported() {
    for (tag, end, fault) in [
        ("1-0", "Qh4# 1-0", "line 1: game 1: \"1-0\" is not the result of the mate"),
        ("1/2-1/2", "Qh4# *", "line 1: game 1: \"1/2-1/2\" is not the result of the mate"),
        ("1-0", "d5 0-1", "line 3: game 1: \"0-1\" is not the result that the tag gives"),
    ] {
        let (slips, moves) = mended(&format!("[Result \"{tag}\"]\n\n1. f3 e5 2. g4 {end}\n\n"));
        assert!(slips.len() == 1 && slips[0].starts_with(fault), "{slips:?}");
        assert!(moves.ends_with(tag));
    }
}

#[test]
fn text_between_games_is_kept_in_its_place() {
    let [one, two] = ["1. e4 1-0", "1. d4 *"].map(|pgn| games(pgn)[0].to_string());
    let pgn =
        format!("; Club }}\n{{ Source }}\n% a\n\n{one}{{ Between }}\n\n{two}{{ End }}\n% b\n\n");
    assert_eq!(copied(&pgn), pgn);
    assert_eq!(copied(&format!("\u{feff}% a\n\n{one}")), format!("% a\n\n{one}"));
    assert_eq!(movetext("1. e4\n% a\ne5 ($1) *"), "1. e4 { % a } 1... e5 ({ $1 }) *");
}

#[test]
fn what_cannot_be_read_can_be_passed_on_as_it_was() {
    let good = games("1. e4 *")[0].to_string();
    for wrong in [
        "{ mine }\n[Variant  \"Crazyhouse\"]\n\n1.e4 d5 ,2.exd5\n  Qxd5 {a\n\nb} 3. P@e4 1-0 {c}",
        "[Event x]\n% y\n[Site \"z\"]\n\n1. e4 *",
        "1. e4 e5 2. Sf3 Sc6 *",
        "[Event \"a\"]\n\n1. e5 *",
        "{ a }\nRound two, at last\n\n; b",
    ] {
        let pgn = format!("{good}{wrong}\n\n{good}");
        assert_eq!(read(&pgn).iter().flatten().count(), 2, "{wrong}");
        assert_eq!(copied(&pgn), pgn);
    }
}

#[test]
fn a_game_at_the_limits_of_tags_can_be_read_again() {
    let tags: String = (1..limits::TAGS).map(|n| format!("[T{n} \"\"]\n")).collect();
    let quotes = "\"".repeat(limits::TAG_BYTES - 1);
    let mut game = games(format!("{tags}[Q \"{quotes}\"]\n\n1. e4 *")).remove(0);
    game.tags.extend([("Annotator", "Kibitzer"), ("KibitzerFormat", "2")]);
    assert_eq!(games(game.to_string())[0].tags, game.export_tags());
}
