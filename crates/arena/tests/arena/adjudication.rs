//! Games that end early.

use kibitzer_arena::{Adjudication, GameRecord, MatchError, Referee, Termination};
use kibitzer_board::Color;

use crate::*;

fn claiming(score: Score) -> Player {
    script(move |history, _| random_move(history, score))
}

fn contest(scores: [i32; 2], adjudication: Adjudication) -> Match {
    let players = scores.map(|centipawns| claiming(Score::Cp(centipawns)));
    Match::new(players, [fixed(1)]).unwrap().with_adjudication(adjudication).unwrap()
}

fn games(scores: [i32; 2], adjudication: Adjudication) -> [GameRecord; 2] {
    play(&contest(scores, adjudication)).0.remove(0).games
}

fn refereed(player: Player, margin: u32) -> Adjudication {
    let referee = Referee { player, control: Control::depth(1), margin };
    Adjudication::default().with_max_plies(5, Some(referee))
}

#[test]
fn a_game_is_lost_when_both_sides_say_so() {
    for game in games([-600, 600], Adjudication::fishtest()) {
        assert_eq!(
            (game.half_points(), game.played.len(), game.termination),
            (0, 6, Termination::Scores)
        );
    }
    for scores in [[-599, 600], [-600, 0], [600, 600]] {
        assert!(
            games(scores, Adjudication::fishtest())
                .iter()
                .all(|game| game.termination != Termination::Scores)
        );
    }
}

#[test]
fn a_level_game_is_drawn_from_the_given_move() {
    for game in games([20, -20], Adjudication::fishtest()) {
        assert_eq!((game.winner, game.history.position().fullmove_number()), (None, 34));
    }
    assert!(
        games([21, 0], Adjudication::fishtest())
            .iter()
            .all(|game| game.termination != Termination::Scores)
    );
}

#[test]
fn the_referee_scores_games_at_the_limit() {
    // After nine plies Black is to move, so the referee's score is Black's.
    let (pairs, standings) = play(&contest([0, 0], refereed(claiming(Score::Cp(50)), 49)));
    for game in &pairs[0].games {
        assert_eq!(
            (game.winner, game.played.len(), game.final_score),
            (Some(Color::Black), 5, Some(Score::Cp(-50)))
        );
    }
    let Standing { white, black, total, .. } = standings[0];
    assert_eq!(
        [white, black, total].map(|tally| tally.final_score_mean()),
        [-50.0, 50.0, 0.0].map(Some)
    );
    assert_eq!(
        (white.final_score_deviation(), total.final_score_deviation()),
        (None, Some(5000f64.sqrt()))
    );
    assert_eq!((total.wins, total.wins_by_mate), (1, 0));

    assert_eq!(games([0, 0], refereed(claiming(Score::Cp(50)), 50))[0].winner, None);
    let unjudged = Adjudication::default().with_max_plies(5, None);
    assert_eq!(games([900, -900], unjudged)[0].reason(), "Draw by the limit on plies");
}

#[test]
fn a_failing_referee_decides_no_game() {
    let broken = script(|_, _| Err(AnalyserError::other("broken")));
    assert!(matches!(contest([0, 0], refereed(broken, 0)).run(), Err(MatchError::Referee { .. })));
}
