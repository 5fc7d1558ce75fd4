use kibitzer_eval::{Limits, Score};
use kibitzer_search::{Threshold, ThresholdResult};

use crate::{MIDDLEGAME, game, search};

/// Only taking the queen wins.
const ONE_GOOD_MOVE: &str = "4k3/pppp4/8/3q4/4P3/8/PPP2PPP/4K3 w - - 0 1";

fn find(fen: &str, threshold: Threshold, limits: Limits) -> ThresholdResult {
    search().threshold(&game(fen, ""), threshold, &limits)
}

#[test]
fn a_low_bar_costs_far_less_than_the_best_move() {
    let result = find(MIDDLEGAME, Threshold::AtLeast(Score::Cp(-100)), Limits::depth(10));
    assert_eq!((result.found.is_some(), result.moves_tried, result.depth), (true, 1, 10));
    assert!(result.nodes * 4 < search().run(&game(MIDDLEGAME, ""), &Limits::depth(10)).nodes);
}

#[test]
fn a_bar_out_of_reach_tries_every_move() {
    for bar in [Score::Cp(500), Score::Cp(i32::MAX), Score::Mating(0)] {
        let result = find(MIDDLEGAME, Threshold::AtLeast(bar), Limits::depth(3));
        assert_eq!(
            (result.found, result.moves_tried),
            (None, game(MIDDLEGAME, "").position().count_moves())
        );
    }
}

#[test]
fn the_only_good_move_is_the_one_found() {
    for threshold in
        [Threshold::AtLeast(Score::DRAW), Threshold::WithinOfBest(50), Threshold::WithinOfBest(0)]
    {
        for depth in [1, 9] {
            let result = find(ONE_GOOD_MOVE, threshold, Limits::depth(depth));
            assert_eq!((result.found.unwrap().to_string(), result.depth), ("e4d5".into(), depth));
        }
    }
}

#[test]
fn a_mate_can_be_the_bar() {
    let within = |moves| {
        find(
            "7k/8/8/8/8/8/R7/1R4K1 w - - 0 1",
            Threshold::AtLeast(Score::Mating(moves)),
            Limits::depth(10),
        )
    };
    assert!(within(2).found.is_some() && within(1).found.is_none());
}

#[test]
fn some_move_is_near_the_best_even_when_all_lose() {
    let result =
        find("7k/R7/8/8/8/8/8/1R4K1 b - - 0 1", Threshold::WithinOfBest(20), Limits::depth(5));
    assert_eq!((result.found.is_some(), result.bar), (true, Score::Mated(1)));
}

#[test]
fn a_node_limit_gives_the_answer_of_the_last_whole_depth() {
    let full = search().run(&game(MIDDLEGAME, ""), &Limits::nodes(10_000));
    for threshold in [Threshold::AtLeast(Score::Cp(-50)), Threshold::WithinOfBest(50)] {
        let result = find(MIDDLEGAME, threshold, Limits::nodes(10_000));
        assert!(result.found.is_some() && result.nodes == 10_000 && result.depth > full.depth);
    }
}
