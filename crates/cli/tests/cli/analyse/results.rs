//! What is written.

use serde_json::{Value, json};

use super::{OPERA, analyse, clean, json_lines};

fn json_of(pgn: &str, flags: &[&str]) -> Value {
    json_lines(&clean(analyse(&[&["-", "--format", "jsonl"], flags].concat(), pgn))).remove(0)
}

#[test]
fn the_bundled_game_shows_morphys_mate() {
    let text = clean(analyse(&[OPERA, "--nodes", "5000"], ""));
    assert!(text.starts_with("Game 1: Paul Morphy"), "{text}");
    assert!(text.contains("#2  16. Qb8+ Nxb8 17. Rd8#\n"), "{text}");
    assert!(text.contains("Result: 1-0 (checkmate)"), "{text}");
}

#[test]
fn jobs_and_neighbours_never_change_a_byte() {
    let with = |jobs| clean(analyse(&[OPERA, OPERA, OPERA, "--format", "pgn", "--jobs", jobs], ""));
    let alone = clean(analyse(&[OPERA, "--format", "pgn"], ""));
    assert_eq!(alone.matches("[%eval").count(), 32);
    assert_eq!([with("1"), with("2"), with("7")], [0; 3].map(|_| alone.repeat(3)));
    assert_eq!(clean(analyse(&["-", "--format", "pgn"], &alone)), alone);
}

#[test]
fn annotations_survive() {
    let pgn = "[Event \"a \\\"b\\\"\"]\n1. e4! { [%eval 77] [%clk 0:01:00] } (1. d4 ; why\n) e5 *";
    let written = clean(analyse(&["-", "--format", "pgn"], pgn)).replace('\n', " ");
    for kept in [
        r#"[Event "a \"b\""]"#,
        "1. e4! { [%eval ",
        "] [%eval 77] [%clk 0:01:00] [%kibitzer ",
        "] } (1. d4 { why })",
    ] {
        assert!(written.contains(kept), "{written}");
    }
    assert_eq!(written.matches("[%eval").count(), 3);
}

#[test]
fn nodes_are_a_mean_unless_chunks_are_given() {
    let nodes = |flags: &[&str]| {
        let game = json_of("1. e4 e5 2. Nf3 Nc6 3. Bb5", &[&["--nodes", "700"], flags].concat());
        game["nodes"].as_u64().unwrap()
    };
    assert!((6 * 680..=6 * 700).contains(&nodes(&["--strategy", "fishnet"])));
    assert!((1..6 * 700).contains(&nodes(&[])), "a quiet opening takes less than the mean");
    assert_eq!(nodes(&["--strategy", "independent"]), 6 * 700);
    assert_eq!(nodes(&["--chunk", "all"]), 6 * 700);
    assert_eq!(nodes(&["--overlap", "1"]), 7 * 700);
    assert_eq!(nodes(&["--chunk", "1", "--overlap", "1", "--hash", "2"]), 11 * 700);
}

#[test]
fn multipv_gives_distinct_lines_in_order() {
    let game = json_of("1. e4", &["--multipv", "3", "--nodes", "2000"]);
    let first = &game["positions"][0];
    let lines = [first, &first["alternatives"][0], &first["alternatives"][1]];
    assert!(lines.map(|line| line["score"]["cp"].as_i64().unwrap()).is_sorted_by(|a, b| a >= b));
    let moves = lines.map(|line| line["best"].as_str().unwrap());
    assert_eq!(std::collections::BTreeSet::from(moves).len(), 3);
    assert!(json_of("1. e4", &[])["positions"][0].get("alternatives").is_none());
}

#[test]
fn the_hundredth_half_move_mates_or_draws() {
    let start = "[FEN \"6k1/5ppp/8/8/8/8/8/1R4K1 w - - 99 120\"]";
    let mate = &json_of(&format!("{start} Rb8"), &[])["positions"];
    assert_eq!((&mate[0]["best"], &mate[0]["score"]), (&json!("b1b8"), &json!({"mate": 1})));
    assert_eq!((&mate[1]["best"], &mate[1]["score"]), (&json!(null), &json!({"mate": 0})));
    assert_eq!(json_of(&format!("{start} Rb7"), &[])["positions"][1]["score"], json!({"cp": 0}));
}

