//! A match's journal, its games and its result.

use std::fs;

use kibitzer::{
    Score,
    arena::{Book, Conditions, Control, Journal, Match, Player, RandomMover, Stage, Termination},
};

use crate::support::{Copies, assert_keeps_fields, assert_keeps_tags, games, json, stored};

/// Between them the journals hold each way that a game ends, clocks, mates and Chess960.
#[test]
fn journals_resume_to_the_same_games_and_results() {
    let copies = Copies::new();
    let list = copies.read("matches.txt");
    assert_eq!(list.lines().count(), 3);
    for (name, arguments) in list.lines().map(|line| line.split_once(' ').unwrap()) {
        let (pgn, journal) = (format!("{name}.pgn"), format!("{name}.pgn.journal"));
        fs::remove_file(copies.path(&pgn)).unwrap();
        let result =
            copies.run(&format!("match {arguments} -j1 --resume --pgn {pgn} --format json"));
        let (result, mut released) = (json(&result), json(&stored(&format!("{name}.json"))));
        // The release's figures were too confident for so few pairs, so only these names stay.
        for field in ["elo_error", "nelo", "nelo_error_corrected", "los"] {
            released["stages"][0][field] = result["stages"][0].get(field).expect(field).clone();
        }
        assert_keeps_fields(&result, &released, name);
        assert!(copies.read(&journal).starts_with(&stored(&journal)));

        let (today, released) = (games(&copies.read(&pgn)), games(&stored(&pgn)));
        assert_eq!(today.len(), released.len());
        for (today, released) in today.iter().zip(&released) {
            assert_keeps_tags(today, released);
            assert_eq!(today.main_line, released.main_line);
        }
    }
}

#[test]
fn the_journal_of_the_released_engine_opens_but_is_not_added_to_by_this_one() {
    let copies = Copies::new();
    let ran =
        copies.try_run("match --depth 1 --pairs 2 --max-plies 2 --journal own.journal --resume");
    assert!(String::from_utf8_lossy(&ran.stderr).contains("Kibitzer 0.1.0"), "{ran:?}");
    assert_eq!((ran.status.code(), copies.read("own.journal")), (Some(1), stored("own.journal")));

    let players = ["candidate", "opponent"].map(|role| {
        let player =
            Player::new(RandomMover::default()).with_name(format!("Kibitzer 0.1.0 ({role})"));
        player.with_settings("program f0f4dc825aee7b5a")
    });
    let contest = Match::new(players, [Stage::fixed(Book::random(8, 0), Control::depth(1), 1)]);
    let mut conditions = Conditions::default();
    conditions.adjudication.max_plies = Some(2);
    let contest = contest.unwrap().with_conditions(conditions).unwrap();
    let mut journal = Journal::open(copies.path("own.journal"), &contest).unwrap();
    for game in journal.pair(0, 0).unwrap().unwrap().games {
        let played = game.played.iter().map(|it| (it.mv.to_string(), it.score, it.depth, it.nodes));
        let expected =
            [("d1a4".into(), Score::Cp(82), 1, 25), ("c8d7".into(), Score::Cp(13), 1, 12)];
        assert_eq!(Vec::from_iter(played), expected);
        assert_eq!((game.winner, game.final_score), (None, Some(Score::Cp(-13))));
        assert_eq!((game.history.moves().len(), game.termination), (10, Termination::MaxPlies));
    }
}
