//! The board crate, tested through its public API.

mod cases;
#[cfg(any(feature = "cozy-chess", feature = "shakmaty"))]
mod convert;
mod editing;
mod game;
mod notes;
mod packed;
mod perft;
mod positions;
mod properties;
mod random;
#[cfg(feature = "serde")]
mod serde;
mod text;
mod writing;

use kibitzer_board::{Game, Nag, Outcome, Position, Variation};

fn position(fen: &str) -> Position {
    fen.parse().unwrap_or_else(|error| panic!("{fen}: {error}"))
}

fn line(start: &Position, moves: &str) -> Variation {
    let mut line = Variation::new(*start);
    for text in moves.split_whitespace() {
        line.play(line.history().position().parse_san(text).unwrap()).unwrap();
    }
    line
}

fn played(moves: &str) -> Game {
    Game { main_line: line(&Position::start(), moves), ..Game::default() }
}

fn movetext(game: &Game) -> String {
    game.to_string().split_once("\n\n").unwrap().1.trim().into()
}

/// `{ Hi } 1. e4 e5 $2 { Hm } (1... c5) 2. Nf3 1-0`, with two tags.
fn annotated() -> Game {
    let mut game = Game { result: Outcome::WhiteWins, ..played("e4 e5 Nf3") };
    game.tags.extend([("White", "Réti"), ("Hall", "B")]);
    game.main_line.introduction.push("Hi".into());
    let notes = game.main_line.notes_mut(1).unwrap();
    notes.nags.push(Nag::MISTAKE);
    notes.comments.push("Hm".into());
    game.main_line.add_alternative(1, line(&game.history().positions()[1], "c5")).unwrap();
    game
}

/// A line with variations nested so deep in its first move.
fn nested(depth: usize) -> Variation {
    (0..depth).fold(played("d4").main_line, |inner, _| {
        let mut outer = played("c4").main_line;
        outer.add_alternative(0, inner).unwrap();
        outer
    })
}
