//! Game records and their PGN.

use kibitzer_board::{Game, History, Outcome, Position, Variation, VariationError};

fn line(start: &Position, moves: &str) -> Variation {
    let mut line = Variation::new(*start);
    for text in moves.split_whitespace() {
        line.play(line.history().position().parse_san(text).unwrap()).unwrap();
    }
    line
}

#[test]
fn nested_variations_are_numbered() {
    let mut game = Game { main_line: line(&Position::start(), "e4 e5 Nf3 Nc6"), ..Game::default() };
    let mut sicilian = line(&game.history().positions()[1], "c5 Nf3 d6");
    sicilian.introduction.push("Or".into());
    sicilian.add_alternative(1, line(&sicilian.history().positions()[1], "c3")).unwrap();
    game.main_line.add_alternative(1, sicilian).unwrap();
    let expected = "1. e4 e5 ({ Or } 1... c5 2. Nf3 (2. c3) 2... d6) 2. Nf3 Nc6 *";
    assert_eq!(game.to_string(), format!("[Result \"*\"]\n\n{expected}\n\n"));
}

#[test]
fn a_variation_must_fit() {
    let start = Position::start();
    let mut main = line(&start, "e4 e5");
    assert_eq!(main.add_alternative(1, line(&start, "d4")), Err(VariationError::WrongStart));
    assert_eq!(main.add_alternative(2, line(&start, "d4")), Err(VariationError::NoSuchMove));
    let nested = (0..Variation::MAX_DEPTH).fold(line(&start, "d4"), |inner, _| {
        let mut outer = line(&start, "c4");
        outer.add_alternative(0, inner).unwrap();
        outer
    });
    assert_eq!(main.add_alternative(0, nested), Err(VariationError::TooDeep));
}

#[test]
fn text_cannot_break_out_of_a_tag_or_a_comment() {
    let mut game = Game::default();
    game.tags.set("A b]", "say \"hi\"\\\n[X");
    game.main_line.introduction = vec!["a } 1. e4\nb".into(), "c\n[Event \"x\"]\x1b".into()];
    let tag = r#"[A_b_ "say \"hi\"\\ [X"]"#;
    let comments = "; a } 1. e4\n; b\n{ c\n [Event \"x\"] }";
    assert_eq!(game.to_string(), format!("{tag}\n[Result \"*\"]\n\n{comments} *\n\n"));
}

#[test]
fn tags_are_made_to_agree_with_the_game() {
    let start: Position = "1r3k1r/8/8/8/8/8/8/1R3K1R b HBhb - 0 40".parse().unwrap();
    let mut game = Game { main_line: line(&start, "Ke7"), ..Game::default() };
    game.tags.extend([("Result", "1-0"), ("FEN", "stale")]);
    assert_eq!(
        game.to_string(),
        "[Result \"*\"]\n[FEN \"1r3k1r/8/8/8/8/8/8/1R3K1R b KQkq - 0 40\"]\n\
         [Variant \"Chess960\"]\n[SetUp \"1\"]\n\n40... Ke7 *\n\n"
    );
}

#[test]
fn a_history_becomes_a_game_and_back() {
    let history = History::from(line(&Position::start(), "f3 e5 g4 Qh4"));
    let game = Game::from(history.clone());
    assert_eq!(game.result, Outcome::BlackWins);
    assert_eq!(History::from(game), history);
}

#[test]
fn long_games_are_wrapped() {
    let main_line = line(&Position::start(), &"Nf3 Nf6 Ng1 Ng8 ".repeat(20));
    let text = Game { main_line, ..Game::default() }.to_string();
    assert!(text.lines().count() > 6 && text.lines().all(|line| line.len() < 80));
}
