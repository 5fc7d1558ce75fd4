//! A real book, and another program's reading of ours.

use std::{env, fs, path::PathBuf, process::Command};

use kibitzer_book::{
    Book, BookBuilder, BookPosition, Entry, Opening,
    board::{Game, Variant},
};
use kibitzer_eval::Random;

use crate::game_from;

fn outside(name: &str) -> PathBuf {
    env::var_os(name).unwrap_or_else(|| panic!("{name} is not set")).into()
}

#[test]
#[ignore = "needs KIBITZER_SHARED"]
fn a_real_book_gives_the_golden_keys_and_entries() {
    let folder = outside("KIBITZER_SHARED").join("books");
    let book = Book::open(folder.join("performance.bin")).unwrap();
    let golden = fs::read_to_string(folder.join("golden.tsv")).unwrap();
    assert_eq!((book.len(), golden.lines().count()), (92_954, 201));
    for row in golden.lines().skip(1) {
        let fen = row.split('\t').next().unwrap();
        let position: BookPosition = fen.parse().unwrap();
        let entries = book.moves(position).into_iter().map(|found| {
            let raw_move = Entry::new(0, found.mv, 0).raw_move;
            format!("{}:{raw_move:04x}:{}:{}", found.mv, found.weight, found.learn)
        });
        let entries = entries.reduce(|all, next| all + " " + &next).unwrap_or("-".into());
        assert_eq!(format!("{fen}\t{:016x}\t{entries}", position.key()), row);
    }
    assert_eq!(book.entries().collect::<Book>(), book);
}

/// Real openings, random games for their promotions, and a pinned pawn beside a double step.
fn games() -> Vec<Game> {
    let mut games: Vec<Game> = Opening::all().step_by(8).map(|o| o.history().into()).collect();
    let mut random = Random::new(1);
    for game in games.iter_mut().take(20) {
        for _ in 0..200 {
            let Some(mv) = random.legal_move(game.position()) else { break };
            game.play(mv).unwrap();
        }
    }
    assert!(games.iter().flat_map(Game::moves).any(|mv| mv.promotion().is_some()));
    games.push(game_from("8/3p4/8/K3P2r/8/8/8/7k b - - 0 1".parse().unwrap(), "d5 e6", "*"));
    games
}

#[test]
#[ignore = "needs python-chess in KIBITZER_PYTHON"]
fn python_chess_reads_a_book_that_we_made() {
    let games = games();
    let mut builder = BookBuilder::new().with_max_plies(usize::MAX);
    games.iter().for_each(|game| builder.add_game(game));
    let book = builder.build();

    let (mut lines, mut expected) = (String::new(), String::new());
    for game in &games {
        let mut position = BookPosition::from(game.start());
        lines += &game.start().to_string();
        for &mv in game.moves() {
            let moves = book.moves(position);
            assert!(moves.iter().any(|found| found.mv == mv));
            for found in moves {
                expected += &format!("{}:{} ", found.mv, found.weight);
            }
            expected += "\n";
            lines += &format!(",{}", mv.to_uci(Variant::Standard));
            position = position.play(mv).unwrap();
        }
        lines += "\n";
    }
    let folder = tempfile::tempdir().unwrap();
    let paths = ["book.bin", "games.txt"].map(|name| folder.path().join(name));
    fs::write(&paths[0], book.as_bytes()).unwrap();
    fs::write(&paths[1], lines).unwrap();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/book/probe.py");
    let output = Command::new(outside("KIBITZER_PYTHON")).arg(script).args(paths).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(String::from_utf8(output.stdout).unwrap().lines().eq(expected.lines()));
}
