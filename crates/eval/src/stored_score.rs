//! A score in serde.

use serde::{Deserialize, Serialize};

use crate::Score;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Score", rename_all = "snake_case")]
pub(crate) enum StoredScore {
    // Stored files also have table wins here, and any mate in the next two. Binary formats number
    // the variants, so their order must stay.
    Cp(i32),
    Mating(u32),
    Mated(u32),
    Mate(i32),
    /// One more than the plies, so that it always has a sign.
    Table(i64),
}

impl From<Score> for StoredScore {
    fn from(score: Score) -> Self {
        match score {
            Score::Cp(centipawns) => Self::Cp(centipawns),
            Score::Mating(0) => Self::Mating(0),
            Score::Mating(_) | Score::Mated(_) => Self::Mate(score.signed_mate().unwrap_or(0)),
            Score::TableWin(plies) => Self::Table(i64::from(plies) + 1),
            Score::TableLoss(plies) => Self::Table(-i64::from(plies) - 1),
        }
    }
}

impl From<StoredScore> for Score {
    fn from(score: StoredScore) -> Self {
        match score {
            StoredScore::Cp(centipawns) => Self::from_uci_centipawns(centipawns),
            StoredScore::Mating(moves) => Self::Mating(moves),
            StoredScore::Mated(moves) => Self::Mated(moves),
            StoredScore::Mate(moves) => Self::from_signed_mate(moves),
            StoredScore::Table(ply) => {
                let plies = ply.unsigned_abs().saturating_sub(1).try_into().unwrap_or(u32::MAX);
                if ply > 0 { Self::TableWin(plies) } else { Self::TableLoss(plies) }
            }
        }
    }
}
