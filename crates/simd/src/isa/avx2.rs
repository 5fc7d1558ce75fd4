//! AVX2: sixteen registers of 256 bits.

use core::arch::x86_64::*;

use crate::kernel::{Kernels, kernels};
use crate::vector::{Vector, primitives};

pub(super) static KERNELS: Kernels = kernels!(Avx2, "avx2,popcnt,lzcnt,bmi1,bmi2");

#[derive(Clone, Copy)]
pub(super) struct Avx2(pub __m256i);

impl Vector for Avx2 {
    const BYTES: usize = 32;
    const REGISTERS: usize = 16;
    const FAST_TWICE: bool = true;

    primitives! {
        fn load(from: *const u8) -> Self {
            Self(_mm256_loadu_si256(from.cast()))
        }
        fn load_widened(from: *const i8) -> Self {
            Self(_mm256_cvtepi8_epi16(_mm_loadu_si128(from.cast())))
        }
        fn store(self, to: *mut u8) {
            _mm256_storeu_si256(to.cast(), self.0)
        }
        fn splat16(value: i16) -> Self {
            Self(_mm256_set1_epi16(value))
        }
        fn splat32(value: i32) -> Self {
            Self(_mm256_set1_epi32(value))
        }
        fn add16(self, other: Self) -> Self {
            Self(_mm256_add_epi16(self.0, other.0))
        }
        fn sub16(self, other: Self) -> Self {
            Self(_mm256_sub_epi16(self.0, other.0))
        }
        fn min16(self, other: Self) -> Self {
            Self(_mm256_min_epi16(self.0, other.0))
        }
        fn max16(self, other: Self) -> Self {
            Self(_mm256_max_epi16(self.0, other.0))
        }
        fn mul16(self, other: Self) -> Self {
            Self(_mm256_mullo_epi16(self.0, other.0))
        }
        fn add32(self, other: Self) -> Self {
            Self(_mm256_add_epi32(self.0, other.0))
        }
        fn pack16(self, other: Self) -> Self {
            Self(_mm256_packus_epi16(self.0, other.0))
        }
        fn shr16<const BITS: i32>(self) -> Self {
            Self(_mm256_srli_epi16::<BITS>(self.0))
        }
        fn unshuffle(self) -> Self {
            Self(_mm256_permute4x64_epi64::<0b11_01_10_00>(self.0))
        }
        fn dot16(self, a: Self, b: Self) -> Self {
            self.add32(Self(_mm256_madd_epi16(a.0, b.0)))
        }
        fn dot8(self, inputs: Self, weights: Self) -> Self {
            // Cannot saturate: 2 * 127 * 128 fits 16 bits.
            self.dot16(Self(_mm256_maddubs_epi16(inputs.0, weights.0)), Self::splat16(1))
        }
        fn dot8_twice(self, inputs: [Self; 2], weights: [Self; 2]) -> Self {
            let first = Self(_mm256_maddubs_epi16(inputs[0].0, weights[0].0));
            let second = Self(_mm256_maddubs_epi16(inputs[1].0, weights[1].0));
            self.dot16(first.add16(second), Self::splat16(1))
        }
        fn nonzero32(self) -> u32 {
            let positive = _mm256_cmpgt_epi32(self.0, _mm256_setzero_si256());
            _mm256_movemask_ps(_mm256_castsi256_ps(positive)) as u32
        }
    }
}
