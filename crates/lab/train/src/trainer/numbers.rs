//! Arithmetic that vectorises, and gives the same bits at any vector width.
//!
//! No sum's order depends on the number of lanes, and a multiply-add is fused only where the product
//! is exact.

/// Columns of a product that are computed together.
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

/// `x` cut to 16 significant bits, so that its product with a byte is exact.
#[inline(always)]
pub fn shorten(x: f32) -> f32 {
    f32::from_bits(x.to_bits() & !0xFF)
}

/// Adds `a × b` to `c`. All are row-major; `a` has `inner` columns and a multiple of 8 rows, and `b`
/// a multiple of 16 columns. `is_wide` changes no bit if each product of two elements is exact.
#[inline(always)]
pub fn multiply_add(is_wide: bool, c: &mut [f32], a: &[f32], b: &[f32], inner: usize) {
    // Enough sums to hide the latency, and few enough to stay in registers.
    match is_wide {
        true => multiply_add_by::<8, true>(c, a, b, inner),
        false => multiply_add_by::<4, false>(c, a, b, inner),
    }
}

#[inline(always)]
fn multiply_add_by<const ROWS: usize, const FUSED: bool>(
    c: &mut [f32],
    a: &[f32],
    b: &[f32],
    inner: usize,
) {
    let (b, c) = (b.as_chunks::<LANES>().0, c.as_chunks_mut::<LANES>().0);
    let blocks = b.len() / inner;
    // A block of `b` serves all the rows while it is in the first-level cache.
    for block in 0..blocks {
        for (c, a) in c.chunks_exact_mut(ROWS * blocks).zip(a.chunks_exact(ROWS * inner)) {
            // Named one by one, the sums stay in registers.
            macro_rules! sum_rows {
                ($($row:literal $factors:ident $sums:ident),*) => {{
                    $(let ($factors, mut $sums) = (&a[$row * inner..][..inner], c[$row * blocks + block]);)*
                    for k in 0..inner {
                        let b = &b[k * blocks + block];
                        $($sums = add_scaled::<FUSED>($sums, $factors[k], b);)*
                    }
                    $(c[$row * blocks + block] = $sums;)*
                }};
            }
            match ROWS {
                4 => sum_rows!(0 a0 s0, 1 a1 s1, 2 a2 s2, 3 a3 s3),
                _ => {
                    sum_rows!(0 a0 s0, 1 a1 s1, 2 a2 s2, 3 a3 s3, 4 a4 s4, 5 a5 s5, 6 a6 s6, 7 a7 s7)
                }
            }
        }
    }
}

#[inline(always)]
fn add_scaled<const FUSED: bool>(
    mut sums: [f32; LANES],
    factor: f32,
    values: &[f32; LANES],
) -> [f32; LANES] {
    for lane in 0..LANES {
        sums[lane] = match FUSED {
            true => factor.mul_add(values[lane], sums[lane]),
            false => sums[lane] + factor * values[lane],
        };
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
        let mut random = kibitzer_eval::Random::new(1);
        let mut numbers = |count, shape: fn(f32) -> f32| -> Vec<f32> {
            (0..count).map(|_| shape(254.0 * random.fraction() as f32 - 127.0)).collect()
        };
        let (a, b) = (numbers(rows * inner, shorten), numbers(inner * columns, f32::round));
        let before = numbers(rows * columns, |any| any);
        for is_wide in [false, true] {
            let mut c = before.clone();
            multiply_add(is_wide, &mut c, &a, &b, inner);
            for (i, (&found, &before)) in c.iter().zip(&before).enumerate() {
                let term = |k| a[i / columns * inner + k] * b[k * columns + i % columns];
                assert_eq!(found, (0..inner).map(term).fold(before, |sum, term| sum + term));
            }
        }
    }

    #[test]
    fn rounding_is_to_the_nearest() {
        for x in [-70_000.4_f32, -2.5, -0.4, 0.0, 0.6, 1.5, 4_000_000.0] {
            assert_eq!(nearest(x), x.round_ties_even() as i32);
        }
    }
}
