//! Asks the operating system about an AArch64 processor, whose own registers are privileged.

use crate::bit;

pub fn probe() -> u32 {
    if !cfg!(target_feature = "neon") {
        0
    } else if cfg!(target_feature = "dotprod") || system_reports_dot_product() {
        bit::NEON | bit::NEON_DOT
    } else {
        bit::NEON
    }
}

#[cfg(any(target_os = "linux", target_os = "android"))]
#[allow(unsafe_code)]
fn system_reports_dot_product() -> bool {
    use core::ffi::c_ulong;
    const AT_HWCAP: c_ulong = 16;
    const HWCAP_ASIMDDP: c_ulong = 1 << 20;
    // SAFETY: this is the C library's signature, and the function accepts any key.
    unsafe extern "C" {
        safe fn getauxval(key: c_ulong) -> c_ulong;
    }
    getauxval(AT_HWCAP) & HWCAP_ASIMDDP != 0
}

#[cfg(windows)]
#[allow(unsafe_code)]
fn system_reports_dot_product() -> bool {
    const PF_ARM_V82_DP_INSTRUCTIONS_AVAILABLE: u32 = 43;
    // SAFETY: this is the system's signature, and the function accepts any number.
    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn IsProcessorFeaturePresent(feature: u32) -> i32;
    }
    IsProcessorFeaturePresent(PF_ARM_V82_DP_INSTRUCTIONS_AVAILABLE) != 0
}

/// macOS needs no question: its target enables `dotprod` when compiling.
#[cfg(not(any(target_os = "linux", target_os = "android", windows)))]
fn system_reports_dot_product() -> bool {
    false
}
