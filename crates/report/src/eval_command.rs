//! The `[%eval]` in a comment.

use kibitzer_board::{Eval, Position, commands};
use kibitzer_eval::Score;

/// `score` is for the side to move. A mate on the board has none.
pub(crate) fn eval_of(score: Score, position: &Position) -> Option<Eval> {
    match score.for_white(position.turn()) {
        Score::Mating(0) | Score::Mated(0) => None,
        // The command has no word for a table win.
        score => {
            score.uci_centipawns().map(Eval::Centipawns).or(score.signed_mate().map(Eval::Mate))
        }
    }
}

pub(crate) fn has_eval(comment: &String) -> bool {
    commands::get(std::slice::from_ref(comment), "eval").is_some()
}

/// Leaves `eval` as the only one: where the old one was, else ahead of the clock, else on its own.
pub(crate) fn set_eval(comments: &mut Vec<String>, eval: Option<Eval>) {
    commands::set(comments, "eval", eval.map(|eval| eval.to_string()).as_deref());
}
