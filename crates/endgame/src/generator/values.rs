//! The values of one subtable, and the order of its pieces that compresses best.

use kibitzer_board::{
    Bitboard, Color, Piece, Pieces, Position, Role, Selection, Setup, Square, attacks,
};
use kibitzer_eval::{Random, TableWdl};

use rustc_hash::FxHashMap;

use super::{compress::Compressed, placement::Placement, solver::Solver};
use crate::{
    material::Material,
    syzygy::{Kind, arrangement::Arrangement},
};

/// The stored values that would do for a position, a bit for each.
pub type Allowed = u128;
/// For an index whose value is never read.
pub const ANY: Allowed = Allowed::MAX;
/// About how many values an order of the pieces is tried on.
const SAMPLE: usize = 200_000;

pub struct Values {
    kind: Kind,
    material: Material,
    column: usize,
    /// Any sound arrangement, by which `allowed` is indexed.
    arrangement: Arrangement,
    allowed: Vec<Allowed>,
    pub longest_dtz: u8,
}

pub struct Arranged {
    pub list: Vec<Piece>,
    pub places: Vec<usize>,
    pub allowed: Vec<Allowed>,
}

/// The squares of each kind of piece.
type Squares = [Bitboard; 12];

impl Values {
    pub fn solve(
        kind: Kind,
        material: Material,
        column: usize,
        turn: Color,
        solver: &mut Solver,
    ) -> Self {
        let order: Vec<_> = material.pieces().collect();
        let arrangement = arrange(material, column, &order).2;
        let mut allowed = vec![0; arrangement.size as usize];
        let (mut longest_dtz, mut distances) = (0, FxHashMap::default());
        each_placement(material, column, |squares| {
            let index = arrangement.index(|piece| squares[piece.index()], 0) as usize;
            if allowed[index] == 0 {
                allowed[index] = position(squares, turn).map_or(ANY, |position| {
                    let wdl = result(&position, solver);
                    if wdl != TableWdl::Draw {
                        let winner = if wdl == TableWdl::Win { turn } else { !turn };
                        let slice = solver.slice(Placement::new(position.pieces(), winner).0);
                        longest_dtz = longest_dtz.max(slice.longest_dtz);
                    }
                    match kind {
                        Kind::Wdl => allowed_results(&position, wdl, solver),
                        Kind::Dtz => allowed_distances(&position, wdl, solver, &mut distances),
                    }
                });
            }
        });
        Self { kind, material, column, arrangement, allowed, longest_dtz }
    }

    /// Turns distances in plies into distances in moves.
    pub fn round(&mut self) {
        for allowed in self.allowed.iter_mut().filter(|it| it.is_power_of_two()) {
            *allowed = 1 << (allowed.ilog2() / 2);
        }
    }

    fn at(&self, squares: &Squares) -> Allowed {
        self.allowed[self.arrangement.index(|piece| squares[piece.index()], 0) as usize]
    }

    /// Tries each pair of pieces as the two that change fastest, and lays the values out by the best.
    pub fn arrange(&self) -> Arranged {
        let pieces: Vec<_> = self.material.pieces().collect();
        let mut orders = Vec::new();
        for (fastest, second) in
            (0..pieces.len() * pieces.len()).map(|it| (it / pieces.len(), it % pieces.len()))
        {
            let slow = (0..pieces.len()).filter(|&it| it != fastest && it != second);
            let order: Vec<_> = slow.chain([second, fastest]).map(|it| pieces[it]).collect();
            // Equal pieces share a digit, and two kings do if they lead.
            let mut digits = order.clone();
            if self.material.sides_with_pawns() == 0 && !self.material.has_unique_piece() {
                digits
                    .iter_mut()
                    .filter(|it| it.role() == Role::King)
                    .for_each(|it| *it = Piece::WhiteKing);
            }
            let whole =
                |run: &[Piece]| digits.iter().filter(|&&it| it == run[0]).count() == run.len();
            if fastest != second
                && digits.chunk_by(|a, b| a == b).all(whole)
                && !orders.contains(&order)
            {
                orders.push(order);
            }
        }
        let order = orders.into_iter().min_by_key(|order| self.cost(order)).unwrap_or(pieces);
        let (list, places, arrangement) = arrange(self.material, self.column, &order);
        let mut allowed = vec![ANY; arrangement.size as usize];
        each_placement(self.material, self.column, |squares| {
            allowed[arrangement.index(|piece| squares[piece.index()], 0) as usize] =
                self.at(squares);
        });
        Arranged { list, places, allowed }
    }

    /// The compressed size of a sample, for a million values.
    fn cost(&self, order: &[Piece]) -> usize {
        let (slow, fast) = order.split_at(order.len() - 2);
        let (mut random, mut sample) = (Random::new(0), Vec::new());
        while sample.len() < SAMPLE.min(self.allowed.len()) {
            let mut squares = [Bitboard::EMPTY; 12];
            for &piece in slow {
                let free: Vec<_> =
                    free_squares(self.material, self.column, &squares, piece).into_iter().collect();
                squares[piece.index()] |= free[random.below(free.len())];
            }
            place(self.material, self.column, squares, fast, &mut |squares| {
                sample.push(self.at(squares))
            });
        }
        Compressed::new(&sample, self.kind, 0).size() * 1_000_000 / sample.len()
    }
}

