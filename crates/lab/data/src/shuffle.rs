//! An endless shuffled stream of training records, in bounded memory.

use kibitzer_eval::Random;

use crate::parallel::share;
use crate::{DataError, DataSet, Record, Split};

/// Records that are read together. Neighbours are much alike, so this is small.
const BLOCK: u64 = 32;
/// Blocks that are mixed in memory, by one thread: 16 MiB of them.
const PART_BLOCKS: u64 = 1 << 14;
/// A window's parts. Its records are drawn from each in turn.
const PARTS: u64 = 4;

/// The training records of a [`DataSet`] in random order, again and again.
///
/// Each epoch shuffles the blocks, and each window of blocks is shuffled again record by record.
/// Any place in the stream follows from the seed, so a resumed run needs only a count.
#[derive(Debug)]
pub struct Shuffled {
    data: DataSet,
    seed: u64,
    count: u64,
    /// An epoch, and the order of its blocks.
    order: Option<(u64, Vec<u32>)>,
    /// The place in the stream at which the window starts.
    start: u64,
    parts: Vec<Vec<Record>>,
}

impl Shuffled {
    /// The seed decides the order.
    pub fn new(data: DataSet, seed: u64) -> Self {
        Self {
            count: data.count(Split::Training),
            data,
            seed,
            order: None,
            start: 0,
            parts: Vec::new(),
        }
    }

    /// Replaces `batch` with the `length` records from place `first` on, on so many threads. It
    /// stays empty if there are no training records.
    pub fn read(
        &mut self,
        first: u64,
        length: usize,
        jobs: usize,
        batch: &mut Vec<Record>,
    ) -> Result<(), DataError> {
        batch.clear();
        while batch.len() < length && self.count > 0 {
            let place = first + batch.len() as u64;
            let held: usize = self.parts.iter().map(Vec::len).sum();
            let Some(offset) = place.checked_sub(self.start).filter(|&it| it < held as u64) else {
                self.load(place, jobs)?;
                continue;
            };
            let offsets = (offset as usize..held).take(length - batch.len());
            let parts = PARTS as usize;
            batch.extend(offsets.map(|offset| self.parts[offset % parts][offset / parts]));
        }
        Ok(())
    }

    /// Loads the window that holds `place`. An epoch is a whole number of blocks: the last one
    /// runs on into the first records.
    fn load(&mut self, place: u64, jobs: usize) -> Result<(), DataError> {
        let blocks = self.count.div_ceil(BLOCK).next_multiple_of(PARTS);
        let (epoch, block) = (place / BLOCK / blocks, place / BLOCK % blocks);
        if self.order.as_ref().is_none_or(|(known, _)| *known != epoch) {
            let mut order: Vec<u32> = (0..blocks as u32).collect();
            Random::stream(self.seed, epoch).shuffle(&mut order);
            self.order = Some((epoch, order));
        }
        let first = block - block % (PARTS * PART_BLOCKS);
        let order = self.order.as_ref().map_or(&[][..], |(_, order)| order);
        let window = &order[first as usize..blocks.min(first + PARTS * PART_BLOCKS) as usize];
        self.start = (epoch * blocks + first) * BLOCK;

        let mut parts = std::mem::take(&mut self.parts);
        parts.resize(PARTS as usize, Vec::new());
        let mut results: Vec<_> = parts.iter().map(|_| Ok(())).collect();
        let tasks = window.chunks(window.len() / parts.len()).zip(&mut parts).zip(&mut results);
        share(
            &mut vec![(); jobs.clamp(1, PARTS as usize)],
            tasks.zip(self.start..),
            |(), (((blocks, part), result), stream)| {
                *result = self.read_blocks(blocks, part);
                Random::stream(!self.seed, stream).shuffle(part);
            },
        );
        results.into_iter().collect::<Result<(), _>>()?;
        self.parts = parts;
        Ok(())
    }

    fn read_blocks(&self, blocks: &[u32], records: &mut Vec<Record>) -> Result<(), DataError> {
        records.clear();
        for &block in blocks {
            let (mut next, mut missing) = (u64::from(block) * BLOCK % self.count, BLOCK);
            while missing > 0 {
                let end = self.count.min(next + missing);
                self.data.read(Split::Training, next..end, records)?;
                (next, missing) = (0, missing - (end - next));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use kibitzer_board::{Outcome, Position};

    use super::*;

    #[test]
    fn each_epoch_has_every_record_in_a_new_order() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let record = |label| Record::new(&Position::start(), label, Outcome::Draw).to_bytes();
        std::fs::write(&file, (0..1000).flat_map(record).collect::<Vec<_>>()).unwrap();
        let labels = |first, length, jobs| {
            let mut batch = Vec::new();
            let mut stream = Shuffled::new(DataSet::open([&file]).unwrap(), 5);
            stream.read(first, length, jobs, &mut batch).unwrap();
            batch.iter().map(Record::centipawns).collect::<Vec<_>>()
        };
        let all = labels(0, 2048, 1);
        assert_ne!(all[..1024], all[1024..]);
        for epoch in all.chunks(1024) {
            assert!((0..1000).all(|label| epoch.contains(&label)));
        }
        assert_eq!(labels(900, 300, 3), all[900..1200]);
    }
}
