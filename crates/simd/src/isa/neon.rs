//! NEON: thirty-two registers of 128 bits, on every AArch64 processor.

use core::arch::aarch64::*;

use crate::kernel::{Kernels, kernels};
use crate::vector::{Vector, primitives};

pub(super) static KERNELS: Kernels = kernels!(Neon, "neon");

#[derive(Clone, Copy)]
pub(super) struct Neon(pub int16x8_t);

impl Neon {
    /// The same bits as 32-bit lanes.
    #[inline]
    #[target_feature(enable = "neon")]
    pub fn words(self) -> int32x4_t {
        vreinterpretq_s32_s16(self.0)
    }

    #[inline]
    #[target_feature(enable = "neon")]
    pub fn from_words(words: int32x4_t) -> Self {
        Self(vreinterpretq_s16_s32(words))
    }
}

impl Vector for Neon {
    const BYTES: usize = 16;
    const REGISTERS: usize = 32;

    primitives! {
        fn load(from: *const u8) -> Self {
            Self(vreinterpretq_s16_u8(vld1q_u8(from)))
        }
        fn load_widened(from: *const i8) -> Self {
            Self(vmovl_s8(vld1_s8(from)))
        }
        fn store(self, to: *mut u8) {
            vst1q_u8(to, vreinterpretq_u8_s16(self.0))
        }
        fn splat16(value: i16) -> Self {
            Self(vdupq_n_s16(value))
        }
        fn splat32(value: i32) -> Self {
            Self::from_words(vdupq_n_s32(value))
        }
        fn add16(self, other: Self) -> Self {
            Self(vaddq_s16(self.0, other.0))
        }
        fn sub16(self, other: Self) -> Self {
            Self(vsubq_s16(self.0, other.0))
        }
        fn min16(self, other: Self) -> Self {
            Self(vminq_s16(self.0, other.0))
        }
        fn max16(self, other: Self) -> Self {
            Self(vmaxq_s16(self.0, other.0))
        }
        fn mul16(self, other: Self) -> Self {
            Self(vmulq_s16(self.0, other.0))
        }
        fn shr16<const BITS: i32>(self) -> Self {
            Self(vreinterpretq_s16_u16(vshrq_n_u16::<BITS>(vreinterpretq_u16_s16(self.0))))
        }
        fn add32(self, other: Self) -> Self {
            Self::from_words(vaddq_s32(self.words(), other.words()))
        }
        fn pack16(self, other: Self) -> Self {
            Self(vreinterpretq_s16_u8(vqmovun_high_s16(vqmovun_s16(self.0), other.0)))
        }
        fn dot16(self, a: Self, b: Self) -> Self {
            let low = vmull_s16(vget_low_s16(a.0), vget_low_s16(b.0));
            self.add32(Self::from_words(vpaddq_s32(low, vmull_high_s16(a.0, b.0))))
        }
        fn dot8(self, inputs: Self, weights: Self) -> Self {
            let (inputs, weights) = (vreinterpretq_s8_s16(inputs.0), vreinterpretq_s8_s16(weights.0));
            let low = vmull_s8(vget_low_s8(inputs), vget_low_s8(weights));
            // Cannot overflow: 2 * 127 * 128 fits 16 bits.
            let pairs = vpaddq_s16(low, vmull_high_s8(inputs, weights));
            Self::from_words(vpadalq_s16(self.words(), pairs))
        }
        fn nonzero32(self) -> u32 {
            let nonzero = vtstq_s32(self.words(), self.words());
            vaddvq_u32(vandq_u32(nonzero, vld1q_u32([1, 2, 4, 8].as_ptr())))
        }
        fn pairwise<const TOP: i16, const SHIFT: i32>(a: [Self; 2], b: [Self; 2]) -> Self {
            // Narrowing clamps to 0 and 255 at no cost, and bytes multiply into 16 bits.
            let top = vdupq_n_u8(TOP as u8);
            let a = vminq_u8(vreinterpretq_u8_s16(a[0].pack16(a[1]).0), top);
            let b = vminq_u8(vreinterpretq_u8_s16(b[0].pack16(b[1]).0), top);
            let low = vshrq_n_u16::<SHIFT>(vmull_u8(vget_low_u8(a), vget_low_u8(b)));
            let high = vshrq_n_u16::<SHIFT>(vmull_high_u8(a, b));
            Self(vreinterpretq_s16_u8(vmovn_high_u16(vmovn_u16(low), high)))
        }
    }
}
