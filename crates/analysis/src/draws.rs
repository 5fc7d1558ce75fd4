//! Draws that a rule proves, and that lie beyond the horizon of any search.

use std::collections::HashMap;

use kibitzer_board::{Bitboard, Color, Move, Piece, Portable, Position, Role, Square, attacks};

/// Whether the pawns are locked, and no man can ever capture or give check.
pub fn is_dead_wall(position: &Position) -> bool {
    let pieces = position.pieces();
    let (all_pawns, pawns) = (pieces.by_role(Role::Pawn), |color| pieces.of(color, Role::Pawn));
    if all_pawns.is_empty()
        || pawns(Color::White).forward(Color::White) != pawns(Color::Black)
        || position.en_passant().is_some()
    {
        return false;
    }
    let guarded = |color| attacks::pawns(color, pawns(color));
    // For each side: where its men can go, and what they can attack, besides the king's part.
    let (mut reach, mut danger) = ([Bitboard::EMPTY; 2], Color::ALL.map(guarded));
    let mut exposed = [Bitboard::EMPTY; 2];
    for (square, piece) in pieces.iter().filter(|(_, piece)| piece.role() != Role::Pawn) {
        let (us, is_king) = (piece.color(), piece.role() == Role::King);
        let barred = if is_king { guarded(!us) } else { Bitboard::EMPTY };
        let (squares, attacked) = roam(piece, square, all_pawns, barred);
        if is_king && (attacked & pawns(!us) & !barred).any() {
            return false;
        }
        reach[us.index()] |= squares;
        if !is_king {
            exposed[us.index()] |= squares;
            danger[us.index()] |= attacked;
        }
    }
    Color::ALL.into_iter().all(|us| {
        (danger[us.index()] & (reach[(!us).index()] | pawns(!us))).is_empty()
            && (exposed[us.index()] & reach[(!us).index()]).is_empty()
    })
}

/// The squares that a piece can get to among the pawns, and those that it attacks from them.
fn roam(piece: Piece, from: Square, pawns: Bitboard, barred: Bitboard) -> (Bitboard, Bitboard) {
    let (mut squares, mut attacked) = (Bitboard::square(from), Bitboard::EMPTY);
    let mut new = squares;
    while new.any() {
        new.into_iter().for_each(|square| attacked |= attacks::piece(piece, square, pawns));
        new = attacked & !(pawns | barred | squares);
        squares |= new;
    }
    (squares, attacked)
}

/// A side that holds a draw by checking for ever with its last piece, as to take that is stalemate.
pub struct Desperado {
    pub side: Color,
    /// The checks that hold, if that side is to move.
    pub checks: Vec<Move>,
}

impl Desperado {
    pub fn find(position: &Position) -> Option<Self> {
        let turn = position.turn();
        if is_cornered(position, turn) {
            let checks = lasting_checks(vec![*position]).pop()?;
            (!checks.is_empty()).then_some(Self { side: turn, checks })
        } else if position.is_check() && is_cornered(position, !turn) {
            let holds = lasting_checks(flights(position)?).iter().all(|checks| !checks.is_empty());
            holds.then_some(Self { side: !turn, checks: Vec::new() })
        } else {
            None
        }
    }
}

/// Whether a side has one rook or queen, and nothing else that can move. The other king is looked
/// through, as it may shield a square only in passing.
fn is_cornered(position: &Position, us: Color) -> bool {
    let (pieces, king) = (position.pieces(), position.king(us));
    let pawns = pieces.of(us, Role::Pawn);
    let last = pieces.by_color(us) ^ pawns ^ king;
    let occupied = pieces.occupied() ^ last ^ king ^ position.king(!us);
    let is_attacked = |square| {
        let attackers = pieces.attackers_with(Portable, square, occupied);
        (attackers & pieces.by_color(!us)).any()
    };
    last.count() == 1
        && (last & pieces.straight_sliders()).any()
        && (pawns.forward(us) & !occupied).is_empty()
        && (attacks::king(king) & !pawns).into_iter().all(is_attacked)
}

