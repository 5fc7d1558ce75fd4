//! Games that end early.

use kibitzer_arena::{
    Adjudication, Conditions, DrawRule, GameRecord, MatchError, Opening, Referee, Termination,
};
use kibitzer_board::Color;

use crate::*;

fn claiming(score: Score) -> Player {
    script(move |history, _| random_move(history, score))
}

fn under(adjudication: Adjudication) -> Conditions {
    let mut conditions = Conditions::default();
    conditions.adjudication = adjudication;
    conditions
}

fn contest(scores: [i32; 2], adjudication: Adjudication) -> Match {
    let players = scores.map(|centipawns| claiming(Score::Cp(centipawns)));
    Match::new(players, [fixed(1)]).unwrap().with_conditions(under(adjudication)).unwrap()
}

fn games(scores: [i32; 2], adjudication: Adjudication) -> [GameRecord; 2] {
    play(&contest(scores, adjudication)).0.remove(0).games
}

fn refereed(player: Player, margin: u32) -> Adjudication {
    let referee = Referee { player, control: Control::depth(1), margin };
    ending_after(5, Some(referee))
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

/// A game in which both sides claim `score` and play `moves`, drawn by `rule` or when they run out.
fn level_game(moves: &'static str, score: i32, rule: &str) -> GameRecord {
    let player = script(move |history, _| {
        let text = moves.split(' ').nth(history.moves().len()).unwrap();
        let pv = vec![history.position().parse_uci(text).unwrap()];
        Ok(SearchResult::new(Line::new(Score::Cp(score), Wdl::DRAW, pv)))
    });
    let book = Book::new(vec![Opening::new(&History::default()).unwrap()]).unwrap();
    let mut rules = ending_after(moves.split(' ').count() as u32, None);
    rules.draw = Some(rule.parse().unwrap());
    let contest = Match::new([player.clone(), player], [Stage::fixed(book, Control::nodes(1), 1)]);
    play(&contest.unwrap().with_conditions(under(rules)).unwrap()).0[0].games[0].clone()
}

#[test]
fn a_level_game_is_drawn_from_the_given_move() {
    let moves = "g1f3 g8f6 b1c3 b8c6 h1g1 h8g8 a1b1 a8b8 g1h1 g8h8";
    for (score, rule, end) in [
        (20, "1/20/2", (Termination::Scores, 4)),
        (20, "5/20/2", (Termination::Scores, 8)),
        (21, "1/20/2", (Termination::MaxPlies, 10)),
    ] {
        let game = level_game(moves, score, rule);
        assert_eq!((game.winner, (game.termination, game.played.len())), (None, end), "{rule}");
    }
}

#[test]
fn the_count_for_a_draw_starts_again_after_a_pawn_move_or_a_capture() {
    let game = level_game("e2e4 e7e5 g1f3 b8c6 f3e5 c6e5 b1c3 g8f6 f1e2 f8e7 e1g1", 0, "1/20/2");
    assert_eq!((game.termination, game.played.len()), (Termination::Scores, 10));
}

#[test]
fn rules_parse_as_they_are_written() {
    let Adjudication { resign, draw, .. } = Adjudication::fishtest();
    assert_eq!(("600/3".parse().ok(), "34/20/8".parse().ok()), (resign, draw));
    for text in ["34/20", "34/20/0", "34/-20/8", "1/34/20/8", ""] {
        let error = text.parse::<DrawRule>().unwrap_err();
        assert_eq!(error.to_string(), "expected a rule such as 34/20/8");
    }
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
    let unjudged = ending_after(5, None);
    assert_eq!(games([900, -900], unjudged)[0].reason(), "Draw by the limit on plies");
}

#[test]
fn a_failing_referee_decides_no_game() {
    let broken = script(|_, _| Err(AnalyserError::other("broken")));
    assert!(matches!(contest([0, 0], refereed(broken, 0)).run(), Err(MatchError::Referee { .. })));
}

fn ending_after(plies: u32, referee: Option<Referee>) -> Adjudication {
    let mut rules = Adjudication::default();
    (rules.max_plies, rules.referee) = (Some(plies), referee);
    rules
}
