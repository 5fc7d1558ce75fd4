//! Telling damaged PGN from prose.

use crate::{
    Language,
    tag::is_like_placement,
    word::{Readings, Word, result, split_number},
};

/// Tags that a game has one of each, so that a second belongs to another game.
pub(crate) const SINGLE_TAGS: &[&str] =
    &["Event", "Site", "Date", "Round", "White", "Black", "Result", "FEN", "SetUp", "Variant"];

/// Whether text that opens with `[` was meant as a tag, unlike `[draft]` or `[Club games]`.
pub(crate) fn is_like_tag(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let is_known = |name: &str| SINGLE_TAGS.iter().any(|tag| tag.eq_ignore_ascii_case(name));
    text.contains('"') || words.next().is_some_and(is_known)
}

/// Whether a line that starts no game is part of one, rather than prose that may mention moves.
pub(crate) fn is_like_game(line: &str) -> bool {
    let line = line.trim_start_matches('{').trim_end();
    let words = line.split(['{', '(', ';']).next().unwrap_or_default().split_whitespace();
    let unreadable = words.clone().filter(|word| Word::parse(word).is_none()).count();
    let has_moves = words.clone().any(is_move) && (unreadable <= 1 || ends_with_result(line));
    has_moves || line.ends_with("\"]") || line.split_whitespace().any(is_like_placement)
}

/// Whether a line opens with the number 1 and a move.
pub(crate) fn starts_with_first_move(line: &str) -> bool {
    let (number, rest) = split_number(line.trim_start());
    number == "1." && rest.split([' ', '\t', '{', '(']).find(|w| !w.is_empty()).is_some_and(is_move)
}

pub(crate) fn ends_with_result(line: &str) -> bool {
    let last = line.split_whitespace().next_back().unwrap_or("");
    result(last).or_else(|| result(split_number(last).1)).is_some()
}

/// Whether a word is a move in English and in the usual case, which prose seldom holds.
pub(crate) fn is_move(word: &str) -> bool {
    let mv = Word::parse(word).and_then(|word| word.mv);
    mv.is_some_and(|text| Readings::of(text, Language::ENGLISH).exact.is_some())
}
