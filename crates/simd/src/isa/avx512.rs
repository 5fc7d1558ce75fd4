//! AVX-512 F and BW: thirty-two registers of 512 bits.

use core::arch::x86_64::*;

use crate::kernel::{Kernels, kernels};
use crate::vector::{Vector, primitives};

pub(super) static KERNELS: Kernels =
    kernels!(Avx512, "avx512f,avx512bw,avx512dq,avx512vl,popcnt,lzcnt,bmi1,bmi2");

#[derive(Clone, Copy)]
pub(super) struct Avx512(pub __m512i);

impl Vector for Avx512 {
    const BYTES: usize = 64;
    const REGISTERS: usize = 32;

    primitives! {
        fn load(from: *const u8) -> Self {
            Self(_mm512_loadu_si512(from.cast()))
        }
        fn load_widened(from: *const i8) -> Self {
            Self(_mm512_cvtepi8_epi16(_mm256_loadu_si256(from.cast())))
        }
        fn store(self, to: *mut u8) {
            _mm512_storeu_si512(to.cast(), self.0)
        }
        fn splat16(value: i16) -> Self {
            Self(_mm512_set1_epi16(value))
        }
        fn splat32(value: i32) -> Self {
            Self(_mm512_set1_epi32(value))
        }
        fn add16(self, other: Self) -> Self {
            Self(_mm512_add_epi16(self.0, other.0))
        }
        fn sub16(self, other: Self) -> Self {
            Self(_mm512_sub_epi16(self.0, other.0))
        }
        fn min16(self, other: Self) -> Self {
            Self(_mm512_min_epi16(self.0, other.0))
        }
        fn max16(self, other: Self) -> Self {
            Self(_mm512_max_epi16(self.0, other.0))
        }
        fn mul16(self, other: Self) -> Self {
            Self(_mm512_mullo_epi16(self.0, other.0))
        }
        fn shr16<const BITS: i32>(self) -> Self {
            // The immediate form wants a `u32` constant; the compiler folds this into it.
            Self(_mm512_srl_epi16(self.0, _mm_cvtsi32_si128(BITS)))
        }
        fn add32(self, other: Self) -> Self {
            Self(_mm512_add_epi32(self.0, other.0))
        }
        fn pack16(self, other: Self) -> Self {
            Self(_mm512_packus_epi16(self.0, other.0))
        }
        fn unshuffle(self) -> Self {
            Self(_mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), self.0))
        }
        fn dot16(self, a: Self, b: Self) -> Self {
            self.add32(Self(_mm512_madd_epi16(a.0, b.0)))
        }
        fn dot8(self, inputs: Self, weights: Self) -> Self {
            // Cannot saturate: 2 * 127 * 128 fits 16 bits.
            self.dot16(Self(_mm512_maddubs_epi16(inputs.0, weights.0)), Self::splat16(1))
        }
        fn nonzero32(self) -> u32 {
            _mm512_test_epi32_mask(self.0, self.0).into()
        }
    }
}
