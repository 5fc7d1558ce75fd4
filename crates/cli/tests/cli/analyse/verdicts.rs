//! Verdicts that a player can check at a glance.

use kibitzer::{Score, board::History};
use kibitzer_report::Report;

use super::{OPERA, analyse, clean, real_games::reviews_with};
use crate::support::run;

pub fn report(pgn: &str, nodes: &str) -> Report {
    let json = clean(run(&["analyse", "-", "--format", "jsonl", "--nodes", nodes], pgn));
    Report::from_json(&json).unwrap()
}

pub fn from_fen(fen: &str, moves: &str) -> String {
    format!("[FEN \"{fen}\"]\n\n{moves} *")
}

fn errors(report: &Report) -> Vec<(usize, &'static str)> {
    let all = report.review().moves().iter().enumerate();
    all.filter(|it| it.1.judgement.is_error())
        .map(|(ply, it)| (ply, it.judgement.as_str()))
        .collect()
}

#[test]
fn a_mate_that_is_only_out_of_sight_is_not_lost() {
    let queen = from_fen("8/8/8/4k3/8/8/8/3QK3 w - - 0 1", "1. Qd3 Ke6");
    let pawns = from_fen(
        "5k2/8/5K2/5PPP/8/8/8/8 b - - 0 57",
        "57... Kg8 58. h6 Kf8 59. g6 Kg8 60. h7+ Kh8 61. g7+ Kxh7 62. Kf7 Kh6 63. g8=Q Kh5 64. Ke8 \
         Kh6 65. f6 Kh5 66. f7 Kh6 67. f8=Q+ Kh5 68. Qf5+ Kh6 69. Qfg6#",
    );
    for (pgn, nodes) in [(&queen, "100k"), (&queen, "1000"), (&pawns, "20k"), (&pawns, "3000")] {
        let report = report(pgn, nodes);
        assert_eq!(errors(&report), [], "{nodes}: {}", report.to_pgn());
        let is_absurd = |score: Score| score.centipawns().is_some_and(|it| it.abs() > 4000);
        assert!(!report.positions().any(|(_, found)| is_absurd(found.score())));
    }
}

#[test]
fn a_move_that_changes_the_exact_result_is_a_blunder() {
    let pgn = from_fen("8/8/4k3/8/4K3/8/4P3/8 w - - 0 1", "1. Ke3 Kd7");
    assert_eq!(errors(&report(&pgn, "100")), [(0, "blunder"), (1, "blunder")]);
    let text = clean(analyse(&["-"], &pgn));
    assert!(
        ["table win", "draw", "tables built-in 2"].iter().all(|it| text.contains(it)),
        "{text}"
    );
    let annotated = clean(analyse(&["-", "--format", "pgn"], &pgn));
    assert!(annotated.contains("(Table win → 0.00) Blunder."), "{annotated}");
    assert_eq!(clean(analyse(&["-", "--format", "pgn"], &annotated)), annotated);
}

#[test]
fn the_wrong_bishop_draws_throughout() {
    for fen in ["7k/8/8/7P/5K2/3B4/8/8 w - - 0 1", "7k/8/8/7P/5K1P/3B3P/8/8 w - - 0 1"] {
        let report = report(&from_fen(fen, "1. Bc4 Kg7 2. h6+"), "2000");
        assert!(report.positions().all(|(_, found)| found.score() == Score::DRAW), "{fen}");
    }
}

#[test]
fn a_desperado_and_a_dead_wall_draw_throughout() {
    for (fen, moves) in [
        (
            "7k/R6P/P7/8/8/1r6/8/6K1 b - - 0 50",
            "50... Rb1+ 51. Kf2 Rb2+ 52. Ke3 Rb3+ 53. Kd4 Rb4+ 54. Kc5 Rb5+ 55. Kc6 Rb6+",
        ),
        ("8/4k3/8/p1p1p1p1/P1P1P1P1/3B4/4K3/5B2 w - - 0 50", "50. Bc2 Kf6 51. Bd1 Ke7 52. Bc2 Kd6"),
    ] {
        let report = report(&from_fen(fen, moves), "2000");
        assert!(
            report.positions().all(|(_, found)| found.score() == Score::DRAW),
            "{}",
            report.to_pgn()
        );
        assert!(!report.to_json().contains("only move") || fen.contains('r'));
    }
    let stops_checking = from_fen("7k/R6P/P7/8/8/1r6/8/6K1 b - - 0 50", "50... Rb8 51. Rb7");
    assert_eq!(report(&stops_checking, "2000").review().moves()[0].before, Score::DRAW);
}

#[test]
fn a_draw_that_nobody_claims_does_not_count() {
    let repeated = "1. e4 e5 2. Nf3 Qh4 3. Nxh4 Nf6 4. Nf3 Ng8 5. Nh4 Nf6 6. Nf3 Ng8 7. Nh4 Nf6";
    let played_on = report(&format!("{repeated} 8. Nf3 Nc6 9. Nc3 d6 1-0"), "10k");
    assert_eq!(errors(&played_on), [(3, "blunder")]);
    let claimed = report(&format!("{repeated} 1/2-1/2"), "1000");
    assert_eq!(claimed.analysis().positions.last().unwrap().score(), Score::DRAW);

    let late =
        from_fen("4k3/pp6/8/8/8/8/PP6/R3K3 w - - 97 80", "80. Rd1 Ke7 81. Rd2 Ke6 82. Rd3 a6");
    let late = report(&late, "5000");
    assert!(
        late.positions().all(|(at, found)| found.score().for_white(at.turn()) > Score::Cp(300))
    );
}

#[test]
fn a_best_move_that_is_refuted_is_judged() {
    for nodes in ["2000", "20k"] {
        let report = report(&std::fs::read_to_string(OPERA).unwrap(), nodes);
        let knight_takes = &report.review().moves()[29];
        assert!(
            knight_takes.judgement.is_error() && knight_takes.after == Score::Mated(2),
            "{nodes}"
        );
        // Qxd7 avoids the mate, so none may be claimed any earlier.
        assert!(report.review().moves()[..29].iter().all(|mv| mv.after.signed_mate().is_none()));
    }
}

#[test]
#[ignore = "needs KIBITZER_SHARED"]
fn every_error_in_real_games_has_two_lines_of_four_plies() {
    let mut checked = 0;
    // The smallest budgets leave no nodes for longer lines.
    let reviews = reviews_with(&["--nodes", "5000", "--shard", "1/16"]);
    let games = reviews.lines().filter(|line| !line.starts_with(r#"{"shard"#));
    for report in games.map(|line| Report::from_json(line).unwrap()) {
        for (ply, review) in report.review().moves().iter().enumerate() {
            for (from, line) in [(ply, &review.better), (ply + 1, &review.refutation)] {
                assert_eq!(line.is_some(), review.judgement.is_error());
                let Some(line) = line else { continue };
                let mut game = History::from(report.game());
                game.truncate(from);
                let mut ends = game.ending().is_some();
                for &mv in &line.pv {
                    game.play(mv).unwrap();
                    ends |= game.ending().is_some();
                }
                assert!(line.pv.len() >= 4 || ends, "game {}, ply {from}", report.number());
                checked += 1;
            }
        }
    }
    assert!(checked > 500, "{checked}");
}
