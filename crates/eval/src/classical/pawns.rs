//! Pawn structure.

use kibitzer_board::{Bitboard, Color, Pieces, Position, Role, attacks};

use super::{count, weights::*};

const CENTRE: Bitboard = Bitboard(0x0000_0018_1800_0000);
/// The fourth to sixth ranks, by colour.
const OUTPOST_RANKS: [Bitboard; 2] =
    [Bitboard(0x0000_FFFF_FF00_0000), Bitboard(0x0000_00FF_FFFF_0000)];

/// Every square in front of the pawns.
fn ahead(pawns: Bitboard, color: Color) -> Bitboard {
    (0..6).fold(Bitboard::EMPTY, |span, _| (span | pawns).forward(color))
}

fn beside(squares: Bitboard) -> Bitboard {
    squares.east() | squares.west()
}

/// The advanced squares that our pawns defend and theirs can never attack.
pub fn outposts(pieces: &Pieces, us: Color) -> Bitboard {
    let contested = beside(ahead(pieces.of(!us, Role::Pawn), !us));
    attacks::pawns(us, pieces.of(us, Role::Pawn)) & OUTPOST_RANKS[us.index()] & !contested
}

pub fn structure(position: &Position, us: Color) -> Tapered {
    let pieces = position.pieces();
    let (ours, theirs) = (pieces.of(us, Role::Pawn), pieces.of(!us, Role::Pawn));
    let (behind_ours, before_theirs) = (ahead(ours, !us), ahead(theirs, !us));
    let our_files = ours | behind_ours | ahead(ours, us);
    let mut total = CENTRAL_PAWN * count(ours & CENTRE)
        + DOUBLED_PAWN * count(ours & behind_ours)
        + ISOLATED_PAWN * count(ours & !beside(our_files));
    for pawn in ours & (beside(ours) | attacks::pawns(us, ours)) {
        total += CONNECTED_PAWN * pawn.relative_to(us).rank().index() as i32;
    }
    for pawn in ours & !(before_theirs | beside(before_theirs) | behind_ours) {
        let advance = pawn.relative_to(us).rank().index() as i32 - 1;
        let lead = i32::from(position.king(!us).distance(pawn))
            - i32::from(position.king(us).distance(pawn));
        let blocked = (Bitboard::square(pawn).forward(us) & pieces.occupied()).any();
        total += PASSED_PAWN * (advance * advance / if blocked { 2 } else { 1 } + 2);
        total += PASSED_PAWN_ESCORT * (lead * advance);
    }
    total
}
