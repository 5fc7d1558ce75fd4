//! Pairs, tests and stages.

use std::{thread::sleep, time::Duration};

use kibitzer_arena::{Conclusion, MatchError, sprt::Sprt};
use kibitzer_board::Color;

use crate::*;

fn sequential(seed: u64) -> Stage {
    Stage::sequential(
        Book::random(4, seed),
        Control::nodes(1),
        Sprt::normalized(0.0, 100.0).unwrap(),
    )
}

fn conclusions(players: [Player; 2], stages: impl IntoIterator<Item = Stage>) -> Vec<Conclusion> {
    let standings = Match::new(players, stages).unwrap().run().unwrap();
    standings.iter().map(|standing| standing.conclusion.unwrap()).collect()
}

#[test]
fn each_opening_is_played_with_both_colours() {
    let (pairs, standings) = play(&Match::new([greedy(), random()], [fixed(20)]).unwrap());
    for (pair, opening) in pairs.iter().zip(fixed(20).book.openings()) {
        assert_eq!(pair.games.each_ref().map(|game| game.candidate), Color::ALL);
        assert!(
            pair.games
                .iter()
                .all(|game| game.history.moves().starts_with(opening.history().moves()))
        );
    }
    let Standing { white, black, total, conclusion, .. } = standings[0];
    assert_eq!((white.games(), black.games(), conclusion), (20, 20, Some(Conclusion::Completed)));
    assert!(white.wins > 10 && black.wins > 10 && total.wins_by_mate == total.wins, "{total:?}");
    let mean = 10_000.0 * (total.wins as f64 - total.losses as f64) / 40.0;
    assert_eq!(total.final_score_mean(), Some(mean));
}

#[test]
fn a_player_ties_every_pair_with_itself() {
    let standings = Match::new([greedy(), greedy()], [fixed(10)]).unwrap().run().unwrap();
    assert_eq!(standings[0].pairs.counts(), [0, 0, 10, 0, 0]);
}

#[test]
fn a_test_stops_at_the_same_pair_for_any_number_of_jobs() {
    // The delays make pairs finish out of order.
    let uneven = script(|history, _| {
        if history.moves().len() == 4 {
            sleep(Duration::from_millis(history.position().key() % 20));
        }
        greedy_move(history)
    });
    let contest = Match::new([uneven, random()], [sequential(0), sequential(1)]).unwrap();
    let alone = play(&contest);
    assert!(alone.0.len() > 16 && alone.1.len() == 2);
    for jobs in [2, 7] {
        assert!(play(&contest.clone().with_jobs(jobs)) == alone, "{jobs} jobs");
    }
}

#[test]
fn the_second_stage_runs_only_after_a_pass() {
    use Conclusion::*;
    let capped = sequential(0).with_max_pairs(2);
    assert_eq!(
        conclusions([greedy(), random()], [sequential(0), capped.clone()]),
        [Passed, Undecided]
    );
    assert_eq!(conclusions([random(), greedy()], [sequential(0), sequential(1)]), [Failed]);
    assert_eq!(conclusions([greedy(), random()], [capped, sequential(1)]), [Undecided]);
}

#[test]
fn each_side_gets_its_own_limits() {
    let on_nodes = script(|history, limits| {
        assert_eq!((limits.nodes, limits.clock), (Some(7), None));
        greedy_move(history)
    });
    let on_clock = script(|history, limits| {
        let (time, increment) = limits.clock.unwrap().of(history.position().turn());
        assert_eq!((limits.nodes, increment), (None, Duration::from_secs(1000)));
        assert_eq!(time.as_secs().div_ceil(1000), (history.moves().len() as u64 - 2) / 2);
        greedy_move(history)
    });
    let controls = [Control::nodes(7), Control::clock("1000+1000".parse().unwrap())];
    let (pairs, _) = play(&Match::new([on_nodes, on_clock], [controlled(1, controls)]).unwrap());
    assert!(pairs[0].games.iter().all(|game| game.history.ending().is_some()), "{pairs:?}");
}

#[test]
fn endless_matches_are_refused() {
    let refusal = |stage| Match::new([random(), random()], [stage]).unwrap_err();
    assert!(matches!(refusal(fixed(1).with_max_pairs(None)), MatchError::NoLength(1)));
    assert!(matches!(refusal(controlled(1, [Control::default(); 2])), MatchError::NoLimit(_)));
}
