//! Finding the squares of each kind of mark.

use kibitzer_board::{Bitboard, Color, Isa, Pieces, Role, attacks};

use super::both::Both;
use super::{ALL, FEW};

const THIRD_RANK: u64 = 0xFF << 16;
const FAR_HALF: u64 = !0 << 32;
/// A queen with fewer unattacked squares than this is cramped.
const QUEEN_ROOM: u32 = 4;

/// Fills in White's and Black's squares for each of the first kinds.
#[inline(always)]
pub fn find(isa: impl Isa, pieces: &Pieces, sets: &mut [[u64; 2]]) {
    let (view, (few, further)) = (View::of(isa, pieces), sets.split_at_mut(FEW));
    few.iter_mut().zip(view.marks()).for_each(|(set, marks)| *set = marks.apart());
    if !further.is_empty() {
        let marks = view.further_marks(isa, pieces);
        further.iter_mut().zip(marks).for_each(|(set, marks)| *set = marks.apart());
    }
}

/// What the marks are made from.
struct View {
    /// Each side's pieces of each role, all together, and what each role attacks.
    own: [Both; 6],
    all: Both,
    by_role: [Both; 6],
    attacked: Both,
    /// The squares from which a knight, bishop or rook would give check.
    checks: [Both; 3],
    /// The squares that a pawn of the other side can come to attack, and the passed pawns.
    contested: Both,
    passed: Both,
}

/// Applies a rule to White and to Black.
#[inline(always)]
fn both(rule: impl Fn(Color) -> Bitboard) -> Both {
    Both::new([rule(Color::White), rule(Color::Black)])
}

/// What the bishops of each side attack, and what its rooks do.
#[inline(always)]
fn sliders(isa: impl Isa, pieces: &Pieces, [white, black]: [Bitboard; 2]) -> [Both; 2] {
    let [bishops, rooks] =
        [Role::Bishop, Role::Rook].map(|role| Color::ALL.map(|it| pieces.of(it, role)));
    let white = isa.slider_attacks_apart(bishops[0], rooks[0], white);
    let black = isa.slider_attacks_apart(bishops[1], rooks[1], black);
    [Both::new([white[0], black[0]]), Both::new([white[1], black[1]])]
}

impl View {
    #[inline(always)]
    fn of(isa: impl Isa, pieces: &Pieces) -> Self {
        let (occupied, all) = (pieces.occupied(), both(|side| pieces.by_color(side)));
        let of = |role| all & Both::new([pieces.by_role(role); 2]);
        let own = [
            of(Role::Pawn),
            of(Role::Knight),
            of(Role::Bishop),
            of(Role::Rook),
            of(Role::Queen),
            of(Role::King),
        ];
        let king = |side| pieces.of(side, Role::King).first().expect("a snapshot has both kings");
        let [by_bishops, by_rooks] = sliders(isa, pieces, [occupied; 2]);
        let by_queens = both(
            #[inline(always)]
            |side| {
                let queens = pieces.of(side, Role::Queen);
                isa.slider_attacks(queens, queens, occupied)
            },
        );
        let (by_pawns, by_knights) = (own[0].pawn_attacks(), own[1].knight_attacks());
        let by_king = both(|side| attacks::king(king(side)));
        let blocked = own[0].theirs().back().and_behind();
        let contested = blocked.beside();
        Self {
            own,
            all,
            by_role: [by_pawns, by_knights, by_bishops, by_rooks, by_queens, by_king],
            attacked: by_pawns | by_knights | by_bishops | by_rooks | by_queens | by_king,
            checks: [
                both(|side| attacks::knight(king(!side))),
                both(
                    #[inline(always)]
                    |side| isa.bishop_attacks(king(!side), occupied),
                ),
                both(
                    #[inline(always)]
                    |side| isa.rook_attacks(king(!side), occupied),
                ),
            ],
            contested,
            passed: own[0] & !(blocked | contested),
        }
    }

    /// In the order of the table at [`Family::Kt`](crate::Family::Kt).
    #[inline(always)]
    fn marks(&self) -> [Both; FEW] {
        let [pawns, knights, bishops, rooks, _, king] = self.own;
        let [by_pawns, by_knights, by_bishops, by_rooks, by_queens, by_king] = self.by_role;
        let [knight_checks, diagonal_checks, straight_checks] = self.checks;
        let (occupied, kings) = (self.all | self.all.theirs(), king | king.theirs());
        let (men, unsafe_squares) = (occupied & !kings, occupied | self.attacked.theirs());
        let (safe, files) = (!unsafe_squares, pawns.and_ahead().and_behind());
        [
            by_pawns & men,
            by_knights & (men | safe & knight_checks),
            by_bishops & (men | safe & diagonal_checks),
            by_rooks & (men | safe & straight_checks),
            by_queens & (men | safe & (diagonal_checks | straight_checks)),
            by_king & men | self.attacked & by_king.theirs() & !occupied,
            (rooks | kings | pawns.theirs()) & !files,
            pawns & !files.beside() | (knights | bishops) & !self.contested,
            self.passed | self.passed.forward() & unsafe_squares,
            pawns & pawns.beside() | pawns.forward() & self.all.theirs(),
        ]
    }

