//! SSSE3: SSE2 with a multiplication of bytes.

use core::arch::x86_64::_mm_maddubs_epi16;

use super::dot::{Dot, With};
use super::sse2::Sse2;
use crate::kernel::{Kernels, kernels};
use crate::vector::{Vector, primitives};

pub(super) static KERNELS: Kernels = kernels!(With<Ssse3>, "ssse3");

#[derive(Clone, Copy)]
struct Ssse3;

impl Dot for Ssse3 {
    type Base = Sse2;
    const FUSED: bool = false;

    primitives! {
        fn dot8(sum: Sse2, inputs: Sse2, weights: Sse2) -> Sse2 {
            // Cannot saturate: 2 * 127 * 128 fits 16 bits.
            sum.dot16(Sse2(_mm_maddubs_epi16(inputs.0, weights.0)), Sse2::splat16(1))
        }
    }
}
