//! NEON with the dot product of bytes that ARMv8.2 added.

use core::arch::asm;

use super::dot::{Dot, With};
use super::neon::Neon;
use crate::kernel::{Kernels, kernels};
use crate::vector::primitives;

pub(super) static KERNELS: Kernels = kernels!(With<NeonDot>, "neon,dotprod");

#[derive(Clone, Copy)]
struct NeonDot;

impl Dot for NeonDot {
    type Base = Neon;
    const FUSED: bool = true;

    primitives! {
        fn dot8(sum: Neon, inputs: Neon, weights: Neon) -> Neon {
            sdot(sum, inputs, weights)
        }
    }
}

/// In assembly because the intrinsic `vdotq_s32` is not stable.
#[inline]
#[target_feature(enable = "neon,dotprod")]
fn sdot(mut sum: Neon, a: Neon, b: Neon) -> Neon {
    // SAFETY: this function's features include the instruction, which touches only its operands.
    unsafe {
        asm!(
            "sdot {sum:v}.4s, {a:v}.16b, {b:v}.16b",
            sum = inout(vreg) sum.0,
            a = in(vreg) a.0,
            b = in(vreg) b.0,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sum
}
