//! Lichess's comment on a bad move: `(0.42 → -0.35) Inaccuracy. O-O was best.`

use kibitzer_analysis::review::{Judgement, MateSwing, MoveReview};
use kibitzer_board::{Position, San};
use kibitzer_eval::Score;

const MATE_ALLOWED: &str = "Checkmate is now unavoidable";
const MATE_LOST: &str = "Lost forced checkmate sequence";
const ERRORS: [&str; 3] = ["Inaccuracy", "Mistake", "Blunder"];
const TABLE_RESULTS: [&str; 2] = ["Table win", "Table loss"];
pub(crate) const WHY: &str = "Why:";
const ENDING: &str = " was best.";

/// Why a move is an error; `None` if it is none.
pub(crate) fn reason(review: &MoveReview) -> Option<&'static str> {
    match review.mate_swing() {
        Some(MateSwing::Allowed) => Some(MATE_ALLOWED),
        Some(MateSwing::Lost) => Some(MATE_LOST),
        None => {
            Some(ERRORS[(review.judgement as usize).checked_sub(Judgement::Inaccuracy as usize)?])
        }
    }
}

/// The comment on an error that was made in `position`.
pub(crate) fn comment(review: &MoveReview, position: &Position) -> Option<String> {
    let best = position.san(*review.better.as_ref()?.pv.first()?).ok()?;
    let [before, after] =
        [review.before, review.after].map(|score| match score.for_white(review.mover) {
            Score::TableWin(_) => TABLE_RESULTS[0].into(),
            Score::TableLoss(_) => TABLE_RESULTS[1].into(),
            Score::Cp(centipawns) => format!("{:.2}", f64::from(centipawns) / 100.0),
            Score::Mating(moves) | Score::Mated(moves) => format!("Mate in {moves}"),
        });
    Some(format!("({before} → {after}) {}. {best}{ENDING}", reason(review)?))
}

/// The comment that explains a move.
pub(crate) fn why(review: &MoveReview) -> Option<String> {
    Some(format!("{WHY} {}", review.explanation.as_ref()?.text))
}

/// Whether a sentence has one of the forms in which format 1 explained errors.
pub(crate) fn is_first_format_why(text: &str) -> bool {
    let words = Vec::from_iter(text.split_whitespace());
    let is_move = |word: &&str| word.trim_end_matches([',', '.']).parse::<San>().is_ok();
    match &words[..] {
        [WHY, "Allows" | "Misses", "mate", "by" | "in", .., last] => is_move(last),
        [WHY, "Allows" | "Misses", rest @ ..] => rest
            .iter()
            .position(|word| !is_move(word))
            .is_some_and(|at| at > 0 && rest[at] == "which"),
        [WHY, "Turns", "a", _, "ending", "into", "a", _, "one."]
        | [WHY, "Ends", "the", "game", "in", "a", "draw", "by", ..] => true,
        _ => false,
    }
}

/// The length of the [`comment`] that a text starts with, however it is spaced.
pub(crate) fn length(text: &str) -> Option<usize> {
    let rest = skip_words(skip_score(text.strip_prefix('(')?)?, "→")?;
    let rest = skip_score(rest)?.strip_prefix(')')?;
    let mut reasons = ERRORS.into_iter().chain([MATE_ALLOWED, MATE_LOST]);
    let rest = reasons.find_map(|reason| skip_words(rest, reason))?.strip_prefix('.')?;
    let (_best, rest) = rest.trim_start().split_once(char::is_whitespace)?;
    Some(text.len() - skip_words(rest, ENDING)?.len())
}

fn skip_score(text: &str) -> Option<&str> {
    if let Some(rest) = TABLE_RESULTS.into_iter().find_map(|words| skip_words(text, words)) {
        return Some(rest);
    }
    let text = skip_words(text, "Mate in").unwrap_or(text).trim_start();
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || "-.".contains(c));
    (rest.len() < text.len()).then_some(rest)
}

/// What follows `words`, however they are spaced.
fn skip_words<'a>(text: &'a str, words: &str) -> Option<&'a str> {
    words.split_whitespace().try_fold(text, |rest, word| rest.trim_start().strip_prefix(word))
}
