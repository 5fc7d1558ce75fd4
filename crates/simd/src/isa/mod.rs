//! One thin file of primitives for each instruction set.

use crate::InstructionSet;
use crate::kernel::Kernels;

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "x86_64")]
mod avx512_vnni;
#[cfg(target_arch = "x86_64")]
mod avx512_vnni256;
#[cfg(target_arch = "x86_64")]
mod avx_vnni;
#[allow(dead_code, reason = "not every target has such an extension")]
mod dot;
#[cfg(all(target_arch = "aarch64", target_endian = "little", target_feature = "neon"))]
mod neon;
#[cfg(all(target_arch = "aarch64", target_endian = "little", target_feature = "neon"))]
mod neon_dot;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128;
#[cfg(target_arch = "x86_64")]
mod sse2;
#[cfg(target_arch = "x86_64")]
mod ssse3;

/// The kernels for `set`, if this processor can run them. Every `unsafe` call of a kernel rests on
/// the token checked here covering the features that its file enables.
pub(crate) fn detect(set: InstructionSet) -> Option<&'static Kernels> {
    match set {
        InstructionSet::Scalar => Some(&crate::scalar::KERNELS),
        #[cfg(target_arch = "x86_64")]
        InstructionSet::Sse2 => kibitzer_cpu::Sse2::detect().map(|_| &sse2::KERNELS),
        #[cfg(target_arch = "x86_64")]
        InstructionSet::Ssse3 => kibitzer_cpu::Ssse3::detect().map(|_| &ssse3::KERNELS),
        #[cfg(target_arch = "x86_64")]
        InstructionSet::Avx2 => kibitzer_cpu::Avx2::detect().map(|_| &avx2::KERNELS),
        #[cfg(target_arch = "x86_64")]
        InstructionSet::AvxVnni => kibitzer_cpu::AvxVnni::detect().map(|_| &avx_vnni::KERNELS),
        #[cfg(target_arch = "x86_64")]
        InstructionSet::Avx512Vnni256 => {
            kibitzer_cpu::Avx512Vnni::detect().map(|_| &avx512_vnni256::KERNELS)
        }
        #[cfg(target_arch = "x86_64")]
        InstructionSet::Avx512 => kibitzer_cpu::Avx512::detect().map(|_| &avx512::KERNELS),
        #[cfg(target_arch = "x86_64")]
        InstructionSet::Avx512Vnni => {
            kibitzer_cpu::Avx512Vnni::detect().map(|_| &avx512_vnni::KERNELS)
        }
        #[cfg(all(target_arch = "aarch64", target_endian = "little", target_feature = "neon"))]
        InstructionSet::Neon => kibitzer_cpu::Neon::detect().map(|_| &neon::KERNELS),
        #[cfg(all(target_arch = "aarch64", target_endian = "little", target_feature = "neon"))]
        InstructionSet::NeonDot => kibitzer_cpu::NeonDot::detect().map(|_| &neon_dot::KERNELS),
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        InstructionSet::Simd128 => kibitzer_cpu::Simd128::detect().map(|_| &simd128::KERNELS),
        _ => None,
    }
}
