//! Accumulator updates: sums stay in registers while several rows go by.

use crate::vector::Vector;
use crate::{Rows, prefetch};

/// A table element that widens to a 16-bit lane.
trait Weight: Copy + Into<i16> {
    /// Reads one element for each lane.
    unsafe fn load<V: Vector>(from: *const Self) -> V;
}

impl Weight for i16 {
    #[inline(always)]
    unsafe fn load<V: Vector>(from: *const Self) -> V {
        // SAFETY: the caller vouches for the pointer.
        unsafe { V::load(from.cast()) }
    }
}

impl Weight for i8 {
    #[inline(always)]
    unsafe fn load<V: Vector>(from: *const Self) -> V {
        // SAFETY: the caller vouches for the pointer.
        unsafe { V::load_widened(from) }
    }
}

/// Accumulators of `width` sums each, which are either the same or disjoint.
#[derive(Clone, Copy)]
struct Sums {
    target: *mut i16,
    source: *const i16,
    width: usize,
}

#[inline(always)]
pub(crate) unsafe fn update<V: Vector>(
    target: &mut [i16],
    source: Option<&[i16]>,
    wide: &Rows<i16>,
    narrow: &Rows<i8>,
) {
    let width = target.len();
    assert!(source.is_none_or(|source| source.len() == width), "accumulator length");
    let target = target.as_mut_ptr();
    let wide = &mut { *wide };
    let mut sums =
        Sums { target, source: source.map_or(target.cast_const(), <[i16]>::as_ptr), width };

    // SAFETY: both accumulators have `width` sums, and `Rows::row` checks each row that is used.
    unsafe {
        if width.is_multiple_of(2 * V::BYTES) {
            stream_groups::<V>(&mut sums, wide);
            if narrow.is_empty() && stream_few::<V>(sums, wide) {
                return;
            }
        }
        let mut done = 0;
        if V::REGISTERS > 16 {
            done = tiles::<V, 16>(sums, wide, narrow, done);
        }
        done = tiles::<V, 8>(sums, wide, narrow, done);
        done = tiles::<V, 4>(sums, wide, narrow, done);
        done = tiles::<V, 1>(sums, wide, narrow, done);
        for i in done..width {
            let change = column(wide, width, i).wrapping_add(column(narrow, width, i));
            *sums.target.add(i) = (*sums.source.add(i)).wrapping_add(change);
        }
    }
}

fn column<T: Weight>(rows: &Rows<T>, width: usize, i: usize) -> i16 {
    let total = |list: &[u32]| {
        list.iter().fold(0i16, |sum, &index| sum.wrapping_add(rows.row(index, width)[i].into()))
    };
    total(rows.add).wrapping_sub(total(rows.sub))
}

/// Applies a long list of long rows four at a time, and leaves the rest in `rows` and the result
/// so far as the source. The processor prefetches a few rows well, and dozens at once badly.
#[inline(always)]
unsafe fn stream_groups<V: Vector>(sums: &mut Sums, rows: &mut Rows<i16>) {
    while rows.add.len() + rows.sub.len() > 4 && sums.width >= 512 {
        // SAFETY: the contract is that of `stream`.
        unsafe {
            if let Some((&group, rest)) = rows.add.split_first_chunk() {
                stream::<V, 4, 0>(*sums, rows, group, []);
                rows.add = rest;
            } else if let Some((&group, rest)) = rows.sub.split_first_chunk() {
                stream::<V, 0, 4>(*sums, rows, [], group);
                rows.sub = rest;
            } else {
                break;
            }
        }
        sums.source = sums.target;
    }
}

/// Applies `rows` and returns true if their numbers are among the commonest.
#[inline(always)]
unsafe fn stream_few<V: Vector>(sums: Sums, rows: &Rows<i16>) -> bool {
    // SAFETY: the contract is that of `stream`.
    unsafe {
        match (rows.add, rows.sub) {
            (&[], &[]) => stream::<V, 0, 0>(sums, rows, [], []),
            (&[a], &[b]) => stream::<V, 1, 1>(sums, rows, [a], [b]),
            (&[a], &[b, c]) => stream::<V, 1, 2>(sums, rows, [a], [b, c]),
            (&[a, b], &[c]) => stream::<V, 2, 1>(sums, rows, [a, b], [c]),
            (&[a, b], &[c, d]) => stream::<V, 2, 2>(sums, rows, [a, b], [c, d]),
            _ => return false,
        }
    }
    true
}

