//! WebAssembly's simd128: vectors of 128 bits.

use core::arch::wasm32::*;

use crate::kernel::{Kernels, kernels};
use crate::vector::{Vector, primitives};

pub(super) static KERNELS: Kernels = kernels!(Simd128, "simd128");

#[derive(Clone, Copy)]
pub(super) struct Simd128(pub v128);

impl Vector for Simd128 {
    const BYTES: usize = 16;
    /// Those of the smallest machine that an engine is likely to map them to.
    const REGISTERS: usize = 16;

    primitives! {
        fn load(from: *const u8) -> Self {
            Self(v128_load(from.cast()))
        }
        fn load_widened(from: *const i8) -> Self {
            Self(i16x8_load_extend_i8x8(from))
        }
        fn store(self, to: *mut u8) {
            v128_store(to.cast(), self.0)
        }
        fn splat16(value: i16) -> Self {
            Self(i16x8_splat(value))
        }
        fn splat32(value: i32) -> Self {
            Self(i32x4_splat(value))
        }
        fn add16(self, other: Self) -> Self {
            Self(i16x8_add(self.0, other.0))
        }
        fn sub16(self, other: Self) -> Self {
            Self(i16x8_sub(self.0, other.0))
        }
        fn min16(self, other: Self) -> Self {
            Self(i16x8_min(self.0, other.0))
        }
        fn max16(self, other: Self) -> Self {
            Self(i16x8_max(self.0, other.0))
        }
        fn mul16(self, other: Self) -> Self {
            Self(i16x8_mul(self.0, other.0))
        }
        fn shr16<const BITS: i32>(self) -> Self {
            Self(u16x8_shr(self.0, BITS as u32))
        }
        fn add32(self, other: Self) -> Self {
            Self(i32x4_add(self.0, other.0))
        }
        fn pack16(self, other: Self) -> Self {
            Self(u8x16_narrow_i16x8(self.0, other.0))
        }
        fn dot16(self, a: Self, b: Self) -> Self {
            self.add32(Self(i32x4_dot_i16x8(a.0, b.0)))
        }
        fn dot8(self, inputs: Self, weights: Self) -> Self {
            // Widening the even and the odd bytes where they are keeps each product in its lane.
            let even_inputs = Self(v128_and(inputs.0, i16x8_splat(0xFF)));
            let even_weights = Self(i16x8_shr(i16x8_shl(weights.0, 8), 8));
            let odd_weights = Self(i16x8_shr(weights.0, 8));
            self.dot16(even_inputs, even_weights).dot16(inputs.shr16::<8>(), odd_weights)
        }
        fn nonzero32(self) -> u32 {
            i32x4_bitmask(i32x4_gt(self.0, i32x4_splat(0))).into()
        }
    }
}
