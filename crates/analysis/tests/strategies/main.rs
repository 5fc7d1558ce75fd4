//! Order, cost, determinism and failure, seen through an engine that tells what it was asked.

mod adaptive;
mod requests;
mod spy;

use std::{
    cell::Cell,
    num::NonZeroUsize,
    ops::ControlFlow::{Break, Continue},
    sync::{
        Barrier,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
};

use kibitzer_analysis::{AnalysisError, Analyst, Budget, GameAnalysis, Settings, Strategy};
use kibitzer_board::{History, Move, Position, Square};
use kibitzer_eval::{AnalyserError, Score, StopHandle};
use spy::Spy;

fn played(start: Position, moves: &str) -> History {
    let mut game = History::new(start);
    for text in moves.split_whitespace() {
        game.play(game.position().parse_san(text).unwrap()).unwrap();
    }
    game
}

/// Up to 12 plies.
fn game(plies: usize) -> History {
    let mut game = played(Position::start(), "a3 a6 b3 b6 c3 c6 d3 d6 e3 e6 f3 f6");
    game.truncate(plies);
    game
}

fn chunks(size: usize, overlap: usize) -> Settings {
    let strategy = Strategy::Chunks { size: size.try_into().unwrap(), overlap };
    Settings::new(Budget::PerSearch(100)).with_strategy(strategy)
}

fn analyst(spy: &Spy, settings: Settings, jobs: usize) -> Analyst<'_> {
    Analyst::new(spy, settings).unwrap().with_jobs(NonZeroUsize::new(jobs))
}

fn analyse(settings: Settings, game: &History) -> GameAnalysis {
    analyst(&Spy::new(), settings, 2).analyse(game).unwrap()
}

