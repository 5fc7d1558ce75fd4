//! Extended Position Description: a position followed by named operations.

use alloc::{
    string::{String, ToString},
    vec::Vec,
};
use core::{fmt, str::FromStr};

use super::fen::{next_word, parse_counter, parse_four_fields};
use crate::{CastlingNotation, FenError, Position, PositionError, San, Setup, Variant};

/// A line of an EPD file, such as an opening book or a test suite.
///
/// The counters may be given as in a FEN, as `hmvc` and `fmvn` operations, or not at all. `Display`
/// writes the operations in the ASCII order of their opcodes, as the standard asks.
///
/// ```
/// use kibitzer_board::Epd;
///
/// let epd: Epd = r#"4k3/8/8/8/8/8/4P3/4K2R b K - hmvc 12; fmvn 40; id "a; b";"#.parse()?;
/// assert_eq!(epd.position()?.to_string(), "4k3/8/8/8/8/8/4P3/4K2R b K - 12 40");
/// assert_eq!(epd.operands("id").unwrap(), ["a; b"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Epd {
    /// The position as written, counters included.
    pub setup: Setup,
    /// The operations other than `hmvc` and `fmvn`, in the order written.
    pub operations: Vec<Operation>,
}

/// One operation of an EPD line, such as `bm Nf3 e4`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Operation {
    /// Its name.
    pub opcode: String,
    /// Its arguments, without quotes.
    pub operands: Vec<String>,
}

impl Epd {
    /// The position, read as leniently as `Position`'s `FromStr` reads a FEN.
    ///
    /// # Errors
    ///
    /// If it breaks a rule.
    pub fn position(&self) -> Result<Position, PositionError> {
        self.setup.with_inferred_variant().without_impossible_rights().try_into()
    }

    /// The operands of the first operation with this opcode.
    pub fn operands(&self, opcode: &str) -> Option<&[String]> {
        self.operations.iter().find(|op| op.opcode == opcode).map(|op| op.operands.as_slice())
    }
}

/// Takes a quoted string off the front of `text`, which starts after the opening quote.
fn take_quoted(text: &mut &str) -> Result<String, FenError> {
    let mut operand = String::new();
    let mut letters = text.chars();
    loop {
        match letters.next().ok_or(FenError::Missing("closing quote"))? {
            '"' => break,
            '\\' if letters.as_str().starts_with(['"', '\\']) => operand.extend(letters.next()),
            letter => operand.push(letter),
        }
    }
    *text = letters.as_str();
    Ok(operand)
}

fn take_operands(text: &mut &str) -> Result<Vec<String>, FenError> {
    let mut operands = Vec::new();
    loop {
        if let Some(rest) = text.trim_start().strip_prefix('"') {
            *text = rest;
            operands.push(take_quoted(text)?);
        } else if let Some(word) = next_word(text) {
            operands.push(word.to_string());
        } else {
            return Ok(operands);
        }
    }
}

impl FromStr for Epd {
    type Err = FenError;

    fn from_str(mut text: &str) -> Result<Self, FenError> {
        let mut setup = parse_four_fields(&mut text)?;
        let counters = [
            ("halfmove clock", &mut setup.halfmove_clock),
            ("move number", &mut setup.fullmove_number),
        ];
        for (field, counter) in counters {
            if text.trim_start().starts_with(|c: char| c.is_ascii_digit()) {
                *counter = parse_counter(field, next_word(&mut text).unwrap_or_default())?;
            }
        }
        let mut operations = Vec::new();
        loop {
            text = text.trim_start_matches(|c: char| c.is_whitespace() || c == ';');
            let Some(opcode) = next_word(&mut text) else { return Ok(Self { setup, operations }) };
            if !opcode.starts_with(|c: char| c.is_ascii_alphabetic()) {
                return Err(FenError::field("opcode", opcode));
            }
            // A position as UCI gives it would otherwise be read without its moves.
            if opcode == "moves" {
                return Err(FenError::Trailing(opcode.to_string()));
            }
            let operands = take_operands(&mut text)?;
            match opcode {
                "hmvc" => {
                    setup.halfmove_clock = parse_counter("halfmove clock", &operands.join(" "))?
                }
                "fmvn" => {
                    setup.fullmove_number = parse_counter("move number", &operands.join(" "))?
                }
                _ => operations.push(Operation { opcode: opcode.to_string(), operands }),
            }
        }
    }
}

impl fmt::Display for Epd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Setup { halfmove_clock, fullmove_number, variant, .. } = self.setup;
        let notation = match variant {
            Variant::Standard => CastlingNotation::XFen,
            Variant::Chess960 => CastlingNotation::Shredder,
        };
        self.setup.write_four_fields(f, notation)?;
        let counter = |(opcode, count): (&str, u32)| Operation {
            opcode: opcode.into(),
            operands: alloc::vec![count.to_string()],
        };
        let counters = ((halfmove_clock, fullmove_number) != (0, 1))
            .then(|| [("hmvc", halfmove_clock), ("fmvn", fullmove_number)].map(counter));
        let mut operations: Vec<_> = counters.iter().flatten().chain(&self.operations).collect();
        operations.sort_by_key(|operation| &operation.opcode);
        operations.iter().try_for_each(|operation| write!(f, " {operation};"))
    }
}

impl Operation {
    /// Whether the operands are one string, which other readers take for a move if it is bare.
    fn is_text(&self) -> bool {
        match (self.opcode.as_bytes(), &self.operands[..]) {
            (_, [])
            | (b"am" | b"bm" | b"pm" | b"pv" | b"sm" | b"sv" | b"refcom" | b"refreq", _) => false,
            (b"id" | b"eco" | b"nic" | [b'c' | b'v', b'0'..=b'9'], _) => true,
            (_, [only]) => {
                let is_number = only.parse::<f64>().is_ok_and(f64::is_finite);
                !is_number && only.parse::<San>().is_err()
            }
            _ => false,
        }
    }
}

/// Text is quoted, such as that of `id` and `c0` to `c9`. Control characters become spaces.
impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.opcode.replace(char::is_control, "_"))?;
        if self.is_text() {
            return write_quoted(f, &self.operands.join(" "));
        }
        for operand in &self.operands {
            if operand.is_empty()
                || operand
                    .contains(|c: char| c.is_whitespace() || c.is_control() || c == ';' || c == '"')
            {
                write_quoted(f, operand)?;
            } else {
                write!(f, " {operand}")?;
            }
        }
        Ok(())
    }
}

fn write_quoted(f: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    write!(
        f,
        " \"{}\"",
        text.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ")
    )
}
