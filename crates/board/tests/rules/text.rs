use kibitzer_board::{
    Epd, Move, MoveError, MoveKind, Position, Role, Setup, Square, Variant, with_isa,
};

use crate::position;

#[test]
fn bad_fens_say_what_is_wrong() {
    for (fen, message) in [
        ("", "the piece placement is missing"),
        ("8/8 w - -", "expected 8 ranks, found 2"),
        ("8/8/8/8/7/8/8/8 w - -", "rank 4 does not have 8 squares"),
        ("8/8/8/8/8/8/8/8K w - -", "rank 1 does not have 8 squares"),
        ("8/8/8/8/8/8/8/7X w - -", "'X' is not a piece"),
        ("8/8/8/8/8/8/8/8 x - -", "\"x\" is not a valid side to move"),
        ("8/8/8/8/8/8/8/8 w Z -", "\"Z\" is not a valid castling field"),
        ("8/8/8/8/8/8/8/8 w - e9", "\"e9\" is not a valid en passant square"),
        ("8/8/8/8/8/8/8/8 w - - -1 1", "\"-1\" is not a valid halfmove clock"),
        ("8/8/8/8/8/8/8/8 w - - 0 1 x", "unexpected \"x\" after the last field"),
    ] {
        assert_eq!(fen.parse::<Setup>().unwrap_err().to_string(), message);
    }
}

#[test]
fn epd_counters_come_in_three_forms() {
    let read = |line: &str| line.parse::<Epd>().unwrap().position().unwrap();
    let expected = position("4k3/8/8/8/8/8/4P3/4K2R b K - 12 40");
    assert_eq!(read("4k3/8/8/8/8/8/4P3/4K2R b K - hmvc 12; fmvn 40;\r"), expected);
    assert_eq!(read("4k3/8/8/8/8/8/4P3/4K2R b K - 12 40"), expected);
    let bare = read("rnbqkbnr/pp1p1ppp/8/2pPp3/8/8/PPP1PPPP/RNBQKBNR w KQkq c6");
    assert_eq!((bare.halfmove_clock(), bare.fullmove_number(), bare.count_moves()), (0, 1, 30));
}

#[test]
fn epd_operations_survive_writing() {
    let line = r#"4k3/8/8/8/8/8/4P3/4K2R b K - bm Kd7 Ke7; c0 "a \"b\"; c"; fmvn 2; hmvc 1;"#;
    assert_eq!(line.parse::<Epd>().unwrap().to_string(), line);
}

#[test]
fn san_is_read_as_people_write_it_and_written_strictly() {
    let position = position("1n2k3/P7/8/3p4/R3P3/8/8/RN2K1NR w KQ - 0 1");
    for (written, standard) in [
        ("0-0-0", None),
        ("d5", None),
        ("Nxf3", None),
        ("a8", None),
        ("ed5", Some("exd5")),
        ("♘f3", Some("Nf3")),
        ("g1f3", Some("Nf3")),
        ("axb8Q", Some("axb8=Q+")),
        ("a8=n", Some("a8=N")),
        ("Ra1-a2", Some("R1a2")),
        ("Z0", Some("--")),
    ] {
        let san = position.parse_san(written).ok().map(|mv| position.san(mv).unwrap().to_string());
        assert_eq!(san.as_deref(), standard, "{written}");
    }
    assert_eq!(position.parse_san("Ra2"), Err(MoveError::Ambiguous("Ra2".into())));
    assert_eq!(position.parse_san("Zf3"), Err(MoveError::Syntax("Zf3".into())));
}

#[test]
fn uci_castling_depends_on_the_variant() {
    let position = position("4k3/8/8/8/8/8/8/4K2R w K - 0 1");
    let castle = position.parse_san("O-O").unwrap();
    assert_eq!(castle.to_string(), "e1g1");
    assert_eq!(castle.to_uci(Variant::Chess960).to_string(), "e1h1");
    assert_eq!(position.parse_uci("e1g1"), position.parse_uci("e1h1"));
    assert_eq!(Position::start().parse_uci("e2e5"), Err(MoveError::Illegal("e2e5".into())));
}

#[test]
fn moves_after_a_fen_are_not_taken_for_an_operation() {
    let error =
        "4k3/8/8/8/8/8/8/4K2R w K - 0 1 moves e1g1".parse::<kibitzer_board::Epd>().unwrap_err();
    assert_eq!(error.to_string(), "unexpected \"moves\" after the last field");
}