/// The piece list, the places and the arrangement in which the last of `order` changes fastest.
fn arrange(
    material: Material,
    column: usize,
    order: &[Piece],
) -> (Vec<Piece>, Vec<usize>, Arrangement) {
    let mut kinds = order.to_vec();
    kinds.dedup();
    let (list, places): (Vec<_>, Vec<_>) = if material.sides_with_pawns() > 0 {
        kinds.reverse();
        let place = |pawn| kinds.iter().position(|&kind| kind == pawn);
        let places = [Piece::WhitePawn, Piece::BlackPawn].into_iter().filter_map(place).collect();
        let mut list: Vec<_> = order.iter().copied().rev().collect();
        list.sort_by_key(|&piece| (piece != Piece::WhitePawn, piece != Piece::BlackPawn));
        (list, places)
    } else {
        // The lead group is the slowest digit, unless the kings lead and come last.
        let mut list = order.to_vec();
        list.sort_by_key(|piece| material.count(*piece));
        let place = usize::from(order.len() > 3 && material.count(order[0]) == 1);
        (list, vec![place])
    };
    let arrangement = Arrangement::new(material, &list, &places, column).expect("a sound list");
    (list, places, arrangement)
}

/// Where one more piece may go. The first leading pawn keeps to the column, and no other outranks it.
fn free_squares(material: Material, column: usize, squares: &Squares, piece: Piece) -> Bitboard {
    let free = !squares.iter().fold(Bitboard::EMPTY, |all, &some| all | some);
    if piece.role() == Role::King {
        let other = squares[Piece::new(!piece.color(), Role::King).index()];
        return other.into_iter().fold(free, |free, king| free & !attacks::king(king));
    } else if piece.role() != Role::Pawn {
        return free;
    }
    let leads = piece == Piece::WhitePawn || material.count(Piece::WhitePawn) == 0;
    let files = match squares[piece.index()] {
        _ if !leads => 0..8,
        Bitboard::EMPTY => column..column + 1,
        _ => column..8 - column,
    };
    let files = files.fold(0, |all, file| all | 0x0101_0101_0101_0101 << file);
    free & Bitboard(files) & !Bitboard::BACK_RANKS
}

fn place(
    material: Material,
    column: usize,
    squares: Squares,
    pieces: &[Piece],
    visit: &mut impl FnMut(&Squares),
) {
    let Some((&piece, rest)) = pieces.split_first() else { return visit(&squares) };
    for square in free_squares(material, column, &squares, piece) {
        let mut squares = squares;
        squares[piece.index()] |= square;
        place(material, column, squares, rest, visit);
    }
}

/// Visits placements of the pieces that reach every index of a legal position.
fn each_placement(material: Material, column: usize, mut visit: impl FnMut(&Squares)) {
    let mut pieces: Vec<_> = material.pieces().skip(1).collect();
    pieces.sort_by_key(|piece| piece.role() != Role::Pawn);
    let pawnless = material.sides_with_pawns() == 0;
    for king in Square::ALL.into_iter().filter(|it| !pawnless || it.index() & 0b100_100 == 0) {
        let mut squares = [Bitboard::EMPTY; 12];
        squares[Piece::WhiteKing.index()] = king.into();
        place(material, column, squares, &pieces, &mut visit);
    }
}

fn position(squares: &Squares, turn: Color) -> Option<Position> {
    let of = |color, role| squares[Piece::new(color, role).index()];
    let roles = Role::ALL.map(|role| of(Color::White, role) | of(Color::Black, role));
    let colors = Color::ALL.map(|color| {
        Role::ALL.into_iter().fold(Bitboard::EMPTY, |all, role| all | of(color, role))
    });
    Setup { pieces: Pieces::from_bitboards(roles, colors)?, turn, ..Setup::EMPTY }.try_into().ok()
}

fn result(position: &Position, solver: &mut Solver) -> TableWdl {
    let mut wins = |winner, turn| {
        let (placement, king) = Placement::new(position.pieces(), winner);
        solver.wins(placement, king, turn)
    };
    if wins(position.turn(), Color::White) {
        TableWdl::Win
    } else if wins(!position.turn(), Color::Black) {
        TableWdl::Loss
    } else {
        TableWdl::Draw
    }
}

/// A probe tries the captures first, so where one is best, any value up to the true one will do.
fn allowed_results(position: &Position, wdl: TableWdl, solver: &mut Solver) -> Allowed {
    let exact = 1 << (wdl as i32 + 2);
    let captures = position.moves(Selection::Captures);
    let mut captures = captures.iter().filter(|&&mv| position.captured(mv).is_some());
    match captures.any(|&mv| -result(&position.play_unchecked(mv), solver) == wdl) {
        true => (2 * exact - 1) & 0b10101,
        false => exact,
    }
}

/// A probe finds out by itself that a zeroing move wins, or that the loser can only capture.
/// `distances` keeps those of each slice.
fn allowed_distances(
    position: &Position,
    wdl: TableWdl,
    solver: &mut Solver,
    distances: &mut FxHashMap<(Placement, Color), Vec<u8>>,
) -> Allowed {
    let mut moves = position.legal_moves().into_iter();
    let (winner, turn) = match wdl {
        TableWdl::Win => {
            let children = moves.map(|mv| position.play_unchecked(mv));
            let mut zeroed = children.filter(|child| child.halfmove_clock() == 0);
            if zeroed.any(|child| {
                child.en_passant().is_none() && result(&child, solver) == TableWdl::Loss
            }) {
                return ANY;
            }
            (position.turn(), Color::White)
        }
        TableWdl::Loss if moves.any(|mv| position.captured(mv).is_none()) => {
            (!position.turn(), Color::Black)
        }
        _ => return ANY,
    };
    let (placement, king) = Placement::new(position.pieces(), winner);
    let (slice, (word, flip)) = (placement.slice(), placement.locate());
    let known = distances.entry((slice, turn)).or_insert_with(|| solver.distances(slice, turn));
    1 << (known[64 * word + (king.index() ^ flip)] - 1)
}
