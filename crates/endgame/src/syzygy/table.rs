//! A whole file: its header, and the choice of a subtable.

use kibitzer_board::{Board, Color, Piece, Role};
use kibitzer_eval::TableWdl;

use super::{
    Cursor, Fault, Source,
    arrangement::Arrangement,
    ensure,
    source::{FileReader, LargeFile},
    subtable::{Blocks, Subtable, Values},
};
use crate::material::Material;

/// Eight subtables' symbols take less than 100 kB, and the maps a few more.
const LONGEST_HEAD: usize = 256 << 10;

/// What a table holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Results.
    Wdl,
    /// Distances to zeroing.
    Dtz,
}

impl Kind {
    /// The first five bytes of a file.
    pub(crate) fn signature(self, material: Material) -> [u8; 5] {
        let kind = (material.pieces().count() as u8) << 4
            | u8::from(material.sides_with_pawns() > 0) << 1
            | u8::from(!material.is_symmetric());
        match self {
            Self::Wdl => [0x71, 0xE8, 0x23, 0x5D, kind],
            Self::Dtz => [0xD7, 0x66, 0x0C, 0xA5, kind],
        }
    }
}

pub struct Table {
    source: Source,
    /// By column, and then by the side to move if there are two `sides`.
    subtables: Vec<Subtable>,
    sides: usize,
    symmetric: bool,
    leading_pawns: Option<Piece>,
}

impl Table {
    pub fn read(source: Source, material: Material, kind: Kind) -> Result<Self, Fault> {
        let bytes = source.start(LONGEST_HEAD)?;
        let head = &mut Cursor { bytes: &bytes, at: 0 };
        let signature = kind.signature(material);
        ensure(head.take(4)? == &signature[..4], "it does not start as its kind of file does")?;
        ensure(head.take(1)? == &signature[4..], "its pieces are not those of its name")?;

        let symmetric = material.is_symmetric();
        let sides = if kind == Kind::Wdl && !symmetric { 2 } else { 1 };
        let arrangements = read_arrangements(head, material, sides)?;
        let leading_pawns = arrangements[0].leading_pawns();
        let agree = arrangements.iter().all(|it| it.leading_pawns() == leading_pawns);
        ensure(agree, "its pieces are out of order")?;
        head.align();
        let read = |arrangement| Subtable::read(head, arrangement, kind == Kind::Dtz);
        let mut subtables = arrangements.into_iter().map(read).collect::<Result<Vec<_>, _>>()?;
        subtables.iter_mut().try_for_each(|subtable| subtable.read_maps(head))?;
        head.align();
        lay_out(&mut subtables, head.at as u64, &source)?;
        Ok(Self { source, subtables, sides, symmetric, leading_pawns })
    }

    /// The stored WDL. `swapped` says that Black has the pieces named first.
    #[inline(always)]
    pub fn wdl(&self, board: &Board, swapped: bool) -> Result<TableWdl, Fault> {
        let (subtable, _, swapped) = self.choose(board, swapped);
        match TableWdl::ALL.get(usize::from(self.value(subtable, board, swapped)?)) {
            Some(&wdl) => Ok(wdl),
            None => Err(Fault::Damaged("a value is no result")),
        }
    }

    /// The size of the stored DTZ; `None` if only the other side's is stored.
    #[inline(always)]
    pub fn distance(
        &self,
        board: &Board,
        swapped: bool,
        wdl: TableWdl,
    ) -> Result<Option<i32>, Fault> {
        let (subtable, turn, swapped) = self.choose(board, swapped);
        if !self.symmetric && subtable.turn() != turn {
            return Ok(None);
        }
        subtable.distance(self.value(subtable, board, swapped)?, wdl).map(Some)
    }

    /// The subtable, the side to move in it, and whether the colours are swapped for it.
    #[inline(always)]
    fn choose(&self, board: &Board, swapped: bool) -> (&Subtable, Color, bool) {
        let swapped = if self.symmetric { board.turn() == Color::Black } else { swapped };
        let turn = swap(board.turn(), swapped);
        let column = self.leading_pawns.map_or(0, |pawn| {
            let pawns = board.pieces().of(swap(pawn.color(), swapped), Role::Pawn);
            Arrangement::column(pawns, 56 * usize::from(swapped))
        });
        (&self.subtables[column * self.sides + (turn.index() & (self.sides - 1))], turn, swapped)
    }

    #[inline(always)]
    fn value(&self, subtable: &Subtable, board: &Board, swapped: bool) -> Result<u16, Fault> {
        let blocks = match &subtable.values {
            Values::Constant(value) => return Ok(*value),
            Values::Compressed(blocks) => blocks,
        };
        let squares_of = |it: Piece| board.pieces().of(swap(it.color(), swapped), it.role());
        let index = subtable.arrangement.index(squares_of, 56 * usize::from(swapped));
        match &self.source {
            Source::Memory(bytes) => blocks.value(&mut &**bytes, index),
            Source::File(file) => value_in_file(blocks, file, index),
        }
    }
}

/// Out of line, so that its buffer is not part of every probe's stack frame.
#[inline(never)]
fn value_in_file(blocks: &Blocks, file: &LargeFile, index: u64) -> Result<u16, Fault> {
    blocks.value(&mut FileReader::new(file)?, index)
}

#[inline(always)]
fn swap(color: Color, swapped: bool) -> Color {
    Color::ALL[color.index() ^ usize::from(swapped)]
}

fn read_arrangements(
    head: &mut Cursor<'_>,
    material: Material,
    sides: usize,
) -> Result<Vec<Arrangement>, Fault> {
    let mut arrangements = Vec::new();
    for column in 0..if material.sides_with_pawns() > 0 { 4 } else { 1 } {
        let places = head.take(material.sides_with_pawns().max(1))?;
        let pieces = head.take(material.pieces().count())?;
        for side in 0..sides {
            let nibble = |byte: &u8| usize::from(byte >> (4 * side) & 15);
            let piece = |code: usize| {
                Some(Piece::new(Color::ALL[code / 8], *Role::ALL.get((code % 8).checked_sub(1)?)?))
            };
            let list: Vec<_> = pieces.iter().map(nibble).filter_map(piece).collect();
            let places: Vec<_> = places.iter().map(nibble).collect();
            arrangements.push(Arrangement::new(material, &list, &places, column)?);
        }
    }
    Ok(arrangements)
}

/// Finds where each subtable's parts start, and checks that together they fill the file.
fn lay_out(subtables: &mut [Subtable], mut at: u64, source: &Source) -> Result<(), Fault> {
    let mut compressed = Vec::new();
    for subtable in subtables {
        if let Values::Compressed(blocks) = &mut subtable.values {
            compressed.push(blocks);
        }
    }
    for (part, alignment) in [1, 1, 64].into_iter().enumerate() {
        for blocks in &mut compressed {
            blocks.starts[part] = at.next_multiple_of(alignment);
            at = blocks.starts[part] + blocks.lengths()[part];
        }
    }
    let checksum = 16;
    ensure(at.next_multiple_of(64) + checksum == source.length(), "it has the wrong length")?;
    match source {
        Source::Memory(bytes) => compressed.iter().try_for_each(|blocks| blocks.verify(bytes)),
        Source::File(_) => Ok(()),
    }
}
