//! Which features come and go between two placements of the pieces.
//!
//! Hot loops here number squares from 0 to 63 and pieces as `2 * role + colour`, so that turning
//! to another perspective is an XOR.

pub(crate) mod marks;
pub(crate) mod outline;
pub(crate) mod pairs;
pub(crate) mod pieces;
#[cfg(target_arch = "x86_64")]
mod rays;
mod sight;
pub(crate) mod survey;
pub(crate) mod threats;

use kibitzer_board::{Color, Pieces, Role};

/// The squares of `set`, lowest first.
#[inline(always)]
fn squares(mut set: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let square = (set != 0).then(|| set.trailing_zeros())?;
            set &= set - 1;
            Some(square)
        },
    )
}

/// The squares whose contents differ.
#[inline(always)]
pub(crate) fn changed_squares(old: &Pieces, new: &Pieces) -> u64 {
    let mut changed = old.by_color(Color::White) ^ new.by_color(Color::White);
    for role in Role::ALL {
        changed |= old.by_role(role) ^ new.by_role(role);
    }
    changed.0
}

/// One bitboard for each bit of a piece's number: finds the piece on a square without a branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Planes([u64; 4]);

impl Planes {
    #[inline(always)]
    fn new(pieces: &Pieces) -> Self {
        let of = |role| pieces.by_role(role).0;
        Self([
            pieces.by_color(Color::Black).0,
            of(Role::Knight) | of(Role::Rook) | of(Role::King),
            of(Role::Bishop) | of(Role::Rook),
            of(Role::Queen) | of(Role::King),
        ])
    }

    #[inline(always)]
    fn piece_at(self, square: u32) -> u32 {
        let bit = |plane: usize| (self.0[plane] >> square & 1) as u32;
        bit(0) + 2 * bit(1) + 4 * (bit(2) + 2 * bit(3))
    }
}

/// A list that can take or leave an item without a branch. `N` is a power of two above its length.
#[derive(Clone, Debug)]
pub(crate) struct List<const N: usize> {
    len: usize,
    items: [u32; N],
}

impl<const N: usize> List<N> {
    const EMPTY: Self = Self { len: 0, items: [0; N] };

    #[inline(always)]
    fn push_if(&mut self, item: u32, wanted: bool) {
        debug_assert!(self.len < N);
        self.items[self.len % N] = item;
        self.len += usize::from(wanted);
    }

    #[inline(always)]
    fn push(&mut self, item: u32) {
        self.push_if(item, true);
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[u32] {
        &self.items[..self.len % N]
    }
}

/// What comes and what goes.
#[derive(Clone, Debug)]
pub(crate) struct Changes<const N: usize> {
    pub add: List<N>,
    pub sub: List<N>,
}

impl<const N: usize> Changes<N> {
    pub const NONE: Self = Self { add: List::EMPTY, sub: List::EMPTY };

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.add.len + self.sub.len == 0
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        (self.add.len, self.sub.len) = (0, 0);
    }
}

/// Rows of the 16-bit table: 32 pieces and five bits of state.
pub(crate) type PieceChanges = Changes<64>;
/// Rows of the 8-bit table: 32 pieces attack at most 256 others, and 30 pawns make 435 pairs.
pub(crate) type RelationChanges = Changes<1024>;
