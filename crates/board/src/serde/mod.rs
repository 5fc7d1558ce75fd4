//! Serde for the types that are checked as they are read.

mod game;

use alloc::string::String;
use core::{fmt::Display, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use crate::{CastlingNotation, Move, MoveKind, Outcome, Position, Square, UciMove, Variant};

fn parse<'de, T: FromStr<Err: Display>, D: Deserializer<'de>>(input: D) -> Result<T, D::Error> {
    String::deserialize(input)?.parse().map_err(Error::custom)
}

macro_rules! as_text {
    ($($name:ty),*) => {$(
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
                output.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                parse(input)
            }
        }
    )*};
}

as_text!(Square, Outcome);

/// As a FEN. Chess960 is known by its rook files, so without castling rights it reads as chess.
impl Serialize for Position {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.collect_str(&self.fen(match self.variant() {
            Variant::Standard => CastlingNotation::XFen,
            Variant::Chess960 => CastlingNotation::Shredder,
        }))
    }
}

impl<'de> Deserialize<'de> for Position {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        parse(input)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Move")]
struct MoveParts {
    from: Square,
    to: Square,
    kind: MoveKind,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a move")]
enum ReadableMove {
    Text(String),
    Parts(MoveParts),
}

/// What follows the squares of the moves that UCI tells from others only by the position.
const KIND_WORDS: [(MoveKind, &str); 2] =
    [(MoveKind::Castle, " castle"), (MoveKind::EnPassant, " en passant")];

/// As UCI text, such as `e2e4`, but `e1h1 castle` and `e5d6 en passant`. Binary formats have the
/// squares and the kind.
impl Serialize for Move {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let (from, to, kind) = (self.from(), self.to(), self.kind());
        if !output.is_human_readable() {
            return MoveParts { from, to, kind }.serialize(output);
        }
        let word = KIND_WORDS.iter().find(|it| it.0 == kind).map_or("", |it| it.1);
        output.collect_str(&format_args!("{}{word}", self.to_uci(Variant::Chess960)))
    }
}

impl<'de> Deserialize<'de> for Move {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let stored = match input.is_human_readable() {
            true => ReadableMove::deserialize(input)?,
            false => ReadableMove::Parts(MoveParts::deserialize(input)?),
        };
        let MoveParts { from, to, kind } = match stored {
            ReadableMove::Parts(parts) => parts,
            ReadableMove::Text(text) => {
                let named = KIND_WORDS.iter().find_map(|it| Some((it.0, text.strip_suffix(it.1)?)));
                let (kind, uci) = named.unwrap_or((MoveKind::Normal, &text));
                let UciMove::Squares { from, to, promotion } =
                    uci.parse().map_err(Error::custom)?
                else {
                    return Ok(Self::NULL);
                };
                MoveParts { from, to, kind: promotion.map_or(kind, MoveKind::Promotion) }
            }
        };
        let others = [Self::normal(from, to), Self::castle(from, to), Self::en_passant(from, to)];
        let mut moves = others.into_iter().chain(Self::promotions(from, to)).chain([Self::NULL]);
        moves
            .find(|mv| mv.kind() == kind)
            .ok_or_else(|| Error::custom("no pawn becomes that piece"))
    }
}
