//! Writing PGN a token at a time.

use alloc::string::{String, ToString};

use super::write::{is_plain, write_tags};
use crate::{Board, Color, Move, Nag, Outcome, Position, San, Variation};

/// Lines are broken between tokens to fit. A comment is one token, so its text survives.
const WIDTH: usize = 79;

/// Writes one game as [`Game`](crate::Game) does, for a caller that has none. It checks nothing.
///
/// ```
/// use kibitzer_board::{Outcome, PgnWriter, Position};
///
/// let (mut text, start) = (String::new(), Position::start());
/// let mut writer = PgnWriter::new(&mut text, [("White", "Tal")].into_iter(), &start, Outcome::Unknown);
/// let e4 = start.parse_san("e4")?;
/// writer.play(1, start.board(), e4, start.play(e4)?.board());
/// writer.comment("best by test");
/// writer.finish();
/// assert!(text.ends_with("\n1. e4 { best by test } *\n\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct PgnWriter<'a> {
    out: &'a mut String,
    result: Outcome,
    /// Whether lines may be of any length, and a move's first glyph is written as `?!` and so on.
    pub(super) like_lichess: bool,
    column: usize,
    /// Whether the next token opens a variation.
    opening: bool,
    /// Whether a move of Black's needs its number.
    is_interrupted: bool,
}

impl<'a> PgnWriter<'a> {
    /// Appends the tags, whose names must differ, made to agree with the start and the result.
    pub fn new<'t>(
        out: &'a mut String,
        tags: impl Iterator<Item = (&'t str, &'t str)>,
        start: &Position,
        result: Outcome,
    ) -> Self {
        write_tags(out, tags.collect(), start, result);
        out.push('\n');
        Self { out, result, like_lichess: false, column: 0, opening: false, is_interrupted: true }
    }

    /// Writes the result.
    pub fn finish(mut self) {
        let result = self.result.as_str();
        self.token(|out| out.push_str(result));
        self.out.push_str("\n\n");
    }

    pub(super) fn variation(&mut self, variation: &Variation) {
        variation.introduction.iter().for_each(|comment| self.comment(comment));
        let positions = variation.history().positions();
        for (index, (before, mv, notes)) in variation.iter().enumerate() {
            let suffix = notes.nags.first().filter(|_| self.like_lichess).and_then(|n| n.suffix());
            self.play(before.fullmove_number(), before.board(), mv, positions[index + 1].board());
            self.out.extend(suffix);
            notes.nags[usize::from(suffix.is_some())..].iter().for_each(|&nag| self.nag(nag));
            notes.comments.iter().for_each(|comment| self.comment(comment));
            for other in variation.alternatives(index) {
                self.open();
                self.variation(other);
                self.close();
            }
        }
    }

    /// Writes a legal move or a pass, given its number and the boards on either side of it.
    #[inline]
    pub fn play(&mut self, number: u32, before: &Board, mv: Move, after: &Board) {
        let is_interrupted = core::mem::take(&mut self.is_interrupted);
        self.token(|out| {
            if before.turn() == Color::White {
                write_number(out, number);
                out.push_str(". ");
            } else if is_interrupted {
                write_number(out, number);
                out.push_str("... ");
            }
            San::between(before, mv, after).spell(|letter| out.push(letter));
        });
    }

    /// Writes a glyph.
    pub fn nag(&mut self, nag: Nag) {
        self.is_interrupted = true;
        self.token(|out| {
            out.push('$');
            write_number(out, nag.0.into());
        });
    }

    /// Starts a variation in place of the last move.
    pub fn open(&mut self) {
        (self.opening, self.is_interrupted) = (true, true);
    }

    /// Ends it.
    pub fn close(&mut self) {
        if self.opening {
            self.token(|_| {});
        }
        if self.column >= WIDTH && !self.like_lichess {
            self.out.push('\n');
            self.column = 0;
        }
        self.out.push(')');
        (self.column, self.is_interrupted) = (self.column + 1, true);
    }

    /// Writes a comment.
    pub fn comment(&mut self, text: &str) {
        self.is_interrupted = true;
        if is_plain(text, *b"}}") {
            return self.token(|out| {
                out.push_str("{ ");
                out.push_str(text.trim_ascii());
                out.push_str(" }");
            });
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

/// The text of a comment, changed as little as lets it stand between braces.
pub(super) fn safe_comment(text: &str) -> String {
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
#[inline]
fn write_number(out: &mut String, number: u32) {
    let digit = |value: u32| char::from(b'0' + (value % 10) as u8);
    match number {
        0..10 => {}
        10..100 => out.push(digit(number / 10)),
        _ => out.push_str(&(number / 10).to_string()),
    }
    out.push(digit(number));
}
