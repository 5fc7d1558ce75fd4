//! The built-in endings. Their results are embedded, as WDL files of our own making in the Syzygy
//! format. Their distances would not fit, so those are worked out when they are asked for.
//!
//! The data starts with [`MAGIC`], [`VERSION`] and the number of tables, a byte each for the last
//! two. Each table then has an entry: its material in 8 bytes, its file's length in 3 (both
//! little-endian) and its longest DTZ in 1. The files follow in the same order.

pub mod placement;
pub mod solver;

use std::{
    collections::VecDeque,
    sync::{Mutex, PoisonError},
};

use kibitzer_board::{Board, Color, Pieces};

use self::{placement::Placement, solver::Solver};
use crate::material::Material;

pub const MAGIC: &[u8; 4] = b"KZEG";
/// Changes with the data's format, or with any answer.
pub const VERSION: u8 = 1;
/// The distances of an ending without pawns take 4 MiB.
const KEPT_DISTANCE_BYTES: usize = 32 << 20;

static DATA: &[u8] = include_bytes!("../../built-in.tables");

pub struct Entry {
    pub material: Material,
    pub longest_dtz: u32,
    pub file: &'static [u8],
}

pub fn entries() -> impl Iterator<Item = Entry> {
    let (head, rest) = DATA.split_at(MAGIC.len() + 2);
    let (entries, mut files) = rest.split_at(12 * usize::from(head[MAGIC.len() + 1]));
    entries.as_chunks::<12>().0.iter().map(move |&[material @ .., a, b, c, longest_dtz]| {
        let file;
        (file, files) = files.split_at(u32::from_le_bytes([a, b, c, 0]) as usize);
        let material = Material(u64::from_le_bytes(material));
        Entry { material, longest_dtz: longest_dtz.into(), file }
    })
}

/// The built-in tables as Syzygy WDL files, with names such as `KQvKR.rtbw`. They give the same
/// results as the standard files, but are other bytes, with zeros for a checksum.
pub fn built_in_files() -> impl Iterator<Item = (String, &'static [u8])> {
    entries().map(|entry| (format!("{}.rtbw", entry.material), entry.file))
}

/// The distances that were worked out last.
#[derive(Default)]
pub struct Distances(Mutex<(Solver, Solved)>);

type Solved = VecDeque<(Placement, Vec<u8>)>;

impl Distances {
    /// The exact DTZ of a position of up to four pieces, if the side to move wins.
    #[inline(never)]
    pub fn of_win(&self, board: &Board) -> Option<i32> {
        let (placement, loser) = Placement::new(board.pieces(), board.turn());
        let (word, flip) = placement.locate();
        let plies = self.read(placement.slice(), 64 * word + (loser.index() ^ flip));
        (plies > 0).then_some(plies.into())
    }

    /// Whether the distances of these pieces are at hand.
    pub fn are_ready(&self, pieces: &Pieces, winner: Color) -> bool {
        let slice = Placement::new(pieces, winner).0.slice();
        self.0.try_lock().is_ok_and(|held| held.1.iter().any(|(known, _)| *known == slice))
    }

    pub fn prepare(&self, pieces: &Pieces, winner: Color) {
        self.read(Placement::new(pieces, winner).0.slice(), 0);
    }

    fn read(&self, slice: Placement, index: usize) -> u8 {
        let (solver, kept) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let found = kept.iter().position(|(known, _)| *known == slice).unwrap_or_else(|| {
            while kept.iter().map(|it| it.1.len()).sum::<usize>() >= KEPT_DISTANCE_BYTES {
                kept.pop_back();
            }
            kept.push_front((slice, solver.distances(slice)));
            0
        });
        kept[found].1[index]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_data_is_whole_and_small() {
        assert_eq!((&DATA[..4], DATA[4]), (&MAGIC[..], VERSION));
        assert!(entries().map(|entry| entry.material).eq(crate::material::all_up_to(4)));
        assert!(DATA.len() <= 2_500_000);
    }
}
