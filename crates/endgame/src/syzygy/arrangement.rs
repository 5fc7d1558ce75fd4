//! How a subtable numbers its positions: groups of pieces give the digits of a mixed-radix index.

use arrayvec::ArrayVec;
use kibitzer_board::{Bitboard, Piece, Role};

use super::{
    Fault, ensure,
    lead::{self, BINOMIAL, Reflection},
};
use crate::material::{MAX_PIECES, Material};

#[derive(Clone, Copy)]
enum Lead {
    ThreePieces([Piece; 3]),
    TwoKings([Piece; 2]),
    Pawns(Piece),
}

/// Equal pieces after the lead group.
#[derive(Clone, Copy)]
struct Group {
    piece: Piece,
    /// 8 for the second side's pawns, whose squares are counted from a2.
    first_square: usize,
    factor: u64,
}

#[derive(Clone)]
pub struct Arrangement {
    lead: Lead,
    lead_factor: u64,
    groups: ArrayVec<Group, MAX_PIECES>,
    /// The number of indices.
    pub size: u64,
}

impl Arrangement {
    /// `places` are those of the lead group and, if both sides have pawns, of the second pawn group.
    pub fn new(
        material: Material,
        list: &[Piece],
        places: &[usize],
        column: usize,
    ) -> Result<Self, Fault> {
        let count = |piece| list.iter().filter(|&&listed| listed == piece).count();
        let named = Piece::ALL.into_iter().all(|piece| count(piece) == material.count(piece));
        ensure(named, "its pieces are not those of its name")?;

        let runs: Vec<_> = list.chunk_by(|a, b| a == b).collect();
        let (lead, lead_range, lead_runs) = if material.sides_with_pawns() > 0 {
            (Lead::Pawns(list[0]), lead::pawns_range(runs[0].len(), column), 1)
        } else if material.has_unique_piece() {
            (Lead::ThreePieces([list[0], list[1], list[2]]), lead::THREE_PIECES_RANGE, 3)
        } else {
            (Lead::TwoKings([list[0], list[1]]), lead::TWO_KINGS_RANGE, 2)
        };
        let leads_well = match lead {
            Lead::Pawns(_) => runs[..places.len()].iter().all(|run| run[0].role() == Role::Pawn),
            Lead::ThreePieces(pieces) => pieces.into_iter().all(|piece| count(piece) == 1),
            Lead::TwoKings(pieces) => pieces.into_iter().all(|piece| piece.role() == Role::King),
        };
        let grouped = runs.iter().all(|run| run.len() == count(run[0]));
        ensure(leads_well && grouped, "its pieces are out of order")?;

        let (mut groups, mut ranges) = (ArrayVec::new(), vec![lead_range]);
        let mut placed: usize = runs[..lead_runs].iter().map(|run| run.len()).sum();
        for run in &runs[lead_runs..] {
            let first_square = if run[0].role() == Role::Pawn { 8 } else { 0 };
            groups.push(Group { piece: run[0], first_square, factor: 0 });
            ranges.push(BINOMIAL[run.len()][64 - 2 * first_square - placed].into());
            placed += run.len();
        }

        let free = (0..ranges.len()).filter(|place| !places.contains(place));
        let places: Vec<_> = places.iter().copied().chain(free).collect();
        ensure(places.len() == ranges.len(), "a group of pieces has no place")?;
        let factor = |place: usize| -> u64 {
            places.iter().zip(&ranges).filter(|it| *it.0 < place).map(|it| it.1).product()
        };
        groups.iter_mut().zip(&places[1..]).for_each(|(group, &it)| group.factor = factor(it));
        Ok(Self { lead, lead_factor: factor(places[0]), groups, size: ranges.iter().product() })
    }

    /// The pawns that choose among a file's four columns, if there are any.
    pub fn leading_pawns(&self) -> Option<Piece> {
        if let Lead::Pawns(pawn) = self.lead { Some(pawn) } else { None }
    }

