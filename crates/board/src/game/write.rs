//! Writing a game as PGN.

use alloc::{
    format,
    string::{String, ToString},
};
use core::fmt::{self, Write};

use crate::{Color, Game, Outcome, Position, Setup, Tags, Variant, Variation};

/// Lines are broken between tokens to fit. A comment is one token, so its text survives.
const WIDTH: usize = 79;

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, value) in self.completed_tags().iter() {
            write_tag(f, name, value)?;
        }
        f.write_char('\n')?;
        let like_lichess = f.alternate();
        let mut movetext = Movetext { out: &mut *f, like_lichess, column: 0, opening: false };
        movetext.variation(&self.main_line)?;
        movetext.token(self.result.as_str())?;
        f.write_str("\n\n")
    }
}

impl Game {
    /// The tags as PGN has them: `Result`, `Variant`, `SetUp` and `FEN` agree with the game.
    pub fn completed_tags(&self) -> Tags {
        let (mut tags, start) = (self.tags.clone(), self.start());
        // A result that PGN has no word for, such as a forfeit, counts as unknown.
        let stated = tags.get("Result").map(|text| text.parse().unwrap_or(Outcome::Unknown));
        if stated != Some(self.result) || self.result != Outcome::Unknown {
            tags.set("Result", self.result.as_str());
        }
        if Variant::from_tag(tags.get("Variant").unwrap_or("")) != Some(start.variant()) {
            let chess960 = start.variant() == Variant::Chess960;
            tags.set("Variant", if chess960 { "Chess960" } else { "Standard" });
        }
        if *start != Position::start() || tags.get("FEN").is_some() {
            tags.set("SetUp", "1");
            if !tags.get("FEN").is_some_and(|fen| describes(fen, start)) {
                tags.set("FEN", start.to_string());
            }
        }
        tags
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

/// PGN cannot escape anything in a name, or control characters in a value, so they are replaced.
fn write_tag(out: &mut impl Write, name: &str, value: &str) -> fmt::Result {
    out.write_str(if name.is_empty() { "[_" } else { "[" })?;
    for letter in name.chars() {
        let allowed = letter.is_alphanumeric() || "_+#=:-".contains(letter);
        out.write_char(if allowed { letter } else { '_' })?;
    }
    out.write_str(" \"")?;
    for letter in value.chars() {
        if matches!(letter, '"' | '\\') {
            out.write_char('\\')?;
        }
        out.write_char(if letter.is_control() { ' ' } else { letter })?;
    }
    out.write_str("\"]\n")
}

struct Movetext<W> {
    out: W,
    /// Whether lines may be of any length, and a move's first glyph is written as `?!` and so on.
    like_lichess: bool,
    column: usize,
    /// Whether the next token opens a variation.
    opening: bool,
}

impl<W: Write> Movetext<W> {
    fn variation(&mut self, variation: &Variation) -> fmt::Result {
        variation.introduction.iter().try_for_each(|comment| self.comment(comment))?;
        let history = variation.history();
        let mut interrupted = true;
        for (index, (&mv, before)) in history.moves().iter().zip(history.positions()).enumerate() {
            let (number, san) = (before.fullmove_number(), before.san(mv).map_err(|_| fmt::Error)?);
            let notes = variation.notes(index).ok_or(fmt::Error)?;
            let mut nags = notes.nags.iter().peekable();
            let glued = nags.next_if(|nag| self.like_lichess && nag.suffix().is_some());
            let suffix = glued.and_then(|nag| nag.suffix()).unwrap_or("");
            self.token(&match before.turn() {
                Color::White => format!("{number}. {san}{suffix}"),
                Color::Black if interrupted => format!("{number}... {san}{suffix}"),
                Color::Black => format!("{san}{suffix}"),
            })?;
            nags.try_for_each(|nag| self.token(&nag.to_string()))?;
            notes.comments.iter().try_for_each(|comment| self.comment(comment))?;
            let alternatives = variation.alternatives(index);
            alternatives.iter().try_for_each(|other| self.alternative(other))?;
            interrupted = !notes.comments.is_empty() || !alternatives.is_empty();
        }
        Ok(())
    }

    fn alternative(&mut self, variation: &Variation) -> fmt::Result {
        self.opening = true;
        self.variation(variation)?;
        if self.opening {
            self.token("")?;
        }
        self.column += 1;
        self.out.write_char(')')
    }

    fn comment(&mut self, text: &str) -> fmt::Result {
        let printable = |c: char| if c.is_control() && !matches!(c, '\n' | '\t') { ' ' } else { c };
        let text: String = text.chars().map(printable).collect();
        let text = text.trim();
        if !text.contains('}') {
            // A brace on a later line can look like the next game, after a comment left open.
            if text.lines().skip(1).any(|line| line.contains('{')) {
                return self.token(&format!("{{ {} }}", text.replace('\n', " ")));
            }
            // At the start of a line, readers take `[` for a tag and `%` for a line to skip.
            let text = text.replace("\n[", "\n [").replace("\n%", "\n %");
            return self.token(&format!("{{ {text} }}"));
        }
        // Braces have no escape, but a comment that runs to the end of the line may hold them.
        for line in text.lines() {
            self.token(&format!("; {line}\n"))?;
        }
        Ok(())
    }

    fn token(&mut self, text: &str) -> fmt::Result {
        let lead = if core::mem::take(&mut self.opening) { "(" } else { "" };
        let width = lead.len() + text.lines().next().map_or(0, |line| line.chars().count());
        if self.column > 0 {
            let fits = self.like_lichess || self.column + 1 + width <= WIDTH;
            self.out.write_char(if fits { ' ' } else { '\n' })?;
            self.column = if fits { self.column + 1 } else { 0 };
        }
        self.column = match text.rsplit_once('\n') {
            Some((_, last_line)) => last_line.chars().count(),
            None => self.column + width,
        };
        write!(self.out, "{lead}{text}")
    }
}
