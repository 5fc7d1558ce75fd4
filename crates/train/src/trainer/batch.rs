//! The positions of one step, as the features that they switch on.

use crate::data::Record;
use crate::metrics::expectation;

/// Sets of dense layers; the number of pieces chooses one.
pub const STACKS: usize = 8;
/// Squares of the own king, mirrored onto one half of the board.
pub const BUCKETS: usize = 32;
/// Features in each bucket: a piece on a square, with both kings on one plane.
pub const FEATURES: usize = 704;
const KING_PLANE: usize = 640;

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
    fn both(record: &Record) -> [Self; 2] {
        // 128 times the role, 64 if it is the opponent's, and the square.
        let mut pieces = [0; 32];
        for (piece, (square, code)) in pieces.iter_mut().zip(record.pieces()) {
            *piece = u16::from(code & 7) << 7 | u16::from(code & 8) << 3 | u16::from(square);
        }
        let mut views =
            [Self { features: pieces, count: record.piece_count() as u8, bucket: 0 }; 2];
        for ((view, king), turned) in views.iter_mut().zip(record.kings()).zip([0, 64 | 56]) {
            let mirror = if king % 8 < 4 { 7 } else { 0 };
            let king = (king ^ mirror) % 64;
            view.bucket = 4 * (7 - king / 8) + 7 - king % 8;
            for feature in &mut view.features {
                *feature ^= turned | u16::from(mirror);
                *feature -= if *feature >= FEATURES as u16 { 64 } else { 0 };
            }
        }
        views
    }
}

/// The feature that is on in every view of a bucket: the own king.
#[inline(always)]
pub fn own_king(bucket: usize) -> usize {
    KING_PLANE + 8 * (7 - bucket / 4) + 7 - bucket % 4
}

/// Whether any position can switch a feature on.
pub fn is_possible(bucket: usize, feature: usize) -> bool {
    let (square, is_pawn) = (feature % 64, feature < 128);
    let on_own_king = square == own_king(bucket) % 64 && feature < KING_PLANE;
    !on_own_king && (!is_pawn || (8..56).contains(&square))
}

/// Examples in the order of their stacks.
#[derive(Default)]
pub struct Batch {
    pub views: Vec<View>,
    /// For each example, the expected result to aim for.
    pub targets: Vec<f32>,
    /// Where each stack's examples start, and where the last one's end.
    pub starts: [usize; STACKS + 1],
    /// The views that use each bucket, with their numbers. They are copied, to be read in order.
    pub members: [Vec<(u32, View)>; BUCKETS],
}

impl Batch {
    #[inline(always)]
    pub fn fill(&mut self, records: &[Record], result_weight: f32) {
        let stack = |record: &Record| (record.piece_count() - 1) / 4;
        self.starts = [0; STACKS + 1];
        for record in records {
            self.starts[stack(record) + 1] += 1;
        }
        for stack in 0..STACKS {
            self.starts[stack + 1] += self.starts[stack];
        }
        self.views.resize(2 * records.len(), View::default());
        self.targets.resize(records.len(), 0.0);
        let mut next = self.starts;
        for record in records {
            let place = next[stack(record)];
            next[stack(record)] += 1;
            self.views.as_chunks_mut().0[place] = View::both(record);
            let score = expectation(record.centipawns().into());
            let result = f32::from(record.result() as u8) / 2.0;
            self.targets[place] = score + result_weight * (result - score);
        }
        self.members.iter_mut().for_each(Vec::clear);
        for (number, view) in self.views.iter().enumerate() {
            self.members[usize::from(view.bucket)].push((number as u32, *view));
        }
    }
}
