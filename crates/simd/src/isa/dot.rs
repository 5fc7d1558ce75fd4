//! Extensions that add nothing to a vector but a better dot product of bytes.

use crate::vector::{Vector, primitives};

/// A replacement for the `dot8` of `Base`.
pub(super) trait Dot: Copy {
    type Base: Vector;
    /// As [`Vector::FUSED_DOT`].
    const FUSED: bool;

    /// As [`Vector::dot8`], with the same contract.
    unsafe fn dot8(sum: Self::Base, inputs: Self::Base, weights: Self::Base) -> Self::Base;
}

/// The vector of `D`: every other primitive is that of its base.
#[derive(Clone, Copy)]
pub(super) struct With<D: Dot>(D::Base);

impl<D: Dot> Vector for With<D> {
    const BYTES: usize = D::Base::BYTES;
    const REGISTERS: usize = D::Base::REGISTERS;
    const FUSED_DOT: bool = D::FUSED;

    primitives! {
        fn dot8(self, inputs: Self, weights: Self) -> Self {
            Self(D::dot8(self.0, inputs.0, weights.0))
        }
        fn load(from: *const u8) -> Self {
            Self(D::Base::load(from))
        }
        fn load_widened(from: *const i8) -> Self {
            Self(D::Base::load_widened(from))
        }
        fn store(self, to: *mut u8) {
            self.0.store(to)
        }
        fn splat16(value: i16) -> Self {
            Self(D::Base::splat16(value))
        }
        fn splat32(value: i32) -> Self {
            Self(D::Base::splat32(value))
        }
        fn add16(self, other: Self) -> Self {
            Self(self.0.add16(other.0))
        }
        fn sub16(self, other: Self) -> Self {
            Self(self.0.sub16(other.0))
        }
        fn min16(self, other: Self) -> Self {
            Self(self.0.min16(other.0))
        }
        fn max16(self, other: Self) -> Self {
            Self(self.0.max16(other.0))
        }
        fn mul16(self, other: Self) -> Self {
            Self(self.0.mul16(other.0))
        }
        fn shr16<const BITS: i32>(self) -> Self {
            Self(self.0.shr16::<BITS>())
        }
        fn add32(self, other: Self) -> Self {
            Self(self.0.add32(other.0))
        }
        fn pack16(self, other: Self) -> Self {
            Self(self.0.pack16(other.0))
        }
        fn unshuffle(self) -> Self {
            Self(self.0.unshuffle())
        }
        fn dot16(self, a: Self, b: Self) -> Self {
            Self(self.0.dot16(a.0, b.0))
        }
        fn nonzero32(self) -> u32 {
            self.0.nonzero32()
        }
        fn pairwise<const TOP: i16, const SHIFT: i32>(a: [Self; 2], b: [Self; 2]) -> Self {
            Self(D::Base::pairwise::<TOP, SHIFT>([a[0].0, a[1].0], [b[0].0, b[1].0]))
        }
    }
}
