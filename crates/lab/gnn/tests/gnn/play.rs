use kibitzer::search::Search;
use kibitzer_board::{History, Position};
use kibitzer_eval::{Evaluator, Limits, Score};
use kibitzer_gnn::{GraphEvaluator, Material, OnePly};

use crate::support::assert_says;

const QUEEN_HANGS: &str = "rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3";

fn game(fen: &str) -> History {
    fen.parse::<Position>().unwrap().into()
}

#[test]
fn the_built_in_model_takes_a_queen_alone_and_in_a_search() {
    let (game, model) = (game(QUEEN_HANGS), GraphEvaluator::default());
    let alone = OnePly::new(model.clone()).choose(&game, &Limits::none());
    let searched = Search::new(model, 1).unwrap().run(&game, &Limits::nodes(500));
    for result in [alone, searched] {
        assert_eq!(result.best_move().unwrap().to_string(), "f3h4");
        assert!(result.score() > Score::Cp(100), "{}", result.score());
    }
}

#[test]
fn values_are_for_the_side_to_move() {
    let (mut model, board) =
        (GraphEvaluator::default(), "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR");
    let mut value = |turn| model.centipawns(&format!("{board} {turn} KQkq - 0 1").parse().unwrap());
    assert!(value("w") > 100 && value("b") < -100);
}

#[test]
fn one_ply_mates_avoids_stalemate_and_keeps_to_its_moves() {
    let choose = |fen, limits| OnePly::new(Material).choose(&game(fen), &limits);
    assert_eq!(choose("7k/8/6K1/8/8/8/8/R7 w - - 0 1", Limits::none()).score(), Score::Mating(1));
    let all = choose("7k/8/8/6Q1/8/8/8/K7 w - - 0 1", Limits::none().with_multipv(99));
    let worst = all.lines().last().unwrap();
    assert_eq!((worst.pv[0].to_string().as_str(), worst.score), ("g5g6", Score::DRAW));
    let quiet = game(QUEEN_HANGS).position().parse_uci("a2a3").unwrap();
    assert_eq!(
        choose(QUEEN_HANGS, Limits::none().with_search_moves([quiet])).best_move(),
        Some(quiet)
    );
}

#[test]
fn a_score_is_the_output_after_the_move() {
    let (model, pgn) = (GraphEvaluator::default(), "1. e4 e5 2. Nf3 Qh4");
    let position: Position = QUEEN_HANGS.parse().unwrap();
    let after = model.run(&position.play(position.parse_san("Nxh4").unwrap()).unwrap()).output();
    assert_eq!([model.score(pgn, "Nxh4").unwrap(), model.score(pgn, "f3h4").unwrap()], [after; 2]);
    assert_eq!(model.score("", "e4").unwrap(), model.score_move(&Position::start(), "e4").unwrap());
    for (pgn, text, words) in [
        (pgn, "f2f4", "f2f4"),
        (pgn, "Ke3", "legal"),
        (pgn, "0000", "null move"),
        ("1. e4 e9", "d4", "\"e9\" is not a move"),
        ("1. e4 *\n\n1. d4 *", "e5", "more than one game"),
    ] {
        assert_says(model.score(pgn, text).unwrap_err(), words);
    }
}
