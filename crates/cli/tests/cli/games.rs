//! `games`, and the flags for reading that all commands share.

use std::fs;

use kibitzer_batch::book::Book;

use crate::support::{outside, run};

const CLUB: &str = r#"[White "Tal, Mikhail"]
[Black "Botvinnik"]
[Date "1960.03.15"]
[WhiteElo "2700"]
[BlackElo "2690"]

1. e4 c5 2. Nf3 1-0

[White "Vitaly"]
[Black "Tal, Mikhail"]
[Date "1975.??.??"]

1. Nf3 c5 2. e4 d6 1/2-1/2

1. d4 0-1
"#;

fn games(flags: &[&str], pgn: &str) -> String {
    let ran = run(&[&["games", "-"], flags].concat(), pgn);
    assert_eq!((ran.status, &*ran.stderr), (0, ""), "{flags:?}");
    ran.stdout
}

#[test]
fn each_condition_selects() {
    let sicilian = "rnbqkbnr/pp1ppppp/8/2p5/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq -";
    for (flags, count, plies) in [
        (&[][..], 3, 8),
        (&["--player", "mikhail tal"], 2, 7),
        (&["--white", "Tal"], 1, 3),
        (&["--player", "Tal", "--player", "Vitaly"], 1, 4),
        (&["--min-rating", "2690"], 1, 3),
        (&["--max-rating", "2695"], 0, 0),
        (&["--since", "1975"], 1, 4),
        (&["--since", "1960-03-15", "--until", "1975-06"], 1, 3),
        (&["--result", "0-1", "--result", "1-0"], 2, 4),
        (&["--opening", "sicilian"], 2, 7),
        (&["--opening", "A-B4"], 2, 4),
        (&["--position", sicilian], 2, 7),
        (&["--games", "2"], 2, 7),
        (&["--games", "1M"], 3, 8),
    ] {
        let expected = format!("{count} games {plies} plies\n");
        assert_eq!(games(&[flags, &["--count"]].concat(), CLUB), expected, "{flags:?}");
        let ran = run(&[&["games", "-"], flags].concat(), CLUB);
        let written = ran.stdout.matches("[Event ").count();
        assert_eq!((written, ran.status), (count, i32::from(count == 0)), "{flags:?}");
    }
    for wrong in [
        ["--since", "15.03.1960"],
        ["--opening", "nonsense"],
        ["--position", "8/8"],
        ["--min-games", "2"],
    ] {
        assert_eq!(run(&[&["games", "-"][..], &wrong].concat(), "").status, 2, "{wrong:?}");
    }
}

#[test]
fn the_extension_picks_the_format_and_no_input_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name).into_os_string().into_string().unwrap();
    for name in ["a.fen", "a.bin", "a.pgn.zst"] {
        games(&["-o", &path(name)], CLUB);
    }
    assert_eq!(fs::read_to_string(path("a.fen")).unwrap().lines().count(), 11);
    assert_eq!(games(&["--format", "fen", "--last"], CLUB).lines().count(), 3);
    let best = Book::open(path("a.bin")).unwrap().best(&kibitzer::Position::start());
    assert_eq!(best.unwrap().to_string(), "e2e4");
    assert_eq!(run(&["games", &path(""), "--count"], "").stdout, "3 games 8 plies\n");
    assert!(
        run(&["games", &path("a.pgn.zst"), "-o", &path("a.pgn.zst")], "")
            .stderr
            .contains("same file")
    );

    for book in [path("a.pgn.zst"), path("")] {
        let ran = run(
            &["match", "--book", &book, "--nodes", "1", "--pairs", "1", "--max-plies", "2"],
            "",
        );
        assert_eq!(ran.status, 0, "{}", ran.stderr);
    }
    let ran = run(&["uci", &format!("genfens 2 seed 1 book {}", path("a.pgn.zst"))], "");
    assert_eq!(ran.stdout.matches("info string genfens").count(), 2, "{}", ran.stdout);
}

#[test]
fn a_game_in_another_language_suggests_the_flag() {
    let pgn = "1. e4 *\n\n1. Sf3 d5 *\n";
    for command in [&["games", "-", "--count"][..], &["analyse", "-", "--nodes", "1"]] {
        let ran = run(command, pgn);
        assert!(
            ran.status == 1 && ran.stderr.contains("line 3: game 2: \"Sf3\""),
            "{}",
            ran.stderr
        );
        assert!(ran.stderr.contains("German: try --language de"), "{}", ran.stderr);
        assert_eq!(run(&[command, &["--language", "de"]].concat(), pgn).status, 0);
    }
}

