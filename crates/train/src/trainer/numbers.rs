//! Arithmetic that vectorises, and gives the same bits at any vector width.
//!
//! There is no fused multiply-add, and no sum whose order depends on the number of lanes.

/// Rows of a product that are computed together.
pub const ROWS: usize = 4;
/// And columns.
const LANES: usize = 16;

/// Adding this leaves a whole number, to the nearest, in the low bits of a float.
const ROUNDER: f32 = 12_582_912.0;

/// `x` within `low..=high`. Unlike `clamp`, it is two instructions.
#[inline(always)]
pub fn within(x: f32, low: f32, high: f32) -> f32 {
    let x = if x > low { x } else { low };
    if x < high { x } else { high }
}

/// The nearest whole number, for `x` within 2²².
#[inline(always)]
pub fn nearest(x: f32) -> i32 {
    (x + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) as i32
}

/// Adds `a × b` to `c`. All are row-major; `a` has `inner` columns and a multiple of [`ROWS`] rows,
/// and `b` a multiple of 16 columns.
#[inline(always)]
pub fn multiply_add(c: &mut [f32], a: &[f32], b: &[f32], inner: usize) {
    let (b, c) = (b.as_chunks::<LANES>().0, c.as_chunks_mut::<LANES>().0);
    let blocks = b.len() / inner;
    for (c, a) in c.chunks_exact_mut(ROWS * blocks).zip(a.chunks_exact(ROWS * inner)) {
        let row = |row: usize| &a[row * inner..][..inner];
        let rows = [row(0), row(1), row(2), row(3)];
        for block in 0..blocks {
            // Named one by one, the sums stay in registers.
            let places = [block, blocks + block, 2 * blocks + block, 3 * blocks + block];
            let [mut s0, mut s1, mut s2, mut s3] =
                [c[places[0]], c[places[1]], c[places[2]], c[places[3]]];
            for k in 0..inner {
                let b = &b[k * blocks + block];
                s0 = add_scaled(s0, rows[0][k], b);
                s1 = add_scaled(s1, rows[1][k], b);
                s2 = add_scaled(s2, rows[2][k], b);
                s3 = add_scaled(s3, rows[3][k], b);
            }
            [c[places[0]], c[places[1]], c[places[2]], c[places[3]]] = [s0, s1, s2, s3];
        }
    }
}

#[inline(always)]
fn add_scaled(mut sums: [f32; LANES], factor: f32, values: &[f32; LANES]) -> [f32; LANES] {
    for lane in 0..LANES {
        sums[lane] += factor * values[lane];
    }
    sums
}

/// Writes the transpose of `from`, which has so many columns.
#[inline(always)]
pub fn transpose(to: &mut [f32], from: &[f32], columns: usize) {
    let rows = from.len() / columns;
    for (column, to) in to.chunks_exact_mut(rows).enumerate() {
        for (to, row) in to.iter_mut().zip(from.chunks_exact(columns)) {
            *to = row[column];
        }
    }
}

/// Adds `values` to `sums`, element by element.
#[inline(always)]
pub fn add<T: Copy + std::ops::AddAssign>(sums: &mut [T], values: &[T]) {
    for (sum, &value) in sums.iter_mut().zip(values) {
        *sum += value;
    }
}

/// The mean of the squares of a multiple of 16 values.
#[inline(always)]
pub fn mean_square(values: &[i32]) -> f32 {
    let mut sums = [0.0; LANES];
    for values in values.as_chunks::<LANES>().0 {
        for (sum, &value) in sums.iter_mut().zip(values) {
            *sum += value as f32 * value as f32;
        }
    }
    sums.iter().sum::<f32>() / values.len() as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_product_is_the_plain_one() {
        let (rows, inner, columns) = (8, 5, 32);
        let numbers =
            |count: usize| (0..count).map(|i| (i * 37 % 11) as f32 - 5.0).collect::<Vec<_>>();
        let (a, b, before) =
            (numbers(rows * inner), numbers(inner * columns), numbers(rows * columns));
        let mut c = before.clone();
        multiply_add(&mut c, &a, &b, inner);
        for (i, (&found, before)) in c.iter().zip(before).enumerate() {
            let term = |k| a[i / columns * inner + k] * b[k * columns + i % columns];
            assert_eq!(found, before + (0..inner).map(term).sum::<f32>());
        }
    }

    #[test]
    fn rounding_is_to_the_nearest() {
        for x in [-70_000.4_f32, -2.5, -0.4, 0.0, 0.6, 1.5, 4_000_000.0] {
            assert_eq!(nearest(x), x.round_ties_even() as i32);
        }
    }
}
