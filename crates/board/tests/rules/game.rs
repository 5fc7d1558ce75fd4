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

#[test]
fn a_walk_gives_each_move_with_its_place_its_notes_and_its_history() {
    let mut game = crate::annotated();
    let moves = line(&game.history().positions()[1], "Nf6 Nf3 Ng8 Ng1 Nf6 Nf3 Ng8 Ng1")
        .history()
        .moves()
        .to_vec();
    game.edit().alternative_mut(1, 0).unwrap().branch(0, &moves).unwrap();
    let mut nodes = Vec::new();
    game.walk(|node| {
        let line = game.main_line.descendant(node.path).unwrap();
        assert_eq!(line.iter().nth(node.index), Some((node.before(), node.mv, node.notes)));
        assert_eq!(node.number, nodes.len());
        nodes.push((node.parent, node.history.numbered_san(), node.history.occurrences()));
    });
    assert_eq!(nodes.len(), 12);
    assert_eq!(nodes[3], (Some(0), "1. e4 Nf6".into(), 1));
    assert_eq!((nodes[10].0, nodes[10].2), (Some(9), 3));
    assert_eq!(nodes[11], (Some(1), "1. e4 e5 2. Nf3".into(), 1));
    assert_eq!(
        game.try_walk(|node| if node.path.is_empty() { Ok(()) } else { Err(node.number) }),
        Err(2)
    );
}

#[test]
fn moves_and_lines_are_shown() {
    let start = crate::position("r3k3/8/8/8/8/8/8/4K2R b Kq - 0 9");
    let moves = line(&start, "O-O-O O-O Kb8").history().moves().to_vec();
    assert_eq!(start.numbered_san(&moves).unwrap(), "9... O-O-O 10. O-O Kb8");
    assert!(start.numbered_san(&moves[1..]).is_err());
    let (long, null) = (moves[0], kibitzer_board::Move::NULL);
    let text = format!(
        "{long:>6}|{:<3}|{:^4}|{null:5}|{}",
        long.lands_on(),
        long.to(),
        moves[2].lands_on()
    );
    assert_eq!(text, "  e8c8|c8 | a8 |0000 |b8");
}
