//! Telling what an analysis added to a game from what people and other programs wrote.
//!
//! Each move that gained anything has a command such as `[%kibitzer 0.86 $6 3fa9c1d2]`, with a key
//! for each addition: the eval, the glyph, and a digest of each sentence and line. So they are known
//! again after another program has joined the comments, and whatever somebody has edited is theirs.

use std::{collections::HashSet, mem, ops::Range};

use kibitzer_analysis::review::Judgement;
use kibitzer_board::{Eval, Game, Move, Notes, Variation, commands};
use sha2::{Digest, Sha256};

use crate::{advice, tags};

const MARK: &str = "kibitzer";
/// More than any sentence or command of ours takes.
const PIECE_BYTES: usize = 1000;

/// The game as people and other programs wrote it.
pub(crate) fn without_analysis(mut game: Game) -> Game {
    let is_unmarked = tags::is_of_first_format(&game.tags);
    game.tags = game.tags.iter().filter(|(name, _)| !tags::is_ours(name)).collect();
    edit_places(&mut game.main_line, &mut |path, _, notes, variations| {
        let mark = commands::get(&notes.comments, MARK).unwrap_or_default();
        let mut keys = HashSet::from_iter(mark.split_whitespace().map(String::from));
        if is_unmarked && path.is_empty() {
            keys.extend(first_format_keys(notes, variations));
        }
        if !keys.is_empty() {
            commands::set(&mut notes.comments, MARK, None);
            remove(notes, variations, keys);
        }
    });
    game
}

/// Edits what stands in the line at a path after so many of its plies.
type Edit<'a> = dyn FnMut(&[(usize, usize)], usize, &mut Notes, &mut Vec<Variation>) + 'a;

/// Edits each place of a tree; after no plies, there are only comments. A move's variations come
/// before the move itself, so paths are those of the tree as it was.
pub(crate) fn edit_places(line: &mut Variation, edit: &mut Edit<'_>) {
    edit_line(line, &mut Vec::new(), edit);
}

fn edit_line(line: &mut Variation, path: &mut Vec<(usize, usize)>, edit: &mut Edit<'_>) {
    let mut opening = Notes::default();
    opening.comments = mem::take(&mut line.introduction);
    edit(path, 0, &mut opening, &mut Vec::new());
    line.introduction = opening.comments;
    for index in 0..line.history().moves().len() {
        let mut variations = line.take_alternatives(index);
        for (which, variation) in variations.iter_mut().enumerate() {
            path.push((index, which));
            edit_line(variation, path, edit);
            path.pop();
        }
        edit(path, index + 1, line.notes_mut(index).expect("each move has notes"), &mut variations);
        for variation in variations {
            line.add_alternative(index, variation).expect("the variation starts before this move");
        }
    }
}

/// Adds the mark for the additions with these keys.
pub(crate) fn add(comments: &mut Vec<String>, keys: &[String]) {
    if !keys.is_empty() {
        commands::set(comments, MARK, Some(&keys.join(" ")));
    }
}

/// Each key removes only the first thing that has it.
fn remove(notes: &mut Notes, variations: &mut Vec<Variation>, mut keys: HashSet<String>) {
    notes.nags.retain(|nag| !keys.remove(&nag.to_string()));
    variations.retain(|line| line_key(line).is_none_or(|key| !keys.remove(&key)));
    notes.comments.retain_mut(|comment| {
        let (mut kept, mut end) = (Vec::new(), 0);
        for piece in pieces(comment) {
            if piece.start >= end && keys.remove(&key(&comment[piece.clone()])) {
                kept.push(comment[end..piece.start].trim());
                end = piece.end;
            }
        }
        if end > 0 {
            kept.push(comment[end..].trim());
            kept.retain(|text| !text.is_empty());
            *comment = kept.join(" ");
        }
        end == 0 || !comment.is_empty()
    });
}

/// Where a comment has a command or a sentence in a form that we write.
fn pieces(comment: &str) -> impl Iterator<Item = Range<usize>> {
    comment.match_indices(['[', '(', 'W']).filter_map(|(start, _)| {
        let text = &comment[start..comment.floor_char_boundary(start + PIECE_BYTES)];
        let length = match text {
            _ if text.starts_with("[%eval") || text.starts_with("[%line") => text.find(']')? + 1,
            _ if text.starts_with(advice::WHY) => text.find('.')? + 1,
            _ => advice::length(text)?,
        };
        Some(start..start + length)
    })
}

/// The [`pieces`] of all the comments.
pub(crate) fn texts(comments: &[String]) -> impl Iterator<Item = &str> {
    comments.iter().flat_map(|comment| pieces(comment).map(|piece| &comment[piece]))
}

/// Other programs change the spacing, and write `0.30` for `0.3`.
pub(crate) fn key(text: &str) -> String {
    match plain_eval(text) {
        Some(eval) => eval.to_string(),
        None => format!("{:.8x}", Sha256::digest(String::from_iter(text.split_whitespace()))),
    }
}

fn plain_eval(text: &str) -> Option<Eval> {
    text.strip_prefix("[%eval")?.strip_suffix(']')?.trim().parse().ok()
}

/// `None` if the line holds more than we ever write in one.
pub(crate) fn line_key(line: &Variation) -> Option<String> {
    let moves = line.history().moves().iter().map(Move::to_string);
    Some(key(&(String::from_iter(moves) + &only_comments(line)?.concat())))
}

/// The comments on the first move, if the line holds nothing else but moves.
fn only_comments(line: &Variation) -> Option<&[String]> {
    let is_bare = line.iter().enumerate().all(|(index, (_, _, notes))| {
        notes.nags.is_empty()
            && (index == 0 || notes.comments.is_empty())
            && line.alternatives(index).is_empty()
    });
    (is_bare && line.introduction.is_empty()).then_some(&line.notes(0)?.comments)
}

/// Format 1 had no marks, so only their form and place tell its additions. It left no other
/// program's eval or advice, and put its own glyph and line first.
fn first_format_keys(notes: &Notes, variations: &[Variation]) -> Vec<String> {
    let texts = || texts(&notes.comments);
    let mut ours = Vec::from_iter(texts().filter(|text| text.starts_with("[%line ")));
    ours.extend(texts().find(|text| plain_eval(text).is_some()));
    let is_further = |line: &&Variation| {
        let mut comments = only_comments(line).unwrap_or_default().to_vec();
        let has_rank = commands::get(&comments, "multipv").is_some();
        ["eval", "multipv"].into_iter().for_each(|name| commands::set(&mut comments, name, None));
        has_rank && comments.is_empty()
    };
    let mut keys = Vec::from_iter(variations.iter().filter(is_further).filter_map(line_key));
    if let Some(advice) = texts().find(|text| text.starts_with('(')) {
        ours.push(advice);
        ours.extend(texts().filter(|text| advice::is_first_format_why(text)).last());
        let is_error = |nag: &&_| Judgement::ALL.iter().any(|it| it.nag() == Some(**nag));
        keys.extend(notes.nags.first().filter(is_error).map(ToString::to_string));
        let best = advice.split_whitespace().nth_back(2).unwrap_or_default();
        let is_better = |line: &&Variation| {
            let first = line.history().moves().first().copied();
            first == line.history().start().parse_san(best).ok() && only_comments(line) == Some(&[])
        };
        keys.extend(variations.iter().find(is_better).and_then(line_key));
    }
    keys.extend(ours.into_iter().map(key));
    keys
}
