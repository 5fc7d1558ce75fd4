//! The positions of one step, as the features that they switch on.

use kibitzer_board::Isa;

use super::Kings;
use super::loss::{Loss, Target};
use super::mark_lists::ByView;
use crate::data::Record;

/// Sets of dense layers; the number of pieces chooses one.
pub const STACKS: usize = 8;

/// One side's view of a position. Example `i` has the views `2i` (the side to move) and `2i + 1`.
#[derive(Clone, Copy, Default)]
pub struct View {
    features: [u16; 32],
    count: u8,
    pub bucket: u8,
}

impl View {
    #[inline(always)]
    pub fn features(&self) -> &[u16] {
        &self.features[..self.count.into()]
    }

    #[inline(always)]
    fn both(record: &Record, buckets: &[u8; 64]) -> [Self; 2] {
        let mut pieces = [0; 32];
        for (piece, (square, code)) in pieces.iter_mut().zip(record.pieces()) {
            *piece = u16::from(code & 7) << 7 | u16::from(code & 8) << 3 | u16::from(square);
        }
        let mut views =
            [Self { features: pieces, count: record.piece_count() as u8, bucket: 0 }; 2];
        for ((view, king), turned) in views.iter_mut().zip(record.kings()).zip([0, 64 | 56]) {
            let mirror = if king % 8 < 4 { 7 } else { 0 };
            view.bucket = buckets[usize::from(king) % 64];
            for feature in &mut view.features {
                *feature ^= turned | mirror;
            }
        }
        views
    }
}

/// Examples in the order of their stacks.
pub struct Batch {
    pub views: Vec<View>,
    /// One for each example.
    pub targets: Vec<Target>,
    /// Where each stack's examples start, and where the last one's end.
    pub starts: [usize; STACKS + 1],
    /// The views that use each bucket, with their numbers. They are copied, to be read in order.
    pub members: Vec<Vec<(u32, View)>>,
    /// Empty unless the layout has marks.
    pub marks: ByView,
    /// For each example, the number of its record.
    order: Vec<u32>,
    bucket_by_square: [u8; 64],
}

impl Batch {
    pub fn new(kings: Kings) -> Self {
        Self {
            views: Vec::new(),
            targets: Vec::new(),
            starts: [0; STACKS + 1],
            members: vec![Vec::new(); kings.buckets()],
            marks: ByView::new(kings),
            order: Vec::new(),
            bucket_by_square: kings.bucket_by_square(),
        }
    }

    #[inline(always)]
    pub fn fill(&mut self, isa: impl Isa, records: &[Record], loss: Loss) {
        let stack = |record: &Record| (record.piece_count() - 1) / 4;
        self.starts = [0; STACKS + 1];
        for record in records {
            self.starts[stack(record) + 1] += 1;
        }
        for stack in 0..STACKS {
            self.starts[stack + 1] += self.starts[stack];
        }
        self.views.resize(2 * records.len(), View::default());
        self.targets.resize(records.len(), Target::default());
        self.order.resize(records.len(), 0);
        let mut next = self.starts;
        for (number, record) in records.iter().enumerate() {
            let place = next[stack(record)];
            next[stack(record)] += 1;
            self.views.as_chunks_mut().0[place] = View::both(record, &self.bucket_by_square);
            self.order[place] = number as u32;
            self.targets[place] = loss.target(record);
        }
        self.marks.fill(isa, self.order.iter().map(|&number| &records[number as usize]));
        self.members.iter_mut().for_each(Vec::clear);
        for (number, view) in self.views.iter().enumerate() {
            self.members[usize::from(view.bucket)].push((number as u32, *view));
        }
    }
}
