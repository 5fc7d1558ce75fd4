//! Scores as people read them.

use kibitzer_analysis::PositionAnalysis;
use kibitzer_board::Position;
use kibitzer_eval::{Line, Score};

/// The score of one of a position's lines, from White's side.
pub(crate) fn of_line(line: &Line, found: &PositionAnalysis, position: &Position) -> String {
    let is_drawn = found.exact.is_some() && line.score.centipawns().is_some_and(|it| it.abs() <= 1);
    match line.score.for_white(position.turn()) {
        Score::Mating(0) | Score::Mated(0) => "mate".into(),
        _ if is_drawn => "draw".into(),
        score => score.to_string(),
    }
}

/// The position's own score.
pub(crate) fn of_position(found: &PositionAnalysis, position: &Position) -> String {
    of_line(&found.best, found, position)
}