    /// In the order of the table at [`Family::Km`](crate::Family::Km).
    #[inline(always)]
    fn further_marks(&self, isa: impl Isa, pieces: &Pieces) -> [Both; ALL - FEW] {
        let [pawns, knights, bishops, rooks, queens, king] = self.own;
        let [by_pawns, by_knights, by_bishops, by_rooks, by_queens, by_king] = self.by_role;
        let [knight_checks, diagonal_checks, straight_checks] = self.checks;
        let (other, guarded, twice) = (self.all.theirs(), self.attacked.theirs(), self.twice());
        let (empty, prey, all_pawns) =
            (!(self.all | other), other & !king.theirs(), pawns | pawns.theirs());
        let (officers, loose) = (prey & !all_pawns, prey & !guarded);
        let unguarded = !(self.all | guarded);
        let tenable = unguarded | twice & !(self.all | by_pawns.theirs());

        let screens = !(empty | (by_bishops | by_rooks) & !all_pawns);
        let [behind_diagonal, behind_straight] =
            sliders(isa, pieces, screens.apart().map(Bitboard));

        // These reach back to the piece itself, if it has a square to go to.
        let leaps = by_knights & tenable;
        let next_knights = leaps.knight_attacks();
        let next_bishops = (by_bishops & tenable).bishop_attacks(empty);
        let next_rooks = (by_rooks & tenable).rook_attacks(empty);
        let cramped = queens & has_fewer(by_queens & unguarded, QUEEN_ROOM);
        let stuck = knights & !next_knights | bishops & !next_bishops | rooks & !next_rooks;

        let steps = pawns.forward() & empty;
        let jumps = (steps & Both::relative(THIRD_RANK)).forward() & empty;
        let next_pawns = ((steps | jumps) & (self.attacked | !guarded)).pawn_attacks();
        let hindered = (!empty | guarded).back().and_behind();
        let is_ending = queens.theirs().if_empty() & has_fewer(officers, 3);
        let checks = by_knights & knight_checks
            | (by_bishops | by_queens) & diagonal_checks
            | (by_rooks | by_queens) & straight_checks;
        [
            other & behind_diagonal & !by_bishops
                | stuck
                | cramped
                | self.passed & king.theirs().map(out_of_reach),
            other & behind_straight & !by_rooks
                | self.passed & !hindered
                | leaps & empty & knight_checks & officers.knight_attacks(),
            next_pawns & officers
                | all_pawns & shades(bishops.theirs()) & !shades(bishops)
                | leaps & empty & Both::relative(FAR_HALF) & !self.contested,
            next_knights & (officers & !knights.theirs() | loose) | (pawns | king) & is_ending,
            next_bishops & ((rooks | queens).theirs() | loose)
                | next_rooks & (queens.theirs() | loose)
                | self.passed & by_king.around(),
            checks & (empty | prey) & guarded & !twice.theirs() & twice,
        ]
    }

    /// What pieces of two or more roles attack.
    #[inline(always)]
    fn twice(&self) -> Both {
        let (mut once, mut twice) = (Both::relative(0), Both::relative(0));
        for attacked in self.by_role {
            (once, twice) = (once | attacked, twice | once & attacked);
        }
        twice
    }
}

/// All squares for a side that has fewer than `count`, and else none.
#[inline(always)]
fn has_fewer(squares: Both, count: u32) -> Both {
    squares.map(|squares| u64::from(squares.count_ones() < count).wrapping_neg())
}

/// The squares from which a pawn promotes in fewer steps than `king` needs to get there.
#[inline(always)]
fn out_of_reach(king: u64) -> u64 {
    static BY_KING: [u64; 64] = {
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
    BY_KING[king.trailing_zeros() as usize % 64]
}

/// All squares of the colours that `bishops` stand on.
#[inline(always)]
fn shades(bishops: Both) -> Both {
    let one = Both::relative(Bitboard::DARK.0);
    one & !(bishops & one).if_empty() | !(one | (bishops & !one).if_empty())
}
