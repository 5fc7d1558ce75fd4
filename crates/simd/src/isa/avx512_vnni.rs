//! AVX-512 VNNI: AVX-512 with a dot product of bytes in one instruction.

use core::arch::x86_64::_mm512_dpbusd_epi32;

use super::avx512::Avx512;
use super::dot::{Dot, With};
use crate::kernel::{Kernels, kernels};
use crate::vector::primitives;

pub(super) static KERNELS: Kernels =
    kernels!(With<Vnni512>, "avx512vnni,avx512f,avx512bw,avx512dq,avx512vl,popcnt,lzcnt,bmi1,bmi2");

#[derive(Clone, Copy)]
struct Vnni512;

impl Dot for Vnni512 {
    type Base = Avx512;
    const FUSED: bool = true;

    primitives! {
        fn dot8(sum: Avx512, inputs: Avx512, weights: Avx512) -> Avx512 {
            Avx512(_mm512_dpbusd_epi32(sum.0, inputs.0, weights.0))
        }
    }
}
