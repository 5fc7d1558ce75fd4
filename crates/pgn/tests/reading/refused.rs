//! Wrong games are named, and spoil no other.

use kibitzer_pgn::{Error, Reader, limits};

use crate::read;

/// The message for some PGN that stands between two good games, from line 4 on.
fn message(pgn: &str) -> String {
    let good = "[Event \"good\"]\n1. e4 { fine } e5 *\n\n";
    let items = read(format!("{good}{pgn}\n\n{good}"));
    let [Ok(first), Err(message), mended @ .., Ok(last)] = &items[..] else { panic!("{items:?}") };
    let is_slip = message.ends_with("as a comment") || message.ends_with("is left out");
    assert_eq!(mended.iter().flatten().count(), usize::from(is_slip), "{items:?}");
    assert_eq!(first, last);
    message.clone()
}

#[test]
fn the_first_fault_is_named_with_its_place() {
    for (pgn, expected) in [
        ("1. e4 e9 2. Zf3 Nc6 *", r#"line 4: game 2: "e9" is not a move"#),
        ("1.e4 e5\n2.Ke3?? e9 *", r#"line 5: game 2: "Ke3" is not a legal move"#),
        ("1. e4 (\n1. e5) *", r#"line 5: game 2: "e5" is not a legal move"#),
        ("1. Nf3 a6 2. d4 a5 3. Nd2", r#"line 4: game 2: "Nd2" could be more than one move"#),
        ("1. e4 f6 2. Qh5+ -- *", r#"line 4: game 2: "--" is not a legal move"#),
        ("1. e4 $256 *", r#"line 4: game 2: "$256" is not a move"#),
        ("1. e4 \x1b\0 *", r#"line 4: game 2: "\u{1b}\0" is not a move"#),
        ("1. e4 { oops\ne5 *", r#"line 4: game 2: "{ oops" is never closed"#),
        ("1. e4 (1. d4\ne5 *", r#"line 4: game 2: "(" is never closed"#),
        ("1. e4 ) e5 *", r#"line 4: game 2: ")" closes nothing"#),
        ("1. (e4) *", r#"line 4: game 2: "(" opens a variation, but follows no move"#),
        ("[A \"b]\n[C \"d\"]\n1. e4 *", r#"line 4: game 2: "[A \"b]" is not a tag of the form"#),
        (
            "[A \"b\"]\n[Variant \"Crazyhouse\"]\n1. N@f3",
            r#"line 5: game 2: "Crazyhouse" is a variant"#,
        ),
        ("[A \"b\"] 1 x (y)\n[C \"d\"]\n1. e4 *", r#"line 4: game 2: "x" is not a move"#),
        ("2. Nf3 Nc6 *", r#"line 4: "2. Nf3 Nc6 *" is not part of a game"#),
    ] {
        let message = message(pgn);
        assert!(message.starts_with(expected), "{message}");
    }
}

#[test]
fn impossible_positions_are_refused_with_the_reason() {
    for (fen, reason) in [
        ("4k3/8/8/8/8/8/8/K3R3 w - - 0 1", "is in check"),
        ("8/8/8/3k4/8/8/8/R7 w - - 0 1", "has no king"),
        ("8/8 w - -", "expected 8 ranks"),
    ] {
        let message = message(&format!("[FEN \"{fen}\"]\n*"));
        assert!(message.contains(fen) && message.contains(reason), "{message}");
    }
}

#[test]
fn each_limit_is_enforced() {
    let tags: String = (0..=limits::TAGS).map(|n| format!("[T{n} \"\"]\n")).collect();
    let comment = format!("{{{}}}\n", "x".repeat(1000));
    for (pgn, unit) in [
        (format!("1. e4 {}", "x".repeat(2 * limits::GAME_BYTES)), "bytes in a line"),
        (format!("1. e4 {}", comment.repeat(limits::GAME_BYTES / 1000)), "bytes in a game"),
        (format!("1. e4 {{{}}}", "x\n".repeat(limits::COMMENT_BYTES)), "bytes in a comment"),
        (format!("[A \"{}\"]", "x".repeat(limits::TAG_BYTES)), "bytes in a tag"),
        (tags, "tags"),
        ("Nf3 Nf6 Ng1 Ng8 ".repeat(limits::PLIES / 4 + 1), "plies"),
        (format!("1. e4 {}", "()".repeat(limits::MOVES_AND_VARIATIONS)), "moves and variations"),
        ("e4 (".repeat(limits::VARIATION_DEPTH + 1), "nested variations"),
    ] {
        let message = message(&format!("{pgn}\n*"));
        assert!(message.ends_with(unit) && message.len() < 200, "{message}");
    }
    let depth = limits::VARIATION_DEPTH;
    assert!(read(format!("{}e4{}", "e4 (".repeat(depth), ")".repeat(depth)))[0].is_ok());
}

#[test]
fn other_files_are_not_taken_for_empty_ones() {
    let error = r#"line 1: "Dear friend," is not part of a game"#;
    assert_eq!(read("Dear friend,\nno games today.\n"), [Err(error.to_owned())]);
    let endless: Vec<_> = Reader::new(std::io::repeat(0)).collect();
    assert!(matches!(endless[..], [Err(Error::NotText)]));
}

#[test]
fn damage_at_the_start_is_not_taken_for_prose() {
    let good = "[Event \"b\"]\n\n1. d4 *";
    for (start, expected) in [
        ("[FEN 4k3/8/8/8/8/8/4P3/4K3 w - - 0 1]\n\n1. e4 *\n", "line 1: game 1: \"[FEN 4k3"),
        ("[Event x]\n[Site \"y\"]\n\n1. e4 *\n", "line 1: game 1: \"[Event x]\" is not a tag"),
        ("Our games\nl. e4 e5 2. Nf3 *\n", "line 2: \"l. e4 e5 2. Nf3 *\" is not part"),
        ("[Annotator x]", "line 1: \"[Annotator x]\" is not part"),
        ("Site \"x\"]", "line 1: \"Site "),
    ] {
        let items = read(format!("{start}\n{good}"));
        assert!(items[0].as_ref().is_err_and(|error| error.starts_with(expected)), "{items:?}");
        assert_eq!(items[1..], read(good));
    }
}

#[test]
fn a_lost_brace_does_not_merge_games_without_tags() {
    for end in [" *\n\n", " 1-0\n", "\n\n"] {
        for next in ["1. d4 {x} d5 *", "1.d4 d5\n2. c4 {x} *", "1. d4 *"] {
            let items = read(format!("1. e4 {{oops e5 2. Nf3{end}{next}"));
            assert!(items[0].as_ref().is_err_and(|e| e.contains("is never closed")), "{items:?}");
            assert_eq!(items[1].as_ref().unwrap().moves().len(), 1);
            assert_eq!(items[2..], read(next));
        }
    }
}
