//! The stored form of a report, field by field.

use std::{borrow::Cow, fmt};

use kibitzer_analysis::review::{Judgement, Summary};
use kibitzer_board::{Game, Tags, UciMove};
use kibitzer_eval::{Score, TableWdl};
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{MapAccess, Visitor},
};

use crate::Provenance;

/// All that another version is sure to have.
#[derive(Deserialize)]
pub(super) struct Versioned {
    pub version: u32,
}

/// What is read back of [`Stored`]. Flattening would be slow, and hold a second copy of it all.
#[derive(Deserialize)]
pub(super) struct Loaded {
    pub version: u32,
    pub game: u64,
    #[serde(deserialize_with = "read_tags")]
    pub tags: Tags,
    pub moves: Vec<Uci>,
    pub provenance: Option<Provenance>,
    pub notes: Option<Game>,
    pub nodes: u64,
    pub positions: Vec<StoredPosition>,
    pub variations: Option<Vec<LoadedNode>>,
}

#[derive(Deserialize)]
pub(super) struct LoadedNode {
    pub position: StoredPosition,
}

/// One object.
#[derive(Serialize)]
pub(super) struct Stored {
    #[serde(flatten)]
    pub game: StoredGame,
    #[serde(flatten)]
    pub details: StoredDetails,
    #[serde(flatten)]
    pub analysis: Option<StoredAnalysis>,
}

/// What is known before the game is analysed.
#[derive(Serialize)]
pub(super) struct StoredGame {
    pub version: u32,
    pub game: u64,
    #[serde(serialize_with = "write_tags")]
    pub tags: Tags,
    pub moves: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provenance: Option<Provenance>,
}

/// The fields between those of [`StoredGame`] and the analysis.
#[derive(Serialize)]
pub(super) struct StoredDetails {
    pub san: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub clocks: Vec<Option<f64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opening: Option<StoredOpening>,
    /// The game without its tags, if it has more than moves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notes: Option<Game>,
}

#[derive(Serialize)]
pub(super) struct StoredOpening {
    pub eco: &'static str,
    pub name: &'static str,
}

/// The fields that follow those of [`StoredGame`] in the same object.
#[derive(Serialize)]
pub(super) struct StoredAnalysis {
    pub nodes: u64,
    pub positions: Vec<StoredPosition>,
    pub review: StoredReview,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variations: Option<Vec<StoredNode>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub holes: Option<Vec<StoredHole>>,
}

/// A move of a variation, with the position after it.
#[derive(Serialize)]
pub(super) struct StoredNode {
    pub path: Vec<(usize, usize)>,
    pub index: usize,
    pub san: String,
    pub position: StoredPosition,
    pub review: StoredMove,
}

#[derive(Serialize)]
pub(super) struct StoredHole {
    pub line: String,
    pub better: String,
    pub judgement: &'static str,
    pub points: f64,
}

#[derive(Serialize)]
pub(super) struct StoredReview {
    pub white: StoredSummary,
    pub black: StoredSummary,
    pub moves: Vec<StoredMove>,
}

#[derive(Serialize)]
pub(crate) struct StoredMove {
    pub judgement: &'static str,
    pub accuracy: Option<f64>,
    pub loss: Option<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub better: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refutation: Option<String>,
}

#[derive(Serialize)]
pub(crate) struct StoredSummary {
    accuracy: Option<f64>,
    acpl: Option<u64>,
    excellent: u64,
    good: u64,
    inaccuracy: u64,
    mistake: u64,
    blunder: u64,
}

impl From<&Summary> for StoredSummary {
    fn from(summary: &Summary) -> Self {
        let [excellent, good, inaccuracy, mistake, blunder] =
            Judgement::ALL.map(|judgement| summary.count(judgement));
        let (accuracy, acpl) =
            (summary.accuracy().map(thousandths), summary.average_centipawn_loss());
        Self { accuracy, acpl, excellent, good, inaccuracy, mistake, blunder }
    }
}

pub(crate) fn thousandths(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredPosition {
    pub ply: usize,
    pub fen: String,
    // The fields of the best `StoredLine`.
    pub score: Score,
    pub wdl: [u16; 3],
    pub best: Option<Uci>,
    pub pv: Vec<Uci>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub alternatives: Vec<StoredLine>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub second_score: Option<Score>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exact: Option<TableWdl>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub book: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub doubts_mate: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredLine {
    pub score: Score,
    pub wdl: [u16; 3],
    pub best: Option<Uci>,
    pub pv: Vec<Uci>,
}

/// A move as text, which takes no allocation. It is `None` if the text is no move.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Uci(pub Option<UciMove>);

impl Serialize for Uci {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0.unwrap_or(UciMove::Null))
    }
}

impl<'de> Deserialize<'de> for Uci {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

        Ok(Self(Text::deserialize(deserializer)?.0.parse().ok()))
    }
}

fn write_tags<S: Serializer>(tags: &Tags, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(tags.iter())
}

/// Keeps the order, which a map would lose.
fn read_tags<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Tags, D::Error> {
    struct InOrder;

    impl<'de> Visitor<'de> for InOrder {
        type Value = Tags;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object of tags")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Tags, A::Error> {
            std::iter::from_fn(|| map.next_entry::<String, String>().transpose()).collect()
        }
    }

    deserializer.deserialize_map(InOrder)
}
