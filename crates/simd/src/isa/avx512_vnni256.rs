//! The dot product of AVX-512 VNNI on 256 bits, for processors that slow down for wider vectors.
//!
//! It is compiled as AVX2 with that one instruction in assembly. Given AVX-512, the compiler would
//! widen the kernels' plain loops to 512 bits, and the clock would drop after all.

use core::arch::asm;

use super::avx2::Avx2;
use super::dot::{Dot, With};
use crate::kernel::{Kernels, kernels};
use crate::vector::primitives;

pub(super) static KERNELS: Kernels = kernels!(With<Vnni256>, "avx2,popcnt,lzcnt,bmi1,bmi2");

#[derive(Clone, Copy)]
struct Vnni256;

impl Dot for Vnni256 {
    type Base = Avx2;
    const FUSED: bool = true;

    primitives! {
        fn dot8(sum: Avx2, inputs: Avx2, weights: Avx2) -> Avx2 {
            vpdpbusd(sum, inputs, weights)
        }
    }
}

/// # Safety
/// The processor must have `avx512vnni` and `avx512vl`.
#[inline]
#[target_feature(enable = "avx2")]
unsafe fn vpdpbusd(mut sum: Avx2, inputs: Avx2, weights: Avx2) -> Avx2 {
    // SAFETY: the caller vouches for the instruction, which touches only its operands.
    unsafe {
        asm!(
            "{{evex}} vpdpbusd {sum}, {inputs}, {weights}",
            sum = inout(ymm_reg) sum.0,
            inputs = in(ymm_reg) inputs.0,
            weights = in(ymm_reg) weights.0,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sum
}
