//! What a word among the moves means.

use kibitzer_board::{Nag, Outcome, San};

/// The parts of a word such as `12...Nf6!?`, less the number. Any of them may be missing.
#[derive(Debug, Default)]
pub(crate) struct Word<'a> {
    /// The move as it is written, and as it parses.
    pub mv: Option<(&'a str, San)>,
    pub nag: Option<Nag>,
    pub outcome: Option<Outcome>,
}

impl<'a> Word<'a> {
    /// `None` unless the whole word makes sense.
    pub fn parse(text: &'a str) -> Option<Self> {
        let (_, rest) = split_number(text);
        if let Some(nag) = glyph(rest) {
            return Some(Self { nag: Some(nag), ..Self::default() });
        }
        let bare = rest.trim_end_matches(['!', '?']);
        let nag = (1..=6).map(Nag).find(|nag| nag.suffix() == Some(&rest[bare.len()..]));
        if nag.is_none() && bare != rest {
            return None;
        }
        if matches!(bare.trim_end_matches(['+', '#']), "" | "e.p." | "e.p" | "ep") {
            return Some(Self { nag, ..Self::default() });
        }
        match parse_move(bare) {
            Some(san) => Some(Self { mv: Some((bare, san)), nag, ..Self::default() }),
            None => Some(Self { outcome: Some(rest.parse().ok()?), ..Self::default() }),
        }
    }
}

/// Digits are a move number if dots or nothing follow, which tells them from `0-0` and `1-0`.
pub(crate) fn split_number(text: &str) -> (&str, &str) {
    let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = after_digits.trim_start_matches(['.', '…']);
    let is_number = rest != after_digits || (rest.is_empty() && text != "0000");
    text.split_at(if is_number { text.len() - rest.len() } else { 0 })
}

fn parse_move(text: &str) -> Option<San> {
    let san: San = match text {
        "0000" | "@@@@" => "--".parse(),
        _ => text.parse().or_else(|_| text.replace("e.p.", "").replace(['–', '—'], "-").parse()),
    }
    .ok()?;
    // pgn-reader would drop, without a word, a move that it cannot read.
    pgn_reader::SanPlus::from_ascii(san.to_string().as_bytes()).is_ok().then_some(san)
}

/// `$14`, or one of the signs that annotators write for a glyph.
fn glyph(text: &str) -> Option<Nag> {
    Some(Nag(match text {
        "□" => 7,
        "=" => 10,
        "∞" | "~" => 13,
        "⩲" | "+=" | "+/=" => 14,
        "⩱" | "=+" | "=/+" => 15,
        "±" | "+/-" => 16,
        "∓" | "-/+" => 17,
        "+-" | "+−" | "+–" => 18,
        "-+" | "−+" | "–+" => 19,
        _ => text.strip_prefix('$')?.parse().ok()?,
    }))
}
