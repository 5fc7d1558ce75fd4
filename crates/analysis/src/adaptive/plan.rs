//! Which search to make next.
//!
//! A node has one price throughout. At a level of so many nodes, a position of ordinary need gets
//! that many, so a sharp game takes more than a quiet one, whatever other games there are.

use std::ops::Range;

use super::{Evidence, Model};

/// Each sweep has so many times the level of the one before, and each search at most so many times
/// the nodes that its position has had.
const GROWTH: f64 = 4.0;
/// A position is searched again only if it lacks so much of what it has had.
const WORTH_A_SEARCH: f64 = 0.5;
/// Make the level about the mean of what positions of real games get, whose spread falls as it rises.
const PRICE: f64 = 0.35;
const PRICE_POWER: f64 = 0.08;

/// The nodes that a position is worth, beside others.
pub fn need(evidence: &Evidence<'_>, ply: usize) -> f64 {
    let spread = Model::fitted().estimate(&evidence.view(ply)).spread;
    (spread * spread.sqrt()).clamp(1.0 / 24.0, 22.0)
}

/// The nodes for the next search of a position's lines, if one is worth them and so many are left.
pub fn step(
    evidence: &Evidence<'_>,
    ply: usize,
    lines: usize,
    level: f64,
    left: f64,
) -> Option<u64> {
    let (had, lines) =
        (evidence.nodes(ply), lines.min(evidence.game.positions()[ply].count_moves()));
    let lacks_lines = evidence.latest(ply).lines().count() < lines;
    let price = PRICE * libm::pow(level.clamp(4e3, 1e5), PRICE_POWER);
    let aim = level * (price * need(evidence, ply)).max(lacks_lines.into());
    // An incremental search may take twice what it is asked for.
    let nodes = (aim.min(GROWTH * had) - had).min(left / 2.0);
    (lines > 0 && nodes >= (WORTH_A_SEARCH * had).max(1.0)).then_some(nodes as u64)
}

/// The level of the next sweep, once this part of the time has gone; 0 with no deadline.
pub fn next_level(level: f64, time_spent: f64) -> f64 {
    // Time goes as the level does, so this is the level that would fill most of the rest.
    level * (0.8 / time_spent).clamp(1.1, GROWTH)
}

/// A multiple of four, which two and four cores share evenly, unless the game is very short.
pub fn segment_count(positions: usize) -> usize {
    (4 * ((positions + 40) / 80).clamp(1, 16)).min(positions.div_ceil(6))
}

/// At most `count` ranges that cover the weights in order, with sums as equal as may be.
pub fn cut(weights: &[f64], count: usize) -> Vec<Range<usize>> {
    let share = weights.iter().sum::<f64>() / count as f64;
    let (mut ranges, mut start, mut sum) = (Vec::with_capacity(count), 0, 0.0);
    for (end, pair) in (1..).zip(weights.windows(2)) {
        sum += pair[0];
        if ranges.len() + 1 < count && sum + pair[1] / 2.0 >= share * (ranges.len() + 1) as f64 {
            ranges.push(start..end);
            start = end;
        }
    }
    ranges.push(start..weights.len());
    ranges
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn segments_cover_the_game_with_even_weights() {
        assert_eq!(cut(&[1.0, 1.0, 1.0, 1.0, 4.0, 2.0, 2.0], 3), [0..4, 4..5, 5..7]);
        for positions in 1..2000 {
            let ranges = cut(&vec![1.0; positions], segment_count(positions));
            assert_eq!(ranges.len(), segment_count(positions));
            assert!(ranges.iter().all(|range| range.len().abs_diff(ranges[0].len()) <= 1));
            assert!(ranges.into_iter().flatten().eq(0..positions));
        }
    }
}
