//! Proof, as a value, of what this processor can do.
//!
//! Each token is a zero-sized `Copy` type whose only constructor, `detect`, asks the processor.
//! Holding one proves that a `#[target_feature]` function with the token's features may be called.
//!
//! ```
//! use kibitzer_cpu::Bmi2;
//!
//! fn count(bits: u64, cpu: Option<Bmi2>) -> u32 {
//!     #[cfg(target_arch = "x86_64")]
//!     if cpu.is_some() {
//!         #[target_feature(enable = "popcnt")]
//!         fn fast(bits: u64) -> u32 {
//!             bits.count_ones()
//!         }
//!         // SAFETY: the token proves that POPCNT exists.
//!         return unsafe { fast(bits) };
//!     }
//!     bits.count_ones()
//! }
//!
//! assert_eq!(count(0b1011, Bmi2::detect()), 3);
//! ```
//!
//! Every token exists on every target; on a foreign one `detect` is a constant `None`. The
//! processor is asked once, so later calls cost one relaxed load. The crate is `no_std`.

#![no_std]

use core::sync::atomic::{AtomicU32, Ordering};

#[cfg(target_arch = "aarch64")]
mod aarch64;
mod cache;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use cache::prefetch;

/// One bit for each token.
mod bit {
    pub const SSE2: u32 = 1 << 0;
    pub const SSSE3: u32 = 1 << 1;
    pub const AVX2: u32 = 1 << 2;
    pub const BMI2: u32 = 1 << 3;
    pub const AVX_VNNI: u32 = 1 << 4;
    pub const AVX512: u32 = 1 << 5;
    pub const AVX512_VNNI: u32 = 1 << 6;
    pub const FAST_512: u32 = 1 << 7;
    pub const NEON: u32 = 1 << 8;
    pub const NEON_DOT: u32 = 1 << 9;
    pub const SIMD128: u32 = 1 << 10;
    pub const AVX512_VBMI2: u32 = 1 << 11;
    /// Tells "nothing found" from "not asked yet".
    pub const ASKED: u32 = 1 << 31;
}

/// The bits of this processor. CPUID traps in virtual machines, hence the cache.
#[inline]
fn features() -> u32 {
    static CACHE: AtomicU32 = AtomicU32::new(0);

    #[cold]
    fn ask() -> u32 {
        let found = probe() | bit::ASKED;
        CACHE.store(found, Ordering::Relaxed);
        found
    }

    match CACHE.load(Ordering::Relaxed) {
        0 => ask(),
        found => found,
    }
}

#[cfg(target_arch = "aarch64")]
use aarch64::probe;
#[cfg(target_arch = "x86_64")]
use x86::probe;

/// WebAssembly cannot ask: a module that uses SIMD does not load where it is missing.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
fn probe() -> u32 {
    if cfg!(target_feature = "simd128") { bit::SIMD128 } else { 0 }
}

macro_rules! tokens {
    ($($(#[$doc:meta])* $name:ident = $bit:ident on $arch:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name(());

        impl $name {
            /// The token, if this processor and operating system qualify.
            #[inline]
            pub fn detect() -> Option<Self> {
                (cfg!(target_arch = $arch) && features() & bit::$bit != 0).then_some(Self(()))
            }
        }
    )*};
}

tokens! {
    /// Proves `sse2`, which every x86-64 processor has.
    Sse2 = SSE2 on "x86_64";
    /// Proves `ssse3`.
    Ssse3 = SSSE3 on "x86_64";
    /// Proves `avx2`, `popcnt`, `lzcnt`, `bmi1` and `bmi2`. PEXT may be slow: see [`Bmi2`].
    Avx2 = AVX2 on "x86_64";
    /// Proves all that [`Avx2`] does, and that PEXT is fast: AMD and Hygon processors before
    /// Zen 3 run it in microcode and do not qualify.
    Bmi2 = BMI2 on "x86_64";
    /// Proves `avxvnni` and all that [`Avx2`] does.
    AvxVnni = AVX_VNNI on "x86_64";
    /// Proves `avx512f`, `avx512bw`, `avx512dq`, `avx512vl` and all that [`Avx2`] does.
    Avx512 = AVX512 on "x86_64";
    /// Proves `avx512vnni` and all that [`Avx512`] does.
    Avx512Vnni = AVX512_VNNI on "x86_64";
    /// Proves `avx512vbmi`, `avx512vbmi2` and all that [`Avx512`] does.
    Avx512Vbmi2 = AVX512_VBMI2 on "x86_64";
    /// Proves all that [`Avx512`] does, and that 512-bit vectors are worth using: Intel's Skylake,
    /// Cascade Lake and Cooper Lake lower their clock for them and do not qualify.
    Fast512 = FAST_512 on "x86_64";
    /// Proves `neon` on AArch64.
    Neon = NEON on "aarch64";
    /// Proves `neon` and `dotprod` on AArch64.
    NeonDot = NEON_DOT on "aarch64";
    /// Proves WebAssembly's `simd128`, which is chosen when compiling:
    /// `-C target-feature=+simd128`.
    Simd128 = SIMD128 on "wasm32";
}

#[cfg(test)]
mod tests {
    extern crate std;

    use super::*;

    #[test]
    #[cfg(target_arch = "x86_64")]
    fn tokens_agree_with_the_standard_library() {
        macro_rules! has {
            ($($feature:tt)*) => { $(std::is_x86_feature_detected!($feature))&&* };
        }
        let avx2 = has!("avx2" "popcnt" "lzcnt" "bmi1" "bmi2");
        let avx512 = avx2 && has!("avx512f" "avx512bw" "avx512dq" "avx512vl");
        assert!(Sse2::detect().is_some());
        assert_eq!(Ssse3::detect().is_some(), has!("ssse3"));
        assert_eq!(Avx2::detect().is_some(), avx2);
        assert_eq!(AvxVnni::detect().is_some(), avx2 && has!("avxvnni"));
        assert_eq!(Avx512::detect().is_some(), avx512);
        assert_eq!(Avx512Vnni::detect().is_some(), avx512 && has!("avx512vnni"));
        assert_eq!(Avx512Vbmi2::detect().is_some(), avx512 && has!("avx512vbmi" "avx512vbmi2"));
        assert!(avx2 || Bmi2::detect().is_none());
    }

    #[test]
    #[cfg(target_arch = "aarch64")]
    fn tokens_agree_with_the_standard_library() {
        assert_eq!(Neon::detect().is_some(), std::arch::is_aarch64_feature_detected!("neon"));
        assert_eq!(NeonDot::detect().is_some(), std::arch::is_aarch64_feature_detected!("dotprod"));
    }

    #[test]
    fn foreign_tokens_are_absent() {
        assert_eq!(Sse2::detect().is_some(), cfg!(target_arch = "x86_64"));
        assert_eq!(Neon::detect().is_some(), cfg!(target_arch = "aarch64"));
        assert_eq!(Simd128::detect().is_some(), cfg!(target_feature = "simd128"));
    }
}
