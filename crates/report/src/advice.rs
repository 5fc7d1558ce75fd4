//! Lichess's comment on a bad move: `(0.42 → -0.35) Inaccuracy. O-O was best.`

use std::ops::Range;

use kibitzer_analysis::review::{Judgement, MateSwing, Motif, MoveReview};
use kibitzer_board::Position;
use kibitzer_eval::Score;

const MATE_ALLOWED: &str = "Checkmate is now unavoidable";
const MATE_LOST: &str = "Lost forced checkmate sequence";
const ERRORS: [&str; 3] = ["Inaccuracy", "Mistake", "Blunder"];
const TABLE_RESULTS: [&str; 2] = ["Table win", "Table loss"];
const WHY: &str = "Why:";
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

/// The comment that explains an error.
pub(crate) fn why(review: &MoveReview) -> Option<String> {
    let explanation = review.explanation.as_ref().filter(|it| it.motif != Motif::Other)?;
    Some(format!("{WHY} {}", explanation.text))
}

fn remove_why(comments: &mut Vec<String>) {
    let is_ours = |text: &str| {
        ["Allows", "Misses", "Turns", "Ends"].iter().any(|verb| skip_words(text, verb).is_some())
    };
    comments.retain_mut(|comment| {
        let start = comment
            .match_indices(WHY)
            .map(|it| it.0)
            .find(|at| is_ours(&comment[at + WHY.len()..]));
        let Some((before, (_, after))) =
            start.and_then(|at| Some((&comment[..at], comment[at..].split_once('.')?)))
        else {
            return true;
        };
        *comment = format!("{} {}", before.trim(), after.trim()).trim().into();
        !comment.is_empty()
    });
}

/// Takes all such comments out, even where another program has joined them to others or broken
/// their lines, and returns the moves that they called best.
pub(crate) fn remove(comments: &mut Vec<String>) -> Vec<String> {
    let mut moves = Vec::new();
    comments.retain_mut(|comment| {
        let (mut pieces, mut rest) = (Vec::new(), comment.as_str());
        while let Some((place, best)) = find(rest) {
            moves.push(best.to_owned());
            pieces.push(rest[..place.start].trim());
            rest = &rest[place.end..];
        }
        if pieces.is_empty() {
            return true;
        }
        pieces.push(rest.trim());
        pieces.retain(|piece| !piece.is_empty());
        *comment = pieces.join(" ");
        !comment.is_empty()
    });
    if !moves.is_empty() {
        remove_why(comments);
    }
    moves
}

fn find(comment: &str) -> Option<(Range<usize>, &str)> {
    comment.match_indices('(').find_map(|(start, _)| {
        let rest = skip_words(skip_score(&comment[start + 1..])?, "→")?;
        let rest = skip_score(rest)?.strip_prefix(')')?;
        let mut reasons = ERRORS.into_iter().chain([MATE_ALLOWED, MATE_LOST]);
        let rest = reasons.find_map(|reason| skip_words(rest, reason))?.strip_prefix('.')?;
        let (best, rest) = rest.trim_start().split_once(char::is_whitespace)?;
        Some((start..comment.len() - skip_words(rest, ENDING)?.len(), best))
    })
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
