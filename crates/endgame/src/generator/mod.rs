//! Makes the built-in tables: solves each ending, and writes it as a Syzygy WDL file.

mod compress;
mod values;

use kibitzer_board::{Color, Piece};

use self::{
    compress::Compressed,
    values::{Arranged, Values},
};
use crate::{
    built_in::{MAGIC, VERSION, solver::Solver},
    material::{self, Material},
    syzygy::Kind,
};

/// Makes the data of the built-in tables from the rules alone, the same on every machine. Tells
/// `progress` the name and the size of each table.
pub fn generate(mut progress: impl FnMut(&str, usize)) -> Vec<u8> {
    let (materials, mut solver) = (material::all_up_to(4), Solver::default());
    let mut data = [&MAGIC[..], &[VERSION, materials.len() as u8]].concat();
    let mut files = Vec::new();
    for material in materials {
        let (file, longest_dtz) = make_file(material, &mut solver);
        progress(&material.to_string(), file.len());
        data.extend(material.0.to_le_bytes());
        data.extend(&(file.len() as u32).to_le_bytes()[..3]);
        data.push(longest_dtz);
        files.extend(file);
    }
    [data, files].concat()
}

/// An ending's file and its longest DTZ.
fn make_file(material: Material, solver: &mut Solver) -> (Vec<u8>, u8) {
    let turns = &Color::ALL[..if material.is_symmetric() { 1 } else { 2 }];
    let mut file = Kind::Wdl.signature(material).to_vec();
    let (mut subtables, mut longest_dtz) = (Vec::new(), 0);
    for column in 0..if material.sides_with_pawns() > 0 { 4 } else { 1 } {
        let mut record = Vec::new();
        for turn in turns {
            let values = Values::solve(material, column, *turn, solver);
            longest_dtz = longest_dtz.max(values.longest_dtz);
            let Arranged { list, places, values } = values.arrange();
            let code = |piece: Piece| 8 * piece.color().index() + piece.role().index() + 1;
            record.resize(places.len() + list.len(), 0);
            for (byte, nibble) in
                record.iter_mut().zip(places.into_iter().chain(list.into_iter().map(code)))
            {
                *byte |= (nibble as u8) << (4 * turn.index());
            }
            subtables.push(Compressed::new(values));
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
        for entry in crate::built_in::entries().take(5) {
            let (file, longest_dtz) = make_file(entry.material, &mut solver);
            assert!(file == entry.file, "{}", entry.material);
            assert_eq!(u32::from(longest_dtz), entry.longest_dtz);
        }
    }
}
