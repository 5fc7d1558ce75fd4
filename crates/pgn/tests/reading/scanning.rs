//! The fast path, skipping, offsets and threads all agree with the plain reader.

use std::{io::Read, ops::ControlFlow};

use kibitzer_board::Game;
use kibitzer_pgn::{Error, Options, RawGame, Reader, Scanner, scan_parallel};
use proptest::{
    prelude::*,
    sample::{Index, select},
    test_runner::{Config, RngSeed},
};

use crate::{games, read};

const FILE: &str = "[Event \"a\"]\n[Result \"1-0\"]\n\n1. e4 { [%clk 0:05:00] } 1... e5?! $14 (1... c5 2. Nf3\n(2. c3)) 2. Nf3 \
    {two\r\nlines} Nc6 3. Bc4 Bc5 4. O-O -- 1-0\n\n[Event \"b\"]\r\n[FEN \"8/P6k/8/8/8/8/8/K7 b - - 0 9\"]\r\n\r\n9... Kh6 \
    10. a8=Q *\r\n1. d4 d5 1/2-1/2\n[Event \"é\"]\n0-1\n\n[Result \"0-1\"]\n1. f3 e5 2. g4 Qh4# 0-1\n\n";
const EDITS: &[&str] = &[
    "",
    "",
    " ",
    "\n",
    "\n\n",
    "\r",
    "{",
    "}",
    "(",
    ")",
    "[",
    "\"",
    "\\",
    ";",
    "%",
    "$",
    "1",
    "1.",
    ".",
    "*",
    " 1-0\n",
    "é",
    ",",
    "\0",
    "b",
    "[Event \"a\"]\n",
    " 1. e4 ",
    "\n8/8/8/8/8/8/8/K1k5 w - - 0 1\n",
    "\u{a0}",
    "\t",
    "\n% a\n",
    " $2 ",
];

fn collect<R: Read, T>(
    mut scanner: Scanner<R>,
    work: impl Fn(RawGame<'_, R>) -> Result<T, Error>,
) -> Vec<Result<T, String>> {
    let mut found = Vec::new();
    while let Some(game) = scanner.next_game() {
        found.push(game.and_then(&work).map_err(|error| error.to_string()));
    }
    found
}

fn placed(game: RawGame<'_, impl Read>) -> Result<(u64, Game), Error> {
    Ok((game.offset(), game.game()?))
}

proptest! {
    #![proptest_config(Config { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_fast_path_reads_what_the_plain_one_does(
        edits in prop::collection::vec((any::<Index>(), 0..3_usize, select(EDITS)), 0..4),
        split: Index,
    ) {
        let mut bytes = FILE.as_bytes().to_vec();
        for (at, removed, text) in edits {
            let at = at.index(bytes.len() - removed);
            bytes.splice(at..at + removed, text.bytes());
        }
        let (first, second) = bytes.split_at(split.index(bytes.len()));
        let plain = collect(Scanner::new(&bytes[..]).without_fast_path(), placed);
        prop_assert_eq!(&collect(Scanner::new(first.chain(second)), placed), &plain);
        let lines = collect(Scanner::new(&bytes[..]), |game| game.main_line().map(|it| (it.positions().collect(), it.result)));
        let wanted = plain.iter().flatten().flat_map(|(_, game)| game.history().positions());
        let wanted = Vec::from_iter(wanted).get(split.index(30)).copied().copied().unwrap_or_default();
        let may_reach = collect(Scanner::new(&bytes[..]), |mut game| Ok((game.may_reach(&wanted), game.game()?)));
        for (may_reach, game) in may_reach.into_iter().flatten() {
            prop_assert!(may_reach || game.history().positions().iter().all(|it| it.board() != wanted.board()));
        }
        let texts = plain.iter().map(|it| it.clone().map(|(_, game)| game.to_string()));
        prop_assert_eq!(collect(Scanner::new(&bytes[..]), |game| game.to_pgn()), Vec::from_iter(texts));
        let plies = split.index(8);
        let openings = collect(Scanner::new(&bytes[..]), |game| {
            let offset = game.offset();
            game.first_moves(plies).map(|line| (offset, line.start, line.moves.to_vec(), line.result))
        });
        for (offset, game) in plain.iter().flatten() {
            let moves = game.moves().iter().copied().take(plies).collect();
            prop_assert!(openings.contains(&Ok((*offset, *game.start(), moves, game.result))));
        }
        let expected = plain.into_iter().map(|it| it.map(|(_, game)| (game.history().positions().to_vec(), game.result)));
        prop_assert_eq!(lines, Vec::from_iter(expected));
    }
}

