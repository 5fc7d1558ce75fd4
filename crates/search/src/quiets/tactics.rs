//! What quiet moves do on the board, worked out for all squares at once.

use kibitzer_board::{Bitboard, Color, Isa, Move, Pieces, Position, Rank, Role, Square, attacks};

use super::marks::Marks;

const NONE: Bitboard = Bitboard::EMPTY;

const ORIGINS: usize = 6;

/// A set of squares for each role.
type ByRole = [Bitboard; 6];

/// The squares that one side attacks, by how often.
#[derive(Default)]
struct Cover {
    once: Bitboard,
    twice: Bitboard,
    thrice: Bitboard,
    /// For each role, the squares that a less valuable piece attacks.
    by_lesser: ByRole,
}

impl Cover {
    /// Sliders look through those of the `open` pieces that move along the same line.
    #[inline(always)]
    fn new(isa: impl Isa, position: &Position, side: Color, open: Bitboard) -> Self {
        let pieces = position.pieces();
        let diagonal = pieces.occupied() ^ (open & pieces.diagonal_sliders());
        let straight = pieces.occupied() ^ (open & pieces.straight_sliders());
        let mut cover = Self::default();
        let ahead = pieces.of(side, Role::Pawn).forward(side);
        cover.add(ahead.west());
        cover.add(ahead.east());
        let by_pawns = cover.once;
        for from in pieces.of(side, Role::Knight) {
            cover.add(attacks::knight(from));
        }
        for from in pieces.of(side, Role::Bishop) {
            cover.add(isa.bishop_attacks(from, diagonal));
        }
        let by_minors = cover.once;
        for from in pieces.of(side, Role::Rook) {
            cover.add(isa.rook_attacks(from, straight));
        }
        cover.by_lesser = [NONE, by_pawns, by_pawns, by_minors, cover.once, NONE];
        for from in pieces.of(side, Role::Queen) {
            cover.add(isa.bishop_attacks(from, diagonal) | isa.rook_attacks(from, straight));
        }
        cover.add(attacks::king(position.king(side)));
        cover
    }

    #[inline(always)]
    fn add(&mut self, squares: Bitboard) {
        self.thrice |= self.twice & squares;
        self.twice |= self.once & squares;
        self.once |= squares;
    }

    #[inline(always)]
    fn by_pawns(&self) -> Bitboard {
        self.by_lesser[Role::Knight.index()]
    }

    /// The squares where one defender fewer would let these attackers win.
    #[inline(always)]
    fn presses(&self, defenders: &Self) -> Bitboard {
        (self.once & !defenders.twice) | (self.twice & !defenders.thrice)
    }
}

/// Marks for the squares that the side to move may leave and go to. They are guesses: pins, for
/// one, are not seen.
pub struct Tactics {
    /// A layer for the targets of each role, and one for the origins.
    marks: Marks,
    peril: usize,
}

impl Tactics {
    #[inline(always)]
    pub fn new(isa: impl Isa, position: &Position, previous: Move) -> Self {
        let (pieces, us, them) = (position.pieces(), position.turn(), !position.turn());
        let ours = Cover::new(isa, position, us, pieces.by_color(us));
        // A slider that retreats along the line of its attacker is still attacked.
        let theirs = Cover::new(isa, position, them, Bitboard::FULL);
        let [pawns, knights, bishops, rooks, queens, kings] = Role::ALL.map(|r| pieces.by_role(r));
        let (own, enemy) = (pieces.by_color(us) & !kings, pieces.by_color(them) & !kings);

        let outweighed = own & standing_on(pieces, &theirs.by_lesser);
        let outnumbered =
            (theirs.once & !ours.once) | (theirs.twice & !ours.twice & !ours.by_pawns());
        let hanging = outweighed | (own & outnumbered);
        let worst = if (hanging & !pawns).any() { hanging & !pawns } else { hanging };
        let loose = enemy & !theirs.once & !ours.once;
        let weak =
            (loose & pawns) | (enemy & theirs.once & !theirs.by_pawns() & ours.presses(&theirs));

        let (heavy, prey) = (enemy & (rooks | queens), loose & !pawns);
        let mut on_greater =
            attackers(isa, position, [enemy & !pawns, heavy, heavy, enemy & queens, NONE]);
        on_greater[Role::Queen.index()] = NONE;
        // A piece that attacks its like can be taken by it.
        let mut on_loose = attackers(
            isa,
            position,
            [NONE, prey & !knights, prey & !bishops & !queens, prey & !heavy, prey],
        );
        let mut on_weak = attackers(isa, position, [weak; 5]);
        let guards = attackers(isa, position, [hanging & !outweighed; 5]);
        let upholds = attackers(isa, position, [own & !hanging & theirs.presses(&ours); 5]);
        let checks = checking_squares(isa, position);
        // For a pawn, two of the marks say instead whether it is passed and whether it is far up.
        on_loose[0] = !ahead_of(theirs.by_pawns() | (enemy & pawns), them);
        on_weak[0] = Bitboard::rank(Rank::Sixth.relative_to(us))
            | Bitboard::rank(Rank::Seventh.relative_to(us));

        let mut layers = [[NONE; 8]; 8];
        for (role, layer) in layers[..ORIGINS].iter_mut().enumerate() {
            // A piece attacks its own target, which is no support; a pawn does not.
            let (supported, well_supported) = match role {
                0 => (ours.once, ours.twice),
                _ => (ours.twice, ours.thrice | ours.by_pawns()),
            };
            let lost = (theirs.once & !supported) | theirs.by_lesser[role];
            let doubtful = theirs.twice & !well_supported;
            *layer = [
                lost | (theirs.once & !doubtful),
                on_weak[role],
                lost | doubtful,
                on_greater[role],
                on_loose[role],
                checks[role],
                guards[role],
                upholds[role],
            ];
        }
        layers[ORIGINS] = [
            worst,
            outweighed | (theirs.once & !hanging),
            !ours.once,
            standing_on(pieces, &upholds),
            hiding_a_check(isa, position),
            if previous == Move::NULL { NONE } else { previous.to().into() },
            NONE,
            NONE,
        ];
        let peril = [hanging.any(), (hanging & !pawns).any(), (hanging & !pawns).several()];
        Self { marks: Marks::new(layers), peril: peril.into_iter().map(usize::from).sum() }
    }

