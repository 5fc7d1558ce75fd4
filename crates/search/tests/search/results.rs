use std::collections::HashSet;

use kibitzer_board::{Ending, History, Position};
use kibitzer_eval::{Classical, Evaluator, Limits, Line, Score};
use kibitzer_search::Search;

use crate::{MIDDLEGAME, game, search};

/// A line is legal, stops where the game does, and ends in the mate that its score promises.
fn check_line(game: &History, line: &Line) {
    let mut end = game.clone();
    for &mv in &line.pv {
        assert!(!matches!(end.ending(), Some(Ending::Repetition | Ending::FiftyMoves)), "{line:?}");
        end.play(mv).unwrap();
    }
    let plies = match line.score {
        Score::Cp(_) | Score::TableWin(_) | Score::TableLoss(_) => return,
        Score::Mating(moves) => 2 * moves - 1,
        Score::Mated(moves) => 2 * moves,
    };
    assert!(
        end.position().is_checkmate() && line.pv.len() == plies as usize,
        "{} {line:?}",
        game.position()
    );
}

#[test]
fn every_line_of_whole_games_is_sound() {
    let mut mates = 0;
    for (round, fen) in [MIDDLEGAME, "1r2k1r1/pppp2pp/8/8/8/8/PPPPPPP1/1R2K1R1 w GBgb - 0 1"]
        .repeat(6)
        .iter()
        .enumerate()
    {
        let (mut search, mut game) = (search(), game(fen, ""));
        while game.ending().is_none() {
            let nodes = [300, 2000][game.moves().len() % 2] + 37 * round as u64;
            let result = search.run(&game, &Limits::nodes(nodes).with_multipv(1 + round / 9));
            check_line(&game, &result.best);
            result
                .lines()
                .filter(|line| line.score > Score::DRAW)
                .for_each(|line| check_line(&game, line));
            assert!(result.lines().is_sorted_by(|a, b| a.score >= b.score));
            mates += usize::from(result.score().centipawns().is_none());
            game.play(result.best_move().unwrap()).unwrap();
        }
    }
    assert!(mates > 10);
}

#[test]
fn a_short_search_sees_a_queen_sacrifice_with_a_quiet_mate() {
    let opera = game("4kb1r/p2n1ppp/4q3/4p1B1/4P3/1Q6/PPP2PPP/2KR4 w k - 0 16", "");
    assert_eq!(search().run(&opera, &Limits::nodes(5000)).score(), Score::Mating(2));
}

#[test]
fn a_cleared_search_equals_a_new_one() {
    let (game, limits) = (game(MIDDLEGAME, ""), Limits::nodes(20_000));
    let mut used = search();
    let first = used.run(&game, &limits);
    assert_ne!(used.run(&game, &limits), first);
    used.clear();
    assert_eq!(used.run(&game, &limits), first);
}

#[test]
fn finished_games_have_no_move() {
    let mut search = search();
    search.run(&game(MIDDLEGAME, ""), &Limits::depth(5));
    for (fen, score) in [
        ("R5k1/5ppp/8/8/8/8/8/6K1 b - - 1 1", Score::Mated(0)),
        ("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", Score::DRAW),
    ] {
        let result = search.run(&game(fen, ""), &Limits::depth(5));
        assert_eq!((result.score(), result.best_move()), (score, None));
    }
}

#[test]
fn mate_on_the_hundredth_ply_counts_and_a_later_one_does_not() {
    let score = |fen| search().run(&game(fen, ""), &Limits::depth(10)).score();
    assert_eq!(score("6k1/5ppp/8/8/8/8/8/1R4K1 w - - 99 120"), Score::Mating(1));
    assert_eq!(score("7k/8/8/8/8/8/R7/1R4K1 w - - 97 120"), Score::Mating(2));
    assert_eq!(score("7k/8/8/8/8/8/R7/1R4K1 w - - 98 120"), Score::DRAW);
}

#[test]
fn the_losing_side_takes_a_third_repetition_but_not_a_second() {
    let (fen, shuffle) = ("6nk/6pp/8/8/8/8/PPP5/KQR3N1 w - - 0 1", "g1f3 g8f6 f3g1");
    let second = search().run(&game(fen, shuffle), &Limits::depth(8));
    assert!(second.score() < Score::Cp(-300));
    let third = search().run(&game(fen, &format!("{shuffle} f6g8 {shuffle}")), &Limits::depth(8));
    assert_eq!(
        (third.score(), third.best_move().unwrap().to_string()),
        (Score::DRAW, "f6g8".into())
    );
}

#[test]
fn every_move_gets_a_score_whatever_the_limit() {
    let game = game(MIDDLEGAME, "");
    for nodes in [1, 3000, 40_000] {
        let lines = search().score_moves(&game, &Limits::nodes(nodes));
        let heads: HashSet<_> = lines.iter().map(|line| line.pv[0]).collect();
        assert_eq!(heads, game.position().legal_moves().into_iter().collect());
        assert!(lines.len() == heads.len() && lines.is_sorted_by(|a, b| a.score >= b.score));
    }
}

/// Checks that it is told of every step, and gives the most extreme values there are.
struct Extremist(Vec<Position>);

impl Evaluator for Extremist {
    fn evaluate(&mut self, position: &Position) -> i32 {
        assert_eq!(self.0.last(), Some(position));
        [i32::MIN, i32::MAX, 0][(position.key() % 3) as usize]
            .saturating_add(Classical.evaluate(position))
    }

    fn reset(&mut self, root: &Position) {
        assert!(self.0.len() <= 1);
        self.0 = vec![*root];
    }

    fn push(&mut self, position: &Position) {
        self.0.push(*position);
    }

    fn pop(&mut self) {
        self.0.pop();
    }
}

#[test]
fn any_evaluator_is_kept_in_step_and_cannot_fake_a_mate() {
    let (mut search, game) = (Search::new(Extremist(Vec::new()), 1).unwrap(), game(MIDDLEGAME, ""));
    for nodes in [0, 50, 1000, 50_000] {
        check_line(&game, &search.run(&game, &Limits::nodes(nodes)).best);
    }
}
