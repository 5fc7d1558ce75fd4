//! What each feature is worth, in the middlegame and in the endgame.

use std::ops::{Add, AddAssign, Mul, Sub};

/// A middlegame and an endgame value. A pawn is about 100.
#[derive(Clone, Copy, Default)]
pub struct Tapered(pub i32, pub i32);

impl Add for Tapered {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl AddAssign for Tapered {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Tapered {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * -1
    }
}

impl Mul<i32> for Tapered {
    type Output = Self;

    fn mul(self, times: i32) -> Self {
        Self(self.0 * times, self.1 * times)
    }
}

use Tapered as T;

// Arrays of six are by role, from pawn to king.
pub const MATERIAL: [T; 6] =
    [T(80, 105), T(335, 315), T(345, 330), T(465, 560), T(1010, 1010), T(0, 0)];
/// For each step from the rim towards the centre, by file and by rank.
pub const CENTRALITY: [T; 6] = [T(0, 0), T(8, 7), T(3, 3), T(1, 0), T(0, 6), T(0, 11)];
/// For each safe square beyond [`USUAL_MOBILITY`].
pub const MOBILITY: [T; 6] = [T(0, 0), T(5, 5), T(5, 5), T(3, 4), T(1, 4), T(0, 0)];
pub const USUAL_MOBILITY: [i32; 6] = [0, 4, 6, 6, 12, 0];
/// The danger to a king for each square around it that a piece attacks.
pub const KING_ATTACK: [i32; 6] = [0, 5, 4, 4, 5, 0];
/// What each piece adds to the phase, which is [`FULL_PHASE`] at the start.
pub const PHASE: [i32; 6] = [0, 1, 1, 2, 4, 0];
pub const FULL_PHASE: i32 = 24;

pub const TEMPO: T = T(16, 10);
pub const BISHOP_PAIR: T = T(25, 50);
pub const UNDEVELOPED_MINOR: T = T(-12, -4);
pub const OUTPOST: T = T(22, 12);
pub const ROOK_ON_HALF_OPEN_FILE: T = T(14, 8);
pub const ROOK_ON_OPEN_FILE: T = T(32, 8);
pub const THREAT_BY_PAWN: T = T(48, 32);
pub const THREAT_BY_LESSER_PIECE: T = T(34, 24);

pub const CENTRAL_PAWN: T = T(18, 0);
pub const DOUBLED_PAWN: T = T(-9, -20);
pub const ISOLATED_PAWN: T = T(-10, -11);
/// For a pawn beside or defended by another, for each rank it has come.
pub const CONNECTED_PAWN: T = T(3, 3);
/// Times the square of the ranks that the pawn has come.
pub const PASSED_PAWN: T = T(2, 4);
/// For each step that the enemy king is further from a passed pawn than ours, for each rank.
pub const PASSED_PAWN_ESCORT: T = T(0, 3);

/// The middlegame worth of the king's file.
pub const KING_FILE: [i32; 8] = [16, 28, 12, -16, -8, -10, 30, 16];
pub const KING_ADVANCE: T = T(-22, 2);
/// For each file at the king with no pawn just ahead of it.
pub const MISSING_SHELTER: T = T(-18, 0);