#[test]
#[allow(clippy::inconsistent_digit_grouping)]
fn chunks_are_cut_from_the_end_and_primed_by_what_follows() {
    let seen = |settings, plies| {
        let positions = analyse(settings, &game(plies)).positions;
        positions.iter().map(|position| position.score().centipawns().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(seen(chunks(3, 1), 6), [1_00, 4_03_02_01, 4_03_02, 4_03, 6_05_04, 6_05, 6]);
    assert_eq!(seen(chunks(1, 2), 3), [2_01_00, 3_02_01, 3_02, 3]);
    assert_eq!(seen(chunks(1, 0), 3), [0, 1, 2, 3]);
    assert_eq!(seen(chunks(usize::MAX, usize::MAX), 2), [2_01_00, 2_01, 2]);
    assert_eq!(seen(chunks(5, 1), 0), [0]);
    let fishnet = Settings::default().with_strategy(Strategy::Fishnet);
    assert_eq!(
        seen(fishnet, 6),
        [2_01_00, 2_01, 5_04_03_02, 6_05_04_03, 6_06_05_04, 6_06_05, 6_06]
    );
}

#[test]
fn overlap_is_extra_or_included_as_the_budget_says() {
    let settings = |budget| Settings::new(budget).with_strategy(Strategy::Fishnet);
    let nodes = |budget| analyse(settings(budget), &game(12)).nodes;
    assert_eq!(nodes(Budget::PerSearch(1600)), 16 * 1600);
    assert_eq!(nodes(Budget::PerPosition(1600)), 13 * 1600);
    assert_eq!(nodes(Budget::PerPosition(u64::MAX)), u64::MAX);
}

#[test]
fn the_table_follows_the_budget() {
    let mib = |nodes| Settings::new(Budget::PerPosition(nodes)).effective_hash_mib();
    assert_eq!([0, 20_000, 100_000, 1_000_000, u64::MAX].map(mib), [1, 8, 32, 128, 128]);
}

#[test]
fn the_rules_score_the_end_of_a_game() {
    let last = |game: &History| analyse(chunks(1, 0), game).positions.pop().unwrap();
    let start = "6k1/5ppp/8/8/8/8/8/1R4K1 w - - 99 120".parse().unwrap();
    let mated = last(&played(start, "Rb8"));
    assert_eq!((mated.score(), mated.best_move()), (Score::Mated(0), None));
    assert_eq!(last(&played(start, "Rb7")).score(), Score::DRAW);

    let start = "4r1k1/3p4/8/4P3/8/8/8/4K2N b - - 0 1".parse().unwrap();
    let mut repeated = played(start, "d5 Ng3 Kh8 Nh1 Kg8 Ng3 Kh8 Nh1 Kg8");
    assert_eq!(last(&repeated).score(), Score::DRAW);
    assert!(last(&repeated).best_move().is_some());
    repeated.undo();
    assert_eq!(last(&repeated).score(), Score::Cp(8));
}

#[test]
fn results_come_in_order_whatever_the_jobs() {
    let games: Vec<_> = (0..60).map(|index| game(index * 7 % 13)).collect();
    let alone: Vec<_> = games.iter().map(|game| analyse(chunks(3, 1), game)).collect();
    for jobs in [1, 2, 5] {
        let (spy, done, mut results) = (Spy::new(), AtomicUsize::new(0), Vec::new());
        let analyst =
            analyst(&spy, chunks(3, 1), jobs).on_progress(|| _ = done.fetch_add(1, Relaxed));
        let flow = analyst.analyse_all(&games, |_, analysis| {
            results.push(analysis.unwrap());
            Continue::<()>(())
        });
        assert!(flow.is_continue());
        assert_eq!(results, alone);
        assert!(spy.opened.load(Relaxed) <= jobs);
        assert_eq!(done.load(Relaxed), games.iter().map(|game| game.positions().len()).sum());
    }
}

#[test]
fn searches_overlap_in_time_within_a_game_and_across_games() {
    // Each search waits for a second one, so this would not end if they ran in turn.
    let pair = Barrier::new(2);
    let spy = Spy::with(move |_, _, _| {
        pair.wait();
        Ok(())
    });
    let analyst = analyst(&spy, chunks(1, 0), 2);
    assert!(analyst.analyse(&game(1)).is_ok());
    let flow = analyst
        .analyse_all([game(0), game(0)], |_, result| result.map_or_else(Break, |_| Continue(())));
    assert!(flow.is_continue());
}

#[test]
fn an_endless_stream_is_read_as_needed_and_can_be_stopped() {
    // No search that starts after the first game's ends without being stopped.
    let first_is_done = AtomicBool::new(false);
    let spy = Spy::with(move |history, limits, _| {
        let hangs = first_is_done.fetch_or(history.start() == &Position::start(), Relaxed);
        while hangs && !limits.stop.as_ref().unwrap().is_stopped() {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        Ok(())
    });
    let taken = Cell::new(0);
    let endless = std::iter::repeat(History::new(*game(1).position()));
    let games = [game(0)].into_iter().chain(endless).inspect(|_| taken.set(taken.get() + 1));
    let analyst = analyst(&spy, chunks(1, 0), 2);
    assert_eq!(analyst.analyse_all(games, |_, result| Break(result.is_ok())), Break(true));
    assert!(taken.get() <= 8);
}

#[test]
fn a_failure_spoils_one_game_and_one_searcher() {
    let spy = Spy::with(|history, _, result| {
        match history.moves().len() {
            12 => return Err(AnalyserError::other("crash")),
            11 => result.best.pv.push(Move::normal(Square::A1, Square::H8)),
            10 => result.best.pv.clear(),
            _ => {}
        }
        Ok(())
    });
    let analyst = analyst(&spy, chunks(20, 0), 1);
    for plies in 10..=12 {
        let error = analyst.analyse(&game(plies)).unwrap_err();
        assert!(matches!(error, AnalysisError::Search { ply, .. } if ply == plies), "{error}");
    }
    assert_eq!(analyst.analyse(&game(9)).unwrap(), analyse(chunks(20, 0), &game(9)));
    assert_eq!(spy.opened.load(Relaxed), 4);
}

#[test]
fn a_stopped_analyst_ends_its_searches_and_takes_no_more_games() {
    let stop = StopHandle::new();
    let in_search = stop.clone();
    let spy = Spy::with(move |_, limits, _| {
        in_search.stop();
        assert!(limits.stop.as_ref().unwrap().is_stopped());
        Ok(())
    });
    let analyst = analyst(&spy, chunks(1, 0), 2).with_stop(&stop);
    let flow = analyst.analyse_all(std::iter::repeat(game(0)), |_, result| {
        assert!(matches!(result, Err(AnalysisError::Stopped)));
        Continue::<()>(())
    });
    assert!(flow.is_continue());
    assert!(matches!(analyst.analyse(&game(3)), Err(AnalysisError::Stopped)));
}
