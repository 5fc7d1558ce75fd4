//! The stored form of a report, field by field.

use std::fmt;

use kibitzer_board::Tags;
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{MapAccess, Visitor},
};

/// Read first, as another version may have other fields.
#[derive(Deserialize)]
pub(super) struct Versioned {
    pub version: u32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredGame {
    pub version: u32,
    pub game: u64,
    #[serde(serialize_with = "write_tags", deserialize_with = "read_tags")]
    pub tags: Tags,
    pub moves: Vec<String>,
    pub nodes: u64,
    pub positions: Vec<StoredPosition>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredPosition {
    pub ply: usize,
    pub fen: String,
    #[serde(flatten)]
    pub line: StoredLine,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub alternatives: Vec<StoredLine>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredLine {
    pub score: StoredScore,
    pub wdl: [u16; 3],
    pub best: Option<String>,
    pub pv: Vec<String>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum StoredScore {
    Cp(i32),
    Mate(i32),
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
