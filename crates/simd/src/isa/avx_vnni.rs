//! AVX-VNNI: AVX2 with a dot product of bytes in one instruction.

use core::arch::x86_64::_mm256_dpbusd_avx_epi32;

use super::avx2::Avx2;
use super::dot::{Dot, With};
use crate::kernel::{Kernels, kernels};
use crate::vector::primitives;

pub(super) static KERNELS: Kernels = kernels!(With<AvxVnni>, "avxvnni,avx2,popcnt,lzcnt,bmi1,bmi2");

#[derive(Clone, Copy)]
struct AvxVnni;

impl Dot for AvxVnni {
    type Base = Avx2;
    const FUSED: bool = true;

    primitives! {
        fn dot8(sum: Avx2, inputs: Avx2, weights: Avx2) -> Avx2 {
            Avx2(_mm256_dpbusd_avx_epi32(sum.0, inputs.0, weights.0))
        }
    }
}
