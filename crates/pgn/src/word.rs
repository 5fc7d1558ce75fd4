//! What a word among the moves means.

use kibitzer_board::{Nag, Outcome, San};

use crate::Language;

pub(crate) const DASHES: [char; 6] = ['-', '‐', '‑', '–', '—', '−'];

/// The parts of a word such as `12...Nf6!?`. Any of them may be missing.
#[derive(Debug, Default)]
pub(crate) struct Word<'a> {
    pub number: Option<u32>,
    /// A move in some language or spelling. Which one is for the position to decide.
    pub mv: Option<&'a str>,
    pub nag: Option<Nag>,
    pub outcome: Option<Outcome>,
}

impl<'a> Word<'a> {
    /// `None` unless the whole word makes sense.
    pub fn parse(text: &'a str) -> Option<Self> {
        // In annotators' prose, any word may end a sentence.
        Self::parse_bare(text).or_else(|| Self::parse_bare(text.strip_suffix('.')?))
    }

    fn parse_bare(text: &'a str) -> Option<Self> {
        if let Some(outcome) = result(text) {
            return Some(Self { outcome: Some(outcome), ..Self::default() });
        }
        let (number, rest) = split_number(text);
        let digits = number.trim_end_matches(['.', '…']);
        let number = (!digits.is_empty()).then(|| digits.parse().unwrap_or(u32::MAX));
        let word = Self { number, ..Self::default() };
        if let Some(nag) = glyph(rest) {
            return Some(Self { nag: Some(nag), ..word });
        }
        let (bare, nag) = split_suffix(rest)?;
        let is_move = |language| Readings::of(bare, language).any();
        if without_en_passant(bare).trim_end_matches(['+', '#']).is_empty() {
            Some(Self { nag, ..word })
        } else if Language::all().any(is_move) {
            Some(Self { mv: Some(bare), nag, ..word })
        } else {
            Some(Self { outcome: Some(result(rest)?), ..word })
        }
    }
}

/// Digits are a move number if dots or nothing follow, which tells them from `0-0` and `1-0`.
pub(crate) fn split_number(text: &str) -> (&str, &str) {
    let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = after_digits.trim_start_matches(['.', '…']);
    let is_number =
        rest != after_digits || (rest.is_empty() && !matches!(text, "00" | "000" | "0000"));
    text.split_at(if is_number { text.len() - rest.len() } else { 0 })
}

/// Takes off `!`, `?!` and so on. `None` if the marks are no glyph.
pub(crate) fn split_suffix(text: &str) -> Option<(&str, Option<Nag>)> {
    let bare = text.trim_end_matches(['!', '?']);
    let nag = (1..=6).map(Nag).find(|nag| nag.suffix() == Some(&text[bare.len()..]));
    (nag.is_some() || bare == text).then_some((bare, nag))
}

/// A result in any spelling. Those of forfeits, such as `½-0`, are unknown outcomes. `0-0` is not
/// among them, as it also castles.
pub(crate) fn result(text: &str) -> Option<Outcome> {
    let halves = |side: &str| match side.trim() {
        "0" => Some(0),
        "1/2" | "½" | "0.5" => Some(1),
        "1" => Some(2),
        _ => None,
    };
    let by_sides = || {
        let (white, black) = text.split_once(|c| c == ':' || DASHES.contains(&c))?;
        match (halves(white)?, halves(black)?) {
            (2, 0) => Some(Outcome::WhiteWins),
            (0, 2) => Some(Outcome::BlackWins),
            (1, 1) => Some(Outcome::Draw),
            (0, 0) => None,
            _ => Some(Outcome::Unknown),
        }
    };
    if text == "½" { Some(Outcome::Draw) } else { text.parse().ok().or_else(by_sides) }
}

/// What the text of a move may stand for.
pub(crate) struct Readings {
    /// With its letters in the case that they are written in.
    pub exact: Option<San>,
    /// As typed in one case throughout: with the first letter a piece's, and a pawn's.
    pub recased: [Option<San>; 2],
}

impl Readings {
    pub fn of(text: &str, language: Language) -> Self {
        let text = text.strip_suffix('.').filter(|_| !text.ends_with("p.")).unwrap_or(text);
        let text = without_en_passant(text).replace(DASHES, "-");
        let parse = |text: &str| match text.trim_end_matches(['+', '#']) {
            "0000" | "@@@@" => "--".parse().ok(),
            "00" | "OO" | "oo" => "O-O".parse().ok(),
            "000" | "OOO" | "ooo" => "O-O-O".parse().ok(),
            _ => language.translate(text).parse().or_else(|_| text.parse::<San>()).ok(),
        };
        let lower = text.to_lowercase();
        let (first, rest) = lower.split_at(lower.ceil_char_boundary(1));
        let exact = parse(&text);
        // A capital that makes sense is meant, and `De5` is no pawn's move but a German queen's.
        let has_one_case = text == lower || !text.contains(|c: char| c.is_lowercase() && c != 'x');
        let recased = match exact.is_some() && text != lower {
            true => [None; 2],
            false => {
                [parse(&(first.to_uppercase() + rest)), parse(&lower).filter(|_| has_one_case)]
            }
        };
        Self { exact, recased }
    }

    pub fn any(&self) -> bool {
        self.exact.is_some() || self.recased != [None; 2]
    }
}

fn without_en_passant(text: &str) -> String {
    ["e.p.", "e.p", "ep"].into_iter().fold(text.to_owned(), |text, mark| {
        let (bare, checks) = text.split_at(text.trim_end_matches(['+', '#']).len());
        bare.strip_suffix(mark).map_or_else(|| text.clone(), |bare| [bare, checks].concat())
    })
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
        "N" | "TN" => 146,
        _ => text.strip_prefix('$')?.parse().ok()?,
    }))
}
