//! AVX-512 VNNI on 256 bits: its dot product and thirty-two registers, without the lower clock.

use core::arch::x86_64::_mm256_dpbusd_epi32;

use super::avx2::Avx2;
use super::dot::{Dot, With};
use crate::kernel::{Kernels, kernels};
use crate::vector::primitives;

pub(super) static KERNELS: Kernels =
    kernels!(With<Vnni256>, "avx512vnni,avx512f,avx512bw,avx512dq,avx512vl,popcnt,lzcnt,bmi1,bmi2");

#[derive(Clone, Copy)]
struct Vnni256;

impl Dot for Vnni256 {
    type Base = Avx2;
    const REGISTERS: usize = 32;
    const FUSED: bool = true;

    primitives! {
        fn dot8(sum: Avx2, inputs: Avx2, weights: Avx2) -> Avx2 {
            Avx2(_mm256_dpbusd_epi32(sum.0, inputs.0, weights.0))
        }
    }
}
