//! A hand-written evaluation that blends a middlegame and an endgame value.

mod pawns;
mod weights;

use kibitzer_board::{Bitboard, Color, Piece, Pieces, Position, Rank, Role, Square, attacks};
use weights::*;

use crate::{Evaluator, Scale};

/// A hand-written evaluation: material, mobility, pawn structure, threats and king safety, blended
/// between middlegame and endgame. It needs no network, and is far weaker than one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Classical;

impl Evaluator for Classical {
    fn evaluate(&mut self, position: &Position) -> i32 {
        let (pieces, us) = (position.pieces(), position.turn());
        let Tapered(middlegame, endgame) = side(position, us) - side(position, !us) + TEMPO;
        let phase = (phase(pieces, us) + phase(pieces, !us)).min(FULL_PHASE);
        let value = (middlegame * phase + endgame * (FULL_PHASE - phase)) / FULL_PHASE;
        value * winnable_sixteenths(pieces, if value > 0 { us } else { !us }) / 16
    }

    fn scale(&self) -> Scale {
        Scale::CENTIPAWNS
    }
}

fn count(squares: Bitboard) -> i32 {
    squares.count() as i32
}

fn phase(pieces: &Pieces, color: Color) -> i32 {
    Role::ALL.into_iter().map(|role| PHASE[role.index()] * count(pieces.of(color, role))).sum()
}

/// From 0 in a corner to 6 in the centre.
fn centrality(square: Square) -> i32 {
    let from_rim = |index: usize| index.min(7 - index) as i32;
    from_rim(square.file().index()) + from_rim(square.rank().index())
}

/// How much of its advantage the stronger side keeps in endings that tend to be drawn.
fn winnable_sixteenths(pieces: &Pieces, strong: Color) -> i32 {
    let (ours, theirs) = (phase(pieces, strong), phase(pieces, !strong));
    let bishops = pieces.by_role(Role::Bishop);
    let only_knights = ours == count(pieces.of(strong, Role::Knight));
    if pieces.of(strong, Role::Pawn).is_empty() {
        let rook_against_pawns = theirs == 0 && pieces.of(strong, Role::Rook).any();
        if !rook_against_pawns && (ours - theirs <= 1 && ours <= 3 || only_knights && ours <= 2) {
            return 2;
        }
    }
    let opposite_bishops = count(bishops) == 2 && count(bishops & Bitboard::DARK) == 1;
    if ours == 1 && theirs == 1 && opposite_bishops { 8 } else { 16 }
}

fn side(position: &Position, us: Color) -> Tapered {
    let pieces = position.pieces();
    let mut total =
        pawns::structure(position, us) + king_shelter(position, us) + activity(position, us);
    for role in Role::ALL {
        for square in pieces.of(us, role) {
            total += MATERIAL[role.index()] + CENTRALITY[role.index()] * (centrality(square) - 3);
        }
    }
    if pieces.of(us, Role::Bishop).several() {
        total += BISHOP_PAIR;
    }
    let pawns = pieces.of(us, Role::Pawn);
    let minors = pieces.of(us, Role::Knight) | pieces.of(us, Role::Bishop);
    total += UNDEVELOPED_MINOR * count(minors & Bitboard::rank(Rank::First.relative_to(us)));
    total += OUTPOST * count(minors & pawns::outposts(pieces, us));
    for rook in pieces.of(us, Role::Rook) {
        let file = Bitboard::file(rook.file());
        if (file & pieces.by_role(Role::Pawn)).is_empty() {
            total += ROOK_ON_OPEN_FILE;
        } else if (file & pawns).is_empty() {
            total += ROOK_ON_HALF_OPEN_FILE;
        }
    }
    total
}

/// Mobility, threats and pressure on the enemy king.
fn activity(position: &Position, us: Color) -> Tapered {
    let pieces = position.pieces();
    let (our_pawns, their_pawns) = (pieces.of(us, Role::Pawn), pieces.of(!us, Role::Pawn));
    let safe = !(attacks::pawns(!us, their_pawns) | our_pawns | position.king(us));
    let king_zone = attacks::king(position.king(!us));
    let (queens, rooks) = (pieces.of(!us, Role::Queen), pieces.of(!us, Role::Rook));

    let pawn_victims = attacks::pawns(us, our_pawns) & pieces.by_color(!us) & !their_pawns;
    let mut total = THREAT_BY_PAWN * count(pawn_victims);
    let mut danger = 0;
    for (role, greater) in [
        (Role::Knight, queens | rooks),
        (Role::Bishop, queens | rooks),
        (Role::Rook, queens),
        (Role::Queen, Bitboard::EMPTY),
    ] {
        for square in pieces.of(us, role) {
            let reach = attacks::piece(Piece::new(us, role), square, pieces.occupied());
            total += MOBILITY[role.index()] * (count(reach & safe) - USUAL_MOBILITY[role.index()]);
            total += THREAT_BY_LESSER_PIECE * count(reach & greater);
            danger += KING_ATTACK[role.index()] * count(reach & king_zone);
        }
    }
    // Attackers help each other, and seldom mate without the queen.
    let divisor = if pieces.of(us, Role::Queen).any() { 5 } else { 14 };
    total + Tapered((danger * danger / divisor).min(500), 0)
}

fn king_shelter(position: &Position, us: Color) -> Tapered {
    let king = position.king(us);
    let mut total = Tapered(KING_FILE[king.file().index()], 0)
        + KING_ADVANCE * king.relative_to(us).rank().index().min(4) as i32;
    let at = Bitboard::square(king);
    for beside in at.west() | at | at.east() {
        let ahead = Bitboard::square(beside).forward(us);
        if ((ahead | ahead.forward(us)) & position.pieces().of(us, Role::Pawn)).is_empty() {
            total += MISSING_SHELTER;
        }
    }
    total
}

#[cfg(test)]
mod tests {
    use kibitzer_board::Setup;

    use super::*;

    fn value(fen: &str) -> i32 {
        Classical.centipawns(&fen.parse().unwrap())
    }

    #[test]
    fn swapping_the_colours_changes_nothing() {
        let mut position = Position::start();
        for ply in 0..200 {
            let mut swapped = Setup { turn: !position.turn(), ..Setup::EMPTY };
            for (square, piece) in position.pieces().iter() {
                let other = Piece::new(!piece.color(), piece.role());
                swapped.pieces.set(square.relative_to(Color::Black), Some(other));
            }
            assert_eq!(
                Classical.evaluate(&swapped.try_into().unwrap()),
                Classical.evaluate(&position)
            );
            let moves = position.legal_moves();
            position = moves
                .get(ply * 7919 % moves.len().max(1))
                .map_or_else(Position::start, |&mv| position.play_unchecked(mv));
        }
    }

    #[test]
    fn knows_what_wins_an_ending() {
        assert!(value("7k/8/1P6/8/8/8/8/K7 w - - 0 1") > value("7k/8/8/8/8/1P6/8/K7 w - - 0 1"));
        assert!(value("7k/8/8/8/8/8/8/KR6 w - - 0 1") > 400);
        assert!(value("7k/8/8/8/8/8/8/KNN5 w - - 0 1") < 100);
    }
}
