//! The adaptive strategy, on random games and with engines that say what a test wants.

use std::sync::{Arc, Mutex, atomic::Ordering::Relaxed};

use kibitzer_analysis::{Budget, GameAnalysis, Settings, Strategy, review::Review};
use kibitzer_board::{History, Move, Position};
use kibitzer_eval::Random;
use kibitzer_eval::{Limits, Line, Scale, Score};

use crate::{analyst, game, played, spy::Spy};

const NODES: u64 = 10_000;

fn settings() -> Settings {
    Settings::new(Budget::PerPosition(NODES))
}

/// Each move is one of the first three, so that the engines below often agree with it.
fn random_game(seed: u64, plies: usize) -> History {
    let (mut random, mut game) = (Random::new(seed), History::default());
    while game.moves().len() < plies && game.position().count_moves() > 0 {
        let moves = game.position().legal_moves();
        let passes = random.below(40) == 0 && !game.position().is_check();
        let mv = moves[random.below(moves.len().min(3))];
        game.play(if passes { Move::NULL } else { mv }).unwrap();
    }
    game
}

fn line(score: Score, pv: Vec<Move>) -> Line {
    Line::new(score, Scale::CENTIPAWNS.wdl_of_score(score, &Position::start()), pv)
}

/// Random scores, mates among them, and random lines, all fixed by the position and the limit.
fn erratic() -> Spy {
    Spy::with(|history, limits, result| {
        let position = history.position();
        let mut random = Random::new(position.key() ^ limits.nodes.unwrap());
        let mut moves = position.legal_moves().to_vec();
        let likely = moves.len().min(3);
        random.shuffle(&mut moves[..likely]);
        let mut score = || match random.below(12) {
            0 => Score::Mating(1 + random.below(3) as u32),
            1 => Score::Mated(1 + random.below(3) as u32),
            _ => Score::Cp(random.below(400) as i32 - 200),
        };
        let mut scores: Vec<_> = (0..limits.multipv).map(|_| score()).collect();
        scores.sort_by(|a, b| b.cmp(a));
        let mut lines = moves.into_iter().zip(scores).map(|(mv, score)| {
            let reply = position.play(mv).unwrap().legal_moves().first().copied();
            line(score, [mv].into_iter().chain(reply).collect())
        });
        result.best = lines.next().unwrap();
        result.alternatives = lines.collect();
        Ok(())
    })
}

/// Analyses with an engine that takes the ply and the limits, and gives White's score and whether
/// it likes the game's next moves. Also gives the limits of each position's searches.
fn scripted(
    game: &History,
    script: impl Fn(usize, &Limits) -> (Score, bool) + Send + Sync + 'static,
) -> (GameAnalysis, Vec<Vec<u64>>) {
    let log = Arc::new(Mutex::new(vec![Vec::new(); game.positions().len()]));
    let (moves, shared) = (game.moves().to_vec(), Arc::clone(&log));
    let spy = Spy::with(move |history, limits, result| {
        let (ply, position) = (history.moves().len(), history.position());
        // Beyond the game, a line is only being made longer.
        if !moves.starts_with(history.moves()) {
            return Ok(());
        }
        shared.lock().unwrap()[ply].push(limits.nodes.unwrap());
        let (score, agrees) = script(ply, limits);
        let other = position.legal_moves().into_iter().find(|mv| Some(mv) != moves.get(ply));
        let pv = match other {
            Some(other) if !agrees || ply == moves.len() => vec![other],
            _ => moves[ply..].to_vec(),
        };
        result.best = line(score.for_white(position.turn()), pv);
        Ok(())
    });
    let analysis = analyst(&spy, settings(), 2).analyse(game).unwrap();
    (analysis, log.lock().unwrap().clone())
}

fn white_scores(analysis: &GameAnalysis) -> Vec<Score> {
    let scores = analysis.positions.iter().map(|position| position.score()).enumerate();
    scores.map(|(ply, score)| if ply % 2 == 0 { score } else { -score }).collect()
}

