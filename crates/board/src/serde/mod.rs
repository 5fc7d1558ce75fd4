//! Serde for the types that are checked as they are read.

mod game;

use alloc::string::String;
use core::{fmt::Display, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use crate::{CastlingNotation, Move, MoveKind, Outcome, Position, Square, Variant};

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

/// As its squares and its kind, as its UCI text would mean nothing without a position.
impl Serialize for Move {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        MoveParts { from: self.from(), to: self.to(), kind: self.kind() }.serialize(output)
    }
}

impl<'de> Deserialize<'de> for Move {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let MoveParts { from, to, kind } = MoveParts::deserialize(input)?;
        let others = [Self::normal(from, to), Self::castle(from, to), Self::en_passant(from, to)];
        let mut moves = others.into_iter().chain(Self::promotions(from, to)).chain([Self::NULL]);
        moves
            .find(|mv| mv.kind() == kind)
            .ok_or_else(|| Error::custom("no pawn becomes that piece"))
    }
}
