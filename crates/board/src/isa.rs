//! The two levels of instruction set that bitboard code is compiled for.

use crate::{Bitboard, Bmi2, Square, attacks};

/// An instruction set to run bitboard code with: [`Portable`] or [`Bmi2`].
///
/// Methods such as [`Position::legal_moves`](crate::Position::legal_moves) choose one on each
/// call. Their `_with` twins take the choice as an argument and are always inlined, so a search can
/// choose once with [`with_isa!`](crate::with_isa). Only code that is inlined into
/// [`run`](Self::run) gets the better instructions: a recursive function calls `run` at each level.
///
/// ```
/// use kibitzer_board::{Isa, Position, with_isa};
///
/// fn count(isa: impl Isa, position: &Position, depth: u32) -> usize {
///     isa.run(#[inline(always)] || match depth {
///         0 => 1,
///         _ => position.legal_moves_with(isa).iter().map(|&mv| {
///             count(isa, &position.play_unchecked_with(isa, mv), depth - 1)
///         }).sum(),
///     })
/// }
///
/// assert_eq!(with_isa!(|isa| count(isa, &Position::start(), 3)), 8902);
/// ```
pub trait Isa: Copy + Send + Sync + sealed::Sealed {
    /// Calls `work` from a function compiled for this instruction set. Mark the closure
    /// `#[inline(always)]`.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    /// The same as [`attacks::bishop`].
    #[inline(always)]
    fn bishop_attacks(self, square: Square, occupied: Bitboard) -> Bitboard {
        attacks::bishop(square, occupied)
    }

    /// The same as [`attacks::rook`].
    #[inline(always)]
    fn rook_attacks(self, square: Square, occupied: Bitboard) -> Bitboard {
        attacks::rook(square, occupied)
    }

    /// The squares that any of several sliders attack. A queen belongs in both sets.
    #[inline(always)]
    fn slider_attacks(
        self,
        diagonal: Bitboard,
        straight: Bitboard,
        occupied: Bitboard,
    ) -> Bitboard {
        let mut attacked = Bitboard::EMPTY;
        for from in diagonal {
            attacked |= self.bishop_attacks(from, occupied);
        }
        for from in straight {
            attacked |= self.rook_attacks(from, occupied);
        }
        attacked
    }

    /// [`slider_attacks`](Self::slider_attacks) of the diagonal sliders, and of the straight ones.
    #[inline(always)]
    fn slider_attacks_apart(
        self,
        diagonal: Bitboard,
        straight: Bitboard,
        occupied: Bitboard,
    ) -> [Bitboard; 2] {
        [
            self.slider_attacks(diagonal, Bitboard::EMPTY, occupied),
            self.slider_attacks(Bitboard::EMPTY, straight, occupied),
        ]
    }

    /// The same as [`attacks::queen`].
    #[inline(always)]
    fn queen_attacks(self, square: Square, occupied: Bitboard) -> Bitboard {
        self.bishop_attacks(square, occupied) | self.rook_attacks(square, occupied)
    }
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for super::Portable {}
    impl Sealed for super::Bmi2 {}
}

/// The instructions that every CPU of the target has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Portable;

impl Isa for Portable {
    #[inline]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

#[cfg(target_arch = "x86_64")]
impl Isa for Bmi2 {
    #[inline(always)]
    #[allow(unsafe_code)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[inline]
        #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx2")]
        fn enter<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` proves that the CPU has each of these features.
        unsafe { enter(work) }
    }

    #[inline(always)]
    fn bishop_attacks(self, square: Square, occupied: Bitboard) -> Bitboard {
        attacks::pext::bishop(self, square, occupied)
    }

    #[inline(always)]
    fn rook_attacks(self, square: Square, occupied: Bitboard) -> Bitboard {
        attacks::pext::rook(self, square, occupied)
    }

    #[inline(always)]
    fn slider_attacks(
        self,
        diagonal: Bitboard,
        straight: Bitboard,
        occupied: Bitboard,
    ) -> Bitboard {
        attacks::fill::sliders(self, diagonal, straight, occupied)
    }

    #[inline(always)]
    fn slider_attacks_apart(
        self,
        diagonal: Bitboard,
        straight: Bitboard,
        occupied: Bitboard,
    ) -> [Bitboard; 2] {
        attacks::fill::sliders_apart(self, diagonal, straight, occupied)
    }
}

#[cfg(not(target_arch = "x86_64"))]
impl Isa for Bmi2 {
    #[inline]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

/// Evaluates an expression with the best [`Isa`] that this CPU has, compiled once for each.
///
/// ```
/// use kibitzer_board::{Position, with_isa};
///
/// let position = Position::start();
/// assert_eq!(with_isa!(|isa| position.legal_moves_with(isa)).len(), 20);
/// ```
#[macro_export]
macro_rules! with_isa {
    (|$isa:ident| $body:expr) => {
        match $crate::Bmi2::detect() {
            Some($isa) if cfg!(target_arch = "x86_64") => $crate::Isa::run(
                $isa,
                #[inline(always)]
                || $body,
            ),
            _ => {
                let $isa = $crate::Portable;
                $body
            }
        }
    };
}
