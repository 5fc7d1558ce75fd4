//! Writing and reading undo each other, and nothing makes the reader panic.

use kibitzer_board::{Game, Nag, Position, Variation};
use proptest::{
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed},
};

use crate::{games, read};

const PIECES: &[&str] = &[
    "e4",
    "e5",
    "Nf3",
    "d5",
    "xd5",
    "Pd4",
    "Ke8=Q",
    "1e4",
    "--",
    "1.",
    "0-0",
    "1-0",
    "*",
    "(",
    ")",
    "{",
    "}",
    "[",
    "]",
    "\"",
    "\\",
    ";",
    "%",
    "$",
    "$1",
    "!",
    "é",
    "♘",
    "+",
    " ",
    " ",
    " ",
    " ",
    "\n",
    "\r",
    "[Event \"x\"]",
    "[FEN \"",
];

fn grow(start: Position, choices: &mut impl Iterator<Item = u8>, comment: &str) -> Variation {
    let mut line = Variation::new(start);
    while let Some(choice) = choices.next().filter(|&choice| choice < 240) {
        let (before, index) = (*line.history().position(), line.history().moves().len());
        let moves = before.legal_moves();
        let Some(&mv) = moves.get(usize::from(choice) % moves.len().max(1)) else { break };
        let notes = line.play(mv).unwrap();
        match choice % 16 {
            0 => notes.nags.push(Nag(choice)),
            1 => notes.comments.push(comment.to_owned()),
            2 => line.add_alternative(index, grow(before, choices, comment)).unwrap(),
            _ => {}
        }
    }
    line
}

proptest! {
    #![proptest_config(Config {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn a_written_game_reads_back(choices: Vec<u8>, text in "[a\"\\\\\\]\\[{};%é ]{0,12}") {
        let main_line = grow(Position::start(), &mut choices.into_iter(), &text.trim().replace('}', "｝"));
        let mut game = Game { main_line, ..Game::default() };
        game.tags.extend([("Event", text.as_str()), ("Result", "*")]);
        let read = Game { tags: game.export_tags(), ..game.clone() };
        prop_assert_eq!(games(game.to_string().repeat(2)), [read.clone(), read]);
    }

    #[test]
    fn whatever_is_read_can_be_read_again(pieces in prop::collection::vec(select(PIECES), 0..30)) {
        for game in read(format!("1. {}", pieces.concat())).into_iter().flatten() {
            let again = games(game.to_string());
            prop_assert_eq!(again.len(), 1);
            prop_assert_eq!(again[0].history(), game.history());
        }
    }

    #[test]
    fn any_bytes_spoil_only_their_own_game(bytes: Vec<u8>) {
        let good = b"\n\n[Event \"good\"]\n\n1. e4 *\n\n";
        let items = read([&good[..], b"1. d4 ", &bytes, good].concat());
        prop_assert_eq!(items.last(), items.first());
    }
}
