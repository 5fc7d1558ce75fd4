//! Forsyth-Edwards Notation, with the X-FEN and Shredder forms of castling rights.

use alloc::string::{String, ToString};
use core::{fmt, str::FromStr};

use super::placement;
use crate::{
    Bitboard, Color, File, Pieces, Position, PositionError, Rank, Role, Setup, Square, Variant,
};

/// How a FEN writes castling rights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum CastlingNotation {
    /// `KQkq`, with a file letter only for a rook that is not the outermost. In standard chess this
    /// is plain FEN.
    #[default]
    XFen,
    /// Always the rooks' files: `HAha`.
    Shredder,
}

/// Why some text is not a FEN or an EPD line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FenError {
    /// The text ends before the named field.
    #[error("the {0} is missing")]
    Missing(&'static str),
    /// The placement has this many ranks instead of eight.
    #[error("expected 8 ranks, found {0}")]
    RankCount(usize),
    /// A rank has more or fewer than eight squares.
    #[error("rank {} does not have 8 squares", .0.to_char())]
    RankLength(Rank),
    /// The placement has a character that is no piece.
    #[error("{0:?} is not a piece")]
    Piece(char),
    /// A field does not hold what it should.
    #[error("{text:?} is not a valid {field}")]
    Field {
        /// The field's name.
        field: &'static str,
        /// What it held.
        text: String,
    },
    /// Something follows the last field.
    #[error("unexpected {0:?} after the last field")]
    Trailing(String),
}

impl FenError {
    pub(super) fn field(field: &'static str, text: &str) -> Self {
        Self::Field { field, text: text.to_string() }
    }
}

/// Why some text is not the FEN of a legal position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParsePositionError {
    /// It is not a FEN.
    #[error("invalid FEN: {0}")]
    Syntax(FenError),
    /// It describes a position that breaks a rule.
    #[error("illegal position: {0}")]
    Illegal(PositionError),
}

/// Takes the next word off the front of `text`. A semicolon ends a word and stays.
#[inline]
pub(super) fn next_word<'a>(text: &mut &'a str) -> Option<&'a str> {
    let rest = text.strip_prefix(' ').unwrap_or(text);
    let length = rest.bytes().take_while(|&byte| byte.is_ascii_graphic() && byte != b';').count();
    if length == 0 || rest.as_bytes().get(length).is_some_and(|&byte| byte != b' ') {
        return next_word_after_any_space(text);
    }
    let word;
    (word, *text) = rest.split_at(length);
    Some(word)
}

fn next_word_after_any_space<'a>(text: &mut &'a str) -> Option<&'a str> {
    let trimmed = text.trim_start();
    let end = trimmed.find(|c: char| c.is_whitespace() || c == ';').unwrap_or(trimmed.len());
    let word;
    (word, *text) = trimmed.split_at(end);
    (!word.is_empty()).then_some(word)
}

pub(super) fn parse_counter(field: &'static str, text: &str) -> Result<u32, FenError> {
    text.parse().map_err(|_| FenError::field(field, text))
}

/// Takes the four fields that FEN and EPD share off the front of `text`.
pub(super) fn parse_four_fields(text: &mut &str) -> Result<Setup, FenError> {
    let mut setup = Setup { pieces: placement::take(text)?, ..Setup::EMPTY };
    let mut field = |name| match next_word(text) {
        Some(word) => Ok(word),
        None => Err(FenError::Missing(name)),
    };
    setup.turn = match field("side to move")? {
        "w" => Color::White,
        "b" => Color::Black,
        other => return Err(FenError::field("side to move", other)),
    };
    parse_castling(field("castling field")?, &mut setup)?;
    setup.en_passant = match field("en passant square")? {
        "-" => None,
        name => Some(name.parse().map_err(|_| FenError::field("en passant square", name))?),
    };
    Ok(setup)
}

/// The squares that `Q` and `K` stand for: the outermost rooks, or else the corners.
fn outer_rooks(pieces: &Pieces, color: Color) -> (Square, Square) {
    let rank = Rank::First.relative_to(color);
    let rooks = pieces.of(color, Role::Rook) & Bitboard::rank(rank);
    let king = (pieces.of(color, Role::King) & Bitboard::rank(rank)).first();
    let queenside = rooks.first().filter(|&rook| king.is_some_and(|king| rook < king));
    let kingside = rooks.last().filter(|&rook| king.is_some_and(|king| rook > king));
    (
        queenside.unwrap_or(Square::new(File::A, rank)),
        kingside.unwrap_or(Square::new(File::H, rank)),
    )
}

