//! Writing a game as PGN.

use alloc::{
    borrow::Cow,
    string::{String, ToString},
    vec::Vec,
};
use core::fmt;

use super::writer::safe_comment;
use crate::{Game, Outcome, PgnWriter, Position, Setup, Tags, Variant};

/// The Seven Tag Roster, with the value of each tag if it is unknown.
const ROSTER: [(&str, &str); 7] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
    ("Result", "*"),
];

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::with_capacity(4096);
        self.write(&mut text, f.alternate());
        f.write_str(&text)
    }
}

impl fmt::Display for Tags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.iter().for_each(|(name, value)| write_tag(&mut text, name, value));
        f.write_str(&text)
    }
}

impl Game {
    /// Appends what `Display` writes. For many games, one buffer spares a copy of each.
    pub fn write_pgn(&self, out: &mut String) {
        self.write(out, false);
    }

    /// The game's own tags, in their order, with `Result`, `Variant`, `SetUp` and `FEN` made to
    /// agree with the game.
    pub fn completed_tags(&self) -> Tags {
        let mut tags = self.tags.clone();
        tags.extend(corrections(|name| self.tags.get(name), self.start(), self.result));
        tags
    }

    /// The tags as they are written: the [completed](Self::completed_tags) ones, led by the Seven
    /// Tag Roster.
    pub fn export_tags(&self) -> Tags {
        ROSTER.into_iter().chain(self.completed_tags().iter()).collect()
    }

    fn write(&self, out: &mut String, like_lichess: bool) {
        if !self.preface.is_empty() {
            self.preface.iter().for_each(|text| write_remark(out, text));
            out.push('\n');
        }
        let mut writer = PgnWriter::new(out, self.tags.iter(), self.start(), self.result);
        writer.like_lichess = like_lichess;
        writer.variation(&self.main_line);
        writer.finish();
    }
}

/// The tags that must be set for a game's own to agree with it.
fn corrections<'a>(
    tag: impl Fn(&str) -> Option<&'a str>,
    start: &Position,
    result: Outcome,
) -> Vec<(&'static str, Cow<'static, str>)> {
    let mut corrections = Vec::new();
    // A result that PGN has no word for, such as a forfeit, counts as unknown.
    let stated = tag("Result").map(|text| text.parse().unwrap_or(Outcome::Unknown));
    if stated != Some(result) || result != Outcome::Unknown {
        corrections.push(("Result", result.as_str().into()));
    }
    if Variant::from_tag(tag("Variant").unwrap_or("")) != Some(start.variant()) {
        let chess960 = start.variant() == Variant::Chess960;
        corrections.push(("Variant", if chess960 { "Chess960" } else { "Standard" }.into()));
    }
    if Setup::from(start) != Setup::START || tag("FEN").is_some() {
        corrections.push(("SetUp", "1".into()));
        if !tag("FEN").is_some_and(|fen| describes(fen, start)) {
            corrections.push(("FEN", start.to_string().into()));
        }
    }
    corrections
}

pub(super) fn write_tags(
    out: &mut String,
    own: Vec<(&str, &str)>,
    start: &Position,
    result: Outcome,
) {
    let find = |name: &str| own.iter().find(|tag| tag.0 == name).map(|tag| tag.1);
    let corrections = corrections(find, start, result);
    let mut tags = Vec::with_capacity(ROSTER.len() + own.len() + corrections.len());
    tags.extend(ROSTER);
    for (name, value) in own {
        match ROSTER.iter().position(|&(other, _)| other == name) {
            Some(index) => tags[index].1 = value,
            None => tags.push((name, value)),
        }
    }
    for (name, value) in &corrections {
        match tags.iter_mut().find(|(other, _)| other == name) {
            Some((_, old)) => *old = value,
            None => tags.push((name, value)),
        }
    }
    tags.into_iter().for_each(|(name, value)| write_tag(out, name, value));
}

/// Whether a FEN says exactly this position, under the position's own castling rules.
fn describes(fen: &str, position: &Position) -> bool {
    fen.parse::<Setup>().is_ok_and(|mut setup| {
        if position.variant() == Variant::Chess960 {
            setup.variant = Variant::Chess960;
        }
        Position::try_from(setup).as_ref() == Ok(position)
    })
}

/// Whether text is printable ASCII without the `special` bytes, and so can be copied as it is.
pub(super) fn is_plain(text: &str, special: [u8; 2]) -> bool {
    // Without an early exit, the loop has no branch.
    text.bytes().fold(true, |plain, byte| {
        plain & matches!(byte, b' '..=b'~') & (byte != special[0]) & (byte != special[1])
    })
}

/// PGN cannot escape anything in a name, or control characters in a value, so they are replaced.
fn write_tag(out: &mut String, name: &str, value: &str) {
    out.push_str(if name.is_empty() { "[_" } else { "[" });
    if name.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        out.push_str(name);
    } else {
        let is_allowed = |letter: char| letter.is_alphanumeric() || "_+#=:-".contains(letter);
        out.extend(name.chars().map(|letter| if is_allowed(letter) { letter } else { '_' }));
    }
    out.push_str(" \"");
    if is_plain(value, *b"\"\\") {
        out.push_str(value);
    } else {
        for letter in value.chars() {
            if matches!(letter, '"' | '\\') {
                out.push('\\');
            }
            out.push(if letter.is_control() { ' ' } else { letter });
        }
    }
    out.push_str("\"]\n");
}

/// Writes a part of the preface so that no reader takes it for a game's tags or moves.
fn write_remark(out: &mut String, text: &str) {
    let text = text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), " ");
    let braced = text.trim().strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
    match braced.filter(|comment| !comment.contains('}')) {
        Some(comment) => out.extend(["{ ", &safe_comment(comment), " }\n"]),
        None => text.split('\n').map(str::trim).for_each(|line| {
            let opening = if line.starts_with([';', '%']) { "" } else { "; " };
            out.extend([[opening, line].concat().trim_end(), "\n"]);
        }),
    }
}
