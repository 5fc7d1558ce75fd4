//! The marks of a batch, by view for the way forward and by row for the way back.

use kibitzer_board::Isa;
use kibitzer_nnue::MarkRows;

use super::Kings;
use crate::data::Record;

/// The most views whose slopes are summed together. A slice of them fits the second-level cache.
pub const BLOCK: usize = 4096;

/// Lists that lie end to end.
#[derive(Clone, Default)]
pub struct Lists<T> {
    items: Vec<T>,
    /// Where each starts, and where the last ends.
    starts: Vec<u32>,
}

impl<T> Lists<T> {
    #[inline(always)]
    pub fn get(&self, number: usize) -> &[T] {
        &self.items[self.starts[number] as usize..self.starts[number + 1] as usize]
    }
}

/// The rows of each view.
pub struct ByView {
    finder: Option<MarkRows>,
    pub rows: Lists<u32>,
}

impl ByView {
    pub fn new(kings: Kings) -> Self {
        Self { finder: MarkRows::new(kings.family()), rows: Lists::default() }
    }

    /// Takes the examples in their order.
    #[inline(always)]
    pub fn fill<'a>(&mut self, isa: impl Isa, records: impl Iterator<Item = &'a Record>) {
        let Some(finder) = &mut self.finder else { return };
        let Lists { items, starts } = &mut self.rows;
        items.clear();
        starts.clear();
        starts.push(0);
        for record in records {
            for rows in finder.of(isa, &record.snapshot()) {
                items.extend_from_slice(rows);
                starts.push(items.len() as u32);
            }
        }
    }
}

/// Some views, and which of them have each row.
#[derive(Clone, Default)]
pub struct Block {
    pub views: Vec<u32>,
    /// Places in `views`.
    pub by_row: Lists<u16>,
}

impl Block {
    /// A counting sort.
    pub fn fill(&mut self, views: &[u32], by_view: &ByView, row_count: usize) {
        views.clone_into(&mut self.views);
        let Lists { items, starts } = &mut self.by_row;
        starts.clear();
        starts.resize(row_count + 1, 0);
        let (next, mut total) = (&mut starts[1..], 0);
        for &view in views {
            by_view.rows.get(view as usize).iter().for_each(|&row| next[row as usize] += 1);
        }
        // Each row's count becomes its start, and filling moves that on to the start of the next.
        for next in &mut *next {
            (*next, total) = (total, total + *next);
        }
        items.resize(total as usize, 0);
        let items = &mut items[..];
        for (place, &view) in views.iter().enumerate() {
            for &row in by_view.rows.get(view as usize) {
                let next = &mut next[row as usize];
                items[*next as usize] = place as u16;
                *next += 1;
            }
        }
    }
}
