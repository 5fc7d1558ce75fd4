//! The evaluations that comments hold.

use alloc::string::{String, ToString};
use core::{fmt, str::FromStr};

/// An evaluation from White's side. `FromStr` and `Display` use the text of `[%eval]`: pawns as in
/// `-0.35`, or a mate as in `#3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Eval {
    /// An advantage in hundredths of a pawn.
    #[cfg_attr(feature = "serde", serde(rename = "cp", alias = "centipawns"))]
    Centipawns(i32),
    /// White mates in so many moves, or Black if it is negative. 0: the side to move is mated.
    Mate(i32),
}

/// Text that is not an evaluation.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not an evaluation")]
pub struct ParseEvalError(String);

/// Rounds to the nearest centipawn.
impl FromStr for Eval {
    type Err = ParseEvalError;

    fn from_str(text: &str) -> Result<Self, ParseEvalError> {
        let eval = match text.strip_prefix('#') {
            Some(moves) => moves.parse().ok().map(Self::Mate),
            None => text.parse::<f64>().ok().filter(|pawns| pawns.is_finite()).and_then(|pawns| {
                let centipawns = (pawns * 100.0 + 0.5_f64.copysign(pawns)) as i64;
                centipawns.try_into().ok().map(Self::Centipawns)
            }),
        };
        eval.ok_or_else(|| ParseEvalError(text.to_string()))
    }
}

impl fmt::Display for Eval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Mate(moves) => write!(f, "#{moves}"),
            Self::Centipawns(centipawns) => {
                let decimals = if centipawns % 10 == 0 { 1 } else { 2 };
                write!(f, "{:.decimals$}", f64::from(centipawns) / 100.0)
            }
        }
    }
}
