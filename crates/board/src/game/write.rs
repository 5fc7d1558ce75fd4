//! Writing a game as PGN.

use alloc::{
    borrow::Cow,
    string::{String, ToString},
    vec::Vec,
};
use core::fmt;

use crate::{Color, Game, Outcome, Position, Setup, Tags, Variant, Variation};

/// Lines are broken between tokens to fit. A comment is one token, so its text survives.
const WIDTH: usize = 79;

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
        tags.extend(self.corrections());
        tags
    }

    /// The tags as they are written: the [completed](Self::completed_tags) ones, led by the Seven
    /// Tag Roster.
    pub fn export_tags(&self) -> Tags {
        ROSTER.into_iter().chain(self.completed_tags().iter()).collect()
    }

    /// The tags that must be set for them to agree with the game.
    fn corrections(&self) -> Vec<(&'static str, Cow<'static, str>)> {
        let (tags, start, mut corrections) = (&self.tags, self.start(), Vec::new());
        // A result that PGN has no word for, such as a forfeit, counts as unknown.
        let stated = tags.get("Result").map(|text| text.parse().unwrap_or(Outcome::Unknown));
        if stated != Some(self.result) || self.result != Outcome::Unknown {
            corrections.push(("Result", self.result.as_str().into()));
        }
        if Variant::from_tag(tags.get("Variant").unwrap_or("")) != Some(start.variant()) {
            let chess960 = start.variant() == Variant::Chess960;
            corrections.push(("Variant", if chess960 { "Chess960" } else { "Standard" }.into()));
        }
        if Setup::from(start) != Setup::START || tags.get("FEN").is_some() {
            corrections.push(("SetUp", "1".into()));
            if !tags.get("FEN").is_some_and(|fen| describes(fen, start)) {
                corrections.push(("FEN", start.to_string().into()));
            }
        }
        corrections
    }

    fn write(&self, out: &mut String, like_lichess: bool) {
        if !self.preface.is_empty() {
            self.preface.iter().for_each(|text| write_remark(out, text));
            out.push('\n');
        }
        self.write_tags(out);
        out.push('\n');
        let mut movetext = Movetext { out, like_lichess, column: 0, opening: false };
        movetext.variation(&self.main_line);
        movetext.token(|out| out.push_str(self.result.as_str()));
        out.push_str("\n\n");
    }

    fn write_tags(&self, out: &mut String) {
        let corrections = self.corrections();
        let mut tags = Vec::with_capacity(ROSTER.len() + self.tags.len() + corrections.len());
        tags.extend(ROSTER);
        for (name, value) in self.tags.iter() {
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
fn is_plain(text: &str, special: [u8; 2]) -> bool {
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

/// The text of a comment, changed as little as lets it stand between braces.
fn safe_comment(text: &str) -> String {
    let replace = |letter| match letter {
        // Braces have no escape, and some readers drop the comments that start with `;`.
        '}' => '｝',
        '\n' | '\t' => letter,
        _ if letter.is_control() => ' ',
        _ => letter,
    };
    let text: String = text.chars().map(replace).collect();
    let text = text.trim();
    // A brace on a later line can look like the next game, after a comment left open.
    if text.lines().skip(1).any(|line| line.contains('{')) {
        return text.replace('\n', " ");
    }
    // At the start of a line, readers take `[` for a tag and `%` for a line to skip.
    text.replace("\n[", "\n [").replace("\n%", "\n %")
}

/// Much quicker than `write!`.
fn write_number(out: &mut String, number: u32) {
    if number >= 10 {
        write_number(out, number / 10);
    }
    out.push(char::from(b'0' + (number % 10) as u8));
}

struct Movetext<'a> {
    out: &'a mut String,
    /// Whether lines may be of any length, and a move's first glyph is written as `?!` and so on.
    like_lichess: bool,
    column: usize,
    /// Whether the next token opens a variation.
    opening: bool,
}

impl Movetext<'_> {
    fn variation(&mut self, variation: &Variation) {
        variation.introduction.iter().for_each(|comment| self.comment(comment));
        let mut interrupted = true;
        for (index, (before, mv, notes)) in variation.iter().enumerate() {
            let suffix = notes.nags.first().filter(|_| self.like_lichess).and_then(|n| n.suffix());
            let nags = &notes.nags[usize::from(suffix.is_some())..];
            self.token(|out| {
                if before.turn() == Color::White || interrupted {
                    write_number(out, before.fullmove_number());
                    out.push_str(if before.turn() == Color::White { ". " } else { "... " });
                }
                let _ =
                    fmt::Write::write_fmt(out, format_args!("{}", before.san(mv).expect("legal")));
                out.push_str(suffix.unwrap_or(""));
            });
            for nag in nags {
                self.token(|out| {
                    out.push('$');
                    write_number(out, nag.0.into());
                });
            }
            notes.comments.iter().for_each(|comment| self.comment(comment));
            let alternatives = variation.alternatives(index);
            alternatives.iter().for_each(|other| self.alternative(other));
            interrupted =
                !(nags.is_empty() && notes.comments.is_empty() && alternatives.is_empty());
        }
    }

    fn alternative(&mut self, variation: &Variation) {
        self.opening = true;
        self.variation(variation);
        if self.opening {
            self.token(|_| {});
        }
        if self.column >= WIDTH && !self.like_lichess {
            self.out.push('\n');
            self.column = 0;
        }
        self.out.push(')');
        self.column += 1;
    }

    fn comment(&mut self, text: &str) {
        if is_plain(text, *b"}}") {
            return self.token(|out| out.extend(["{ ", text.trim_ascii(), " }"]));
        }
        let text = safe_comment(text);
        let start = self.start_token();
        self.out.extend(["{ ", &text, " }"]);
        let token = &self.out[start..];
        let width = token.lines().next().map_or(0, |line| line.chars().count());
        let last_line = token.rsplit_once('\n').map(|(_, line)| line.chars().count());
        self.end_token(start, width);
        self.column = last_line.unwrap_or(self.column);
    }

    /// `write` appends one line of ASCII.
    #[inline]
    fn token(&mut self, write: impl FnOnce(&mut String)) {
        let start = self.start_token();
        write(self.out);
        self.end_token(start, self.out.len() - start);
    }

    /// Returns where the token starts.
    #[inline]
    fn start_token(&mut self) -> usize {
        if self.column > 0 {
            self.out.push(' ');
        }
        let start = self.out.len();
        if core::mem::take(&mut self.opening) {
            self.out.push('(');
        }
        start
    }

    /// Turns the space before the token into a line break, if its first line does not fit.
    #[inline]
    fn end_token(&mut self, start: usize, width: usize) {
        if self.column == 0 {
            self.column = width;
        } else if self.like_lichess || self.column + 1 + width <= WIDTH {
            self.column += 1 + width;
        } else {
            self.out.replace_range(start - 1..start, "\n");
            self.column = width;
        }
    }
}
