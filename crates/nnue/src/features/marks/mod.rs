//! The marks of [`Family::Kt`](crate::Family::Kt): what each side attacks, and how its pawns stand.
//!
//! A mark is a kind, a side and a square, and its row also depends on what stands on that square.
//! Each kind is found for the whole board at once, so what a move changes is a difference of sets.

use kibitzer_board::{Bitboard, Color, Isa, Pieces, Role, attacks};

use super::threats::Orientation;
use super::{List, Planes, RelationChanges};

const KINDS: usize = 10;
/// A set of squares for each kind and side, numbered `2 * kind + side`.
const SETS: usize = 2 * KINDS;

/// For each kind, what can stand on its squares: capitals for the marking side's pieces, and a dot
/// for nothing. A word has 64 rows, or 48 if it is a pawn.
const CONTENTS: [&[u8]; KINDS] = [
    b"P p N n B b RQ r q",
    b"P p N n B b R r Q q .",
    b"P p N n B b R r Q q .",
    b"P p NB n b R r Q q .",
    b"P p NB n b R r Q q .",
    b"P p NBRQ nbrq .",
    b"R K k p",
    b"P N B",
    b"P NBRQK nbrqk .",
    b"P p nbrqk",
];

/// A bound on one side's marks, by kind.
pub(crate) const MOST: usize = 16 + 4 * 30 + (8 + 14 + 14 + 27) + 16 + 20 + 15 + 16 + 16;

/// The contents by their numbers, in which the lowest bit is the side.
const LETTERS: &[u8] = b"PpNnBbRrQqKk..";

/// By set and content, both relative to the perspective: the row that a1 would have. Then the
/// number of rows.
pub(crate) static STARTS: ([[u32; 16]; 32], usize) = starts();
pub(crate) const ROWS: usize = starts().1;

const fn starts() -> ([[u32; 16]; 32], usize) {
    let (mut starts, mut next, mut set) = ([[0; 16]; 32], 0u32, 0);
    while set < SETS {
        let (words, mut at) = (CONTENTS[set / 2], 0);
        while at < words.len() {
            let is_pawn = words[at].eq_ignore_ascii_case(&b'p');
            let start = if is_pawn { next.wrapping_sub(8) } else { next };
            while at < words.len() && words[at] != b' ' {
                let mut content = 0;
                while content < LETTERS.len() {
                    if LETTERS[content] == words[at] {
                        starts[set][content ^ (set % 2)] = start;
                    }
                    content += 1;
                }
                at += 1;
            }
            (next, at) = (next + if is_pawn { 48 } else { 64 }, at + 1);
        }
        set += 1;
    }
    (starts, next as usize)
}

/// The marked squares of one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Marks {
    sets: [u64; SETS],
    contents: Planes,
}

impl Marks {
    pub const NONE: Self = Self { sets: [0; SETS], contents: Planes([0; 4]) };

    #[inline(always)]
    pub fn of(isa: impl Isa, pieces: &Pieces) -> Self {
        let (white, black) =
            (Reach::of(isa, pieces, Color::White), Reach::of(isa, pieces, Color::Black));
        let (of_white, of_black) =
            (white.marks(&black, pieces, Color::White), black.marks(&white, pieces, Color::Black));
        let mut sets = [0; SETS];
        for kind in 0..KINDS {
            (sets[2 * kind], sets[2 * kind + 1]) = (of_white[kind].0, of_black[kind].0);
        }
        let (Planes([a, b, c, d]), empty) = (Planes::new(pieces), !pieces.occupied().0);
        Self { sets, contents: Planes([a, b, c | empty, d | empty]) }
    }

    /// Replaces each perspective's changes with the way from `old` to these marks. `changed` are
    /// the squares whose contents differ.
    #[inline(always)]
    pub fn list_from<const N: usize>(
        &self,
        old: &Self,
        changed: u64,
        views: [Orientation; N],
        changes: &mut [RelationChanges; N],
    ) {
        old.list_beyond(self, changed, views, changes.each_mut().map(|it| &mut it.sub));
        self.list_beyond(old, changed, views, changes.each_mut().map(|it| &mut it.add));
    }

