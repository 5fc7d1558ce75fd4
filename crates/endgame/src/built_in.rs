//! The built-in endings, embedded as Syzygy files of our own making.
//!
//! The data of each kind starts with [`MAGIC`], [`VERSION`] and the number of tables, a byte each for
//! the last two. Each table then has an entry: its material in 8 bytes, its file's length in 3 (both
//! little-endian) and its longest DTZ in 1. The files follow in the same order.

use crate::{material::Material, syzygy::Kind};

pub const MAGIC: &[u8; 4] = b"KZEG";
/// Changes with the data's format, or with any answer.
pub const VERSION: u8 = 2;

static RESULTS: &[u8] = include_bytes!("../built-in.tables");
static DISTANCES: &[u8] = include_bytes!("../built-in.distances");

pub struct Entry {
    pub material: Material,
    pub longest_dtz: u32,
    pub file: &'static [u8],
}

/// Distances are exact where games come up against the fifty-move rule. Those of short endings are
/// rounded as in the standard files, which makes them a third smaller.
pub fn has_exact_distances(material: Material, longest_dtz: u32) -> bool {
    longest_dtz >= 32 || material.pieces().count() == 3
}

pub fn entries(kind: Kind) -> impl Iterator<Item = Entry> {
    let data = if kind == Kind::Wdl { RESULTS } else { DISTANCES };
    let (head, rest) = data.split_at(MAGIC.len() + 2);
    let (entries, mut files) = rest.split_at(12 * usize::from(head[MAGIC.len() + 1]));
    entries.as_chunks::<12>().0.iter().map(move |&[material @ .., a, b, c, longest_dtz]| {
        let file;
        (file, files) = files.split_at(u32::from_le_bytes([a, b, c, 0]) as usize);
        let material = Material(u64::from_le_bytes(material));
        Entry { material, longest_dtz: longest_dtz.into(), file }
    })
}

/// The built-in results as Syzygy WDL files, with names such as `KQvKR.rtbw`. They give the same
/// results as the standard files, but are other bytes, with zeros for a checksum.
pub fn built_in_files() -> impl Iterator<Item = (String, &'static [u8])> {
    entries(Kind::Wdl).map(|entry| (format!("{}.rtbw", entry.material), entry.file))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_data_is_whole_and_small() {
        for (kind, data) in [(Kind::Wdl, RESULTS), (Kind::Dtz, DISTANCES)] {
            assert_eq!((&data[..4], data[4]), (&MAGIC[..], VERSION));
            assert!(entries(kind).map(|entry| entry.material).eq(crate::material::all_up_to(4)));
        }
        assert!(RESULTS.len() + DISTANCES.len() <= 4_500_000);
    }
}
