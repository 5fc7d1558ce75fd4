//! Random neighbours of a position.
//!
//! The positions of a game share their pawns, kings and material for many moves, and a network
//! learns those by heart. A few edits make a position that is still plausible but new.

use std::ops::Range;

use kibitzer_board::{
    Bitboard, Color, Isa, PieceValues, Pieces, Position, Role, Setup, Square, attacks,
};
use kibitzer_eval::Random;

use crate::{GameResult, Record};

/// By how much the two sides of an uneven trade may differ.
const TRADE_MARGIN: i32 = 200;

/// `position` after some edits, with either side to move. `None` if that breaks a rule.
#[inline(always)]
pub(crate) fn vary(position: &Position, how: Variation, random: &mut Random) -> Option<Position> {
    let (pieces, turn) = how.edit(*position.pieces(), random);
    let fullmove_number = position.fullmove_number();
    Setup { pieces, turn, fullmove_number, ..Setup::EMPTY }.try_into().ok()
}

/// Makes new positions from records, by moving or trading some pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variation {
    mean_edits: usize,
}

/// From 3 to 15 edits.
impl Default for Variation {
    fn default() -> Self {
        Self::new(Self::USUAL_EDITS)
    }
}

impl Variation {
    /// The mean number of edits, by default.
    pub const USUAL_EDITS: usize = 9;
    /// How often it tries to find a quiet position.
    const ATTEMPTS: usize = 6;

    /// With so many edits on average, and at least one. Some edits find nothing to do.
    pub fn new(mean_edits: usize) -> Self {
        Self { mean_edits: mean_edits.max(1) }
    }

    /// The numbers of edits, which are all as likely.
    fn edits(self) -> Range<usize> {
        let fewest = self.mean_edits.div_ceil(3);
        fewest..self.mean_edits.saturating_mul(2) - fewest + 1
    }

    /// A variation with no check and nothing plain to win, and either side to move. Its score is 0.
    #[inline(always)]
    pub fn of(self, isa: impl Isa, record: &Record, random: &mut Random) -> Option<Record> {
        let winner = match record.result() {
            GameResult::Win => Some(Color::White),
            GameResult::Draw => None,
            GameResult::Loss => Some(Color::Black),
        };
        let source = record.board();
        for _ in 0..Self::ATTEMPTS {
            let (pieces, turn) = self.edit(source, random);
            if is_quiet(isa, &pieces, turn) {
                return Some(Record::of(&pieces, turn, 0, winner));
            }
        }
        None
    }

    #[inline(always)]
    fn edit(self, pieces: Pieces, random: &mut Random) -> (Pieces, Color) {
        let (mut editor, edits) = (Editor { pieces, random }, self.edits());
        for _ in 0..edits.start + editor.random.below(edits.len()) {
            editor.edit();
        }
        (editor.pieces, editor.side())
    }
}

/// Neither king is attacked, and `us` can neither promote safely nor take a piece that is
/// undefended or worth more than the taker.
#[inline(always)]
fn is_quiet(isa: impl Isa, pieces: &Pieces, us: Color) -> bool {
    let (ours, theirs) = (reach(isa, pieces, us), reach(isa, pieces, !us));
    let [pawns, _, _, rooks, queens, kings] = Role::ALL.map(|role| pieces.by_role(role));
    let won = ours.all & (kings | !theirs.all)
        | ours.pawns & !pawns
        | ours.minors & (rooks | queens)
        | ours.rooks & queens;
    let promotions = pieces.of(us, Role::Pawn).forward(us) & Bitboard::BACK_RANKS;
    (won & pieces.by_color(!us)).is_empty()
        && (promotions & !pieces.occupied() & !theirs.all).is_empty()
        && (theirs.all & pieces.of(us, Role::King)).is_empty()
}

/// What one side attacks.
struct Reach {
    pawns: Bitboard,
    minors: Bitboard,
    rooks: Bitboard,
    all: Bitboard,
}

#[inline(always)]
fn reach(isa: impl Isa, pieces: &Pieces, side: Color) -> Reach {
    let [pawns, knights, bishops, rooks, queens, king] =
        Role::ALL.map(|role| pieces.of(side, role));
    let [bishops, rooks] = isa.slider_attacks_apart(bishops, rooks, pieces.occupied());
    let (pawns, minors) = (attacks::pawns(side, pawns), attacks::knights(knights) | bishops);
    let queens = isa.slider_attacks(queens, queens, pieces.occupied());
    let king = king.first().map_or(Bitboard::EMPTY, attacks::king);
    Reach { pawns, minors, rooks, all: pawns | minors | rooks | queens | king }
}

/// An edit that finds no piece or no square does nothing, and returns `None`.
struct Editor<'a> {
    pieces: Pieces,
    random: &'a mut Random,
}

