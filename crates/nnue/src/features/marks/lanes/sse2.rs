//! Lanes for x86-64.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

#[derive(Clone, Copy)]
pub struct Lanes(__m128i);

macro_rules! sse2 {
    ($work:expr) => {
        // SAFETY: every x86-64 processor has SSE2, and nothing here touches memory.
        unsafe { $work }
    };
}

impl Lanes {
    #[inline(always)]
    pub fn new(words: [u64; 2]) -> Self {
        Self(bytemuck::cast(words))
    }

    #[inline(always)]
    pub fn to_array(self) -> [u64; 2] {
        bytemuck::cast(self.0)
    }

    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Self(sse2!(_mm_and_si128(self.0, other.0)))
    }

    #[inline(always)]
    pub fn or(self, other: Self) -> Self {
        Self(sse2!(_mm_or_si128(self.0, other.0)))
    }

    #[inline(always)]
    pub fn not(self) -> Self {
        Self(sse2!(_mm_xor_si128(self.0, _mm_set1_epi8(-1))))
    }

    #[inline(always)]
    pub fn left<const BITS: i32>(self) -> Self {
        Self(sse2!(_mm_slli_epi64::<BITS>(self.0)))
    }

    #[inline(always)]
    pub fn right<const BITS: i32>(self) -> Self {
        Self(sse2!(_mm_srli_epi64::<BITS>(self.0)))
    }

    #[inline(always)]
    pub fn if_zero(self) -> Self {
        let halves = sse2!(_mm_cmpeq_epi32(self.0, _mm_setzero_si128()));
        Self(halves).and(Self(sse2!(_mm_shuffle_epi32::<0b10_11_00_01>(halves))))
    }

    /// With SSSE3, the compiler makes one shuffle of this.
    #[inline(always)]
    pub fn reverse_bytes(self) -> Self {
        let pairs =
            sse2!(_mm_shufflehi_epi16::<0x1B>(_mm_shufflelo_epi16::<0x1B>(_mm_shuffle_epi32::<
                0x4E,
            >(self.0))));
        Self(sse2!(_mm_or_si128(_mm_slli_epi16::<8>(pairs), _mm_srli_epi16::<8>(pairs))))
    }

    #[inline(always)]
    pub fn first_of_each(self, other: Self) -> Self {
        Self(sse2!(_mm_unpacklo_epi64(self.0, other.0)))
    }
}

/// Packing saturates, so it never turns a word into zero.
#[inline(always)]
pub fn nonzero(words: &[Lanes; 8]) -> u32 {
    let two = |at: usize| sse2!(_mm_packs_epi32(words[at].0, words[at + 1].0));
    let four = |at: usize| sse2!(_mm_packs_epi32(two(at), two(at + 2)));
    let bytes = sse2!(_mm_packs_epi16(four(0), four(4)));
    sse2!(_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_setzero_si128()))) as u32 ^ 0xFFFF
}
