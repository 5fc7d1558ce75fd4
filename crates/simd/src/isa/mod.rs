//! One thin file of primitives for each instruction set.

use crate::InstructionSet;
use crate::kernel::Kernels;

#[cfg(target_arch = "x86_64")]
mod avx2;

/// The kernels for `set`, if this processor can run them. Every `unsafe` call of a kernel rests on
/// the token checked here covering the features that its file enables.
pub(crate) fn detect(set: InstructionSet) -> Option<&'static Kernels> {
    match set {
        InstructionSet::Scalar => Some(&crate::scalar::KERNELS),
        #[cfg(target_arch = "x86_64")]
        InstructionSet::Avx2 => kibitzer_cpu::Avx2::detect().map(|_| &avx2::KERNELS),
        _ => None,
    }
}
