//! A hint to the operating system, which changes no result.

#![allow(unsafe_code)]

use std::mem::MaybeUninit;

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
