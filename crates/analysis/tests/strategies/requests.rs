//! Deadlines, stops and progress for one game.

use std::{
    sync::{
        Barrier, Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    thread,
    time::{Duration, Instant},
};

use kibitzer_analysis::{Budget, GameAnalysis, Request, Settings, Strategy};
use kibitzer_eval::{Line, Score, StopHandle, Wdl};

use crate::{adaptive::random_game, analyst, game, spy::Spy};

fn is_whole(analysis: &GameAnalysis, positions: usize) -> bool {
    analysis.positions.len() == positions
        && analysis.positions.iter().all(|it| it.best_move().is_some())
}

#[test]
fn a_stopped_request_gives_the_best_so_far_and_spoils_no_other() {
    for strategy in [Strategy::Adaptive, Strategy::Fishnet] {
        let settings = Settings::new(Budget::PerPosition(10_000)).with_strategy(strategy);
        let whole = analyst(&Spy::new(), settings, 1).analyse(&game(12)).unwrap();
        for searches in [0, 5, 14] {
            let (stop, seen) = (StopHandle::new(), AtomicU64::new(0));
            let in_search = stop.clone();
            let spy = Spy::with(move |_, limits, result| {
                if seen.fetch_add(1, Relaxed) == searches {
                    in_search.stop();
                }
                result.nodes *= u64::from(!limits.stop.as_ref().unwrap().is_stopped());
                Ok(())
            });
            let analyst = analyst(&spy, settings, 1);
            let early = analyst.analyse_with(&game(12), &Request::new().with_stop(&stop)).unwrap();
            assert!(is_whole(&early, 13) && early.nodes < whole.nodes, "{strategy} {searches}");
            assert!(early.is_hurried && !whole.is_hurried);
            assert_eq!(analyst.analyse(&game(12)).unwrap(), whole);
        }
    }
}

#[test]
fn a_refuted_move_is_judged_and_ranked_even_when_time_is_up() {
    let game = game(1);
    let played = game.moves()[0];
    let spy = Spy::with(move |history, limits, result| {
        if history.moves().is_empty() {
            let others = history.position().legal_moves().into_iter().filter(|&mv| mv != played);
            let moves = limits.search_moves.is_empty().then_some(played).into_iter().chain(others);
            let mut lines = moves.map(|mv| {
                Line::new(Score::Cp(20 + 30 * i32::from(mv == played)), Wdl::DRAW, vec![mv])
            });
            result.best = lines.next().unwrap();
            result.alternatives = lines.take(limits.multipv - 1).collect();
        } else {
            result.best.score = Score::Mating(1);
        }
        Ok(())
    });
    for request in [Request::new(), Request::new().with_deadline(Instant::now())] {
        let analyst = analyst(&spy, Settings::default().with_multipv(2), 1);
        let first = &analyst.analyse_with(&game, &request).unwrap().positions[0];
        assert_eq!((first.score(), first.alternatives[0].score), (Score::Cp(20), Score::Mated(1)));
        assert_eq!(first.alternatives[0].pv[0], played);
    }
}

#[test]
fn progress_follows_the_nodes() {
    static NODES: AtomicU64 = AtomicU64::new(0);
    let spy = Spy::with(|history, _, result| {
        NODES.fetch_add(result.nodes, Relaxed);
        let white = Score::Cp(if history.moves().len() < 40 { 50 } else { 900 });
        result.best.score = white.for_white(history.position().turn());
        Ok(())
    });
    let reports = Mutex::new(Vec::new());
    let request = Request::new()
        .on_progress(|part| reports.lock().unwrap().push((part, NODES.load(Relaxed))));
    let analysis =
        analyst(&spy, Settings::default(), 1).analyse_with(&random_game(1, 80), &request).unwrap();
    let reports = reports.lock().unwrap();
    assert!(reports.is_sorted() && reports.len() == 81 && reports[80].0 == 1.0);
    // What is still to do is a forecast, so single reports may be off.
    let gap = |&(part, nodes): &(f64, u64)| (part - nodes as f64 / analysis.nodes as f64).abs();
    assert!(reports.iter().map(gap).sum::<f64>() / 81.0 < 0.1, "{reports:?}");
}

#[test]
fn a_deadline_that_has_passed_still_gives_a_whole_review() {
    let spy = Spy::with(|_, limits, _| {
        assert_eq!(limits.move_time, Some(Duration::ZERO));
        Ok(())
    });
    let passed = Request::new().with_deadline(Instant::now());
    let by_request = analyst(&spy, Settings::default(), 3).analyse_with(&game(12), &passed);
    let by_budget =
        analyst(&spy, Settings::new(Budget::Time(Duration::ZERO)), 3).analyse(&game(12));
    assert!([by_request, by_budget].into_iter().all(|it| is_whole(&it.unwrap(), 13)));
}

#[test]
fn a_request_with_a_deadline_does_not_wait_for_others() {
    // The one job is held until the second request has been answered.
    static MEETING: Barrier = Barrier::new(2);
    let spy = Spy::with(|_, limits, _| {
        if limits.move_time.is_none() {
            (0..2).for_each(|_| _ = MEETING.wait());
        }
        Ok(())
    });
    let analyst = analyst(&spy, Settings::default().with_strategy(Strategy::INDEPENDENT), 1);
    thread::scope(|scope| {
        scope.spawn(|| analyst.analyse(&game(0)).unwrap());
        MEETING.wait();
        let request = Request::new().with_deadline(Instant::now() + Duration::from_secs(3600));
        assert!(is_whole(&analyst.analyse_with(&game(12), &request).unwrap(), 13));
        MEETING.wait();
    });
    assert_eq!(spy.opened.load(Relaxed), 2);
}
