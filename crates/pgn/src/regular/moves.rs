//! From a regular game's movetext to legal moves, in one pass.

use std::ops::Range;

use kibitzer_board::{Board, Isa, Move, Nag, Position, with_isa};
use memchr::memchr;

use crate::{
    limits::{PLIES, VARIATION_DEPTH},
    tree::Sink,
    word::split_suffix,
};

/// Where a line of play stands.
#[derive(Clone, Copy)]
pub struct Branch {
    board: Board,
    /// Before the line's last move, if it has one.
    earlier: Option<Board>,
    ply: u64,
}

/// Hands each part of `text[movetext]` to `sink`, and gives the last board. `None` if a part is wrong
/// or unusual, or the sink has had enough.
pub fn decode(
    text: &str,
    movetext: Range<usize>,
    start: &Position,
    parents: &mut Vec<Branch>,
    sink: &mut impl Sink,
) -> Option<Board> {
    with_isa!(|isa| decode_with(isa, text, movetext.clone(), start, parents, sink))
}

#[inline(always)]
fn decode_with(
    isa: impl Isa,
    text: &str,
    Range { start: mut at, end }: Range<usize>,
    start: &Position,
    parents: &mut Vec<Branch>,
    sink: &mut impl Sink,
) -> Option<Board> {
    let first_ply = 2 * (u64::from(start.fullmove_number()) - 1) + start.turn() as u64;
    let (bytes, mut line) =
        (text.as_bytes(), Branch { board: *start.board(), earlier: None, ply: first_ply });
    parents.clear();
    // The usual order is a number, a move and a comment, each with one space after it. Following
    // that, and not a table of all cases, lets the processor foresee the branches.
    while at < end {
        if !sink.goes_on(&line.board) {
            return None;
        }
        if bytes[at].wrapping_sub(b'1') < 9 {
            at = pass_number(bytes, at, line.ply / 2 + 1)?;
            if at >= end {
                break;
            }
        }
        let earlier = line.board;
        if bytes[at].is_ascii_alphabetic()
            && let Some(&word) = bytes[at..].first_chunk()
            && let Some((mv, length)) = line.board.play_word_with(isa, word)
        {
            sink.play(isa, mv);
            (line.earlier, line.ply, at) = (Some(earlier), line.ply + 1, at + length + 1);
        } else if bytes[at] != b'{' {
            at = other_token(isa, &text[..end], at, &mut line, parents, sink)?;
        }
        if bytes[at] == b'{' {
            let (close, is_plain) = comment_end(&bytes[at + 1..end])?;
            let comment = text.get(at + 1..at + 1 + close)?;
            // A brace on a later line may show that this comment's end was lost.
            if !is_plain && comment.contains('{') {
                return None;
            }
            sink.comment(|| {
                if is_plain {
                    trimmed(comment).into()
                } else {
                    comment.trim().replace('\r', "").into()
                }
            });
            at += close + 2;
            at += usize::from(bytes[at] == b' ');
        }
    }
    (parents.is_empty() && line.ply - first_ply <= PLIES as u64).then_some(line.board)
}

/// The index after a move number, its dots and a space. `None` unless it is `expected`.
#[inline(always)]
fn pass_number(bytes: &[u8], mut at: usize, expected: u64) -> Option<usize> {
    let mut number = 0;
    while let digit @ ..10 = bytes[at].wrapping_sub(b'0')
        && number <= expected
    {
        (number, at) = (10 * number + u64::from(digit), at + 1);
    }
    if number != expected || bytes[at] != b'.' {
        return None;
    }
    at += if bytes[at..].starts_with(b"...") { 3 } else { 1 };
    // Digits straight after the dots would be part of the same word.
    (!bytes[at].is_ascii_digit()).then(|| at + usize::from(bytes[at] == b' '))
}

/// Where a comment ends, and whether it is sure to be on one line.
#[inline(always)]
fn comment_end(bytes: &[u8]) -> Option<(usize, bool)> {
    const EACH_BYTE: u128 = u128::MAX / 255;
    // A clock takes exactly 16 bytes, which is too few to be worth a call.
    if let Some((&start, [b'}', ..])) = bytes.split_first_chunk::<16>() {
        let word = u128::from_le_bytes(start);
        let any_below = |word: u128, bound: u128| {
            word.wrapping_sub(EACH_BYTE * bound) & !word & (EACH_BYTE * 0x80) != 0
        };
        if !any_below(word ^ (EACH_BYTE * u128::from(b'}')), 1) && !any_below(word, b' '.into()) {
            return Some((16, true));
        }
    }
    let close = memchr(b'}', bytes)?;
    Some((close, memchr(b'\n', &bytes[..close]).is_none()))
}

#[inline(always)]
fn trimmed(comment: &str) -> &str {
    let inner = comment.trim_ascii();
    let is_done = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_graphic);
    if is_done(inner.as_bytes().first()) && is_done(inner.as_bytes().last()) {
        inner
    } else {
        inner.trim()
    }
}

/// Reads a space, a bracket, a glyph, or a move that no plain space follows. Gives the index after it.
#[inline(never)]
fn other_token(
    isa: impl Isa,
    text: &str,
    at: usize,
    line: &mut Branch,
    parents: &mut Vec<Branch>,
    sink: &mut impl Sink,
) -> Option<usize> {
    let rest = text.get(at..)?;
    match rest.as_bytes().first()? {
        b' ' | b'\t' | b'\n' | b'\r' => {}
        // After a number it would be a second one, which the caller's next round checks.
        b'1'..=b'9' => return Some(at),
        b'(' if parents.len() < VARIATION_DEPTH => {
            let branch = Branch { board: line.earlier?, earlier: None, ply: line.ply - 1 };
            parents.push(std::mem::replace(line, branch));
            sink.open();
        }
        b')' => {
            *line = parents.pop()?;
            sink.close();
        }
        _ => {
            let is_end =
                |byte: u8| matches!(byte, b' ' | b'\t' | b'\n' | b'\r' | b'{' | b'(' | b')' | b'$');
            let word =
                &rest[..rest.bytes().skip(1).position(is_end).map_or(rest.len(), |it| it + 1)];
            if let Some(number) = word.strip_prefix('$') {
                sink.nag(Nag(number.parse().ok()?));
            } else {
                let (bare, nag) = split_suffix(word)?;
                let (mv, board): (Move, _) = line.board.play_san(bare.parse().ok()?).ok()?;
                *line = Branch { board, earlier: Some(line.board), ply: line.ply + 1 };
                sink.play(isa, mv);
                nag.into_iter().for_each(|nag| sink.nag(nag));
            }
            return Some(at + word.len());
        }
    }
    Some(at + 1)
}
