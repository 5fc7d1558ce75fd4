//! Ratings, books and advice.

use std::collections::HashSet;

use kibitzer::{
    Advisor, Engine, Evaluation, History, Limits, Position, Rating, Score, eval::Evaluator,
};

fn beginner(seed: Option<u64>) -> Engine {
    let mut engine = Engine::new();
    engine.set_rating(Rating::MIN);
    engine.set_seed(seed);
    engine
}

fn play(engine: &mut Engine, mut game: History, plies: usize) -> History {
    engine.clear();
    while game.moves().len() < plies && game.ending().is_none() {
        game.play(engine.search(game.clone(), &Limits::nodes(20_000)).best_move().unwrap())
            .unwrap();
    }
    game
}

#[test]
fn games_vary_unless_there_is_a_seed() {
    let games = |seed| {
        let mut engine = beginner(seed);
        HashSet::<_>::from_iter(
            (0..3).map(|_| play(&mut engine, History::default(), 12).moves().to_vec()),
        )
    };
    assert_eq!((games(None).len(), games(Some(7)).len()), (3, 1));
    assert_ne!(games(Some(7)), games(Some(8)));
}

#[test]
fn a_beginner_takes_a_free_queen_and_keeps_to_the_nodes() {
    let position: Position =
        "rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3".parse().unwrap();
    for seed in 0..30 {
        let mut engine = beginner(Some(seed));
        assert_eq!(
            engine.search(position, &Limits::nodes(9000)).best_move().unwrap().to_string(),
            "f3h4"
        );
        for nodes in [0, 100, 1600] {
            let result = engine.search(Position::start(), &Limits::nodes(nodes));
            assert!(
                result.nodes <= nodes
                    && result.best_move().is_some()
                    && result.alternatives.is_empty()
            );
        }
    }
}

#[test]
fn a_beginner_takes_a_free_rook_or_does_better() {
    let position: Position = "r3k3/ppp2ppp/4q3/3N3r/8/8/PPP2PPP/3Q1K2 w - - 0 1".parse().unwrap();
    for seed in 0..20 {
        let mv = beginner(Some(seed)).search(position, &Limits::nodes(9000)).best_move().unwrap();
        assert!(["d1h5", "d5c7"].contains(&&*mv.to_string()), "{seed}: {mv}");
    }
}

#[test]
fn a_beginner_finishes_a_won_game() {
    for (seed, fen) in
        (0..).zip(["8/8/8/4k3/8/8/8/R3K3 w - - 0 1", "4k3/pp6/8/8/8/8/PPP5/RQ2K3 w - - 0 1"])
    {
        let game = play(&mut beginner(Some(seed)), fen.parse::<Position>().unwrap().into(), 200);
        assert!(game.position().is_checkmate(), "{}", game.position());
    }
}

#[cfg(feature = "book")]
#[test]
fn a_book_is_played_to_its_depth_but_never_analysed() {
    let (mut builder, start) = (kibitzer::book::BookBuilder::new(), Position::start());
    for line in [["a4", "h5", "Ra3"], ["h4", "a5", "Rh3"]] {
        let mut game = kibitzer::board::Game::default();
        for san in line {
            game.play(game.position().parse_san(san).unwrap()).unwrap();
        }
        builder.add_game(&game);
    }
    let mut engine = Engine::new();
    engine.set_book(Some(builder.build().into()), 2);
    let mut lines = HashSet::new();
    for seed in 0..12 {
        engine.set_seed(Some(seed));
        let moves = Vec::from_iter(
            play(&mut engine, start.into(), 3).moves().iter().map(ToString::to_string),
        );
        assert!(!["a1a3", "h1h3"].contains(&&*moves[2]));
        lines.insert(moves[..2].join(" "));
    }
    assert_eq!(lines, ["a2a4 h7h5", "h2h4 a7a5"].map(String::from).into());
    assert!(engine.search(start, &Limits::depth(5).with_multipv(2)).score() > Score::DRAW);
}

#[test]
fn advice_waits_for_a_score_to_hold() {
    let advice = |fen: &str, scores: &[i32]| {
        let mut advisor = Advisor::default();
        scores.iter().for_each(|&score| advisor.note(&fen.parse().unwrap(), Score::Cp(score)));
        [advisor.should_resign(), advisor.should_accept_draw(), advisor.should_offer_draw()]
    };
    let (early, late) = ("r3k3/8/8/8/8/8/8/R3K3 w - - 0 9", "r3k3/8/8/8/8/8/8/R3K3 w - - 0 40");
    assert_eq!(advice(late, &[]), [false; 3]);
    assert_eq!(advice(late, &[300, -950, -950]), [false; 3]);
    assert_eq!(advice(early, &[-950; 3]), [true, true, false]);
    assert_eq!(advice("4k3/8/8/8/8/8/8/R3K3 w - - 0 9", &[-950; 3]), [false, true, false]);
    assert_eq!(advice(early, &[0; 8]), [false; 3]);
    assert_eq!(advice(late, &[0; 8]), [false, true, true]);
    assert_eq!(advice(late, &[0; 9]), [false, true, false]);
}

#[test]
fn skill_levels_span_the_ratings() {
    assert_eq!([0, 20, 255].map(Rating::of_skill), [Rating::MIN, Rating::FULL, Rating::FULL]);
}

#[cfg(feature = "book")]
#[test]
fn only_a_player_takes_the_rating_and_the_book() {
    use kibitzer::{Analyser, Source, book};
    let (start, limits) = (History::default(), Limits::nodes(5000));
    let a4 = start.position().parse_san("a4").unwrap();
    let book = book::Book::from_iter([book::Entry::new(book::polyglot_key(&start), a4, 1)]);
    let mut with_book = Engine::new();
    with_book.set_book(Some(book.into()), 2);
    assert_eq!(with_book.search(&start, &limits).source, Source::Book);
    assert_eq!(Engine::new().search(&start, &limits).source, Source::Search);
    let full = Engine::new().open(1).unwrap().search(&start, &limits).unwrap();
    for engine in [beginner(Some(1)), with_book] {
        assert_eq!(engine.open(1).unwrap().search(&start, &limits).unwrap(), full);
        assert!(engine.open_player(1).unwrap().search(&start, &limits).unwrap().nodes < full.nodes);
    }
}

#[test]
fn a_position_is_evaluated_without_a_search() {
    let (mut engine, start) = (Engine::new(), Position::start());
    for evaluation in [Evaluation::default(), Evaluation::Classical] {
        let value = evaluation.evaluator().centipawns(&start);
        engine.set_evaluation(evaluation);
        assert_eq!(engine.evaluate(&start), Score::Cp(value));
    }
    let mated = "R5k1/5ppp/8/8/8/8/8/6K1 b - - 0 1".parse().unwrap();
    assert_eq!(engine.evaluate(&mated), Score::Mated(0));
}
