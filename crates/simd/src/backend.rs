//! Naming instruction sets and choosing among them.

use alloc::string::{String, ToString};
use core::fmt;
use core::str::FromStr;

use crate::isa;
use crate::kernel::Kernels;

/// An instruction set that a back end is written for, whether or not this processor has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum InstructionSet {
    /// Plain Rust: runs anywhere, and is the reference for the others.
    Scalar,
    /// Any x86-64 processor.
    Sse2,
    /// x86-64 with SSSE3.
    Ssse3,
    /// x86-64 with AVX2.
    Avx2,
    /// AVX2 with the 256-bit dot product of AVX-VNNI.
    AvxVnni,
    /// AVX-512 VNNI on 256-bit vectors.
    Avx512Vnni256,
    /// AVX-512 F and BW.
    Avx512,
    /// AVX-512 VNNI on 512-bit vectors.
    Avx512Vnni,
    /// Any AArch64 processor.
    Neon,
    /// NEON with the dot-product extension.
    NeonDot,
    /// WebAssembly compiled with `-C target-feature=+simd128`.
    Simd128,
}

impl InstructionSet {
    /// All of them, from the least to the most preferred.
    pub const ALL: &'static [Self] = &[
        Self::Scalar,
        Self::Sse2,
        Self::Ssse3,
        Self::Avx2,
        Self::AvxVnni,
        Self::Avx512Vnni256,
        Self::Avx512,
        Self::Avx512Vnni,
        Self::Neon,
        Self::NeonDot,
        Self::Simd128,
    ];

    /// The name that `Display` writes and `FromStr` reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Scalar => "scalar",
            Self::Sse2 => "sse2",
            Self::Ssse3 => "ssse3",
            Self::Avx2 => "avx2",
            Self::AvxVnni => "avx-vnni",
            Self::Avx512Vnni256 => "avx512-vnni256",
            Self::Avx512 => "avx512",
            Self::Avx512Vnni => "avx512-vnni",
            Self::Neon => "neon",
            Self::NeonDot => "neon-dot",
            Self::Simd128 => "simd128",
        }
    }

    /// The best of `offered`, which come in the order of [`ALL`](Self::ALL).
    fn best(offered: impl Iterator<Item = Self>, wide_is_fast: bool) -> Self {
        offered
            .filter(|set| wide_is_fast || !matches!(set, Self::Avx512 | Self::Avx512Vnni))
            .last()
            .unwrap_or(Self::Scalar)
    }
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for InstructionSet {
    type Err = BackendError;

    fn from_str(name: &str) -> Result<Self, BackendError> {
        let found = Self::ALL.iter().find(|set| set.name().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| BackendError::Unknown(name.to_string()))
    }
}

/// Why there is no such [`Backend`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BackendError {
    /// No instruction set has this name.
    #[error("unknown SIMD back end {0:?}; this processor offers {choices}", choices = Choices)]
    Unknown(String),
    /// This processor, or this build's target, lacks the instruction set.
    #[error("this processor cannot run the {0} back end; it offers {choices}", choices = Choices)]
    Unsupported(InstructionSet),
}

struct Choices;

impl fmt::Display for Choices {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("auto")?;
        Backend::available().try_for_each(|backend| write!(f, ", {backend}"))
    }
}

/// The kernels for an instruction set that this processor has.
///
/// ```
/// use kibitzer_simd::Backend;
///
/// assert_eq!("auto".parse(), Ok(Backend::auto()));
/// assert_eq!("scalar".parse(), Ok(Backend::SCALAR));
/// // No processor has both.
/// assert!("avx2".parse::<Backend>().is_err() || "neon".parse::<Backend>().is_err());
/// ```
#[derive(Clone, Copy)]
pub struct Backend {
    set: InstructionSet,
    /// Sound to call: constructors have checked the processor.
    pub(crate) kernels: &'static Kernels,
}

impl Backend {
    /// The plain back end.
    pub const SCALAR: Self = Self { set: InstructionSet::Scalar, kernels: &crate::scalar::KERNELS };

    /// The best back end here. It passes over 512-bit vectors where they lower the clock.
    pub fn auto() -> Self {
        let offered = Self::available().map(Self::instruction_set);
        let best = InstructionSet::best(offered, kibitzer_cpu::Fast512::detect().is_some());
        Self::new(best).unwrap_or(Self::SCALAR)
    }

    /// The back end for `set`, or an error if this processor lacks it.
    pub fn new(set: InstructionSet) -> Result<Self, BackendError> {
        let kernels = isa::detect(set).ok_or(BackendError::Unsupported(set))?;
        Ok(Self { set, kernels })
    }

    /// Every back end that runs here, scalar first.
    pub fn available() -> impl Iterator<Item = Self> {
        InstructionSet::ALL.iter().filter_map(|&set| Self::new(set).ok())
    }

    /// The instruction set in use.
    pub fn instruction_set(self) -> InstructionSet {
        self.set
    }
}

impl Default for Backend {
    fn default() -> Self {
        Self::auto()
    }
}

impl PartialEq for Backend {
    fn eq(&self, other: &Self) -> bool {
        self.set == other.set
    }
}

impl Eq for Backend {}

impl fmt::Debug for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Backend").field(&self.set).finish()
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.set.fmt(f)
    }
}

/// Reads `auto` or the name of an instruction set.
impl FromStr for Backend {
    type Err = BackendError;

    fn from_str(name: &str) -> Result<Self, BackendError> {
        if name.eq_ignore_ascii_case("auto") { Ok(Self::auto()) } else { Self::new(name.parse()?) }
    }
}

#[cfg(test)]
mod tests {
    use super::InstructionSet::{self, *};

    /// `kibitzer-cpu` tests which CPUID signatures count as fast at 512 bits.
    #[test]
    fn each_generation_gets_its_best_back_end() {
        const VNNI: [InstructionSet; 4] = [Avx2, Avx512Vnni256, Avx512, Avx512Vnni];
        let generations: [(_, &[_], _, _); _] = [
            ("POWER9", &[], false, Scalar),
            ("Athlon 64", &[Sse2], false, Sse2),
            ("Nehalem", &[Sse2, Ssse3], false, Ssse3),
            ("Zen 3", &[Sse2, Ssse3, Avx2], false, Avx2),
            ("Alder Lake", &[Avx2, AvxVnni], false, AvxVnni),
            ("Skylake-SP", &[Avx2, Avx512], false, Avx2),
            ("Cascade Lake", &VNNI, false, Avx512Vnni256),
            ("Cannon Lake", &[Avx2, Avx512], true, Avx512),
            ("Ice Lake", &VNNI, true, Avx512Vnni),
            ("Zen 5", &[Avx2, AvxVnni, Avx512Vnni256, Avx512, Avx512Vnni], true, Avx512Vnni),
            ("Cortex-A53", &[Neon], false, Neon),
            ("Apple M1", &[Neon, NeonDot], false, NeonDot),
        ];
        for (name, has, wide_is_fast, best) in generations {
            let offered = InstructionSet::ALL.iter().copied().filter(|set| has.contains(set));
            assert_eq!(InstructionSet::best(offered, wide_is_fast), best, "{name}");
        }
    }
}