    /// Lists the marks that `other` lacks, in one loop: a loop for each set would mispredict often.
    #[inline(always)]
    fn list_beyond<const N: usize>(
        &self,
        other: &Self,
        changed: u64,
        views: [Orientation; N],
        mut lists: [&mut List<1024>; N],
    ) {
        let (mut sets, mut left, mut count) = ([0; 32], 0u32, 0);
        for (set, squares) in sets[..SETS].iter_mut().enumerate() {
            *squares = self.sets[set] & (!other.sets[set] | changed);
            left |= u32::from(*squares != 0) << set;
        }
        while left != 0 {
            let set = left.trailing_zeros();
            let squares = &mut sets[set as usize];
            let square = squares.trailing_zeros();
            *squares &= *squares - 1;
            left &= left - u32::from(*squares == 0);
            let content = self.contents.piece_at(square);
            for (view, list) in views.iter().zip(&mut lists) {
                let starts = &STARTS.0[(set ^ view.side) as usize % 32];
                let start = starts[(content ^ view.side) as usize % 16];
                list.items[count % 1024] = start.wrapping_add(square ^ view.flip);
            }
            count += 1;
        }
        for list in lists {
            list.len = count;
        }
    }
}

/// What one side's marks are made from.
struct Reach {
    /// What the pieces of each role attack.
    by_role: [Bitboard; 6],
    all: Bitboard,
    /// The squares from which an enemy knight, bishop or rook would give check.
    checks: [Bitboard; 3],
    /// The squares ahead of the pawns.
    ahead: Bitboard,
}

impl Reach {
    #[inline(always)]
    fn of(isa: impl Isa, pieces: &Pieces, us: Color) -> Self {
        let (occupied, pawns) = (pieces.occupied(), pieces.of(us, Role::Pawn));
        let (queens, kings) = (pieces.of(us, Role::Queen), pieces.of(us, Role::King));
        let king = kings.first().expect("a snapshot has both kings");
        let (bishops, rooks) = (pieces.of(us, Role::Bishop), pieces.of(us, Role::Rook));
        let [bishops, rooks] = isa.slider_attacks_apart(bishops, rooks, occupied);
        let [diagonal, straight] = isa.slider_attacks_apart(kings, kings, occupied);
        let (knights, queens) = (
            attacks::knights(pieces.of(us, Role::Knight)),
            isa.slider_attacks(queens, queens, occupied),
        );
        let (by_pawns, by_king) = (attacks::pawns(us, pawns), attacks::king(king));
        Self {
            by_role: [by_pawns, knights, bishops, rooks, queens, by_king],
            all: by_pawns | knights | bishops | rooks | queens | by_king,
            checks: [attacks::knight(king), diagonal, straight],
            ahead: fill(us, pawns.forward(us)),
        }
    }

    /// In the order of the table at [`Family::Kt`](crate::Family::Kt).
    #[inline(always)]
    fn marks(&self, theirs: &Self, pieces: &Pieces, us: Color) -> [Bitboard; KINDS] {
        let (occupied, kings) = (pieces.occupied(), pieces.by_role(Role::King));
        let (men, safe) = (occupied & !kings, !occupied & !theirs.all);
        let [by_pawns, by_knights, by_bishops, by_rooks, by_queens, by_king] = self.by_role;
        let [knight_checks, diagonal_checks, straight_checks] = theirs.checks;

        let (pawns, their_pawns) = (pieces.of(us, Role::Pawn), pieces.of(!us, Role::Pawn));
        let minors = pieces.of(us, Role::Knight) | pieces.of(us, Role::Bishop);
        let (files, contested) = (self.ahead | fill(!us, pawns), beside(theirs.ahead));
        let passed = pawns & !(theirs.ahead | contested);
        [
            by_pawns & men,
            by_knights & (men | safe & knight_checks),
            by_bishops & (men | safe & diagonal_checks),
            by_rooks & (men | safe & straight_checks),
            by_queens & (men | safe & (diagonal_checks | straight_checks)),
            by_king & men | self.all & theirs.by_role[Role::King.index()] & !occupied,
            (pieces.of(us, Role::Rook) | kings | their_pawns) & !files,
            pawns & !beside(files) | minors & !contested,
            passed | passed.forward(us) & (occupied | theirs.all),
            pawns & beside(pawns) | pawns.forward(us) & pieces.by_color(!us),
        ]
    }
}

/// `squares`, and all that lie ahead of them for `side`.
#[inline(always)]
fn fill(side: Color, squares: Bitboard) -> Bitboard {
    let mut filled = squares.0;
    for shift in [8, 16, 32] {
        filled |= if side == Color::White { filled << shift } else { filled >> shift };
    }
    Bitboard(filled)
}

#[inline(always)]
fn beside(squares: Bitboard) -> Bitboard {
    squares.east() | squares.west()
}

#[cfg(test)]
mod tests;
