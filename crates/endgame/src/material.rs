//! Which pieces are on the board, and the names of tables.

use std::fmt;

use kibitzer_board::{Color, Piece, Pieces, Role};

pub const MAX_PIECES: usize = 7;

/// The roles besides the king, in the order of a name.
pub const ROLES: [Role; 5] = [Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::Pawn];
const SIDE_BITS: usize = 4 * ROLES.len();

/// How many of each piece there are: four bits a role, with Black's above White's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Material(pub u64);

impl Material {
    pub const BARE_KINGS: Self = Self(0);

    #[inline(always)]
    pub fn of(pieces: &Pieces) -> Self {
        let mut counts = 0;
        for color in Color::ALL {
            for role in ROLES {
                counts |= u64::from(pieces.of(color, role).count()) << shift(color, role);
            }
        }
        Self(counts)
    }

    /// Reads a table's name, such as `KRPvKR`. Any other order of the letters is no name.
    pub fn from_name(name: &str) -> Option<Self> {
        let (white, black) = name.split_once('v').filter(|_| name.len() <= MAX_PIECES + 1)?;
        let mut material = Self::BARE_KINGS;
        for (color, side) in [(Color::White, white), (Color::Black, black)] {
            for letter in side.strip_prefix('K')?.chars() {
                material = material.with(Piece::new(color, Role::from_char(letter)?));
            }
        }
        (material.has_table() && material.to_string() == name).then_some(material)
    }

    /// The same with one more piece. Kings are not counted.
    pub fn with(self, piece: Piece) -> Self {
        match piece.role() {
            Role::King => self,
            role => Self(self.0 + (1 << shift(piece.color(), role))),
        }
    }

    /// Whether a table is named after this colouring: White has more pieces, or else greater ones.
    pub fn has_table(self) -> bool {
        let strength = |color| (self.roles(color).count(), self.side(color));
        self != Self::BARE_KINGS && strength(Color::White) >= strength(Color::Black)
    }

    pub fn swapped(self) -> Self {
        Self(self.side(Color::Black) | self.side(Color::White) << SIDE_BITS)
    }

    pub fn is_symmetric(self) -> bool {
        self == self.swapped()
    }

    pub fn count(self, piece: Piece) -> usize {
        match piece.role() {
            Role::King => 1,
            role => (self.0 >> shift(piece.color(), role) & 15) as usize,
        }
    }

    /// Every piece: White's and then Black's, each in the order of the name.
    pub fn pieces(self) -> impl Iterator<Item = Piece> {
        let side = move |color| self.roles(color).map(move |role| Piece::new(color, role));
        Color::ALL.into_iter().flat_map(side)
    }

    /// How many of the two sides have pawns.
    pub fn sides_with_pawns(self) -> usize {
        [Piece::WhitePawn, Piece::BlackPawn].into_iter().filter(|&it| self.count(it) > 0).count()
    }

    /// Whether some piece besides the kings is the only one of its kind.
    pub fn has_unique_piece(self) -> bool {
        self.pieces().any(|piece| piece.role() != Role::King && self.count(piece) == 1)
    }

    fn side(self, color: Color) -> u64 {
        self.0 >> (SIDE_BITS * color.index()) & ((1 << SIDE_BITS) - 1)
    }

    fn roles(self, color: Color) -> impl Iterator<Item = Role> {
        let repeat = move |role| std::iter::repeat_n(role, self.count(Piece::new(color, role)));
        std::iter::once(Role::King).chain(ROLES.into_iter().flat_map(repeat))
    }
}

#[inline(always)]
fn shift(color: Color, role: Role) -> usize {
    SIDE_BITS * color.index() + 4 * role.index()
}

impl fmt::Display for Material {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = |color| -> String { self.roles(color).map(Role::to_char).collect() };
        write!(f, "{}v{}", side(Color::White), side(Color::Black))
    }
}

/// Every material that has a table of up to so many pieces, the smaller first.
#[cfg(any(test, feature = "generator"))]
pub fn all_up_to(pieces: usize) -> Vec<Material> {
    use std::collections::BTreeSet;

    let (mut all, mut level) = (Vec::new(), BTreeSet::from([Material::BARE_KINGS]));
    for _ in 3..=pieces {
        let added = Piece::ALL.into_iter().filter(|piece| piece.role() != Role::King);
        level = added.flat_map(|piece| level.iter().map(move |it| it.with(piece))).collect();
        all.extend(level.iter().filter(|material| material.has_table()));
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_table_has_one_name() {
        assert_eq!([3, 4, 5, 6, 7].map(|it| all_up_to(it).len()), [5, 35, 145, 510, 1511]);
        for material in all_up_to(7) {
            assert_eq!(Material::from_name(&material.to_string()), Some(material));
        }
        for name in ["KRvKB", "KQPvKRR", "KNNvKQ"] {
            assert!(Material::from_name(name).is_some(), "{name}");
        }
        for name in ["KvK", "KBvKR", "KRRvKQP", "KPRvK", "KKvK", "KqvK", "KQQQQQQvK", "KQ", ""] {
            assert_eq!(Material::from_name(name), None, "{name}");
        }
    }
}