    /// The column of a position with these leading pawns. `flip` is 56 if the colours are swapped.
    #[inline(always)]
    pub fn column(pawns: Bitboard, flip: usize) -> usize {
        let file = lead::leading_pawn(pawns, flip) % 8;
        file.min(7 - file)
    }

    /// The index of a position of this material and column.
    #[inline(always)]
    pub fn index(&self, squares_of: impl Fn(Piece) -> Bitboard, flip: usize) -> u64 {
        let square = |piece| squares_of(piece).0.trailing_zeros() as usize & 63;
        let (reflection, digit, mut placed) = match self.lead {
            Lead::ThreePieces([x, y, z]) => {
                let [x, y, z] = [square(x), square(y), square(z)];
                let reflection = Reflection::without_pawns([x, y, z]);
                let [x, y, z] = [reflection.of(x), reflection.of(y), reflection.of(z)];
                (reflection, lead::three_pieces([x, y, z]), 1 << x | 1 << y | 1 << z)
            }
            Lead::TwoKings([x, y]) => {
                let [x, y] = [square(x), square(y)];
                let reflection = Reflection::without_pawns([x, y]);
                let [x, y] = [reflection.of(x), reflection.of(y)];
                (reflection, lead::two_kings([x, y]), 1 << x | 1 << y)
            }
            Lead::Pawns(pawn) => {
                let leader = lead::leading_pawn(squares_of(pawn), flip);
                let mirror = (leader >> 2 & 1) * 7;
                let reflection = Reflection::flip(flip ^ mirror);
                let pawns = reflection.of_all(squares_of(pawn));
                (reflection, lead::pawns(pawns, leader ^ mirror), pawns.0)
            }
        };
        let mut index = digit * self.lead_factor;
        for group in &self.groups {
            let squares = reflection.of_all(squares_of(group.piece));
            for (square, row) in squares.into_iter().zip(&BINOMIAL[1..]) {
                let taken = (placed & ((1 << square.index()) - 1)).count_ones() as usize;
                index += u64::from(row[square.index() - taken - group.first_square]) * group.factor;
            }
            placed |= squares.0;
        }
        index
    }
}

#[cfg(test)]
mod tests {
    use kibitzer_board::{Color, Pieces, Position, Square};
    use kibitzer_eval::Random;

    use super::*;

    fn index(fen: &str, list: &str, places: &[usize], column: usize) -> (u64, u64) {
        let pieces = *fen.parse::<Position>().unwrap().pieces();
        let list: Vec<_> = list.chars().map(|it| Piece::from_char(it).unwrap()).collect();
        let arrangement = Arrangement::new(Material::of(&pieces), &list, places, column).unwrap();
        (arrangement.index(|it| pieces.of(it.color(), it.role()), 0), arrangement.size)
    }

    #[test]
    fn indices_of_real_tables() {
        let rook_and_knight = index("3n4/8/1R6/2K5/8/6k1/8/8 w - - 0 1", "knKR", &[1], 0);
        assert_eq!(rook_and_knight, (861_126, 1_911_252));
        let two_sides = index("k7/8/6p1/8/5P2/1K6/8/8 w - - 0 1", "PpKk", &[3, 1], 2);
        assert_eq!(two_sides, (532_354, 1_066_524));
        assert_eq!(index("8/8/2k5/8/8/6R1/1R6/5K2 b - - 0 1", "kKRR", &[1], 0).0, 784_163);
        assert_eq!(index("8/8/3k4/6P1/8/2P5/8/4K3 b - - 0 1", "PPKk", &[2], 1).0, 452_603);
    }

