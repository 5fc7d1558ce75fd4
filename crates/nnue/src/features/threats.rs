//! One feature for each piece that attacks another.
//!
//! Attacks are found once, from the squares that changed, and then numbered for each perspective.

use kibitzer_board::{Bitboard, Color, Piece, Pieces, Role, Square, attacks};
use kibitzer_cpu::Avx512Vbmi2;
use kibitzer_simd::{Backend, InstructionSet};

use super::sight::Sight;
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

/// How a family finds and numbers its threat features.
#[derive(Clone, Debug)]
pub(crate) struct ThreatFeatures {
    sights: [Sight; 64],
    /// If set, attacks are found with vectors of bytes.
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    rays: Option<Avx512Vbmi2>,
    /// By attacker and target, with colours relative to the perspective.
    starts: [[Start; 16]; 16],
    /// By the attacker's square and its `kind`: what it attacks on an empty board.
    reach: [[u64; 8]; 64],
    /// Likewise: the size of its reach from all lower squares together.
    reached_before: [[u16; 8]; 64],
}

#[derive(Clone, Copy, Debug, Default)]
struct Start {
    index: u32,
    /// Whether it is a feature at all, with the attacker on the higher and on the lower square.
    counts: [bool; 2],
}

/// Only pawns differ by colour, so seven kinds of attacker are enough.
#[inline(always)]
pub(super) const fn kind(piece: usize) -> usize {
    (piece / 2 + (piece != 0) as usize) % 8
}

impl ThreatFeatures {
    /// `None` if the family has no threats.
    pub fn new(family: Family, backend: Backend) -> Option<Self> {
        // For each attacker from pawn to king, the roles that it can target.
        let targets = match family {
            Family::T18 => ["pnr", "pnbrqk", "pnbrk", "pnbrk", "pnbrqk", "pnbr"],
            Family::T19 => ["nr", "pnbrq", "pnbr", "pnbr", "pnbrq", ""],
            _ => return None,
        };
        let mut features = Self {
            sights: Square::ALL.map(Sight::new),
            rays: Avx512Vbmi2::detect()
                .filter(|_| backend.instruction_set() == InstructionSet::Avx512Vnni),
            starts: [[Start::default(); 16]; 16],
            reach: [[0; 8]; 64],
            reached_before: [[0; 8]; 64],
        };
        let mut index = 0;
        for attacker in
            Color::ALL.into_iter().flat_map(|color| Role::ALL.map(|role| Piece::new(color, role)))
        {
            let span = features.measure_reach(attacker);
            for color in Color::ALL {
                for role in targets[attacker.role().index()].chars().filter_map(Role::from_char) {
                    let target = Piece::new(color, role);
                    let mutual =
                        role == attacker.role() && (role != Role::Pawn || target != attacker);
                    features.starts[attacker.index()][target.index()] =
                        Start { index, counts: [true, !mutual] };
                    index += span;
                }
            }
        }
        Some(features)
    }

    /// Fills in the reach of `attacker`, and returns its size over all squares.
    fn measure_reach(&mut self, attacker: Piece) -> u32 {
        let mut total = 0;
        for from in Square::ALL {
            let stuck = attacker.role() == Role::Pawn && Bitboard::BACK_RANKS.contains(from);
            let reach = if stuck {
                Bitboard::EMPTY
            } else {
                attacks::piece(attacker, from, Bitboard::EMPTY)
            };
            self.reach[from.index()][kind(attacker.index())] = reach.0;
            self.reached_before[from.index()][kind(attacker.index())] = total as u16;
            total += reach.count();
        }
        total
    }

    /// Replaces `found` with the way from `old` to `new`, which differ on the `changed` squares.
    #[inline(always)]
    pub fn find_changes(&self, old: &Pieces, new: &Pieces, changed: u64, found: &mut Attacks) {
        found.clear();
        #[cfg(target_arch = "x86_64")]
        if let Some(proof) = self.rays {
            return super::rays::find_changes(proof, old, new, changed, found);
        }
        self.find_touching(old, changed, &mut found.sub);
        self.find_touching(new, changed, &mut found.add);
    }