fn parse_castling(text: &str, setup: &mut Setup) -> Result<(), FenError> {
    if text == "-" {
        return Ok(());
    }
    let outer = Color::ALL.map(|color| outer_rooks(&setup.pieces, color));
    for letter in text.chars() {
        let (queenside, kingside) = outer[usize::from(!letter.is_ascii_uppercase())];
        setup.castling_rooks |= match letter.to_ascii_lowercase() {
            'k' => kingside,
            'q' => queenside,
            other => {
                let file = File::from_char(other)
                    .ok_or_else(|| FenError::field("castling field", text))?;
                setup.variant = Variant::Chess960;
                Square::new(file, kingside.rank())
            }
        };
    }
    Ok(())
}

/// Reads a FEN. The two counters may be left out.
impl FromStr for Setup {
    type Err = FenError;

    fn from_str(mut text: &str) -> Result<Self, FenError> {
        let mut setup = parse_four_fields(&mut text)?;
        if let Some(word) = next_word(&mut text) {
            setup.halfmove_clock = parse_counter("halfmove clock", word)?;
        }
        if let Some(word) = next_word(&mut text) {
            setup.fullmove_number = parse_counter("move number", word)?;
        }
        match text.trim() {
            "" => Ok(setup),
            rest => Err(FenError::Trailing(rest.to_string())),
        }
    }
}

/// Reads a FEN as games and GUIs mean it: the variant is
/// [inferred](Setup::with_inferred_variant) and
/// [impossible rights are dropped](Setup::without_impossible_rights). To be strict, parse a
/// [`Setup`] and convert that.
impl FromStr for Position {
    type Err = ParsePositionError;

    fn from_str(text: &str) -> Result<Self, ParsePositionError> {
        let setup: Setup = text.parse().map_err(ParsePositionError::Syntax)?;
        Self::try_from(setup.with_inferred_variant().without_impossible_rights())
            .map_err(ParsePositionError::Illegal)
    }
}

impl Setup {
    /// The FEN, with castling rights in the given notation. `Display` writes X-FEN.
    pub fn fen(&self, notation: CastlingNotation) -> impl fmt::Display + use<> {
        let setup = *self;
        fmt::from_fn(move |f| {
            let mut text = setup.four_fields(notation);
            text.push_counter(setup.halfmove_clock);
            text.push_counter(setup.fullmove_number);
            fmt::Display::fmt(&text, f)
        })
    }

    pub(super) fn write_four_fields(
        &self,
        f: &mut fmt::Formatter<'_>,
        notation: CastlingNotation,
    ) -> fmt::Result {
        fmt::Display::fmt(&self.four_fields(notation), f)
    }

    fn four_fields(&self, notation: CastlingNotation) -> FenText {
        let mut text = FenText { bytes: [0; 128], length: 0 };
        text.length = placement::write(&self.pieces, &mut text.bytes);
        text.push(if self.turn == Color::White { 'w' } else { 'b' });
        text.push(' ');
        self.push_castling(&mut text, notation);
        text.push(' ');
        match self.en_passant {
            Some(square) => {
                text.push(square.file().to_char());
                text.push(square.rank().to_char());
            }
            None => text.push('-'),
        }
        text
    }

    fn push_castling(&self, text: &mut FenText, notation: CastlingNotation) {
        if (self.castling_rooks & Bitboard::BACK_RANKS).is_empty() {
            return text.push('-');
        }
        for color in Color::ALL {
            let (queenside, kingside) = outer_rooks(&self.pieces, color);
            let mut rooks = self.castling_rooks & Bitboard::rank(kingside.rank());
            while let Some(rook) = rooks.last() {
                rooks ^= rook;
                let letter = match notation {
                    CastlingNotation::XFen if rook == kingside => 'k',
                    CastlingNotation::XFen if rook == queenside => 'q',
                    _ => rook.file().to_char(),
                };
                text.push(if color == Color::White { letter.to_ascii_uppercase() } else { letter });
            }
        }
    }
}

/// A FEN in the making, in ASCII. The longest has 115 bytes.
struct FenText {
    bytes: [u8; 128],
    length: usize,
}

impl FenText {
    fn push(&mut self, letter: char) {
        self.bytes[self.length] = letter as u8;
        self.length += 1;
    }

    fn push_counter(&mut self, mut counter: u32) {
        self.push(' ');
        let start = self.length;
        self.length += 1 + counter.checked_ilog10().unwrap_or(0) as usize;
        for digit in self.bytes[start..self.length].iter_mut().rev() {
            *digit = b'0' + (counter % 10) as u8;
            counter /= 10;
        }
    }
}

impl fmt::Display for FenText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Checking all the bytes takes fewer branches than checking just those in use.
        f.write_str(&str::from_utf8(&self.bytes).map_err(|_| fmt::Error)?[..self.length])
    }
}

impl Position {
    /// The FEN, with castling rights in the given notation. `Display` writes X-FEN.
    pub fn fen(&self, notation: CastlingNotation) -> impl fmt::Display + use<> {
        Setup::from(self).fen(notation)
    }
}

impl fmt::Display for Setup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fen(CastlingNotation::XFen).fmt(f)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Setup::from(self).fmt(f)
    }
}
