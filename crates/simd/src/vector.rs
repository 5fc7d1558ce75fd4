//! The primitives that an instruction set supplies, and over which every kernel is written once.

/// One vector register. A method's suffix gives the width of the lanes that it sees.
///
/// Implementations mark every method `#[inline(always)]`, so that it lands inside the
/// `#[target_feature]` entry point that `kernels!` makes. Arithmetic wraps around.
///
/// # Safety
/// Every method needs the implementation's instruction set. Pointers may be unaligned, and must
/// be valid for the bytes that the method names.
pub(crate) trait Vector: Copy {
    /// 16, 32 or 64.
    const BYTES: usize;
    /// How many such registers the processor has.
    const REGISTERS: usize;
    /// Whether `dot8` has several cycles of latency through its sum, as one fused instruction
    /// has. Kernels then keep more independent sums.
    const FUSED_DOT: bool = false;
    /// Whether `dot8_twice` is faster than two `dot8`s.
    const FAST_TWICE: bool = false;

    /// Reads `BYTES` bytes.
    unsafe fn load(from: *const u8) -> Self;
    /// Reads `BYTES / 2` bytes and sign-extends each to 16 bits.
    unsafe fn load_widened(from: *const i8) -> Self;
    /// Writes `BYTES` bytes.
    unsafe fn store(self, to: *mut u8);
    unsafe fn splat16(value: i16) -> Self;
    unsafe fn splat32(value: i32) -> Self;

    unsafe fn add16(self, other: Self) -> Self;
    unsafe fn sub16(self, other: Self) -> Self;
    /// Signed.
    unsafe fn min16(self, other: Self) -> Self;
    /// Signed.
    unsafe fn max16(self, other: Self) -> Self;
    /// The low half of each product.
    unsafe fn mul16(self, other: Self) -> Self;
    /// Shifts right, filling with zeros. `BITS` is from 1 to 15.
    unsafe fn shr16<const BITS: i32>(self) -> Self;
    unsafe fn add32(self, other: Self) -> Self;

    /// Narrows signed 16-bit lanes to bytes, saturating to 0 and 255. Each 128 bits of the result
    /// hold eight bytes from the same 128 bits of `self`, then eight from those of `other`.
    unsafe fn pack16(self, other: Self) -> Self;
    /// Reorders a result of `pack16` into all of `self`, then all of `other`.
    #[inline(always)]
    unsafe fn unshuffle(self) -> Self {
        const { assert!(Self::BYTES == 16, "wider vectors must reorder") };
        self
    }

    /// Adds to each 32-bit lane the two products of its signed 16-bit lanes in `a` and `b`.
    unsafe fn dot16(self, a: Self, b: Self) -> Self;
    /// Adds to each 32-bit lane the four products of its bytes in `inputs`, which are from 0 to
    /// 127 and so may be taken as signed or unsigned, and its signed bytes in `weights`.
    unsafe fn dot8(self, inputs: Self, weights: Self) -> Self;
    /// Two `dot8`s, for weights such that the products of bytes 0 and 1 of a lane, and likewise of
    /// bytes 2 and 3, fit 16 bits even when summed over both.
    #[inline(always)]
    unsafe fn dot8_twice(self, inputs: [Self; 2], weights: [Self; 2]) -> Self {
        // SAFETY: the caller vouches for the instruction set.
        unsafe { self.dot8(inputs[0], weights[0]).dot8(inputs[1], weights[1]) }
    }
    /// Bit `i` is set if 32-bit lane `i` is not zero. No lane is negative.
    unsafe fn nonzero32(self) -> u32;

    /// `pack16` of `clamp(a, 0, TOP) * clamp(b, 0, TOP) >> SHIFT`, where `(TOP, SHIFT)` is
    /// `(127, 7)` or `(255, 9)`. Worth replacing where an instruction set has a shorter way.
    #[inline(always)]
    unsafe fn pairwise<const TOP: i16, const SHIFT: i32>(a: [Self; 2], b: [Self; 2]) -> Self {
        // SAFETY: the caller vouches for the instruction set.
        unsafe {
            let (zero, top) = (Self::splat16(0), Self::splat16(TOP));
            let low = a[0].max16(zero).min16(top).mul16(b[0].max16(zero).min16(top));
            let high = a[1].max16(zero).min16(top).mul16(b[1].max16(zero).min16(top));
            low.shr16::<SHIFT>().pack16(high.shr16::<SHIFT>())
        }
    }
}

/// Writes methods of [`Vector`]: each becomes `#[inline(always)] unsafe`, with an `unsafe` body.
macro_rules! primitives {
    ($(fn $name:ident $(<$(const $constant:ident: $kind:ty),+>)? ($($argument:tt)*) $(-> $result:ty)? $body:block)*) => {$(
        #[inline(always)]
        #[allow(unused_unsafe)]
        unsafe fn $name $(<$(const $constant: $kind),+>)? ($($argument)*) $(-> $result)? {
            // SAFETY: by the trait's contract the instruction set exists and pointers are valid.
            unsafe { $body }
        }
    )*};
}
pub(crate) use primitives;
