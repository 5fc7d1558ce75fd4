//! Hints to the CPU and the operating system. None of them changes a result.

#![allow(unsafe_code)]

use std::mem::MaybeUninit;

#[inline(always)]
pub fn prefetch<T>(_value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has SSE, and a prefetch neither faults nor writes.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(_value).cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: every AArch64 CPU has this instruction, and it neither faults nor writes.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) _value, options(nostack, readonly, preserves_flags));
    }
}

/// With small pages nearly every probe also misses the TLB. Call this before the first write.
pub fn ask_for_huge_pages<T>(_memory: &mut [MaybeUninit<T>]) {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let start = _memory.as_mut_ptr().cast::<u8>();
        let skipped = start.align_offset(HUGE_PAGE);
        let length = size_of_val(_memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
        if length > 0 {
            // SAFETY: the range lies inside the slice, and this advice leaves its contents alone.
            // A refusal only means small pages.
            unsafe { libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
        }
    }
}
