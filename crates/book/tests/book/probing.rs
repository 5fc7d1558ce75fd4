//! Keys, and reading and probing books.

use kibitzer_book::{Book, BookPosition, Entry, board::Position, polyglot_key};
use kibitzer_eval::Random;

use crate::{game, game_from, listed};

fn book_of(position: &Position, moves: &[(u16, u16)]) -> Book {
    let key = polyglot_key(position);
    moves.iter().map(|&(raw_move, weight)| Entry { key, raw_move, weight, learn: 0 }).collect()
}

#[test]
fn keys_are_the_published_ones() {
    for (moves, key) in [
        ("", 0x463b96181691fc9c),
        ("e4", 0x823c9b50fd114196),
        ("e4 d5", 0x0756b94461c50fb0),
        ("e4 d5 e5", 0x662fafb965db29d4),
        ("e4 d5 e5 f5", 0x22a48b5a8e47ff78),
        ("e4 d5 e5 f5 Ke2", 0x652a607ca3f242c1),
        ("e4 d5 e5 f5 Ke2 Kf7", 0x00fdd303c946bdd9),
        ("a4 b5 h4 b4 c4", 0x3c8123ea7b067637),
        ("a4 b5 h4 b4 c4 bxc3 Ra3", 0x5c3f9b829b279560),
    ] {
        let game = game(moves);
        assert_eq!([polyglot_key(&game), polyglot_key(game.position())], [key; 2], "{moves}");
    }
}

#[test]
fn an_illegal_capture_en_passant_counts() {
    let (with, without) = (0xe51af365da0415d8, 0xf9832db6e6bc8579);
    let key = |fen: &str| fen.parse::<BookPosition>().unwrap().key();
    assert_eq!(key("8/8/8/K2pP2r/8/8/8/7k w - d6 0 2"), with);
    assert_eq!(key("8/8/8/K2pP2r/8/8/8/7k w - - 0 2"), without);
    assert_eq!(key("8/8/8/K2pP2r/8/8/8/7k w - f6 0 2"), without);

    let game = game_from("8/3p4/8/K3P2r/8/8/8/7k b - - 0 1".parse().unwrap(), "d5", "*");
    assert_eq!(polyglot_key(&game), with);
    assert_eq!(BookPosition::from(game.start()).play(game.moves()[0]).unwrap().key(), with);
    assert_eq!(polyglot_key(game.position()), without);
}

#[test]
fn stored_moves_are_read_in_their_position() {
    for (fen, raw_move, expected) in [
        ("4k3/8/8/8/8/8/8/R3K2R w KQ -", 0x0107, "e1g1:1"),
        ("4k3/8/8/8/8/8/8/R3K2R w KQ -", 0x0100, "e1c1:1"),
        ("4k3/8/8/8/8/8/8/R3K2R w KQ -", 0x0106, "e1g1:1"),
        ("r3k2r/8/8/8/8/8/8/4K3 b kq -", 0x0f3a, "e8c8:1"),
        ("4k3/8/8/8/8/8/8/R3K2R w Q -", 0x0106, ""),
        ("3k4/8/8/8/8/8/K7/4R3 w - -", 0x0107, "e1h1:1"),
        ("3r3k/4P3/8/8/8/8/8/K7 w - -", 0x4d3b, "e7d8q:1"),
        ("3r3k/4P3/8/8/8/8/8/K7 w - -", 0x1d3b, "e7d8n:1"),
        ("3r3k/4P3/8/8/8/8/8/K7 w - -", 0x0d3b, ""),
        ("7k/8/8/3pP3/8/8/8/K7 w - d6", 0x092b, "e5d6:1"),
        ("7k/8/8/3pP3/8/8/8/K7 w - d6", 0, ""),
    ] {
        let position = fen.parse().unwrap();
        assert_eq!(listed(&book_of(&position, &[(raw_move, 1)]), &position), expected, "{fen}");
    }
}

#[test]
fn choices_follow_the_weights() {
    let start = Position::start();
    let [c4, d4, e4, illegal] = [0x029a, 0x02db, 0x031c, 0x0324];
    let book = book_of(&start, &[(c4, 0), (d4, 1), (illegal, 9), (e4, 3)]);
    let choice = |number| {
        let below = |bound| if bound == 4 { number } else { panic!("the weights add up to 4") };
        book.choose(&start, below).unwrap().to_string()
    };
    assert_eq!([0, 1, 2, 3].map(choice), ["d2d4", "e2e4", "e2e4", "e2e4"]);
    assert_eq!(book.best(&start).unwrap().to_string(), "e2e4");

    let heavy = book_of(&start, &[(d4, u16::MAX), (e4, u16::MAX)]);
    let mut random = Random::new(1);
    let choices = (0..1000).map(|_| heavy.choose(&start, |bound| random.below(bound)));
    assert!((450..550).contains(&choices.filter(|&mv| mv == heavy.best(&start)).count()));

    let switched_off = book_of(&start, &[(e4, 0)]);
    assert_eq!([switched_off.best(&start), switched_off.choose(&start, |_| 0)], [None; 2]);
}

#[test]
fn a_header_is_kept_and_is_no_position() {
    let start = Position::start();
    let moves = book_of(&start, &[(0x031c, 1)]);
    let bytes = [&[0; 8], &b"@PG@\n1.0"[..], &[0; 8], b"\n2\n1\nnor", moves.as_bytes()].concat();
    let book = Book::read(&bytes[..]).unwrap();
    assert_eq!((book.len(), book.entries_for(0).count()), (3, 0));
    assert_eq!(listed(&book, &start), "e2e4:1");
    assert_eq!(book.entries().collect::<Book>().as_bytes(), bytes);
}

#[test]
fn other_files_are_refused() {
    let message = |bytes: &[u8]| Book::read(bytes).unwrap_err().to_string();
    assert!(message(&[0; 33]).ends_with("its 33 bytes are not a multiple of 16"));
    assert!(message(&[[1; 16], [2; 16], [1; 16]].concat()).contains("byte 32 is out of order"));
    assert!(message(&[&[1; 1 << 17][..], &[0; 16]].concat()).contains("byte 131072 is out"));
    assert!(Book::from_bytes(b"").unwrap().is_empty());
}
