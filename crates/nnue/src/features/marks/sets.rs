//! Finding the squares of each kind of mark.

use kibitzer_board::{Bitboard, Color, Isa, Pieces, Rank, Role, attacks};

use super::{ALL, FEW};

/// A queen with fewer safe squares than this is cramped.
const QUEEN_ROOM: u32 = 4;

/// Fills in White's and Black's squares for each of the first kinds.
#[inline(always)]
pub fn find(isa: impl Isa, pieces: &Pieces, sets: &mut [[u64; 2]]) {
    let (white, black) =
        (Reach::of(isa, pieces, Color::White), Reach::of(isa, pieces, Color::Black));
    let (few, more) = sets.split_at_mut(FEW);
    let fill_in = |to: &mut [[u64; 2]], white: &[Bitboard], black: &[Bitboard]| {
        for ((to, white), black) in to.iter_mut().zip(white).zip(black) {
            *to = [white.0, black.0];
        }
    };
    fill_in(
        few,
        &white.marks(&black, pieces, Color::White),
        &black.marks(&white, pieces, Color::Black),
    );
    if !more.is_empty() {
        fill_in(
            more,
            &white.further_marks(isa, &black, pieces, Color::White),
            &black.further_marks(isa, &white, pieces, Color::Black),
        );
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
    fn marks(&self, theirs: &Self, pieces: &Pieces, us: Color) -> [Bitboard; FEW] {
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

    /// In the order of the table at [`Family::Km`](crate::Family::Km).
    #[inline(always)]
    fn further_marks(
        &self,
        isa: impl Isa,
        theirs: &Self,
        pieces: &Pieces,
        us: Color,
    ) -> [Bitboard; ALL - FEW] {
        let (occupied, own, other) = (pieces.occupied(), pieces.by_color(us), pieces.by_color(!us));
        let [pawns, knights, bishops, rooks, queens, kings] =
            Role::ALL.map(|role| pieces.by_role(role));
        let [_, by_knights, by_bishops, by_rooks, by_queens, by_king] = self.by_role;
        let [knight_checks, diagonal_checks, straight_checks] = theirs.checks;
        let (officers, loose) = (other & !pawns & !kings, other & !kings & !theirs.all);
        let unguarded = !own & !theirs.all;
        let tenable = unguarded | !own & self.twice() & !theirs.by_role[Role::Pawn.index()];

        let see_through = occupied & !((by_bishops | by_rooks) & !pawns);
        let [behind_diagonal, behind_straight] =
            isa.slider_attacks_apart(own & bishops, own & rooks, see_through);

        // These reach back to the piece itself, if it has a square to go to.
        let leaps = by_knights & tenable;
        let next_knights = attacks::knights(leaps);
        let [next_bishops, next_rooks] =
            isa.slider_attacks_apart(by_bishops & tenable, by_rooks & tenable, occupied);
        let cramped = only_if((by_queens & unguarded).count() < QUEEN_ROOM, queens);
        let stuck = knights & !next_knights | bishops & !next_bishops | rooks & !next_rooks;

        let steps = (own & pawns).forward(us) & !occupied;
        let jumps = (steps & Bitboard::rank(Rank::Third.relative_to(us))).forward(us) & !occupied;
        let next_pawns = attacks::pawns(us, (steps | jumps) & (self.all | !theirs.all));

        let contested = beside(theirs.ahead);
        let passed = own & pawns & !(theirs.ahead | contested);
        let hindered = fill(!us, (occupied | theirs.all).forward(!us));
        let far_half = fill(us, Bitboard::rank(Rank::Fifth.relative_to(us)));
        let is_ending = (other & queens).is_empty() & (officers.count() <= 2);
        let checks = by_knights & knight_checks
            | (by_bishops | by_queens) & diagonal_checks
            | (by_rooks | by_queens) & straight_checks;
        [
            other & behind_diagonal & !by_bishops
                | own & (stuck | cramped)
                | passed & out_of_reach(other & kings, us),
            other & behind_straight & !by_rooks
                | passed & !hindered
                | leaps & !occupied & knight_checks & attacks::knights(officers),
            next_pawns & officers
                | pawns & shades(other & bishops) & !shades(own & bishops)
                | leaps & !occupied & far_half & !contested,
            next_knights & (officers & !knights | loose)
                | only_if(is_ending, own & (pawns | kings)),
            next_bishops & (other & (rooks | queens) | loose)
                | next_rooks & (other & queens | loose)
                | passed & around(by_king),
            checks & !own & !kings & theirs.all & !theirs.twice() & self.twice(),
        ]
    }

    /// What pieces of two or more roles attack.
    #[inline(always)]
    fn twice(&self) -> Bitboard {
        let (mut once, mut twice) = (Bitboard::EMPTY, Bitboard::EMPTY);
        for attacked in self.by_role {
            (once, twice) = (once | attacked, twice | once & attacked);
        }
        twice
    }
}

/// The squares from which a pawn of `side` promotes in fewer steps than `king` needs to get there.
#[inline(always)]
fn out_of_reach(king: Bitboard, side: Color) -> Bitboard {
    static FOR_WHITE: [u64; 64] = {
        let (mut table, mut at) = ([0; 64], 0usize);
        while at < 64 * 64 {
            let (king, pawn) = (at / 64, at % 64);
            let steps = 7 - pawn / 8;
            let is_far = 7 - king / 8 > steps || (king % 8).abs_diff(pawn % 8) > steps;
            table[king] |= (is_far as u64) << pawn;
            at += 1;
        }
        table
    };
    let turned = |squares: u64| if side == Color::White { squares } else { squares.swap_bytes() };
    Bitboard(turned(FOR_WHITE[turned(king.0).trailing_zeros() as usize % 64]))
}

/// All squares of the colours that `bishops` stand on.
#[inline(always)]
fn shades(bishops: Bitboard) -> Bitboard {
    only_if((bishops & Bitboard::DARK).any(), Bitboard::DARK)
        | only_if((bishops & !Bitboard::DARK).any(), !Bitboard::DARK)
}

#[inline(always)]
fn only_if(condition: bool, squares: Bitboard) -> Bitboard {
    Bitboard(squares.0 & u64::from(condition).wrapping_neg())
}

/// `squares` and their neighbours.
#[inline(always)]
fn around(squares: Bitboard) -> Bitboard {
    let row = squares | beside(squares);
    row | row.forward(Color::White) | row.forward(Color::Black)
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
