//! The attacks of many sliders at once: Kogge-Stone fills, four directions to an AVX2 vector.

#![allow(unsafe_code)]

use core::arch::x86_64::*;

use crate::{Bitboard, Bmi2, File};

/// Slides `pieces` through `open` squares by doubling steps, and one step beyond.
macro_rules! fill {
    ($shift:ident, $pieces:expr, $empty:expr, $steps:expr, $no_wrap:expr) => {{
        let (mut reached, mut open, mut steps) =
            ($pieces, _mm256_and_si256($empty, $no_wrap), $steps);
        for _ in 0..3 {
            reached = _mm256_or_si256(reached, _mm256_and_si256(open, $shift(reached, steps)));
            open = _mm256_and_si256(open, $shift(open, steps));
            steps = _mm256_add_epi64(steps, steps);
        }
        _mm256_and_si256($shift(reached, $steps), $no_wrap)
    }};
}

#[inline(always)]
pub fn sliders(
    proof: Bmi2,
    diagonal: Bitboard,
    straight: Bitboard,
    occupied: Bitboard,
) -> Bitboard {
    let four = along_lines(proof, diagonal, straight, occupied);
    // SAFETY: the token proves AVX2, and nothing here touches memory.
    unsafe {
        either(
            proof,
            _mm_or_si128(_mm256_castsi256_si128(four), _mm256_extracti128_si256::<1>(four)),
        )
    }
}

#[inline(always)]
pub fn sliders_apart(
    proof: Bmi2,
    diagonal: Bitboard,
    straight: Bitboard,
    occupied: Bitboard,
) -> [Bitboard; 2] {
    let four = along_lines(proof, diagonal, straight, occupied);
    // SAFETY: the token proves AVX2, and nothing here touches memory.
    unsafe {
        [
            either(proof, _mm256_extracti128_si256::<1>(four)),
            either(proof, _mm256_castsi256_si128(four)),
        ]
    }
}

#[inline(always)]
fn either(_: Bmi2, two: __m128i) -> Bitboard {
    // SAFETY: every x86-64 processor has these instructions.
    Bitboard(unsafe { _mm_cvtsi128_si64(_mm_or_si128(two, _mm_unpackhi_epi64(two, two))) } as u64)
}

/// The attacks along ranks, files and each kind of diagonal.
#[inline(always)]
fn along_lines(_: Bmi2, diagonal: Bitboard, straight: Bitboard, occupied: Bitboard) -> __m256i {
    let (diagonal, straight) = (diagonal.0 as i64, straight.0 as i64);
    let (not_a, not_h) = (!Bitboard::file(File::A).0 as i64, !Bitboard::file(File::H).0 as i64);
    // SAFETY: the token proves AVX2, and nothing here touches memory.
    unsafe {
        let pieces = _mm256_setr_epi64x(straight, straight, diagonal, diagonal);
        let (empty, steps) =
            (_mm256_set1_epi64x(!occupied.0 as i64), _mm256_setr_epi64x(1, 8, 7, 9));
        let up = fill!(
            _mm256_sllv_epi64,
            pieces,
            empty,
            steps,
            _mm256_setr_epi64x(not_a, !0, not_h, not_a)
        );
        let down = fill!(
            _mm256_srlv_epi64,
            pieces,
            empty,
            steps,
            _mm256_setr_epi64x(not_h, !0, not_a, not_h)
        );
        _mm256_or_si256(up, down)
    }
}
