use kibitzer_board::{Game, History, Outcome, Position};
use kibitzer_data::{
    DataError, Generator, Mover, PositionSource, Sample, Sampling, SelfPlay, Split,
};
use kibitzer_eval::{Analyser, AnalyserError, Classical, Evaluator, Searcher};
use kibitzer_search::Search;

use crate::support::{assert_says, games, play, sampling};

/// Our search over the classical evaluation, or one that cannot start.
struct Engine(bool);

impl Analyser for Engine {
    fn name(&self) -> String {
        "test".into()
    }

    fn open(&self, hash_mib: usize) -> Result<Box<dyn Searcher>, AnalyserError> {
        match self.0 {
            true => Ok(Box::new(Search::new(Classical, hash_mib).unwrap())),
            false => Err(AnalyserError::other("out of order")),
        }
    }
}

fn sample(generator: &Generator, moves: &str) -> Result<Vec<Sample>, DataError> {
    let (mut game, mut samples) = (Game::new(Position::start()), Vec::new());
    for text in moves.split(' ') {
        game.play(game.position().parse_san(text).unwrap()).unwrap();
    }
    generator
        .sample([game], |game| {
            assert_eq!(game.outcome, Outcome::Unknown);
            samples = game.samples;
            Ok(())
        })
        .map(|()| samples)
}

#[test]
fn games_do_not_depend_on_the_threads() {
    let searching = (Mover::Search(40), PositionSource::Evaluated);
    for (mover, harvest) in [(Mover::OnePly(3), PositionSource::Played), searching] {
        let mut rules = SelfPlay::default();
        (rules.mover, rules.source, rules.variations) = (mover, harvest, 1);
        let mut sampling = sampling();
        sampling.cap = Some(10);
        let run = |jobs| {
            let generator = Generator::new(Classical).with_sampling(sampling).with_jobs(jobs);
            play(&generator.with_search_labels(Engine(true), 50), &rules, 20)
        };
        let games = run(1);
        assert_eq!(games, run(3));
        assert_eq!(games.iter().map(|game| game.samples.len()).max(), Some(10));
    }
}

#[test]
fn sampled_labels_are_the_static_values_of_quiet_positions() {
    let games = games(20);
    for Sample { position, centipawns, .. } in games.iter().flat_map(|game| &game.samples) {
        assert_eq!(i32::from(*centipawns), Classical.centipawns(position));
        assert!(!position.is_check());
    }
    assert!(Split::ALL.iter().all(|&split| games.iter().any(|game| game.split == split)));
}

#[test]
fn variations_add_new_quiet_positions_to_the_same_games() {
    let (generator, mut rules) = (Generator::new(Classical), SelfPlay::default());
    rules.source = PositionSource::Played;
    let plain = play(&generator, &rules, 5);
    rules.variations = 8;
    let varied = play(&generator, &rules, 5);
    for (plain, varied) in plain.iter().zip(&varied) {
        assert!(varied.samples.starts_with(&plain.samples) && varied.split == plain.split);
        assert!(varied.samples.len() > 2 * plain.samples.len());
        for Sample { position, centipawns, .. } in &varied.samples {
            assert_eq!(i32::from(*centipawns), Classical.centipawns(position));
            assert!(Sampling::default().keeps(position));
        }
    }
    assert_eq!(play(&generator.with_jobs(3), &rules, 5), varied);
}

#[test]
fn the_rate_keeps_that_share_and_leaves_the_split_alone() {
    let mut thin = sampling();
    (thin.rate, thin.seed) = (0.1, 7);
    let (all, some) =
        (games(20), play(&Generator::new(Classical).with_sampling(thin), &SelfPlay::default(), 20));
    assert!(all.iter().zip(&some).all(|(all, some)| all.split == some.split));
    let [all, some] = [all, some].map(|it| it.iter().map(|game| game.samples.len()).sum::<usize>());
    assert!((all / 13..all / 8).contains(&some), "{some} of {all}");
}

#[test]
fn the_split_of_a_game_is_fixed_for_good() {
    let (mut game, mut halves) = (History::default(), Sampling::default());
    halves.validation_share = 0.5;
    let splits = ["e4", "e5", "Nf3", "Nc6", "Bb5", "a6", "Ba4", "Nf6"].map(|text| {
        game.play(game.position().parse_san(text).unwrap()).unwrap();
        u8::from(halves.split(&game) == Split::Validation)
    });
    assert_eq!(splits, [1, 0, 0, 0, 0, 0, 0, 0]);
}

#[test]
fn filters_drop_checks_and_hanging_pieces() {
    // Plies 2 and 4 have a pawn to win, and ply 3 a check.
    let plies = |change: fn(&mut Sampling)| {
        let mut sampling = Sampling::default();
        change(&mut sampling);
        let samples = sample(&Generator::new(Classical).with_sampling(sampling), "e4 f5 Qh5+ g6");
        samples.unwrap().iter().map(|it| it.position.game_ply()).collect::<Vec<_>>()
    };
    assert_eq!(plies(|_| ()), [0, 1]);
    assert_eq!(plies(|it| it.keep_checks = true), [0, 1, 3]);
    assert_eq!(plies(|it| it.keep_captures = true), [0, 1, 2, 4]);
}

#[test]
fn a_search_labels_what_the_evaluation_cannot_see() {
    let searching = |works| Generator::new(Classical).with_search_labels(Engine(works), 2000);
    let labels = sample(&searching(true), "f3 e5 g4 Qh4#").unwrap();
    assert_eq!(labels.last().unwrap().centipawns, Sample::MATE - 1);
    let error = sample(&searching(false), "e4").unwrap_err();
    assert_says(error, "RNBQKBNR w KQkq - 0 1: out of order");
}

#[test]
fn a_share_of_the_games_is_chess960() {
    let mut rules = SelfPlay::default();
    (rules.chess960, rules.source, rules.random_plies) = (0.5, PositionSource::Played, 0);
    let generator = Generator::new(Classical);
    let games = play(&generator, &rules, 40);
    let usual = games.iter().filter(|game| game.samples[0].position == Position::start()).count();
    assert!((10..30).contains(&usual), "{usual}");
}
