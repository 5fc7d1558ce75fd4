//! Zeroed storage that starts on a cache line, or on a huge page if it is large.

use alloc::{vec, vec::Vec};
use core::fmt;
use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};

use bytemuck::Pod;

const CACHE_LINE: usize = 64;
const HUGE_PAGE: usize = 2 << 20;

/// A fixed-length slice aligned to 64 bytes, so that no vector load straddles two cache lines.
///
/// From 2 MiB on it asks Linux for huge pages: rows picked at random from a large table would
/// otherwise each miss the TLB.
///
/// ```
/// let sums = kibitzer_simd::Aligned::<i16>::zeroed(1024);
/// assert_eq!((sums.len(), sums.as_ptr().addr() % 64), (1024, 0));
/// ```
pub struct Aligned<T> {
    bytes: Vec<u8>,
    start: usize,
    len: usize,
    element: PhantomData<T>,
}

impl<T: Pod> Aligned<T> {
    /// `len` zeros.
    pub fn zeroed(len: usize) -> Self {
        const { assert!(align_of::<T>() <= CACHE_LINE) };
        let size = len.saturating_mul(size_of::<T>());
        let align =
            if size >= HUGE_PAGE && cfg!(target_os = "linux") { HUGE_PAGE } else { CACHE_LINE };
        // Asking the allocator for the alignment would make it write the zeros, which touches the
        // pages before they can be advised.
        let mut bytes = vec![0; size.saturating_add(align)];
        let start = bytes.as_ptr().addr().wrapping_neg() % align;
        if align == HUGE_PAGE {
            advise_huge_pages(&mut bytes[start..start + size]);
        }
        Self { bytes, start, len, element: PhantomData }
    }
}

#[cfg(all(target_os = "linux", not(miri)))]
fn advise_huge_pages(bytes: &mut [u8]) {
    // SAFETY: the range is ours, and this advice changes no contents. A refusal only costs speed.
    unsafe { libc::madvise(bytes.as_mut_ptr().cast(), bytes.len(), libc::MADV_HUGEPAGE) };
}

#[cfg(not(all(target_os = "linux", not(miri))))]
fn advise_huge_pages(_: &mut [u8]) {}

impl<T: Pod> From<&[T]> for Aligned<T> {
    fn from(values: &[T]) -> Self {
        let mut copy = Self::zeroed(values.len());
        copy.copy_from_slice(values);
        copy
    }
}

impl<T: Pod> Clone for Aligned<T> {
    fn clone(&self) -> Self {
        Self::from(&**self)
    }
}

impl<T: Pod> Deref for Aligned<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: `zeroed` made room for `len` aligned values at `start`, and any bytes are a `T`.
        unsafe { core::slice::from_raw_parts(self.bytes.as_ptr().add(self.start).cast(), self.len) }
    }
}

impl<T: Pod> DerefMut for Aligned<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`; a `T` has no padding that could leave bytes undefined.
        unsafe {
            core::slice::from_raw_parts_mut(
                self.bytes.as_mut_ptr().add(self.start).cast(),
                self.len,
            )
        }
    }
}

impl<T> fmt::Debug for Aligned<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Aligned").field("len", &self.len).finish_non_exhaustive()
    }
}

/// Hints that `values[index]` will be read soon. Any index is harmless; some targets ignore it.
#[inline(always)]
pub fn prefetch<T>(values: &[T], index: usize) {
    kibitzer_cpu::prefetch(values.as_ptr().wrapping_add(index));
}
