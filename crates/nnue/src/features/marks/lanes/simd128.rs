//! Lanes for WebAssembly.

use std::arch::wasm32::*;

#[derive(Clone, Copy)]
pub struct Lanes(v128);

impl Lanes {
    #[inline(always)]
    pub fn new([first, second]: [u64; 2]) -> Self {
        Self(u64x2(first, second))
    }

    #[inline(always)]
    pub fn to_array(self) -> [u64; 2] {
        [u64x2_extract_lane::<0>(self.0), u64x2_extract_lane::<1>(self.0)]
    }

    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Self(v128_and(self.0, other.0))
    }

    #[inline(always)]
    pub fn or(self, other: Self) -> Self {
        Self(v128_or(self.0, other.0))
    }

    #[inline(always)]
    pub fn not(self) -> Self {
        Self(v128_not(self.0))
    }

    #[inline(always)]
    pub fn left<const BITS: i32>(self) -> Self {
        Self(u64x2_shl(self.0, BITS as u32))
    }

    #[inline(always)]
    pub fn right<const BITS: i32>(self) -> Self {
        Self(u64x2_shr(self.0, BITS as u32))
    }

    #[inline(always)]
    pub fn if_zero(self) -> Self {
        Self(u64x2_eq(self.0, u64x2_splat(0)))
    }

    #[inline(always)]
    pub fn reverse_bytes(self) -> Self {
        Self(u8x16_swizzle(self.0, u8x16(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)))
    }

    #[inline(always)]
    pub fn first_of_each(self, other: Self) -> Self {
        Self(u64x2_shuffle::<0, 2>(self.0, other.0))
    }
}

/// Narrowing saturates, so it never turns a word into zero.
#[inline(always)]
pub fn nonzero(words: &[Lanes; 8]) -> u32 {
    let two = |at: usize| i16x8_narrow_i32x4(words[at].0, words[at + 1].0);
    let four = |at: usize| i16x8_narrow_i32x4(two(at), two(at + 2));
    let bytes = i8x16_narrow_i16x8(four(0), four(4));
    u32::from(u8x16_bitmask(u8x16_eq(bytes, u8x16_splat(0)))) ^ 0xFFFF
}