    /// From bit 0, the piece: is among the worst that hang; is attacked by a lesser one, or attacked
    /// and not hanging; has no defender; is needed as a guard; hides a check; has just moved.
    #[inline(always)]
    pub fn origin(&self, from: Square) -> usize {
        self.marks.of(ORIGINS, from)
    }

    /// Bits 0 and 2 say that the square is free (neither), held (0), doubtful (2) or lost (both).
    /// From there the piece attacks something weak (1), greater (3) or loose (4), or the king (5),
    /// or guards what hangs (6) or what needs all its guards (7).
    #[inline(always)]
    pub fn target(&self, role: Role, to: Square) -> usize {
        self.marks.of(role.index(), to)
    }

    #[inline(always)]
    pub fn is_check(&self, role: Role, to: Square) -> bool {
        self.target(role, to) >> 5 & 1 == 1
    }

    /// What the side to move has hanging: nothing (0), pawns (1), a piece (2) or several (3).
    #[inline(always)]
    pub fn peril(&self) -> usize {
        self.peril
    }
}

/// The pieces that stand on the squares given for their role.
#[inline(always)]
fn standing_on(pieces: &Pieces, squares: &ByRole) -> Bitboard {
    let mut standing = NONE;
    for role in Role::ALL {
        standing |= pieces.by_role(role) & squares[role.index()];
    }
    standing
}

/// From where each role of the side to move attacks its aims. The queen has the bishop's and the
/// rook's.
#[inline(always)]
fn attackers(isa: impl Isa, position: &Position, aims: [Bitboard; 5]) -> ByRole {
    let [pawn, knight, bishop, rook, king] = aims;
    let [diagonal, straight] = isa.slider_attacks_apart(bishop, rook, position.pieces().occupied());
    let beside = king.west() | king.east();
    let row = king | beside;
    [
        attacks::pawns(!position.turn(), pawn),
        attacks::knights(knight),
        diagonal,
        straight,
        diagonal | straight,
        beside | row.forward(Color::White) | row.forward(Color::Black),
    ]
}

/// From where each role of the side to move gives check.
#[inline(always)]
fn checking_squares(isa: impl Isa, position: &Position) -> [Bitboard; 6] {
    let (them, occupied) = (!position.turn(), position.pieces().occupied());
    let king = position.king(them);
    let (diagonal, straight) =
        (isa.bishop_attacks(king, occupied), isa.rook_attacks(king, occupied));
    [
        attacks::pawn(them, king),
        attacks::knight(king),
        diagonal,
        straight,
        diagonal | straight,
        Bitboard::EMPTY,
    ]
}

/// The pieces that alone stand between a slider of the side to move and the other king.
#[inline(always)]
fn hiding_a_check(isa: impl Isa, position: &Position) -> Bitboard {
    let (pieces, king) = (position.pieces(), position.king(!position.turn()));
    let aimed = (isa.bishop_attacks(king, NONE) & pieces.diagonal_sliders())
        | (isa.rook_attacks(king, NONE) & pieces.straight_sliders());
    let mut hiding = NONE;
    for slider in aimed & pieces.by_color(position.turn()) {
        let between = attacks::between(slider, king) & pieces.occupied();
        hiding |= if between.several() { NONE } else { between };
    }
    hiding
}

/// The squares, and all those ahead of them as `side` sees it.
#[inline(always)]
fn ahead_of(squares: Bitboard, side: Color) -> Bitboard {
    let step =
        |bits: u64, by: u32| bits | if side == Color::White { bits << by } else { bits >> by };
    Bitboard(step(step(step(squares.0, 8), 16), 32))
}
