//! The book crate, tested through its public API.

mod making;
mod names;
mod outside;
mod probing;

use kibitzer_book::{
    Book, BookPosition,
    board::{Game, Position},
};

fn game_from(start: Position, moves: &str, result: &str) -> Game {
    let mut game = Game { result: result.parse().unwrap(), ..Game::new(start) };
    for text in moves.split_whitespace() {
        game.play(game.position().parse_san(text).unwrap()).unwrap();
    }
    game
}

fn game(moves: &str) -> Game {
    game_from(Position::start(), moves, "*")
}

/// A book's moves as `e2e4:3 d2d4:1`.
fn listed(book: &Book, position: impl Into<BookPosition>) -> String {
    let moves = book.moves(position).into_iter();
    moves.map(|found| format!("{}:{}", found.mv, found.weight)).collect::<Vec<_>>().join(" ")
}
