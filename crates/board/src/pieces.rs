//! Where the pieces stand.

use crate::{Bitboard, Color, Isa, Piece, Role, Square, attacks};

/// Where the pieces stand, as six bitboards by role and two by colour. Any placement is allowed.
///
/// ```
/// use kibitzer_board::{Color, Piece, Pieces, Role, Square};
///
/// let mut pieces = Pieces::START;
/// pieces.set(Square::D1, None);
/// assert_eq!(pieces.piece_at(Square::D8), Some(Piece::BlackQueen));
/// assert!(pieces.of(Color::White, Role::Queen).is_empty());
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pieces {
    pub(crate) roles: [Bitboard; 6],
    pub(crate) colors: [Bitboard; 2],
}

impl Pieces {
    /// An empty board.
    pub const EMPTY: Self = Self { roles: [Bitboard::EMPTY; 6], colors: [Bitboard::EMPTY; 2] };

    /// The start of a game of standard chess.
    pub const START: Self = {
        const fn mirrored(white: u64) -> Bitboard {
            Bitboard(white | white.swap_bytes())
        }
        Self {
            roles: [
                mirrored(0xFF00),
                mirrored(0x42),
                mirrored(0x24),
                mirrored(0x81),
                mirrored(0x08),
                mirrored(0x10),
            ],
            colors: [Bitboard(0xFFFF), Bitboard(0xFFFF << 48)],
        }
    };

    /// Takes bitboards from pawn to king, and White's then Black's. `None` unless each occupied
    /// square has exactly one role and one colour.
    #[inline]
    pub fn from_bitboards(roles: [Bitboard; 6], colors: [Bitboard; 2]) -> Option<Self> {
        let mut twice = colors[0] & colors[1];
        let mut seen = Bitboard::EMPTY;
        for role in roles {
            twice |= seen & role;
            seen |= role;
        }
        (twice.is_empty() && seen == colors[0] | colors[1]).then_some(Self { roles, colors })
    }

    /// The squares of a role, in both colours.
    #[inline(always)]
    pub const fn by_role(&self, role: Role) -> Bitboard {
        self.roles[role.index()]
    }

    /// The squares of one side's pieces.
    #[inline(always)]
    pub const fn by_color(&self, color: Color) -> Bitboard {
        self.colors[color.index()]
    }

    /// The squares of one side's pieces of one role.
    #[inline(always)]
    pub fn of(&self, color: Color, role: Role) -> Bitboard {
        self.by_color(color) & self.by_role(role)
    }

    /// The squares that hold a piece.
    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.colors[0] | self.colors[1]
    }

    /// The bishops and queens of both sides.
    #[inline(always)]
    pub fn diagonal_sliders(&self) -> Bitboard {
        self.by_role(Role::Bishop) | self.by_role(Role::Queen)
    }

    /// The rooks and queens of both sides.
    #[inline(always)]
    pub fn straight_sliders(&self) -> Bitboard {
        self.by_role(Role::Rook) | self.by_role(Role::Queen)
    }

    /// The role of the piece on a square.
    #[inline]
    pub fn role_at(&self, square: Square) -> Option<Role> {
        // A search would branch in a way that nothing foresees.
        let bit = |role: Role| u32::from(self.by_role(role).contains(square)) << role.index();
        Role::ALL.get(Role::ALL.map(bit).iter().sum::<u32>().trailing_zeros() as usize).copied()
    }

    /// The piece on a square.
    #[inline]
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        let color = if self.colors[0].contains(square) { Color::White } else { Color::Black };
        self.role_at(square).map(|role| Piece::new(color, role))
    }

    /// Puts a piece on a square, or empties it.
    pub fn set(&mut self, square: Square, piece: Option<Piece>) {
        for piece in [self.piece_at(square), piece].into_iter().flatten() {
            self.toggle(piece.color(), piece.role(), square.into());
        }
    }

    /// Every piece with its square, lowest square first.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (Square, Piece)> + '_ {
        // Each bit of a piece's index comes from one bitboard, which needs no branch.
        let [_, knights, bishops, rooks, queens, kings] = self.roles;
        let bits = [queens | kings, bishops | rooks, knights | rooks | kings, self.colors[1]];
        self.occupied().into_iter().map(move |square| {
            let index = bits.iter().fold(0, |index, bit| 2 * index + bit.contains(square) as usize);
            (square, Piece::ALL[index.min(11)])
        })
    }

    /// The pieces of both sides that attack a square, if just the `occupied` squares blocked.
    #[inline(always)]
    pub fn attackers_with(&self, isa: impl Isa, square: Square, occupied: Bitboard) -> Bitboard {
        (attacks::pawn(Color::Black, square) & self.of(Color::White, Role::Pawn))
            | (attacks::pawn(Color::White, square) & self.of(Color::Black, Role::Pawn))
            | (attacks::knight(square) & self.by_role(Role::Knight))
            | (attacks::king(square) & self.by_role(Role::King))
            | (isa.bishop_attacks(square, occupied) & self.diagonal_sliders())
            | (isa.rook_attacks(square, occupied) & self.straight_sliders())
    }

    /// The pieces of both sides that attack a square.
    pub fn attackers(&self, square: Square) -> Bitboard {
        self.attackers_with(crate::Portable, square, self.occupied())
    }

    /// Whether `color` could not mate by any series of legal moves, judged by material alone.
    pub fn cannot_mate(&self, color: Color) -> bool {
        let [pawns, knights, bishops, rooks, queens, kings] = self.roles;
        let own = self.by_color(color) & !kings;
        if (own & (pawns | rooks | queens)).any() {
            false
        } else if (own & knights).any() {
            // A lone knight needs an enemy piece in the king's way, and a queen there would take it.
            !own.several() && (self.by_color(!color) & !kings & !queens).is_empty()
        } else if own.any() {
            let one_shade =
                (bishops & Bitboard::DARK).is_empty() || (bishops & !Bitboard::DARK).is_empty();
            one_shade && (pawns | knights).is_empty()
        } else {
            true
        }
    }

    /// Whether neither side has the material to mate.
    #[inline]
    pub fn is_insufficient_material(&self) -> bool {
        (self.by_role(Role::Pawn) | self.straight_sliders()).is_empty()
            && self.cannot_mate(Color::White)
            && self.cannot_mate(Color::Black)
    }

    #[inline(always)]
    pub(crate) fn clear(&mut self, squares: Bitboard) {
        for index in 0..6 {
            self.roles[index] &= !squares;
        }
        self.colors = [self.colors[0] & !squares, self.colors[1] & !squares];
    }

    /// Masks instead of indexing, so that the bitboards can stay in registers.
    #[inline(always)]
    pub(crate) fn toggle(&mut self, color: Color, role: Role, squares: Bitboard) {
        let only_if = |chosen: bool| Bitboard(squares.0 & u64::from(chosen).wrapping_neg());
        for index in 0..6 {
            self.roles[index] ^= only_if(index == role.index());
        }
        for index in 0..2 {
            self.colors[index] ^= only_if(index == color.index());
        }
    }
}
