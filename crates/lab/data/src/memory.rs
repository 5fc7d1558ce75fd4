//! Large allocations that fail with an error, where Rust would abort.

use crate::DataError;

/// Fails unless the system would give so many bytes now. It is for memory that is then taken in
/// many pieces, or by code that cannot fail.
pub fn check_memory(bytes: usize, purpose: &'static str) -> Result<(), DataError> {
    let mut probe = Vec::<u8>::new();
    reserve(&mut probe, bytes, purpose)?;
    // The compiler may assume that an unused allocation succeeds.
    std::hint::black_box(probe);
    Ok(())
}

/// Makes room for so many more items.
pub(crate) fn reserve<T>(
    items: &mut Vec<T>,
    more: usize,
    purpose: &'static str,
) -> Result<(), DataError> {
    items.try_reserve(more).map_err(|_| {
        let bytes = items.len().saturating_add(more).saturating_mul(size_of::<T>());
        DataError::OutOfMemory { mib: bytes.div_ceil(1 << 20), purpose }
    })
}