#[test]
fn a_search_sees_the_repetition_that_earlier_moves_prepare() {
    // A queen down, Black can only save the game by bringing back the first position.
    let pgn = "[FEN \"6nk/6pp/8/8/8/8/PP6/KNQ5 w - - 0 1\"] Nc3 Nf6 Nb1 Ng8 Nc3 Nf6 Nb1";
    let last = &json_of(pgn, &["--nodes", "3000"])["positions"][7];
    assert_eq!(last["best"], "f6g8");
    assert!(last["score"]["cp"].as_i64().unwrap().abs() < 5, "{last}");
}

#[test]
fn chess960_castling_is_told_from_a_king_step() {
    for (san, uci, fen) in [
        ("O-O", "f1h1", "1r3k1r/8/8/8/8/8/8/1R3RK1 b kq - 1 1"),
        ("Kg1", "f1g1", "1r3k1r/8/8/8/8/8/8/1R4KR b kq - 1 1"),
        ("O-O-O", "f1b1", "1r3k1r/8/8/8/8/8/8/2KR3R b kq - 1 1"),
    ] {
        let game = json_of(&format!("[FEN \"1r3k1r/8/8/8/8/8/8/1R3K1R w HBhb - 0 1\"] {san}"), &[]);
        assert_eq!((&game["moves"][0], &game["positions"][1]["fen"]), (&json!(uci), &json!(fen)));
        assert_eq!(game["tags"]["Variant"], "Chess960");
    }
}

#[test]
fn bad_games_are_named_and_the_others_go_on() {
    let pgn =
        "1. d4 *\n\n1. e4\ne9 2. Zf3 *\n\n[Variant \"Atomic\"]\n1. e4 *\n\n1. c4 -- 2. g3 *\n";
    let ran = analyse(&[OPERA, "-", "--format", "jsonl"], pgn);
    let numbers: Vec<_> = json_lines(&ran.stdout).iter().map(|game| game["game"].clone()).collect();
    assert_eq!((ran.status, json!(numbers)), (1, json!([1, 2, 3, 5])));
    assert_eq!(
        ran.stderr,
        "kibitzer: standard input: line 4: game 2: \"e9\" is not a move; the rest of the game is kept as a comment\n\
         kibitzer: standard input: line 6: game 3: \"Atomic\" is a variant other than chess and \
         Chess960; the game is skipped\n"
    );
}

#[test]
fn input_without_games_is_a_failure() {
    for (input, reason) in [("\n", "no games"), ("hello", "not part of a game"), ("\0", "not PGN")]
    {
        let ran = analyse(&["-"], input);
        assert!(ran.status == 1 && ran.stderr.contains(reason), "{}", ran.stderr);
    }
}

#[test]
fn senseless_flags_are_wrong_usage() {
    for flag in ["--nodes", "--chunk", "--jobs", "--multipv", "--hash", "--format"] {
        assert_eq!(analyse(&[OPERA, flag, "0"], "").status, 2, "{flag}");
    }
    let ran = analyse(&[OPERA, "--hash", "4000000000"], "");
    assert!(ran.status == 1 && ran.stderr.contains("cannot start the engine"), "{}", ran.stderr);
}

#[test]
fn analysing_our_own_output_leaves_only_the_new_advice() {
    let pgn = |input: &str, flags: &[&str]| {
        clean(analyse(&[&["-", "--format", "pgn"], flags].concat(), input))
    };
    let original = std::fs::read_to_string(OPERA).unwrap();
    let earlier = pgn(&original, &["--nodes", "40", "--multipv", "3"]);
    assert!(earlier.contains(" was best. }") && earlier.contains("[%multipv "), "{earlier}");
    assert_eq!(pgn(&earlier, &[]), pgn(&original, &[]));
}

#[test]
fn several_games_end_in_a_table_of_their_players() {
    let text =
        clean(analyse(&[OPERA, "-"], "[Black \"Paul Morphy\"][White \"\u{1b}[2J\"] e4 e5 1/2-1/2"));
    let rows: Vec<_> = text.split_once("Players of 2 games\n\n").unwrap().1.lines().collect();
    assert!(
        rows[1].starts_with("    2     1     1     0 ") && rows[1].ends_with("  Paul Morphy"),
        "{text}"
    );
    assert_eq!((rows.len(), text.contains('\x1b')), (4, false));
    assert!(clean(analyse(&[OPERA, "--color", "always"], "")).contains("\x1b[32m"));
}
