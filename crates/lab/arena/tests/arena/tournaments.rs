//! Tournaments and tunings.

use std::ops::ControlFlow;

use kibitzer_arena::{
    Book, Conditions, Contest, Control, Journal, MatchError, Player, Tournament, Tuning,
    sprt::spsa::Spsa,
};
use kibitzer_eval::Score;

use super::{greedy, greedy_move, random, random_move, script};

/// Plays greedily in so many positions of 100.
fn partly_greedy(share: u64) -> Player {
    script(move |history, _| match history.position().key() % 100 < share {
        true => greedy_move(history),
        false => random_move(history, Score::DRAW),
    })
}

fn tournament(count: usize, gauntlet: Option<usize>, pairs: u64) -> Result<Tournament, MatchError> {
    let players = [
        ("Random", random()),
        ("Greedy", greedy()),
        ("Half", partly_greedy(50)),
        ("Half", random()),
    ];
    let players = players.map(|(name, player)| (player.with_name(name), Control::nodes(1)));
    let mut conditions = Conditions::default();
    (conditions.jobs, conditions.details.pv) = (2, true);
    Tournament::new(players[..count].into(), gauntlet, Book::random(4, 0), pairs, conditions)
}

fn play(tournament: &Tournament, journal: Option<&mut Journal>) -> (String, String) {
    let mut pgn = String::new();
    let table = tournament.run(journal, |_, pair, _| {
        pgn += &tournament.pgn(pair).unwrap();
        ControlFlow::Continue(())
    });
    (table.unwrap().to_string(), pgn)
}

#[test]
fn a_round_robin_ranks_its_players() {
    let (table, pgn) = play(&tournament(3, None, 15).unwrap(), None);
    let names = Vec::from_iter(table.lines().skip(1).filter_map(|row| row.split(' ').nth(1)));
    assert_eq!(names, ["Greedy", "Half", "Random"], "{table}");
    assert_eq!(pgn.matches("[Event \"Pairing 3\"]").count(), 30);
}

#[test]
fn a_gauntlet_pairs_only_its_runners_with_the_rest() {
    let table =
        tournament(3, Some(1), 1).unwrap().run(None, |_, _, _| ControlFlow::Continue(())).unwrap();
    assert_eq!(Vec::from_iter(table.results().iter().map(|it| it.0)), [[0, 1], [0, 2]]);
    assert!(matches!(tournament(2, Some(2), 1), Err(MatchError::TooFewPlayers)));
    assert!(matches!(tournament(4, None, 1), Err(MatchError::SameName(_))));
}

#[test]
fn a_tournament_is_extended_by_pairs_and_players() {
    let folder = tempfile::tempdir().unwrap();
    let (path, small, large) = (
        folder.path().join("journal"),
        tournament(2, None, 2).unwrap(),
        tournament(3, None, 3).unwrap(),
    );
    play(&small, Some(&mut Journal::open(&path, &small).unwrap()));
    let resumed = play(&large, Some(&mut Journal::open(&path, &large).unwrap()));
    assert_eq!(resumed, play(&large, None));
    assert!(Journal::open(&path, &tournament(3, Some(1), 3).unwrap()).is_err());
}

#[test]
fn a_tuning_mends_a_value_and_resumes_to_the_same() {
    let spsa = Spsa::new(vec!["Greed, int, 20, 0, 100, 20, 0.1".parse().unwrap()], 60, 1);
    let player = |options: &[(String, String)]| Ok(partly_greedy(options[0].1.parse().unwrap()));
    let tuning =
        Tuning::new(player, spsa, Book::random(4, 0), Control::nodes(1), 2, Conditions::default())
            .unwrap();
    let whole = tuning.run(None, |_, _, _| ControlFlow::Continue(())).unwrap();
    assert!(whole.spsa().parameters()[0].value > 70.0, "{whole}");

    let folder = tempfile::tempdir().unwrap();
    let resume = |last| {
        let mut journal = Journal::open(folder.path().join("journal"), &tuning).unwrap();
        let stop =
            |stage| if stage == last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        tuning.run(Some(&mut journal), |_, pair, _| stop(pair.stage)).unwrap()
    };
    assert_eq!(resume(7).spsa().progress(), (7, 60));
    assert_eq!(resume(usize::MAX), whole);
}