#[test]
fn whatever_the_engine_says_the_result_is_sound() {
    let (spy, mut raw_contradictions) = (erratic(), 0);
    for seed in 0..120 {
        let game = random_game(seed, seed as usize % 40 * 3);
        let nodes = [1, 7, 100, NODES, u64::MAX][seed as usize % 5];
        let multipv = 1 + seed as usize % 3;
        let settings = Settings::new(Budget::PerPosition(nodes)).with_multipv(multipv);
        let analysis = analyst(&spy, settings, 3).analyse(&game).unwrap();
        assert_eq!(analysis, analyst(&spy, settings, 1).analyse(&game).unwrap());
        assert!(analysis.nodes <= nodes.saturating_mul(game.positions().len() as u64));
        assert_eq!(analysis.contradictions(&game), [], "{seed}");
        assert_eq!(analysis.positions.len(), game.positions().len());
        for (position, verdict) in game.positions().iter().zip(&analysis.positions) {
            let mut heads: Vec<_> = verdict.lines().flat_map(|line| line.pv.first()).collect();
            heads.sort_by_key(|mv| mv.to_bits());
            heads.dedup();
            assert_eq!(heads.len(), multipv.min(position.count_moves()));
            assert!(verdict.lines().is_sorted_by(|a, b| a.score >= b.score));
            for line in verdict.lines() {
                assert!(line.pv.iter().try_fold(*position, |at, &mv| at.play(mv)).is_ok());
                assert!(!line.pv.contains(&Move::NULL));
                assert_eq!(line.wdl.win + line.wdl.draw + line.wdl.loss, 1000);
            }
        }
        let fishnet = analyst(&spy, settings.with_strategy(Strategy::Fishnet), 1);
        raw_contradictions += fishnet.analyse(&game).unwrap().contradictions(&game).len();
    }
    assert!(raw_contradictions > 1000, "{raw_contradictions}");
}

#[test]
fn eighty_plies_keep_over_four_cores_busy_with_a_table_for_each() {
    for decided_from in [20, 50, 99] {
        let score = move |ply| Score::Cp(if ply < decided_from { 90 } else { 900 });
        let (analysis, _) = scripted(&random_game(1, 80), move |ply, _| (score(ply), ply % 3 == 0));
        assert_eq!(analysis.positions.len(), 81);
        assert!(analysis.nodes > 5 * analysis.longest_chain.unwrap(), "{decided_from}");
        assert!(analysis.nodes > 81 * NODES * 95 / 100, "{}", analysis.nodes);
    }
    let spy = erratic();
    analyst(&spy, settings(), 3).analyse(&random_game(1, 600)).unwrap();
    assert!(spy.opened.load(Relaxed) <= 3);
}

#[test]
fn nodes_go_where_the_verdict_is_open_and_the_opening_is_like_the_rest() {
    let spent = |script: fn(usize) -> (i32, bool)| {
        let (_, limits) =
            scripted(&game(12), move |ply, _| (Score::Cp(script(ply).0), script(ply).1));
        [2, 10].map(|ply| limits[ply].iter().sum::<u64>())
    };
    let [open, decided] = spent(|ply| (if ply < 7 { 100 } else { 1500 }, ply == 6));
    assert!(open > 2 * decided && decided > NODES / 3, "{open} {decided}");
    let [disputed, agreed] = spent(|ply| (0, ply > 6));
    // An agreed move also pays for asking whether it was the only good one.
    assert!((15..18).contains(&(10 * disputed / agreed)), "{disputed} {agreed}");
    let [early, late] = spent(|_| (0, false));
    assert!(early > NODES * 4 / 5 && early.abs_diff(late) < NODES / 10, "{early} {late}");

    let forced = played(Position::start(), "e4 f6 Qh5+ g6 Qh4");
    let (_, limits) = scripted(&forced, |_, _| (Score::DRAW, false));
    assert!(limits[3].iter().sum::<u64>() < NODES / 5, "{limits:?}");
}

#[test]
fn an_engine_that_passes_its_limits_or_hides_its_nodes_stays_within_the_budget() {
    for (reported_percent, true_percent) in [(101, 101), (0, 100)] {
        let total = Arc::new(Mutex::new(0));
        let shared = Arc::clone(&total);
        let spy = Spy::with(move |_, _, result| {
            *shared.lock().unwrap() += result.nodes * true_percent / 100;
            result.nodes = result.nodes * reported_percent / 100;
            Ok(())
        });
        analyst(&spy, settings(), 2).analyse(&random_game(1, 80)).unwrap();
        assert!((77 * NODES..=81 * NODES).contains(&*total.lock().unwrap()), "{total:?}");
    }
}