#[test]
fn the_last_position_keeps_its_lines_in_pgn() {
    let flags = ["analyse", "-", "--nodes", "500", "--multipv", "2", "--format", "pgn"];
    let annotated = run(&flags, "[FEN \"6k1/5ppp/8/8/8/8/8/1R4K1 w - - 0 1\"]\n*").stdout;
    assert!(annotated.starts_with("[Event \"?\"]\n[Site \"?\"]\n[Date \"????.??.??\"]\n"));
    assert!(annotated.contains("{ [%line 1 #1 1. Rb8#] } { [%line 2 "), "{annotated}");
    assert_eq!(run(&flags, &annotated).stdout, annotated);
    assert_eq!(run(&["verify", "-"], &annotated).status, 0);
}

#[test]
#[ignore = "needs KIBITZER_SHARED"]
fn the_known_faults_of_reading_are_mended() {
    let folder = outside("KIBITZER_SHARED").join("faults/reading");
    for (name, flags, expected) in [
        ("castling-00", "", "1 games 10 plies"),
        ("two-games-joined", "", "2 games 6 plies"),
        ("fen-line-above-moves", "--format fen", "4k3/8/8/8/4P3/8/8/4K3 b"),
        ("forfeit-results", "", "7 games 18 plies"),
        ("dutch-knights", "--format pgn --language nl", "1. Nf3 Nf6"),
        ("cp1251", "--format pgn", "Белые"),
        ("cp1251", "--format pgn --encoding windows-1251", "Белые"),
        ("mixed-encodings", "--white Whïte --black Šlack --count", "2 games"),
        ("comment-tag-line", "", "1 games 3 plies"),
        ("typed-by-hand", "--language de --result 1-0 --count", "7 games 84 plies"),
        ("ep-joined", "", "1 games 6 plies"),
        ("tag-over-lines", "", "1 games 2 plies"),
    ] {
        let path = folder.join(format!("{name}.pgn"));
        let flags = if flags.is_empty() { "--count" } else { flags }.split(' ');
        let ran =
            run(&Vec::from_iter(["games", path.to_str().unwrap()].into_iter().chain(flags)), "");
        assert!(
            ran.status == 0 && ran.stdout.contains(expected),
            "{name}: {}{}",
            ran.stdout,
            ran.stderr
        );
    }
}

#[test]
fn converting_keeps_what_no_game_holds_and_reports_each_slip() {
    let unread = "[Variant \"Atomic\"]\n\n1.e4  *\n\n";
    let pgn = format!(
        "; Club\n% x\n\n[Event \"a\"]\n\n1. e4 *\n\n{unread}{{ Round 2 }}\n\n\
         [Event \"b\"]\n\n1. d4 d5 2. Ke3 *\n\n{{ End }}\n"
    );
    for jobs in ["1", "2"] {
        let ran = run(&["games", "-", "-j", jobs], &pgn);
        assert_eq!((ran.status, ran.stderr.lines().count()), (1, 2), "{}", ran.stderr);
        let middle = format!("1. e4 *\n\n{unread}{{ Round 2 }}\n\n[Event \"b\"]");
        assert!(ran.stdout.starts_with("; Club\n% x\n\n[") && ran.stdout.contains(&middle));
        assert!(ran.stdout.ends_with("1. d4 d5 { 2. Ke3 } *\n\n{ End }\n\n"), "{}", ran.stdout);
    }
}

#[test]
fn names_are_found_without_their_accents() {
    let pgn = "[White \"Núñez, José\"] 1. d4 Nf6 2. c4 g6 3. Nc3 d5 1-0\n\
        [Black \"Núñez, José\"] 1. Nf3 d5 2. c4 0-1";
    for (flag, name, games) in
        [("--player", "Nunez", "2 "), ("--opening", "Grunfeld", "1 "), ("--opening", "Reti", "1 ")]
    {
        assert!(
            run(&["games", "-", "--count", flag, name], pgn).stdout.starts_with(games),
            "{name}"
        );
    }
}