    /// Lists the attacks that start on, end on or pass over a changed square. No other attack can
    /// differ between two placements, and none of these can be in both.
    #[inline(always)]
    fn find_touching(&self, pieces: &Pieces, changed: u64, found: &mut List<512>) {
        let (occupied, planes) = (pieces.occupied().0, Planes::new(pieces));
        let (diagonal, straight) = (pieces.diagonal_sliders().0, pieces.straight_sliders().0);
        let code = |square: u32| planes.piece_at(square) << 6 | square;

        for square in squares(changed & occupied) {
            let (sight, here) = (&self.sights[square as usize], code(square));
            let ends = sight.nearest(occupied, occupied);
            let (bishop, rook) = (ends[0] | ends[1], ends[2] | ends[3]);
            let pawn = sight.pawn[here as usize >> 6 & 1];
            let by_role = [pawn, sight.knight, bishop, rook, bishop | rook, sight.king];
            for target in squares(by_role[here as usize >> 7] & occupied) {
                found.push(here << 16 | code(target));
            }
            let attackers = sight.pawn[1] & pieces.of(Color::White, Role::Pawn).0
                | sight.pawn[0] & pieces.of(Color::Black, Role::Pawn).0
                | sight.knight & pieces.by_role(Role::Knight).0
                | sight.king & pieces.by_role(Role::King).0
                | bishop & diagonal
                | rook & straight;
            for attacker in squares(attackers & !changed) {
                found.push(code(attacker) << 16 | here);
            }
        }

        for square in squares(changed & !occupied) {
            // A line over several changed squares is listed with the lowest of them.
            let ends = self.sights[square as usize].nearest(occupied | changed, occupied);
            let sliders = (ends[0] | ends[1]) & diagonal | (ends[2] | ends[3]) & straight;
            for slider in squares(sliders & !changed) {
                let mut target = 0;
                for ends in ends {
                    target |= if ends >> slider & 1 == 1 { ends ^ 1 << slider } else { 0 };
                }
                found.push_if(
                    code(slider) << 16 | code(target.trailing_zeros() % 64),
                    target & !changed != 0,
                );
            }
        }
    }

    /// Replaces each perspective's changes with the features among `attacks`, and tells `listed` of
    /// each row as soon as it is known. It hears of row 0 for an attack that is no feature.
    #[inline(always)]
    pub fn number<const N: usize>(
        &self,
        views: [Orientation; N],
        attacks: &Attacks,
        changes: &mut [RelationChanges; N],
        listed: impl Fn(u32),
    ) {
        let turns = views.map(|view| (view.side << 6 | view.flip) * 0x1_0001);
        self.number_list(turns, &attacks.add, changes.each_mut().map(|it| &mut it.add), &listed);
        self.number_list(turns, &attacks.sub, changes.each_mut().map(|it| &mut it.sub), &listed);
    }

    #[inline(always)]
    fn number_list<const N: usize>(
        &self,
        turns: [u32; N],
        attacks: &List<512>,
        lists: [&mut List<1024>; N],
        listed: &impl Fn(u32),
    ) {
        let mut lengths = [0; N];
        for &attack in attacks.as_slice() {
            for side in 0..N {
                let (row, counts) = self.row(attack ^ turns[side]);
                lists[side].items[lengths[side] % 1024] = row;
                lengths[side] += usize::from(counts);
                listed(std::hint::select_unpredictable(counts, row, 0));
            }
        }
        for side in 0..N {
            lists[side].len = lengths[side];
        }
    }

    /// The row of an attack as its perspective sees it, and whether it is a feature at all.
    #[inline(always)]
    fn row(&self, attack: u32) -> (u32, bool) {
        let attack = attack as usize;
        let (attacker, from) = (attack >> 22 & 15, attack >> 16 & 63);
        let (target, to) = (attack >> 6 & 15, attack & 63);
        let start = &self.starts[attacker][target];
        let place = u32::from(self.reached_before[from][kind(attacker)])
            + (self.reach[from][kind(attacker)] & ((1 << to) - 1)).count_ones();
        (start.index + place, start.counts[usize::from(from < to)])
    }
}

/// The plain twin of [`ThreatFeatures::find_changes`] from an empty board.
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
