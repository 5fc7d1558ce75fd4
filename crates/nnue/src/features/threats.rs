//! One feature for each piece that attacks another.
//!
//! Attacks are found once, from the squares that changed, and then numbered for each perspective.

use std::sync::LazyLock;

use kibitzer_board::{Bitboard, Color, Isa, Piece, Pieces, Role, Square, attacks};

use super::{Changes, List, Planes, RelationChanges, squares};
use crate::Family;

/// Attacks that come and go, each as `attacker << 16 | target`, where each is `piece << 6 | square`.
pub(crate) type Attacks = Changes<512>;

/// How one perspective sees threats and pawn pairs: with its king on the queen's side.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Orientation {
    pub(super) flip: u32,
    pub(super) side: u32,
}

impl Orientation {
    #[inline(always)]
    pub fn new(side: Color, king: u32) -> Self {
        let side = side.index() as u32;
        Self { flip: (56 * side) ^ (7 * (king >> 2 & 1)), side }
    }
}

/// Replaces `found` with the way from `old` to `new`, which differ on the `changed` squares.
#[inline(always)]
pub(crate) fn find_changes(
    isa: impl Isa,
    old: &Pieces,
    new: &Pieces,
    changed: u64,
    found: &mut Attacks,
) {
    found.clear();
    find_touching(isa, old, changed, &mut found.sub);
    find_touching(isa, new, changed, &mut found.add);
}

/// Lists the attacks that start on, end on or pass over a changed square. No other attack can
/// differ between two placements, and none of these can be in both.
#[inline(always)]
fn find_touching(isa: impl Isa, pieces: &Pieces, changed: u64, found: &mut List<512>) {
    let (occupied, planes) = (pieces.occupied(), Planes::new(pieces));
    let (diagonal, straight) = (pieces.diagonal_sliders(), pieces.straight_sliders());
    let code = |square: u32| planes.piece_at(square) << 6 | square;

    for number in squares(changed & occupied.0) {
        let (square, here) = (Square::ALL[number as usize], code(number));
        let (bishop, rook) =
            (isa.bishop_attacks(square, occupied), isa.rook_attacks(square, occupied));
        let (knight, king) = (attacks::knight(square), attacks::king(square));
        let pawn = [attacks::pawn(Color::White, square), attacks::pawn(Color::Black, square)];

        let by_role = [pawn[here as usize >> 6 & 1], knight, bishop, rook, bishop | rook, king];
        for target in squares((by_role[here as usize >> 7] & occupied).0) {
            found.push(here << 16 | code(target));
        }
        let attackers = pawn[1] & pieces.of(Color::White, Role::Pawn)
            | pawn[0] & pieces.of(Color::Black, Role::Pawn)
            | knight & pieces.by_role(Role::Knight)
            | king & pieces.by_role(Role::King)
            | bishop & diagonal
            | rook & straight;
        for attacker in squares(attackers.0 & !changed) {
            found.push(code(attacker) << 16 | here);
        }
    }

    for number in squares(changed & !occupied.0) {
        let square = Square::ALL[number as usize];
        let (bishop, rook) =
            (isa.bishop_attacks(square, occupied), isa.rook_attacks(square, occupied));
        let seen = ((bishop | rook) & occupied).0 & !changed;
        for slider in squares((bishop & diagonal | rook & straight).0 & !changed) {
            let from = Square::ALL[slider as usize];
            let target = seen & attacks::line(from, square).0 & !(1 << slider);
            // An attack over several changed squares is listed with the first of them.
            let first = attacks::between(from, square).0 & changed == 0;
            found.push_if(
                code(slider) << 16 | code(target.trailing_zeros() % 64),
                first & (target != 0),
            );
        }
    }
}

/// The plain twin of [`find_changes`] from an empty board.
pub(crate) fn find_all(pieces: &Pieces, found: &mut Attacks) {
    found.clear();
    let code = |square: Square, piece: Piece| (piece.index() << 6 | square.index()) as u32;
    for (from, attacker) in pieces.iter() {
        let reach = attacks::piece(attacker, from, pieces.occupied());
        for (to, target) in pieces.iter().filter(|&(to, _)| reach.contains(to)) {
            found.add.push(code(from, attacker) << 16 | code(to, target));
        }
    }
}