/// The legal moves that fit the parts of some SAN, by trying them all.
fn fitting(
    position: &Position,
    parts: [&str; 3],
    to: Square,
    promotion: Option<Role>,
) -> Vec<Move> {
    let [letter, origin, link] = parts;
    let fits = |mv: &Move| {
        let role = position.piece_at(mv.from()).unwrap().role();
        let names_capture = origin.starts_with(char::is_alphabetic) || link == "x";
        let role_fits = match letter {
            "" if origin.len() == 2 => true,
            "" => role == Role::Pawn && (names_capture || mv.from().file() == to.file()),
            _ => letter.starts_with(role.to_char()),
        };
        role_fits
            && mv.kind() != MoveKind::Castle
            && mv.promotion() == promotion
            && mv.from().to_string().contains(origin)
            && (link.is_empty() || position.captured(*mv).is_some())
    };
    position.legal_moves().into_iter().filter(|mv| mv.to() == to).filter(fits).collect()
}

#[test]
fn san_finds_the_moves_that_the_generator_has() {
    for fen in [
        "r3k2r/1P1p2P1/8/2P1PpP1/1p4p1/3N4/p1P2P1p/R3K2R w KQkq f6 0 1",
        "r3k2r/1P1p2P1/8/2P1Pp2/1pP3p1/1n6/p4P1p/R3K2R b KQkq c3 0 1",
        "1qrn3q/2b1qqq1/8/5q2/K7/8/1q2b1qk/4qnr1 b - - 0 1",
        "4r1k1/8/8/b2pP3/8/2N3N1/8/4K2R w K d6 0 1",
        "4k3/8/8/3pP3/4K3/8/3R4/1B6 w - d6 0 1",
    ] {
        let position = position(fen);
        let check = |parts: [&str; 3], to: Square, (end, promotion)| {
            let word = format!("{}{to}{end}", parts.concat());
            let expected = match fitting(&position, parts, to, promotion)[..] {
                [] => Err(MoveError::Illegal(word.clone())),
                [mv] => Ok(mv),
                _ => Err(MoveError::Ambiguous(word.clone())),
            };
            assert_eq!(position.parse_san(&word), expected, "{fen}");
            if let (Ok(text), true) = (format!("{word:8}").as_bytes().try_into(), word.len() < 8) {
                let mut board = *position.board();
                let played = with_isa!(|isa| board.play_word_with(isa, text));
                assert_eq!(played, expected.ok().map(|mv| (mv, word.len())), "{fen}: {word}");
                let after = played.map_or(position, |(mv, _)| position.play(mv).unwrap());
                assert_eq!(&board, after.board(), "{fen}: {word}");
            }
        };
        for letter in ["", "P", "N", "B", "R", "Q", "K"] {
            for origin in ["", "b", "e", "g", "2", "5", "7", "e1", "b7", "e5"] {
                for (link, to) in Square::ALL.into_iter().flat_map(|to| [("", to), ("x", to)]) {
                    for end in [("", None), ("+", None), ("=N", Some(Role::Knight))] {
                        check([letter, origin, link], to, end);
                    }
                }
            }
        }
    }
}

#[test]
fn the_longest_fen_is_written_whole() {
    let fen = format!("{} b HGFEDCBAhgfedcba e3 4294967295 4294967295", ["pPnNbBqQ"; 8].join("/"));
    let setup: Setup = fen.parse().unwrap();
    assert_eq!(setup.fen(kibitzer_board::CastlingNotation::Shredder).to_string(), fen);
}

#[test]
fn a_null_move_among_move_texts_passes_the_turn() {
    use kibitzer_board::{History, Variant};

    let start = Position::start().to_string();
    for null in ["0000", "--"] {
        let history = History::parse(&start, Variant::Standard, ["e2e4", null]).unwrap();
        let expected = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 1 2";
        assert_eq!(history.position(), &expected.parse::<Position>().unwrap());
        assert!(History::parse(&start, Variant::Standard, ["e4", "f6", "Qh5", null]).is_err());
    }
}

#[test]
fn no_control_character_is_written_in_epd() {
    let text = "k7/8/8/8/8/8/8/K7 w - - id \"a\x1b[2J\"; x\x1b 1\x07 2;";
    let written = text.parse::<kibitzer_board::Epd>().unwrap().to_string();
    assert_eq!(written, "k7/8/8/8/8/8/8/K7 w - - id \"a [2J\"; x_ \"1 \" 2;");
}
