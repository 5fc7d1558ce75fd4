//! Activations.

use crate::vector::Vector;
use crate::{Activation, Rectifier};

/// `output` must have `activation.outputs(sums.len())` elements.
#[inline(always)]
pub(crate) unsafe fn activate<V: Vector>(activation: Activation, sums: &[i16], output: &mut [u8]) {
    let whole = output.len() / V::BYTES * V::BYTES;
    for at in (0..whole).step_by(V::BYTES) {
        // SAFETY: a whole vector of values starts at `at`.
        unsafe { packed::<V>(activation, sums, at).unshuffle().store(output.as_mut_ptr().add(at)) };
    }
    for (i, value) in output.iter_mut().enumerate().skip(whole) {
        *value = activation.value(sums, i);
    }
}

/// The vector of values that starts at `at`, in the order of `pack16`. All of them must exist.
#[inline(always)]
pub(crate) unsafe fn packed<V: Vector>(activation: Activation, sums: &[i16], at: usize) -> V {
    // SAFETY: the values exist, so the sums that they come from do.
    unsafe {
        let a = load_two::<V>(sums.as_ptr().add(at));
        let partner = sums.as_ptr().wrapping_add(at + sums.len() / 2);
        match activation {
            Activation::Clipped => a[0].min16(V::splat16(127)).pack16(a[1].min16(V::splat16(127))),
            Activation::Pairwise127 => V::pairwise::<127, 7>(a, load_two(partner)),
            Activation::Pairwise255 => V::pairwise::<255, 9>(a, load_two(partner)),
        }
    }
}

#[inline(always)]
unsafe fn load_two<V: Vector>(from: *const i16) -> [V; 2] {
    // SAFETY: the caller vouches for two vectors.
    unsafe { [V::load(from.cast()), V::load(from.add(V::BYTES / 2).cast())] }
}

/// Which of `values` values ends up at `place`, when whole cache lines of them are packed by
/// vectors of `bytes` bytes and the rest are left in order.
pub(crate) fn packed_source(place: usize, values: usize, bytes: usize) -> usize {
    if place >= values / 64 * 64 {
        return place;
    }
    let within = place % bytes;
    let (lane, operand) = (within / 16, within / 8 % 2);
    place - within + operand * bytes / 2 + lane * 8 + within % 8
}

/// Dense layers have few outputs, so these two are left to the compiler to vectorise.
#[inline(always)]
pub(crate) fn clipped(sum: i32, shift: u32) -> i32 {
    (sum >> shift).clamp(0, 127)
}

/// Limiting the sum to 16 bits keeps the square in 32, and changes nothing up to a shift of 8.
#[inline(always)]
pub(crate) fn squared(sum: i32, shift: u32) -> i32 {
    let limited = sum.clamp(-32767, 32767);
    (limited.wrapping_mul(limited) >> (2 * shift + 7)).min(127)
}

#[inline(always)]
#[expect(
    clippy::extra_unused_type_parameters,
    reason = "entry points name a vector for every kernel"
)]
pub(crate) unsafe fn rectify<V>(rectifier: Rectifier, shift: u32, sums: &[i32], output: &mut [u8]) {
    for (value, &sum) in output.iter_mut().zip(sums) {
        *value = match rectifier {
            Rectifier::Clipped => clipped(sum, shift) as u8,
            Rectifier::Squared => squared(sum, shift) as u8,
        };
    }
}
