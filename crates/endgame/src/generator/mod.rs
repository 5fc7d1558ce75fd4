//! Makes the built-in tables: solves each ending, and writes it as a Syzygy file.

mod compress;
mod parse;
mod placement;
mod solver;
mod values;

use kibitzer_board::{Color, Piece};

use self::{
    compress::Compressed,
    solver::Solver,
    values::{Arranged, Values},
};
use crate::{
    built_in::{MAGIC, VERSION, has_exact_distances},
    material::{self, Material},
    syzygy::{
        Kind,
        subtable::{BLACK_TO_MOVE, LOSSES_IN_PLIES, WINS_IN_PLIES},
    },
};

/// How often distances are picked again. More gains little.
const ROUNDS: usize = 3;

/// Makes the built-in results or distances from the rules alone, the same on every machine. Tells
/// `progress` the name and the size of each table.
pub fn generate(kind: Kind, mut progress: impl FnMut(&str, usize)) -> Vec<u8> {
    let (materials, mut solver) = (material::all_up_to(4), Solver::default());
    let mut data = [&MAGIC[..], &[VERSION, materials.len() as u8]].concat();
    let mut files = Vec::new();
    for material in materials {
        let (file, longest_dtz) = make_file(kind, material, &mut solver);
        progress(&material.to_string(), file.len());
        data.extend(material.0.to_le_bytes());
        data.extend(&(file.len() as u32).to_le_bytes()[..3]);
        data.push(longest_dtz);
        files.extend(file);
    }
    [data, files].concat()
}

/// An ending's file and its longest DTZ.
fn make_file(kind: Kind, material: Material, solver: &mut Solver) -> (Vec<u8>, u8) {
    let turns = &Color::ALL[..if material.is_symmetric() { 1 } else { 2 }];
    let solve = |column| {
        Vec::from_iter(
            turns.iter().map(|&turn| Values::solve(kind, material, column, turn, solver)),
        )
    };
    let columns =
        Vec::from_iter((0..if material.sides_with_pawns() > 0 { 4 } else { 1 }).map(solve));
    let longest_dtz = columns.iter().flatten().map(|values| values.longest_dtz).max().unwrap_or(0);
    let is_exact = has_exact_distances(material, longest_dtz.into());

    let (mut file, mut subtables) = (kind.signature(material).to_vec(), Vec::new());
    for mut sides in columns {
        if kind == Kind::Dtz && !is_exact {
            sides.iter_mut().for_each(Values::round);
        }
        let mut sides = Vec::from_iter(sides.iter().map(Values::arrange).zip(turns));
        if kind == Kind::Dtz {
            // A probe works out the other side's distances.
            sides.sort_by_cached_key(|(side, _)| Compressed::new(&side.allowed, kind, 0).size());
            sides.truncate(1);
        }
        let mut record = Vec::new();
        for (side, (Arranged { list, places, allowed }, &turn)) in sides.into_iter().enumerate() {
            let code = |piece: Piece| 8 * piece.color().index() + piece.role().index() + 1;
            record.resize(places.len() + list.len(), 0);
            for (byte, nibble) in
                record.iter_mut().zip(places.into_iter().chain(list.into_iter().map(code)))
            {
                *byte |= (nibble as u8) << (4 * side);
            }
            let mut compressed =
                Compressed::new(&allowed, kind, if kind == Kind::Dtz { ROUNDS } else { 0 });
            if kind == Kind::Dtz {
                compressed.parts[0][0] |= (u8::from(turn == Color::Black) * BLACK_TO_MOVE)
                    | (u8::from(is_exact) * (WINS_IN_PLIES | LOSSES_IN_PLIES));
            }
            subtables.push(compressed);
        }
        file.extend(record);
    }
    for (part, alignment) in [2, 1, 1, 64].into_iter().enumerate() {
        for subtable in &subtables {
            file.resize(file.len().next_multiple_of(alignment), 0);
            file.extend(&subtable.parts[part]);
        }
    }
    let checksum = 16;
    file.resize(file.len().next_multiple_of(64) + checksum, 0);
    (file, longest_dtz)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_three_piece_tables_come_out_as_they_are_stored() {
        let mut solver = Solver::default();
        let first = |kind| crate::built_in::entries(kind).take(5).map(move |entry| (kind, entry));
        for (kind, entry) in first(Kind::Wdl).chain(first(Kind::Dtz)) {
            let (file, longest_dtz) = make_file(kind, entry.material, &mut solver);
            assert!(file == entry.file, "{}", entry.material);
            assert_eq!(u32::from(longest_dtz), entry.longest_dtz);
        }
    }
}