/// An update with no loop over rows. The width must be a multiple of four vectors.
#[inline(always)]
unsafe fn stream<V: Vector, const ADD: usize, const SUB: usize>(
    sums: Sums,
    rows: &Rows<i16>,
    add: [u32; ADD],
    sub: [u32; SUB],
) {
    let lanes = V::BYTES / 2;
    let (mut added, mut subtracted) = ([sums.source; ADD], [sums.source; SUB]);
    for i in 0..ADD {
        added[i] = rows.row(add[i], sums.width).as_ptr();
    }
    for i in 0..SUB {
        subtracted[i] = rows.row(sub[i], sums.width).as_ptr();
    }
    for group in 0..sums.width / (4 * lanes) {
        for vector in 0..4 {
            let at = (4 * group + vector) * lanes;
            // SAFETY: `at + lanes` is within the width of the accumulators and of every row.
            unsafe {
                let mut sum = V::load(sums.source.add(at).cast());
                for row in added {
                    sum = sum.add16(V::load(row.add(at).cast()));
                }
                for row in subtracted {
                    sum = sum.sub16(V::load(row.add(at).cast()));
                }
                sum.store(sums.target.add(at).cast());
            }
        }
    }
}

/// Updates as many groups of `R` vectors as fit after `start`, each held in registers while all
/// the rows go by, and returns where it stopped.
#[inline(always)]
unsafe fn tiles<V: Vector, const R: usize>(
    sums: Sums,
    wide: &Rows<i16>,
    narrow: &Rows<i8>,
    mut start: usize,
) -> usize {
    let lanes = V::BYTES / 2;
    while start + R * lanes <= sums.width {
        // SAFETY: the tile is within the width of the accumulators and of every row.
        unsafe {
            let mut tile = [V::splat16(0); R];
            for (i, sum) in tile.iter_mut().enumerate() {
                *sum = V::load(sums.source.add(start + i * lanes).cast());
            }
            apply(&mut tile, wide, sums.width, start);
            apply(&mut tile, narrow, sums.width, start);
            for (i, sum) in tile.iter().enumerate() {
                sum.store(sums.target.add(start + i * lanes).cast());
            }
        }
        start += R * lanes;
    }
    start
}

/// The width must reach `R` vectors past `start`.
#[inline(always)]
unsafe fn apply<V: Vector, T: Weight, const R: usize>(
    tile: &mut [V; R],
    rows: &Rows<T>,
    width: usize,
    start: usize,
) {
    let lanes = V::BYTES / 2;
    // SAFETY: `Rows::row` checks each row, and the caller the tile.
    unsafe {
        for &index in rows.add {
            let row = tile_of_row(rows.row(index, width), start, R * lanes);
            for (i, sum) in tile.iter_mut().enumerate() {
                *sum = sum.add16(T::load(row.add(i * lanes)));
            }
        }
        for &index in rows.sub {
            let row = tile_of_row(rows.row(index, width), start, R * lanes);
            for (i, sum) in tile.iter_mut().enumerate() {
                *sum = sum.sub16(T::load(row.add(i * lanes)));
            }
        }
    }
}

/// Where `len` elements of a row start. An 8-bit row is over before the processor has noticed
/// that it is being read, so what comes later in it is asked for here.
#[inline(always)]
fn tile_of_row<T>(row: &[T], start: usize, len: usize) -> *const T {
    let ahead = start + len.max(256);
    if size_of::<T>() == 1 && ahead < row.len() {
        for line in 0..len / 64 {
            prefetch(row, ahead + 64 * line);
        }
    }
    row.as_ptr().wrapping_add(start)
}
