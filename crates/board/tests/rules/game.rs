//! Game records.

use kibitzer_board::{Game, History, Outcome, Portable, Position, Variation, VariationError};

use crate::{line, nested};

#[test]
fn a_variation_must_fit() {
    let start = Position::start();
    let mut main = line(&start, "e4 e5");
    assert_eq!(main.add_alternative(1, line(&start, "d4")), Err(VariationError::WrongStart));
    assert_eq!(main.add_alternative(2, line(&start, "d4")), Err(VariationError::NoSuchMove));
    assert_eq!(main.add_alternative(0, nested(Variation::MAX_DEPTH)), Err(VariationError::TooDeep));
}

#[test]
fn a_history_becomes_a_game_and_back() {
    let history = History::from(line(&Position::start(), "f3 e5 g4 Qh4"));
    let game = Game::from(history.clone());
    assert_eq!(game.result, Outcome::BlackWins);
    assert_eq!(History::from(game), history);
}

#[test]
fn unchecked_moves_build_the_same_line() {
    let checked = line(&Position::start(), "e4 Nf6 e5 d5 exd6 e6 dxc7 Be7 cxb8=N O-O");
    let [mut best, mut portable] = [0, 4].map(|n| Variation::with_capacity(Position::start(), n));
    let mut history = History::default();
    for &mv in checked.history().moves() {
        best.play_unchecked(mv);
        portable.play_unchecked_with(Portable, mv);
        history.play_unchecked(mv);
    }
    assert_eq!([&best, &portable, &history.into()], [&checked; 3]);
}
