//! SSE2: sixteen registers of 128 bits, on every x86-64 processor.

use core::arch::x86_64::*;

use crate::kernel::{Kernels, kernels};
use crate::vector::{Vector, primitives};

pub(super) static KERNELS: Kernels = kernels!(Sse2, "sse2");

#[derive(Clone, Copy)]
pub(super) struct Sse2(pub __m128i);

impl Vector for Sse2 {
    const BYTES: usize = 16;
    const REGISTERS: usize = 16;

    primitives! {
        fn load(from: *const u8) -> Self {
            Self(_mm_loadu_si128(from.cast()))
        }
        fn load_widened(from: *const i8) -> Self {
            let bytes = _mm_loadl_epi64(from.cast());
            Self(_mm_srai_epi16::<8>(_mm_unpacklo_epi8(bytes, bytes)))
        }
        fn store(self, to: *mut u8) {
            _mm_storeu_si128(to.cast(), self.0)
        }
        fn splat16(value: i16) -> Self {
            Self(_mm_set1_epi16(value))
        }
        fn splat32(value: i32) -> Self {
            Self(_mm_set1_epi32(value))
        }
        fn add16(self, other: Self) -> Self {
            Self(_mm_add_epi16(self.0, other.0))
        }
        fn sub16(self, other: Self) -> Self {
            Self(_mm_sub_epi16(self.0, other.0))
        }
        fn min16(self, other: Self) -> Self {
            Self(_mm_min_epi16(self.0, other.0))
        }
        fn max16(self, other: Self) -> Self {
            Self(_mm_max_epi16(self.0, other.0))
        }
        fn mul16(self, other: Self) -> Self {
            Self(_mm_mullo_epi16(self.0, other.0))
        }
        fn shr16<const BITS: i32>(self) -> Self {
            Self(_mm_srli_epi16::<BITS>(self.0))
        }
        fn add32(self, other: Self) -> Self {
            Self(_mm_add_epi32(self.0, other.0))
        }
        fn pack16(self, other: Self) -> Self {
            Self(_mm_packus_epi16(self.0, other.0))
        }
        fn dot16(self, a: Self, b: Self) -> Self {
            self.add32(Self(_mm_madd_epi16(a.0, b.0)))
        }
        fn dot8(self, inputs: Self, weights: Self) -> Self {
            // No instruction multiplies bytes. Widening the even and the odd ones where they are
            // keeps each product in its own 32-bit lane, with no shuffle.
            let even_inputs = Self(_mm_and_si128(inputs.0, _mm_set1_epi16(0xFF)));
            let even_weights = Self(_mm_srai_epi16::<8>(_mm_slli_epi16::<8>(weights.0)));
            let odd_weights = Self(_mm_srai_epi16::<8>(weights.0));
            self.dot16(even_inputs, even_weights).dot16(inputs.shr16::<8>(), odd_weights)
        }
        fn nonzero32(self) -> u32 {
            let positive = _mm_cmpgt_epi32(self.0, _mm_setzero_si128());
            _mm_movemask_ps(_mm_castsi128_ps(positive)) as u32
        }
    }
}