/// The positions after each answer to a check but those that stalemate; `None` if any answer does
/// more than move the king.
fn flights(checked: &Position) -> Option<Vec<Position>> {
    let answers = checked.legal_moves().into_iter().map(|mv| (mv, checked.play_unchecked(mv)));
    let is_flight =
        |mv: Move| mv.from() == checked.king(checked.turn()) && checked.captured(mv).is_none();
    let goes_on = answers.filter(|(_, next)| !next.is_stalemate());
    goes_on.map(|(mv, next)| is_flight(mv).then_some(next)).collect()
}

/// For each position, the checks after which the checks never run out. Only one piece and one king
/// move, so there are at most 64 × 64 positions to look at.
fn lasting_checks(mut positions: Vec<Position>) -> Vec<Vec<Move>> {
    let (asked, mut checks) = (positions.len(), Vec::<Vec<(Move, Vec<usize>)>>::new());
    let mut numbers: HashMap<_, _> = positions.iter().map(Position::key).zip(0..).collect();
    while let Some(&position) = positions.get(checks.len()) {
        let is_quiet_check = |&mv: &Move| {
            position.pieces().straight_sliders().contains(mv.from())
                && position.captured(mv).is_none()
                && position.gives_check(mv)
        };
        let mut number = |next: Position| {
            *numbers.entry(next.key()).or_insert_with(|| {
                positions.push(next);
                positions.len() - 1
            })
        };
        let own = position.legal_moves().into_iter().filter(is_quiet_check).filter_map(|mv| {
            Some((
                mv,
                flights(&position.play_unchecked(mv))?.into_iter().map(&mut number).collect(),
            ))
        });
        checks.push(own.collect());
    }
    let mut failed = Vec::new();
    loop {
        let now = Vec::from_iter(checks.iter().map(Vec::is_empty));
        if now == failed {
            return checks[..asked].iter().map(|own| own.iter().map(|it| it.0).collect()).collect();
        }
        failed = now;
        checks
            .iter_mut()
            .for_each(|own| own.retain(|(_, next)| next.iter().all(|&it| !failed[it])));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wall_is_dead_only_if_nothing_can_ever_be_taken() {
        for (men, is_dead) in [
            ("8/4k3/8/p1p1p1p1/P1P1P1P1/3B4/4K3/5B2", true),
            ("8/4k3/8/p1p1p1p1/P1P1P1P1/8/4K3/8", true),
            // A bishop that can take a pawn, a knight, a rook, a gap, a spare move, a king behind it.
            ("8/4k3/8/p1p1p1p1/P1P1P1P1/4B3/4K3/8", false),
            ("8/4k3/8/p1p1p1p1/P1P1P1P1/3N4/4K3/8", false),
            ("8/4k3/8/p1p1p1p1/P1P1P1P1/8/4K3/R7", false),
            ("8/4k3/8/p1p1p3/P1P1P3/8/4K3/8", false),
            ("8/4k3/8/p1p1p1p1/P1P1P1P1/8/4K2P/8", false),
            ("K7/4k3/8/p1p1p1p1/P1P1P1P1/8/8/8", false),
        ] {
            assert_eq!(
                is_dead_wall(&format!("{men} w - - 0 1").parse().unwrap()),
                is_dead,
                "{men}"
            );
        }
    }

    #[test]
    fn a_desperado_must_have_checks_without_end() {
        for (fen, holds) in [
            ("7k/R6P/P7/8/8/1r6/8/6K1 b - - 0 1", true),
            ("7k/R6P/P7/8/8/8/8/1r4K1 w - - 0 1", true),
            // It has a pawn to move; or it is not its turn, and White has time to free the king.
            ("7k/R6P/P7/4p3/8/1r6/8/6K1 b - - 0 1", false),
            ("7k/R6P/P7/8/8/1r6/8/6K1 w - - 0 1", false),
            // The king has a shelter.
            ("7k/2Q4P/8/8/8/3r4/5PPP/5BK1 b - - 0 1", false),
        ] {
            assert_eq!(Desperado::find(&fen.parse().unwrap()).is_some(), holds, "{fen}");
        }
    }
}