    /// A second way to the index, which sorts and counts where the first uses bit sets.
    fn plain_index(pieces: &Pieces, list: &[Piece], arrangement: &Arrangement) -> u64 {
        let squares = |piece: Piece| -> Vec<usize> {
            pieces.of(piece.color(), piece.role()).into_iter().map(Square::index).collect()
        };
        let choose = |n: usize, k: usize| (0..k).fold(1, |c, i| c * n.saturating_sub(i) / (i + 1));
        let priority = |s: usize| 49 - 12 * (s % 8).min(7 - s % 8) - 2 * (s / 8) - s % 8 / 4;
        let mut all: Vec<_> = list.chunk_by(|a, b| a == b).flat_map(|it| squares(it[0])).collect();
        let pawns = arrangement.leading_pawns().is_some();
        let mut placed = match arrangement.lead {
            Lead::Pawns(pawn) => squares(pawn).len(),
            Lead::ThreePieces(_) => 3,
            Lead::TwoKings(_) => 2,
        };
        if pawns {
            all[..placed].sort_by_key(|&square| 47 - priority(square));
        }
        let flip = if all[0] % 8 > 3 { 7 } else { 0 } | if !pawns && all[0] > 31 { 56 } else { 0 };
        all.iter_mut().for_each(|square| *square ^= flip);
        let off_diagonal = all[..placed].iter().find(|&s| s / 8 != s % 8);
        if !pawns && off_diagonal.is_some_and(|s| s / 8 > s % 8) {
            all.iter_mut().for_each(|square| *square = *square % 8 * 8 + *square / 8);
        }
        let digit = match arrangement.lead {
            Lead::ThreePieces(_) => lead::three_pieces([all[0], all[1], all[2]]),
            Lead::TwoKings(_) => lead::two_kings([all[0], all[1]]),
            Lead::Pawns(_) => {
                all[1..placed].sort_by_key(|&square| priority(square));
                let behind = (all[0] % 8 + 8..all[0]).step_by(8).map(|s| (s, placed - 1));
                let terms = behind.chain((1..placed).map(|i| (all[i], i)));
                terms.map(|(square, k)| choose(priority(square), k) as u64).sum()
            }
        };
        let mut index = digit * arrangement.lead_factor;
        for group in &arrangement.groups {
            let (before, own) = all.split_at_mut(placed);
            let own = &mut own[..squares(group.piece).len()];
            own.sort_unstable();
            for (&square, k) in own.iter().zip(1..) {
                let lower = before.iter().filter(|&&other| other < square).count();
                index += choose(square - lower - group.first_square, k) as u64 * group.factor;
            }
            placed += own.len();
        }
        index
    }

    #[test]
    fn every_material_of_up_to_seven_pieces_agrees_with_a_plain_index() {
        let mut random = Random::new(1);
        for material in crate::material::all_up_to(7).repeat(4) {
            let (mut kinds, mut pieces) = (Piece::ALL, Pieces::EMPTY);
            random.shuffle(&mut kinds);
            kinds.sort_by_key(|&it| (it.role() != Role::Pawn, material.count(it) != 1));
            let list = kinds.map(|piece| vec![piece; material.count(piece)]).concat();
            for &piece in &list {
                let kings = pieces.by_role(Role::King);
                let free = |&square: &Square| match piece.role() {
                    _ if pieces.piece_at(square).is_some() => false,
                    Role::Pawn => !Bitboard::BACK_RANKS.contains(square),
                    Role::King => kings.into_iter().all(|king| king.distance(square) > 1),
                    _ => true,
                };
                let square = std::iter::repeat_with(|| Square::ALL[random.below(64)]).find(free);
                pieces.set(square.unwrap(), Some(piece));
            }
            let column = match pieces.of(list[0].color(), Role::Pawn) {
                pawns if list[0].role() == Role::Pawn => Arrangement::column(pawns, 0),
                _ => 0,
            };
            let places = &[0, 2][..material.sides_with_pawns().max(1)];
            let arrangement = Arrangement::new(material, &list, places, column).unwrap();
            let index = arrangement.index(|it| pieces.of(it.color(), it.role()), 0);
            assert!(index < arrangement.size);
            assert_eq!(index, plain_index(&pieces, &list, &arrangement), "{material}");
            let upside_down = |it: Piece| {
                let squares = pieces.of(it.color(), it.role()).into_iter();
                squares.fold(Bitboard::EMPTY, |all, square| all | square.relative_to(Color::Black))
            };
            assert_eq!(arrangement.index(upside_down, 56), index, "{material}");
        }
    }
}