#[test]
fn a_contradiction_is_searched_again_before_it_is_overwritten() {
    for jump in 1..=12 {
        let script = move |ply, _: &Limits| {
            (
                Score::Cp(if ply < jump {
                    0
                } else if jump % 2 == 1 {
                    150
                } else {
                    -150
                }),
                false,
            )
        };
        let (analysis, limits) = scripted(&game(12), script);
        assert!(limits[jump - 1].len() >= 3 && limits[jump].len() >= 3, "{jump}: {limits:?}");
        assert_eq!(analysis.positions[jump - 1].best_move(), Some(game(12).moves()[jump - 1]));
        assert_eq!(analysis.positions[jump - 1].score(), Score::Cp(150));
    }
}

#[test]
fn a_mate_holds_along_its_line() {
    let game = played(Position::start(), "e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#");
    let script =
        |ply, _: &Limits| (if ply == 2 { Score::Mating(3) } else { Score::Cp(500) }, ply >= 2);
    let scores = white_scores(&scripted(&game, script).0);
    assert_eq!(scores[2..], [3, 2, 2, 1, 1, 0].map(Score::Mating));
}

#[test]
fn scores_are_averaged_across_best_moves_only() {
    let noisy = |ply: usize| Score::Cp(if ply.is_multiple_of(2) { 30 } else { -30 });
    let (agreed, _) = scripted(&game(12), move |ply, _| (noisy(ply), true));
    assert!(white_scores(&agreed)[..8].iter().all(|score| score.centipawns().unwrap().abs() < 15));
    let (disputed, _) = scripted(&game(12), move |ply, _| (noisy(ply), false));
    assert_eq!(white_scores(&disputed), Vec::from_iter((0..13).map(noisy)));
}

#[test]
fn a_move_that_an_earlier_search_chose_wins_a_tie() {
    let best = |loss| {
        let script = move |ply, limits: &Limits| {
            (Score::Cp(if ply == 0 { loss } else { 0 }), limits.nodes == Some(NODES / 20))
        };
        scripted(&game(1), script).0.positions[0].best_move()
    };
    assert_eq!(best(5), Some(game(1).moves()[0]));
    assert_ne!(best(30), Some(game(1).moves()[0]));
}

#[test]
fn an_error_is_searched_beside_the_best_move_and_gets_two_lines() {
    let (game, compared) = (game(6), Arc::new(Mutex::new(Vec::new())));
    let (moves, log) = (game.moves().to_vec(), Arc::clone(&compared));
    // Alone, the position after the third move looks worse than it does beside the best move.
    let spy = Spy::with(move |history, limits, result| {
        let (ply, position) = (history.moves().len(), history.position());
        let other =
            position.legal_moves().into_iter().find(|mv| Some(mv) != moves.get(ply)).unwrap();
        let white = Score::Cp(if ply > 2 { -300 } else { 0 });
        result.best = line(white.for_white(position.turn()), vec![other]);
        if let [_, played] = limits.search_moves[..] {
            log.lock().unwrap().push((ply, played, limits.multipv));
            let reply = position.play(played).unwrap().legal_moves()[0];
            result.alternatives = vec![line(Score::Cp(-200), vec![played, reply])];
        }
        Ok(())
    });
    let analysis = analyst(&spy, settings(), 2).analyse(&game).unwrap();
    assert_eq!(*compared.lock().unwrap(), [(2, game.moves()[2], 2)]);
    let review = Review::new(&game, &analysis).moves()[2].clone();
    assert!((Score::Cp(-299)..Score::Cp(-200)).contains(&review.after), "{review:?}");
    assert!([review.better, review.refutation].iter().all(|it| it.as_ref().unwrap().pv.len() >= 4));
}

#[test]
fn a_mate_is_lost_only_if_it_could_have_been_found_again() {
    let is_error = |mate, first_pass_sees_it: bool, after| {
        let script = move |ply, limits: &Limits| {
            let sees = ply == 0 && (first_pass_sees_it || limits.nodes > Some(NODES / 20));
            (if sees { Score::Mating(mate) } else { Score::Cp(after) }, false)
        };
        Review::new(&game(1), &scripted(&game(1), script).0).moves()[0].judgement.is_error()
    };
    assert!(!is_error(8, false, 800) && !is_error(8, true, 1200));
    assert!(is_error(4, true, 800) && is_error(2, false, 1200) && is_error(8, false, 100));
}
