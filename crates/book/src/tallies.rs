//! Counts for millions of moves. A hash table would wait for memory at each.

/// What the games say of one move in one position.
#[derive(Clone, Copy, Debug)]
pub struct Tally {
    pub key: u64,
    pub raw_move: u16,
    /// It stops at its maximum.
    pub games: u32,
    pub weight: u64,
}

/// A bucket holds the keys that start with its number, and is small enough to sort in the cache.
const BUCKET_BITS: u32 = 9;
/// A bucket is added up only once it has so many.
const LEAST_TO_SUM: usize = 4096;

#[derive(Clone, Debug)]
pub struct Tallies(Vec<Vec<Tally>>);

impl Tallies {
    pub fn new() -> Self {
        Self(vec![Vec::new(); 1 << BUCKET_BITS])
    }

    #[inline]
    pub fn add(&mut self, tally: Tally) {
        let bucket = &mut self.0[(tally.key >> (64 - BUCKET_BITS)) as usize];
        if bucket.len() == bucket.capacity() && bucket.len() >= LEAST_TO_SUM {
            sum(bucket);
            bucket.reserve_exact(bucket.len());
        }
        bucket.push(tally);
    }

    /// The totals, in parts that follow each other in the order of keys and moves.
    pub fn totals(&self) -> impl Iterator<Item = Vec<Tally>> {
        self.0.iter().cloned().map(|mut bucket| {
            sum(&mut bucket);
            bucket
        })
    }
}

fn sum(tallies: &mut Vec<Tally>) {
    tallies.sort_unstable_by_key(|tally| u128::from(tally.key) << 16 | u128::from(tally.raw_move));
    tallies.dedup_by(|next, kept| {
        let is_same = (next.key, next.raw_move) == (kept.key, kept.raw_move);
        if is_same {
            (kept.games, kept.weight) =
                (kept.games.saturating_add(next.games), kept.weight + next.weight);
        }
        is_same
    });
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn the_totals_are_those_of_a_map() {
        let (mut tallies, mut map) = (Tallies::new(), BTreeMap::new());
        let mut random = kibitzer_eval::Random::new(1);
        for weight in 0..50_000 {
            let (key, raw_move) = (random.bits() & (1 << 63 | 0xfff), random.below(3) as u16);
            tallies.add(Tally { key, raw_move, games: 1, weight });
            let total = map.entry((key, raw_move)).or_insert((0, 0));
            *total = (total.0 + 1, total.1 + weight);
        }
        let totals = tallies.totals().flatten();
        assert!(totals.map(|it| ((it.key, it.raw_move), (it.games, it.weight))).eq(map));
    }
}