impl Editor<'_> {
    #[inline(always)]
    fn edit(&mut self) -> Option<()> {
        let (side, pieces) = (self.side(), self.pieces);
        let (pawns, king) = (pieces.of(side, Role::Pawn), pieces.of(side, Role::King));
        let men = pieces.by_color(side) & !king;
        match self.random.below(100) {
            0..24 => self.trade_evenly(men),
            24..32 => self.trade_unevenly(men, !side),
            32..60 => self.shift(pawns),
            60..70 => self.shift(king),
            _ => self.shift(men & !pawns),
        }
    }

    /// Takes off a piece and one of the opponent's like it.
    #[inline(always)]
    fn trade_evenly(&mut self, among: Bitboard) -> Option<()> {
        let ours = self.pick(among)?;
        let (piece, pieces) = (self.pieces.piece_at(ours)?, self.pieces);
        let alike = match piece.role() {
            Role::Knight | Role::Bishop => {
                pieces.by_role(Role::Knight) | pieces.by_role(Role::Bishop)
            }
            role => pieces.by_role(role),
        };
        let theirs = self.pick(alike & pieces.by_color(!piece.color()))?;
        self.pieces.set(ours, None);
        self.pieces.set(theirs, None);
        Some(())
    }

    /// Takes off a piece, and up to three of the opponent's that are worth about as much.
    #[inline(always)]
    fn trade_unevenly(&mut self, among: Bitboard, opponent: Color) -> Option<()> {
        let ours = self.pick(among)?;
        let mut owed = PieceValues::CLASSIC.of(self.pieces.role_at(ours)?);
        self.pieces.set(ours, None);
        for _ in 0..3 {
            if owed <= 100 * self.random.below(3) as i32 {
                break;
            }
            let men = self.pieces.by_color(opponent) & !self.pieces.by_role(Role::King);
            let theirs = self.pick(men)?;
            let worth = PieceValues::CLASSIC.of(self.pieces.role_at(theirs)?);
            if worth <= owed + TRADE_MARGIN {
                owed -= worth;
                self.pieces.set(theirs, None);
            }
        }
        Some(())
    }

    /// Moves a piece to a free square where it seems safe. A pawn may go back or aside too.
    #[inline(always)]
    fn shift(&mut self, among: Bitboard) -> Option<()> {
        let from = self.pick(among)?;
        let (piece, pieces) = (self.pieces.piece_at(from)?, self.pieces);
        let (us, here) = (piece.color(), Bitboard::square(from));
        let reach = match piece.role() {
            Role::Pawn => {
                let may_go_aside = self.random.below(4) == 0;
                let aside = if may_go_aside { here.east() | here.west() } else { Bitboard::EMPTY };
                (here.forward(us) | here.forward(!us) | aside) & !Bitboard::BACK_RANKS
            }
            _ => attacks::piece(piece, from, pieces.occupied()),
        };
        let barred = pieces.occupied() | attacks::pawns(!us, pieces.of(!us, Role::Pawn));
        let to = self.pick(reach & !barred)?;
        let attackers = pieces.attackers(to) & !here;
        let is_cheap = matches!(piece.role(), Role::Pawn | Role::Knight | Role::Bishop);
        let is_guarded = is_cheap && (attackers & pieces.by_color(us)).any();
        (is_guarded || (attackers & pieces.by_color(!us)).is_empty()).then(|| {
            self.pieces.set(from, None);
            self.pieces.set(to, Some(piece));
        })
    }

    #[inline(always)]
    fn side(&mut self) -> Color {
        Color::ALL[self.random.below(2)]
    }

    #[inline(always)]
    fn pick(&mut self, squares: Bitboard) -> Option<Square> {
        squares.into_iter().nth(self.random.below(squares.count() as usize))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use kibitzer_board::{Outcome, Portable};

    use super::*;
    use crate::one_ply::best_capture;

    #[test]
    fn a_variation_of_a_record_is_legal_and_quiet_and_keeps_the_winner() {
        // The queen tells the winner's side from the other.
        let source: Position =
            "r3kb1r/pp3ppp/2n2n2/3p4/3P4/2N5/PP3PPP/R2QK2R b - - 0 9".parse().unwrap();
        let (record, mut random) = (Record::new(&source, 50, Outcome::WhiteWins), Random::new(1));
        let found = (0..1000).filter_map(|_| Variation::new(4).of(Portable, &record, &mut random));
        let (mut keys, mut with_captures) = (HashSet::new(), 0);
        for varied in found {
            let pieces = varied.board();
            let position: Position = Setup { pieces, ..Setup::EMPTY }.try_into().unwrap();
            assert!(!position.is_check());
            with_captures += usize::from(best_capture(Portable, &position).is_some());
            for (side, result) in
                [(Color::White, GameResult::Win), (Color::Black, GameResult::Loss)]
            {
                assert!(pieces.of(side, Role::Queen).is_empty() || varied.result() == result);
            }
            keys.insert(varied.key());
        }
        assert!(keys.len() > 800 && with_captures < 100, "{} {with_captures}", keys.len());
    }

    #[test]
    fn variations_are_many_and_about_as_level_as_their_source() {
        let source: Position =
            "r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP2BPPP/R1BQ1RK1 w - - 0 9".parse().unwrap();
        let mut random = Random::new(1);
        let found: Vec<Position> =
            (0..1000).filter_map(|_| vary(&source, Variation::default(), &mut random)).collect();
        assert!(found.iter().map(Position::key).collect::<HashSet<_>>().len() > 850);

        let lead = |position: &&Position| -> i32 {
            let count = |side, role| position.pieces().of(side, role).count() as i32;
            let more = |role| count(Color::White, role) - count(Color::Black, role);
            Role::ALL.into_iter().map(|role| more(role) * PieceValues::CLASSIC.of(role)).sum()
        };
        assert!(found.iter().filter(|it| lead(it).abs() > 300).count() < 50);
        assert!(found.iter().any(|it| lead(&it) != 0));
    }
}
