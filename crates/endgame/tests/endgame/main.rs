//! The tables, tested through their public API.

mod built_in;
mod files;
mod real_files;

use kibitzer_board::{Color, Piece, Position, Role, Setup, Square};
use kibitzer_eval::Random;

fn position(fen: &str) -> Position {
    fen.parse().unwrap()
}

/// Endless legal positions of the material that a file's name starts with, in both colourings.
fn positions(name: &str) -> impl Iterator<Item = Position> {
    let (white, black) = name.split('.').next().unwrap().split_once('v').unwrap();
    let mut random = Random::new(7);
    let attempt = move || {
        let (first, mut squares) = (Color::ALL[random.below(2)], Square::ALL);
        let mut setup = Setup { turn: Color::ALL[random.below(2)], ..Setup::EMPTY };
        random.shuffle(&mut squares);
        let pieces =
            white.chars().map(|it| (first, it)).chain(black.chars().map(|it| (!first, it)));
        for ((color, letter), square) in pieces.zip(squares) {
            setup.pieces.set(square, Some(Piece::new(color, Role::from_char(letter).unwrap())));
        }
        Position::try_from(setup).ok()
    };
    std::iter::repeat_with(attempt).flatten()
}
