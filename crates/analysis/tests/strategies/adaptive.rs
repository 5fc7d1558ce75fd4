//! The adaptive strategy, on random games and with engines that say what a test wants.

use std::sync::{Arc, Mutex, atomic::Ordering::Relaxed};

use kibitzer_analysis::{
    Budget, GameAnalysis, Settings,
    adaptive::{Evidence, Model},
    review::{Review, win_percent},
};
use kibitzer_board::{History, Move, Position};
use kibitzer_eval::Random;
use kibitzer_eval::{Limits, Line, Scale, Score, SearchResult};

use crate::{analyst, game, played, spy::Spy};

const NODES: u64 = 10_000;

fn settings() -> Settings {
    Settings::new(Budget::PerPosition(NODES))
}

/// Each move is one of the first three, so that the engines below often agree with it.
pub fn random_game(seed: u64, plies: usize) -> History {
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
        shared.lock().unwrap()[ply].extend(limits.nodes.filter(|_| limits.is_incremental));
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
    let spy = erratic();
    for seed in 0..120 {
        let game = random_game(seed, seed as usize % 40 * 3);
        let nodes = [1, 7, 100, NODES, 1 << 40][seed as usize % 5];
        let multipv = 1 + seed as usize % 3;
        let settings = Settings::new(Budget::PerPosition(nodes)).with_multipv(multipv);
        let analysis = analyst(&spy, settings, 3).analyse(&game).unwrap();
        assert_eq!(analysis, analyst(&spy, settings, 1).analyse(&game).unwrap());
        assert!(analysis.nodes <= 4 * nodes * game.positions().len() as u64, "{seed}");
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
        // No move that was played beats an estimate for another move.
        for (pair, &played) in analysis.positions.windows(2).zip(game.moves()) {
            let is_passed_over = played != Move::NULL && pair[0].best_move() != Some(played);
            if is_passed_over && pair[0].score().centipawns().is_some() {
                assert!(-pair[1].score() <= pair[0].score(), "{seed}");
            }
        }
    }
}

#[test]
fn eighty_plies_keep_three_cores_busy_with_a_table_for_each() {
    for decided_from in [20, 50, 99] {
        let score = move |ply| Score::Cp(if ply < decided_from { 90 } else { 900 });
        let (analysis, _) = scripted(&random_game(1, 80), move |ply, _| (score(ply), ply % 3 == 0));
        assert_eq!(analysis.positions.len(), 81);
        assert!(analysis.nodes > 3 * analysis.longest_chain.unwrap(), "{decided_from}");
    }
    let spy = erratic();
    analyst(&spy, settings(), 3).analyse(&random_game(1, 600)).unwrap();
    assert!(spy.opened.load(Relaxed) <= 3);
}

#[test]
fn nodes_go_where_the_score_is_open_or_keeps_moving() {
    let game = random_game(1, 40);
    let spent = |script: fn(&Limits) -> i32| {
        let (_, limits) = scripted(&game, move |_, limits| (Score::Cp(script(limits)), false));
        limits.concat().iter().sum::<u64>()
    };
    let (decided, steady) = (spent(|_| 1500), spent(|_| 100));
    let restless = spent(|limits| Random::new(limits.nodes.unwrap()).below(300) as i32 - 50);
    assert!(3 * decided < steady && 2 * steady < restless, "{decided} {steady} {restless}");
}

#[test]
fn the_parts_work_without_an_engine() {
    let (game, model) = (game(4), Model::fitted());
    let mut evidence = Evidence::new(&game, vec![false, false, false, false, true]);
    for (ply, position) in game.positions().iter().enumerate() {
        let white = Score::Cp([30, 30, 130, 30, 30][ply]);
        let pv = game.moves().get(ply).map_or(position.legal_moves()[0], |&mv| mv);
        let mut result = SearchResult::new(line(white.for_white(position.turn()), vec![pv]));
        result.nodes = 1000;
        evidence.add(ply, result);
    }
    let lead = |centipawns| (win_percent(Score::Cp(centipawns)) - 50.0) as f32;
    let [outlier, settled] = [2, 4].map(|ply| model.estimate(&evidence.view(ply)));
    assert!(lead(30) < outlier.lead && outlier.lead < lead(120), "{outlier:?}");
    assert!((outlier.shares.iter().sum::<f32>() - 1.0).abs() < 1e-6 && outlier.spread > 0.0);
    assert_eq!(settled.lead, lead(30));
}

#[test]
fn an_engine_that_hides_its_nodes_is_asked_for_the_same() {
    let asked = |hides: bool| {
        let total = Arc::new(Mutex::new(0));
        let shared = Arc::clone(&total);
        let spy = Spy::with(move |_, _, result| {
            *shared.lock().unwrap() += result.nodes;
            result.nodes *= u64::from(!hides);
            result.best.score = Score::Cp(20);
            Ok(())
        });
        analyst(&spy, settings(), 2).analyse(&random_game(1, 80)).unwrap();
        *total.lock().unwrap()
    };
    assert_eq!(asked(true), asked(false));
    assert!((20 * NODES..200 * NODES).contains(&asked(true)), "{}", asked(true));
}

#[test]
fn a_move_that_comes_out_better_than_the_best_is_the_best() {
    for jump in 1..=12 {
        let gain = if jump % 2 == 1 { 150 } else { -150 };
        let script = move |ply, _: &Limits| (Score::Cp(if ply < jump { 0 } else { gain }), false);
        let (analysis, _) = scripted(&game(12), script);
        assert_eq!(analysis.positions[jump - 1].best_move(), Some(game(12).moves()[jump - 1]));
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
fn noise_is_evened_out_but_a_blunder_is_not() {
    let noisy = |ply: usize| Score::Cp(if ply.is_multiple_of(2) { 30 } else { -30 });
    let (agreed, _) = scripted(&game(12), move |ply, _| (noisy(ply), true));
    assert!(
        white_scores(&agreed)[1..11].iter().all(|score| score.centipawns().unwrap().abs() < 25)
    );
    let (blunder, _) =
        scripted(&game(12), |ply, _| (Score::Cp(if ply < 7 { 0 } else { -400 }), false));
    assert!(Review::new(&game(12), &blunder).moves()[6].win_percent_loss() > 26.0);
}

#[test]
fn an_error_gets_two_lines_of_four_plies() {
    let game = game(6);
    let (analysis, _) =
        scripted(&game, |ply, _| (Score::Cp(if ply > 2 { -300 } else { 0 }), false));
    let review = Review::new(&game, &analysis).moves()[2].clone();
    assert!([review.better, review.refutation].iter().all(|it| it.as_ref().unwrap().pv.len() >= 4));
}

#[test]
fn a_long_mate_that_goes_in_a_decided_game_keeps_its_score_and_is_no_error() {
    let is_error = |mate, after| {
        let script = move |ply, _: &Limits| {
            (if ply == 0 { Score::Mating(mate) } else { Score::Cp(after) }, false)
        };
        let (analysis, _) = scripted(&game(1), script);
        assert_eq!(analysis.positions[0].score(), Score::Mating(mate));
        Review::new(&game(1), &analysis).moves()[0].judgement.is_error()
    };
    assert!(!is_error(8, 800) && !is_error(3, 1200));
    assert!(is_error(2, 1200) && is_error(8, 100));
}
