//! Reads CPUID and decides which tokens an x86-64 processor earns.

use core::arch::x86_64::{__cpuid_count, _xgetbv, CpuidResult};

use crate::bit;

/// The CPUID words that matter, as plain data, so that tests can describe other processors.
#[derive(Clone, Copy)]
struct Identity {
    vendor: [u8; 12],
    signature: u32,
    leaf1_ecx: u32,
    leaf7_ebx: u32,
    leaf7_ecx: u32,
    leaf7_1_eax: u32,
    extended_ecx: u32,
    /// XCR0: the registers that the operating system saves.
    saved_state: u64,
}

const SSSE3: u32 = 1 | 1 << 9; // SSE3, SSSE3
const OSXSAVE: u32 = 1 << 27;
const AVX: u32 = SSSE3 | 1 << 19 | 1 << 20 | 1 << 23 | 1 << 28; // SSE4.1, SSE4.2, POPCNT, AVX
const FMA_F16C: u32 = 1 << 12 | 1 << 29; // the compiler takes AVX-512 to imply them
const AVX2: u32 = 1 << 3 | 1 << 5 | 1 << 8; // BMI1, AVX2, BMI2
const AVX512: u32 = 1 << 16 | 1 << 17 | 1 << 30 | 1 << 31; // F, DQ, BW, VL
const AVX512_VNNI: u32 = 1 << 11;
const AVX512_VBMI2: u32 = 1 << 1 | 1 << 6; // VBMI, VBMI2
const AVX_VNNI: u32 = 1 << 4;
const LZCNT: u32 = 1 << 5;
const YMM_STATE: u64 = 0x06;
const ZMM_STATE: u64 = 0xE6;

pub fn probe() -> u32 {
    Identity::read().tokens()
}

impl Identity {
    #[allow(unsafe_code)]
    fn read() -> Self {
        const ABSENT: CpuidResult = CpuidResult { eax: 0, ebx: 0, ecx: 0, edx: 0 };
        let top = __cpuid_count(0, 0);
        let leaf1 = __cpuid_count(1, 0);
        let leaf7 = if top.eax >= 7 { __cpuid_count(7, 0) } else { ABSENT };
        let leaf7_1 = if leaf7.eax >= 1 { __cpuid_count(7, 1) } else { ABSENT };
        let words = [top.ebx, top.edx, top.ecx].map(u32::to_le_bytes);
        Self {
            vendor: core::array::from_fn(|i| words[i / 4][i % 4]),
            signature: leaf1.eax,
            leaf1_ecx: leaf1.ecx,
            leaf7_ebx: leaf7.ebx,
            leaf7_ecx: leaf7.ecx,
            leaf7_1_eax: leaf7_1.eax,
            // Every x86-64 processor has this leaf: it is where long mode is announced.
            extended_ecx: __cpuid_count(0x8000_0001, 0).ecx,
            // SAFETY: OSXSAVE says that XGETBV exists and is enabled.
            saved_state: if leaf1.ecx & OSXSAVE != 0 { unsafe { _xgetbv(0) } } else { 0 },
        }
    }

    fn family(&self) -> u32 {
        match self.signature >> 8 & 0xF {
            0xF => 0xF + (self.signature >> 20 & 0xFF),
            base => base,
        }
    }

    fn model(&self) -> u32 {
        self.signature >> 4 & 0xF | self.signature >> 12 & 0xF0
    }

    fn tokens(&self) -> u32 {
        let all = |word: u32, mask: u32| word & mask == mask;
        let avx2 = all(self.leaf1_ecx, AVX)
            && all(self.leaf7_ebx, AVX2)
            && all(self.extended_ecx, LZCNT)
            && self.saved_state & YMM_STATE == YMM_STATE;
        let avx512 = avx2
            && all(self.leaf1_ecx, FMA_F16C)
            && all(self.leaf7_ebx, AVX512)
            && self.saved_state & ZMM_STATE == ZMM_STATE;
        let slow_pext =
            matches!(&self.vendor, b"AuthenticAMD" | b"HygonGenuine") && self.family() < 0x19;
        let slow_512 =
            &self.vendor == b"GenuineIntel" && self.family() == 6 && self.model() == 0x55;

        [
            (bit::SSE2, true),
            (bit::SSSE3, all(self.leaf1_ecx, SSSE3)),
            (bit::AVX2, avx2),
            (bit::BMI2, avx2 && !slow_pext),
            (bit::AVX_VNNI, avx2 && all(self.leaf7_1_eax, AVX_VNNI)),
            (bit::AVX512, avx512),
            (bit::AVX512_VNNI, avx512 && all(self.leaf7_ecx, AVX512_VNNI)),
            (bit::AVX512_VBMI2, avx512 && all(self.leaf7_ecx, AVX512_VBMI2)),
            (bit::FAST_512, avx512 && !slow_512),
        ]
        .iter()
        .fold(0, |bits, &(bit, earned)| if earned { bits | bit } else { bits })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_every_flag(vendor: &[u8; 12], signature: u32) -> Identity {
        Identity {
            vendor: *vendor,
            signature,
            leaf1_ecx: !0,
            leaf7_ebx: !0,
            leaf7_ecx: !0,
            leaf7_1_eax: !0,
            extended_ecx: !0,
            saved_state: !0,
        }
    }

    #[test]
    fn pext_is_passed_over_before_zen_3() {
        for (name, vendor, signature, fast) in [
            ("Excavator", b"AuthenticAMD", 0x0066_0F01, false),
            ("Zen 2", b"AuthenticAMD", 0x0087_0F10, false),
            ("Dhyana", b"HygonGenuine", 0x0090_0F01, false),
            ("Zen 3", b"AuthenticAMD", 0x00A0_0F11, true),
            ("Haswell", b"GenuineIntel", 0x0003_06C3, true),
        ] {
            let tokens = with_every_flag(vendor, signature).tokens();
            assert_eq!(tokens & bit::BMI2 != 0, fast, "{name}");
            assert_ne!(tokens & bit::AVX2, 0, "{name}");
        }
    }

    #[test]
    fn wide_vectors_are_passed_over_where_they_slow_the_clock() {
        for (name, vendor, signature, fast) in [
            ("Skylake-SP", b"GenuineIntel", 0x0005_0654, false),
            ("Cascade Lake", b"GenuineIntel", 0x0005_0657, false),
            ("Cooper Lake", b"GenuineIntel", 0x0005_065B, false),
            ("Ice Lake", b"GenuineIntel", 0x0006_06A6, true),
            ("Sapphire Rapids", b"GenuineIntel", 0x0008_06F8, true),
            ("Zen 4", b"AuthenticAMD", 0x00A1_0F11, true),
        ] {
            let tokens = with_every_flag(vendor, signature).tokens();
            assert_eq!(tokens & bit::FAST_512 != 0, fast, "{name}");
            assert_ne!(tokens & bit::AVX512_VNNI, 0, "{name}");
        }
    }

    #[test]
    fn registers_that_the_system_does_not_save_are_not_used() {
        let cpu = with_every_flag(b"GenuineIntel", 0x0006_06A6);
        assert_eq!(Identity { saved_state: 0, ..cpu }.tokens(), bit::SSE2 | bit::SSSE3);
        assert_eq!(Identity { saved_state: 7, ..cpu }.tokens() & bit::AVX512, 0);
    }
}