/// How a family numbers its threat features.
#[derive(Clone, Debug)]
pub(crate) struct ThreatFeatures {
    /// By attacker and target, with colours relative to the perspective.
    starts: [[Start; 16]; 16],
    places: &'static Places,
}

#[derive(Clone, Copy, Debug, Default)]
struct Start {
    index: u32,
    /// Whether it is a feature at all, with the attacker on the higher and on the lower square.
    counts: [bool; 2],
}

/// By attacker, its square and the target's: how many pairs of squares in its reach come before.
/// Only pawns differ by colour, so the attacker is a white pawn, then each black piece.
type Places = [[[u16; 64]; 64]; 8];

static PLACES: LazyLock<Box<Places>> = LazyLock::new(|| {
    let mut places = Box::new([[[0; 64]; 64]; 8]);
    for piece in Piece::ALL {
        let pairs = Square::ALL
            .into_iter()
            .flat_map(|from| reach(piece, from).into_iter().map(move |to| (from, to)));
        for (place, (from, to)) in pairs.enumerate() {
            places[kind(piece.index())][from.index()][to.index()] = place as u16;
        }
    }
    places
});

#[inline(always)]
fn kind(piece: usize) -> usize {
    (piece / 2 + usize::from(piece != 0)) % 8
}

fn reach(piece: Piece, from: Square) -> Bitboard {
    let stuck = piece.role() == Role::Pawn && Bitboard::BACK_RANKS.contains(from);
    if stuck { Bitboard::EMPTY } else { attacks::piece(piece, from, Bitboard::EMPTY) }
}

impl ThreatFeatures {
    /// `None` if the family has no threats.
    pub fn new(family: Family) -> Option<Self> {
        // For each attacker from pawn to king, the roles that it can target.
        let targets = match family {
            Family::T18 => ["pnr", "pnbrqk", "pnbrk", "pnbrk", "pnbrqk", "pnbr"],
            Family::T19 => ["nr", "pnbrq", "pnbr", "pnbr", "pnbrq", ""],
            _ => return None,
        };
        let (mut starts, mut index) = ([[Start::default(); 16]; 16], 0);
        for attacker in
            Color::ALL.into_iter().flat_map(|color| Role::ALL.map(|role| Piece::new(color, role)))
        {
            let span: u32 = Square::ALL.into_iter().map(|from| reach(attacker, from).count()).sum();
            for color in Color::ALL {
                for role in targets[attacker.role().index()].chars().filter_map(Role::from_char) {
                    let target = Piece::new(color, role);
                    let mutual =
                        role == attacker.role() && (role != Role::Pawn || target != attacker);
                    starts[attacker.index()][target.index()] =
                        Start { index, counts: [true, !mutual] };
                    index += span;
                }
            }
        }
        Some(Self { starts, places: &PLACES })
    }

    /// Replaces `changes` with the features among `attacks`.
    #[inline(always)]
    pub fn number(
        &self,
        orientation: Orientation,
        attacks: &Attacks,
        changes: &mut RelationChanges,
    ) {
        changes.clear();
        let turn = (orientation.side << 6 | orientation.flip) * 0x1_0001;
        for (attacks, list) in [(&attacks.sub, &mut changes.sub), (&attacks.add, &mut changes.add)]
        {
            for &attack in attacks.as_slice() {
                let attack = (attack ^ turn) as usize;
                let (attacker, from) = (attack >> 22 & 15, attack >> 16 & 63);
                let (target, to) = (attack >> 6 & 15, attack & 63);
                let start = &self.starts[attacker][target];
                let index = start.index + u32::from(self.places[kind(attacker)][from][to]);
                list.push_if(index, start.counts[usize::from(from < to)]);
            }
        }
    }
}
