//! Players that misbehave.

use std::{thread::sleep, time::Duration};

use kibitzer_arena::{Fault, MatchError};
use kibitzer_board::{Move, Position};

use crate::*;

fn answer(pv: Vec<Move>) -> Answer {
    Ok(SearchResult::new(Line::new(Score::DRAW, Wdl::DRAW, pv)))
}

#[track_caller]
fn assert_forfeits(player: Player, stage: Stage, fault: Fault, reason: &str) {
    let (pairs, standings) = play(&Match::new([random(), player], [stage]).unwrap());
    assert_eq!((standings[0].forfeits(fault), standings[0].total.wins), ([0, 4], 4));
    assert_eq!(standings[0].total.final_score_mean(), None);
    for game in pairs.iter().flat_map(|pair| &pair.games) {
        assert!(game.reason().contains(reason), "{}", game.reason());
    }
}

#[test]
fn errors_and_panics_lose_the_game() {
    let failing = script(|_, _| Err(AnalyserError::other("two\nlines")));
    assert_forfeits(failing, fixed(2), Fault::Failure, "forfeit: two lines");
    assert_forfeits(script(|_, _| panic!("a bug")), fixed(2), Fault::Failure, "panicked: a bug");
    let silent = script(|_, _| Err(AnalyserError::TimedOut("a move".into())));
    assert_forfeits(silent, fixed(2), Fault::Hang, "timed out");
}

#[test]
fn illegal_null_and_missing_moves_lose_the_game() {
    let elsewhere: Position = "8/8/8/3K4/8/8/7P/k7 w - - 0 1".parse().unwrap();
    let stray = elsewhere.parse_uci("d5c5").unwrap();
    for (pv, reason) in [(vec![stray], "d5c5"), (vec![Move::NULL], "0000"), (vec![], "no move")] {
        assert_forfeits(
            script(move |_, _| answer(pv.clone())),
            fixed(2),
            Fault::IllegalMove,
            reason,
        );
    }
}

#[test]
fn a_late_move_loses_unless_the_margin_covers_it() {
    let slow = script(|history, _| {
        if history.moves().len() < 6 {
            sleep(Duration::from_millis(5));
        }
        greedy_move(history)
    });
    let controls = [Control::nodes(1), Control::clock("0.001+100".parse().unwrap())];
    let stage = controlled(2, controls);
    assert_forfeits(slow.clone(), stage.clone(), Fault::Time, "out of time");
    let mut conditions = kibitzer_arena::Conditions::default();
    conditions.time_margin = Duration::from_secs(100);
    let lenient =
        Match::new([random(), slow], [stage]).unwrap().with_conditions(conditions).unwrap();
    assert_eq!(lenient.run().unwrap()[0].forfeits(Fault::Time), [0, 0]);
}

#[test]
fn a_late_move_draws_if_the_other_side_cannot_mate() {
    let slow = script(|history, _| {
        sleep(Duration::from_millis(5));
        greedy_move(history)
    });
    for (position, result) in [
        ("7k/8/8/8/8/8/8/R3K3 w - -", "1/2-1/2"),
        ("6nk/8/8/8/8/8/8/1Q2K3 w - -", "1/2-1/2"),
        ("6nk/8/8/8/8/8/8/R3K3 w - -", "0-1"),
    ] {
        let book = Book::from_epd(position.as_bytes()).unwrap();
        let stage = Stage::fixed(book, Control::clock("0.001+100".parse().unwrap()), 1);
        let contest = Match::new([slow.clone(), slow.clone()], [stage]).unwrap();
        let (pairs, standings) = play(&contest);
        assert_eq!(standings[0].forfeits(Fault::Time), [1, 1]);
        for game in contest.games(&pairs[0]) {
            assert_eq!(game.result.as_str(), result, "{position}");
            assert_eq!(game.tags.get("Termination"), Some("time forfeit"));
        }
    }
}

#[test]
fn a_player_that_cannot_start_ends_the_match() {
    struct Missing;
    impl Analyser for Missing {
        fn name(&self) -> String {
            "Missing".into()
        }

        fn open(&self, _: usize) -> Result<Box<dyn Searcher>, AnalyserError> {
            Err(AnalyserError::other("no such program"))
        }
    }
    let contest = Match::new([random(), Player::new(Missing)], [fixed(9)]).unwrap().with_jobs(3);
    assert!(matches!(contest.run(), Err(MatchError::Start { name, .. }) if name == "Missing"));
}

#[test]
fn the_pgn_gives_the_reason_even_before_the_first_move() {
    let book = Book::from_epd("4k3/8/8/8/8/8/4P3/4K2R b K - 12 40".as_bytes()).unwrap();
    let failing = script(|_, _| Err(AnalyserError::other("} 1-0")));
    let stage = Stage::fixed(book, Control::nodes(1), 1);
    let contest = Match::new([random(), failing], [stage]).unwrap();
    let [first, second] = contest.games(&play(&contest).0[0]).map(|game| game.to_string());
    assert!(first.ends_with("\n{ White wins by forfeit: ) 1-0 } 1-0\n\n"), "{first}");
    assert!(first.contains("[Black \"Script\"]") && first.contains("[Termination \"abandoned\"]"));
    assert!(
        second.contains("\n40... K") && second.contains("{ 0.00/0 } { Black wins by"),
        "{second}"
    );
}
