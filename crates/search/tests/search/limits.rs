use std::{thread, time::Duration};

use kibitzer_eval::{Clock, Limits, Score, StopHandle};

use crate::{MIDDLEGAME, game, search};

#[test]
fn a_node_limit_is_met_exactly() {
    for nodes in [0, 1, 7, 100, 5000, 30_001] {
        let result = search().run(&game(MIDDLEGAME, ""), &Limits::nodes(nodes));
        assert_eq!(result.nodes, nodes);
        assert!(result.best_move().is_some());
    }
}

#[test]
fn threads_share_the_node_limit() {
    let mut search = search();
    search.try_set_threads(3).unwrap();
    let game = game(MIDDLEGAME, "");
    let result = search.run(&game, &Limits::nodes(50_000));
    assert!((49_500..=50_000).contains(&result.nodes), "{}", result.nodes);
    assert!(game.position().is_legal(result.best_move().unwrap()));
}

#[test]
fn limits_of_nothing_still_give_a_move() {
    let stopped = StopHandle::new();
    stopped.stop();
    for limits in [
        Limits::depth(0),
        Limits::none().with_mate(0),
        Limits::move_time(Duration::ZERO),
        Limits::clock(Clock::default()),
        Limits::none().with_stop(&stopped),
    ] {
        let result = search().run(&game(MIDDLEGAME, ""), &limits);
        assert!(result.best_move().is_some() && result.nodes <= 512, "{limits:?}");
    }
}

#[test]
fn another_thread_can_stop_a_search() {
    let stop = StopHandle::new();
    let result = search().run_observed(
        &game(MIDDLEGAME, ""),
        &Limits::none().with_stop(&stop),
        |progress| {
            if progress.result.depth == 7 {
                thread::scope(|scope| scope.spawn(|| stop.stop()).join().unwrap());
            }
        },
    );
    assert!((7..=8).contains(&result.depth));
}

#[test]
fn time_does_not_count_while_pondering() {
    let ponder = StopHandle::pondering();
    let limits = Limits::move_time(Duration::ZERO).with_stop(&ponder);
    let result = search().run_observed(&game(MIDDLEGAME, ""), &limits, |progress| {
        if progress.result.depth == 8 {
            ponder.ponder_hit();
        }
    });
    assert_eq!(result.depth, 8);
}

#[test]
fn pondering_ends_at_a_limit_other_than_time() {
    let ponder = StopHandle::pondering();
    assert_eq!(search().run(&game(MIDDLEGAME, ""), &Limits::depth(3).with_stop(&ponder)).depth, 3);
}

#[test]
fn results_tell_the_time_so_far() {
    let (mut times, pause) = (Vec::new(), Duration::from_millis(2));
    let result = search().run_observed(&game(MIDDLEGAME, ""), &Limits::depth(2), |progress| {
        times.push(progress.result.elapsed);
        thread::sleep(pause);
    });
    assert!(times[1] >= times[0] + pause && result.elapsed >= times[1] + pause);
}

#[test]
fn an_empty_list_of_moves_means_all() {
    let limits = Limits::depth(1).with_search_moves([]);
    assert_eq!(search().score_moves(&Default::default(), &limits).len(), 20);
}

#[test]
fn a_mate_limit_ends_the_search_at_the_mate() {
    let limits = Limits::none().with_mate(2);
    assert_eq!(
        search().run(&game("7k/8/8/8/8/8/R7/1R4K1 w - - 0 1", ""), &limits).score(),
        Score::Mating(2)
    );
}

#[test]
fn only_the_given_moves_are_searched() {
    let game = game(MIDDLEGAME, "");
    let wanted = ["a2a3", "f4b8"].map(|text| game.position().parse_uci(text).unwrap());
    let result = search().run(&game, &Limits::depth(6).with_search_moves(wanted).with_multipv(5));
    assert_eq!(result.lines().map(|line| line.pv[0]).collect::<Vec<_>>(), wanted);
}

#[test]
fn helpers_cannot_take_the_nodes_that_the_main_thread_needs() {
    let mut search = search();
    search.try_set_threads(8).unwrap();
    let game = game("r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR w KQkq - 4 4", "");
    for limits in [Limits::nodes(600), Limits::move_time(Duration::ZERO)].iter().cycle().take(20) {
        assert_eq!(search.run(&game, limits).score(), Score::Mating(1));
    }
}

#[test]
#[should_panic(expected = "observer failed")]
fn a_panic_ends_the_helpers_too() {
    let mut search = search();
    search.try_set_threads(2).unwrap();
    search.run_observed(&game(MIDDLEGAME, ""), &Limits::none(), |_| panic!("observer failed"));
}

/// A line has at most 128 plies, and a thread gets 2 MiB by default.
#[test]
fn a_quarter_of_the_longest_line_fits_a_quarter_of_the_stack() {
    let blocked_pawns = game("2b5/8/k7/p1p1p1p1/P1P1P1P1/8/8/K4B2 b - - 0 1", "");
    let deep = move || {
        let stop = StopHandle::new();
        let limits = Limits::nodes(5_000_000).with_stop(&stop);
        search().run_observed(&blocked_pawns, &limits, |progress| {
            if progress.result.selective_depth >= 32 {
                stop.stop();
            }
        })
    };
    let result = thread::Builder::new().stack_size(512 << 10).spawn(deep).unwrap().join().unwrap();
    assert!(result.selective_depth >= 32, "{result:?}");
}
