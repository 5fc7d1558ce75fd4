//! Static exchange evaluation: what a series of captures on one square wins or loses.

use crate::{Bitboard, Color, Isa, Move, MoveKind, Portable, Position, Role, Square};

/// What the pieces are worth in an exchange, in any unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PieceValues([i32; 6]);

impl PieceValues {
    /// The textbook values, in centipawns.
    pub const CLASSIC: Self = Self::new([100, 300, 300, 500, 900]);

    /// Takes the values of pawn, knight, bishop, rook and queen.
    pub const fn new([pawn, knight, bishop, rook, queen]: [i32; 5]) -> Self {
        Self([pawn, knight, bishop, rook, queen, 0])
    }

    /// A role's value. The king's is 0, as it is never captured.
    #[inline(always)]
    pub const fn of(&self, role: Role) -> i32 {
        self.0[role.index()]
    }
}

impl Position {
    /// What a legal move wins if both sides then capture on its square, least valuable piece
    /// first, for as long as it pays. Pins and later promotions are not seen.
    ///
    /// ```
    /// use kibitzer_board::{PieceValues, Position};
    ///
    /// let position: Position = "4k3/8/2p5/3p4/8/8/8/3RK3 w - - 0 1".parse()?;
    /// assert_eq!(position.exchange(position.parse_san("Rxd5")?, &PieceValues::CLASSIC), -400);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn exchange(&self, mv: Move, values: &PieceValues) -> i32 {
        if mv.kind() == MoveKind::Castle {
            return 0;
        }
        let (gain, at_risk, occupied) = self.first_capture(mv, values);
        gain - self.best_recapture(!self.turn(), mv.to(), at_risk, occupied, values)
    }

    fn best_recapture(
        &self,
        side: Color,
        to: Square,
        prize: i32,
        occupied: Bitboard,
        values: &PieceValues,
    ) -> i32 {
        let attackers = self.pieces().attackers_with(Portable, to, occupied) & occupied;
        match self.least_valuable(attackers & self.pieces().by_color(side)) {
            None => 0,
            Some((Role::King, _)) if (attackers & self.pieces().by_color(!side)).any() => 0,
            Some((Role::King, _)) => prize,
            Some((role, from)) => 0.max(
                prize - self.best_recapture(!side, to, values.of(role), occupied ^ from, values),
            ),
        }
    }

    /// Whether [`exchange`](Self::exchange) is at least `threshold`. It stops once that is clear.
    #[inline(always)]
    pub fn exchange_at_least_with(
        &self,
        isa: impl Isa,
        mv: Move,
        values: &PieceValues,
        threshold: i32,
    ) -> bool {
        if mv.kind() == MoveKind::Castle {
            return threshold <= 0;
        }
        let (gain, mut at_risk, mut occupied) = self.first_capture(mv, values);
        // How far the side that captured last is beyond what it needs.
        let mut surplus = gain - threshold;
        if surplus < 0 || surplus >= at_risk {
            return surplus >= 0;
        }
        let (pieces, to) = (self.pieces(), mv.to());
        let mut attackers = pieces.attackers_with(isa, to, occupied) & occupied;
        let mut last = self.turn();
        while let Some((role, from)) = self.least_valuable(attackers & pieces.by_color(!last)) {
            if role == Role::King && (attackers & pieces.by_color(last)).any() {
                break;
            }
            last = !last;
            surplus = at_risk - surplus - 1;
            at_risk = values.of(role);
            if surplus >= at_risk {
                break;
            }
            occupied ^= from;
            attackers |= (isa.bishop_attacks(to, occupied) & pieces.diagonal_sliders())
                | (isa.rook_attacks(to, occupied) & pieces.straight_sliders());
            attackers &= occupied;
        }
        last == self.turn()
    }

    /// What the move itself wins, the value it leaves on the square, and the other occupied squares.
    #[inline(always)]
    fn first_capture(&self, mv: Move, values: &PieceValues) -> (i32, i32, Bitboard) {
        let value_on = |square| self.piece_at(square).map_or(0, |piece| values.of(piece.role()));
        let (gain, at_risk) = (value_on(mv.to()), value_on(mv.from()));
        let to = Bitboard::square(mv.to());
        let occupied = self.pieces().occupied() & !(to | mv.from());
        match mv.kind() {
            MoveKind::Promotion(role) => {
                (gain + values.of(role) - at_risk, values.of(role), occupied)
            }
            MoveKind::EnPassant => (at_risk, at_risk, occupied ^ to.forward(!self.turn())),
            _ => (gain, at_risk, occupied),
        }
    }

    #[inline(always)]
    fn least_valuable(&self, candidates: Bitboard) -> Option<(Role, Square)> {
        if candidates.is_empty() {
            return None;
        }
        for role in Role::ALL {
            if let Some(square) = (candidates & self.pieces().by_role(role)).first() {
                return Some((role, square));
            }
        }
        None
    }
}