#[test]
fn notes_in_any_order_are_written_as_a_game_writes_them() {
    let parts = ["", "$1", "{a}", "()", "( {b} $2 1. d4 (1. c4) d5 )", "({c} 1. a3 $3 {d})"];
    for [a, b, c] in (0..216).map(|n| [1, 6, 36].map(|unit| parts[n / unit % 6])) {
        let pgn = format!("{{z}} 1. e4 {a} {b} {c} e5 *\n");
        let plain = collect(Scanner::new(pgn.as_bytes()), |game| Ok(game.game()?.to_string()));
        assert_eq!(collect(Scanner::new(pgn.as_bytes()), |game| game.to_pgn()), plain, "{pgn}");
    }
}

#[test]
fn a_game_is_left_once_it_cannot_reach_a_position() {
    let wanted = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2".parse().unwrap();
    let games = [
        "1. e4 e5",
        "1. e3 (1. d4) e6 2. e4 e5",
        "1. e4 c5 2. Ke9",
        "1. e4 Nf6",
        "1. Nf3 Nc6 2. Ne5 Nxe5",
        "1. e4 c5 2. d4 1-0 1. e4 e5",
    ];
    let pgn = games.map(|moves| format!("{moves} *\n\n")).concat();
    let found = collect(Scanner::new(pgn.as_bytes()), |mut game| Ok(game.may_reach(&wanted)));
    assert_eq!(found, [true, true, false, false, false, true, true].map(Ok));
}

#[test]
fn an_open_comment_on_the_last_line_is_reported() {
    let found = collect(Scanner::new(&b"1. e4 1-0\n{ open"[..]), placed);
    assert!(matches!(found[..], [Ok(_), Err(_)]), "{found:?}");
}

#[test]
fn skipping_finds_the_same_games_and_an_offset_leads_back_to_each() {
    let pgn =
        format!("Prose\n{FILE}1. e4 e5 1. d4 *\n\n1. e4 {{ open 1-0\n\n[A \"b\"] }} *\n\n{FILE}");
    let pgn =
        [b"[White \"R\xe9ti\"]\n\n*\n".as_slice(), pgn.trim_start_matches("Prose\n").as_bytes()]
            .concat();
    let tags = |game: RawGame<'_, _>| Ok((game.offset(), game.tag("Event").map(String::from)));
    let (skipped, whole) = (collect(Scanner::new(&pgn[..]), tags), games(&pgn));
    assert_eq!((skipped.len(), whole.len()), (14, 14));
    for ((offset, event), game) in skipped.into_iter().map(Result::unwrap).zip(whole) {
        assert_eq!(event.as_deref(), game.tags.get("Event"));
        assert_eq!(Reader::new(&pgn[offset as usize..]).next().unwrap().unwrap(), game);
    }
}

#[test]
fn threads_keep_the_order_and_the_places_of_errors() {
    let quoted =
        format!("1. e4 {{ {} }} *\n\n", "1-0\n\n[Event \"quoted\"]\n\n1. d4 ".repeat(12_000));
    let wrong = format!("{}1. e4 e9 *\n\nstray\n\n", FILE.repeat(500));
    for pgn in [wrong.repeat(5) + &quoted + &wrong, "1. e4 e5\n\n".repeat(30_000)] {
        let pgn = pgn + "1. c4 *\n\n{ end }";
        let (expected, mut found) = (collect(Scanner::new(pgn.as_bytes()), placed), Vec::new());
        let jobs = 3.try_into().unwrap();
        let work = |game: RawGame<'_, &mut dyn Read>| placed(game);
        let flow = scan_parallel(pgn.as_bytes(), Options::default(), jobs, work, |item| {
            found.push(item.map_err(|error| error.to_string()));
            ControlFlow::<()>::Continue(())
        });
        assert!(flow == ControlFlow::Continue("{ end }\n\n".into()) && found == expected);
        let first = scan_parallel(
            pgn.as_bytes(),
            Options::default(),
            jobs,
            |it| it.game(),
            ControlFlow::Break,
        );
        assert_eq!(first.break_value().unwrap().ok(), read(&pgn[..1000]).remove(0).ok());
    }
}

#[test]
fn one_guess_of_the_encoding_holds_on_any_number_of_threads() {
    let filler = b"[Event \"a\"]\n\n1. e4 *\n\n".repeat(30_000);
    // Alone, the second name would be read as Latin-1.
    let pgn = [&filler[..], b"[Event \"\xd2\xe0\xeb\xfc\"] *\n\n", &filler, b"[Event \"\xe8\"] *"]
        .concat();
    for jobs in [1, 3] {
        let mut names = Vec::new();
        let name = |game: RawGame<'_, &mut dyn Read>| Ok(game.tag("Event").map(String::from));
        let flow =
            scan_parallel(&pgn[..], Options::default(), jobs.try_into().unwrap(), name, |name| {
                names.extend(name.unwrap().filter(|name| name != "a"));
                ControlFlow::<()>::Continue(())
            });
        assert!(flow.is_continue() && names == ["Таль", "и"], "{names:?}");
    }
}
