//! Retrograde analysis of endings of up to four pieces, 64 positions at a time.
//!
//! It finds where White wins. No win with so few pieces is too long for the fifty-move rule.

use kibitzer_board::{Bitboard, Color, Square, attacks};
use rustc_hash::FxHashMap;

use super::placement::Placement;

/// A solved slice. Each word is a set of squares of the black king.
pub struct Slice {
    /// With White to move: legal, and not won.
    holds: Vec<Bitboard>,
    /// With Black to move: lost.
    lost: Vec<Bitboard>,
    /// The greatest DTZ of either side.
    pub longest_dtz: u8,
}

/// Solves slices as they are needed, and keeps their results.
#[derive(Default)]
pub struct Solver(FxHashMap<Placement, Slice>);

/// Words of a slice by number, with some of their squares.
type Words = Vec<(usize, Bitboard)>;

impl Solver {
    /// For each word and square, the size of the DTZ if White wins with `turn` to move.
    pub fn distances(&mut self, slice: Placement, turn: Color) -> Vec<u8> {
        let mut distances = vec![0; 64 * slice.words()];
        let solved = self.solve(slice, &mut |mover, word, won, plies| {
            if mover == turn {
                won.into_iter().for_each(|square| distances[64 * word + square.index()] = plies);
            }
        });
        self.0.insert(slice, solved);
        distances
    }

    /// Whether White wins with the black king on `king`, in a legal position.
    pub fn wins(&mut self, placement: Placement, king: Square, turn: Color) -> bool {
        match turn {
            Color::White => !self.holds(placement).contains(king),
            Color::Black => self.lost(placement).contains(king),
        }
    }

    pub fn slice(&mut self, placement: Placement) -> &Slice {
        let slice = placement.slice();
        if !self.0.contains_key(&slice) {
            let solved = self.solve(slice, &mut |_, _, _, _| {});
            self.0.insert(slice, solved);
        }
        &self.0[&slice]
    }

    fn holds(&mut self, placement: Placement) -> Bitboard {
        match placement.white_is_bare() {
            true => placement.legal(Color::White),
            false => read(&self.slice(placement).holds, placement),
        }
    }

    fn lost(&mut self, placement: Placement) -> Bitboard {
        match placement.white_is_bare() {
            true => Bitboard::EMPTY,
            false => read(&self.slice(placement).lost, placement),
        }
    }

    /// Works back from the mates and the zeroing moves, a ply at a time. Tells `record` of each
    /// win of White's but the checkmates: who is to move, its word, its squares and its DTZ.
    fn solve(
        &mut self,
        slice: Placement,
        record: &mut dyn FnMut(Color, usize, Bitboard, u8),
    ) -> Slice {
        let placements = (0..slice.words()).map(|word| slice.with_word(word));
        let mut holds: Vec<_> = placements.clone().map(|it| it.legal(Color::White)).collect();
        let mut lost = vec![Bitboard::EMPTY; holds.len()];
        let (mut just_lost, mut undecided, mut zeroing_wins) = (vec![], vec![], vec![]);
        for (word, placement) in placements.enumerate() {
            if placement.legal(Color::Black).any() {
                let (mated, at_risk) = self.black_at_first(placement, &holds);
                lost[word] = mated;
                just_lost.extend(mated.any().then_some((word, mated)));
                undecided.extend(at_risk.any().then_some((word, at_risk)));
            }
            if holds[word].any() {
                zeroing_wins.push((word, self.zeroing_wins(placement)));
            }
        }

        let (mut plies, mut white_gained) = (0, true);
        while white_gained || !just_lost.is_empty() {
            plies += 1;
            let newly_lost =
                if white_gained { take_lost(slice, &holds, &mut undecided) } else { vec![] };
            white_gained = false;
            let mut win = |word: usize, squares: Bitboard| {
                let won = squares & holds[word];
                if won.any() {
                    holds[word] ^= won;
                    white_gained = true;
                    record(Color::White, word, won, plies);
                }
            };
            zeroing_wins.drain(..).for_each(|(word, squares)| win(word, squares));
            for (word, squares) in just_lost {
                // A black king on the path would have been in check, so `holds` rules that out.
                slice.with_word(word).quiet_moves(Color::White, |before, _| {
                    let (word, flip) = before.locate();
                    win(word, flipped(squares, flip));
                });
            }
            for &(word, squares) in &newly_lost {
                lost[word] |= squares;
                record(Color::Black, word, squares, plies);
            }
            just_lost = newly_lost;
        }
        Slice { holds, lost, longest_dtz: plies - 1 }
    }

    /// Where a capture or a pawn move wins for White.
    fn zeroing_wins(&mut self, placement: Placement) -> Bitboard {
        let mut wins = Bitboard::EMPTY;
        placement.zeroing_moves(Color::White, |mv| {
            // En passant would take White's last pawn.
            if mv.en_passant.is_none() {
                wins |= self.lost(mv.after) & !mv.path;
            }
        });
        wins
    }

    /// Where Black is checkmated, and where Black has moves but no zeroing move that holds.
    /// `legal` is the slice with White to move.
    fn black_at_first(&mut self, placement: Placement, legal: &[Bitboard]) -> (Bitboard, Bitboard) {
        let not_in_check = read(legal, placement);
        let (mut can_move, mut safe) = (neighbours(not_in_check), Bitboard::EMPTY);
        for (slot, _, at) in placement.others().filter(|it| it.1.color() == Color::White) {
            let after = placement.without(slot);
            let takers = |squares: Bitboard| if_on(squares, at, attacks::king(at));
            can_move |= takers(after.legal(Color::White));
            safe |= takers(self.holds(after));
        }
        placement.zeroing_moves(Color::Black, |mv| {
            let refuted = mv.en_passant.map_or(Bitboard::EMPTY, |after| self.lost(after));
            can_move |= mv.after.legal(Color::White) & !mv.path;
            safe |= self.holds(mv.after) & !refuted & !mv.path;
        });
        let squares = placement.legal(Color::Black);
        if (squares & !can_move).any() {
            placement
                .quiet_moves(Color::Black, |after, path| can_move |= read(legal, after) & !path);
        }
        (squares & !can_move & !not_in_check, squares & can_move & !safe)
    }
}

/// Takes out of `undecided` the positions in which no move of Black's holds any more.
fn take_lost(slice: Placement, holds: &[Bitboard], undecided: &mut Words) -> Words {
    let mut taken = Vec::new();
    undecided.retain_mut(|(word, squares)| {
        let mut lost = *squares & !neighbours(holds[*word]);
        if lost.any() {
            slice.with_word(*word).quiet_moves(Color::Black, |after, path| {
                lost &= !read(holds, after) | path;
            });
            taken.extend(lost.any().then_some((*word, lost)));
            *squares ^= lost;
        }
        squares.any()
    });
    taken
}

fn if_on(squares: Bitboard, square: Square, then: Bitboard) -> Bitboard {
    if squares.contains(square) { then } else { Bitboard::EMPTY }
}

/// The squares from which a king can step to one of these.
#[inline(always)]
fn neighbours(squares: Bitboard) -> Bitboard {
    let beside = squares.east() | squares.west();
    beside | (beside | squares).forward(Color::White) | (beside | squares).forward(Color::Black)
}

#[inline(always)]
fn read(words: &[Bitboard], placement: Placement) -> Bitboard {
    let (word, flip) = placement.locate();
    flipped(words[word], flip)
}

/// XORs every square with 0, 7, 56 or 63.
#[inline(always)]
fn flipped(Bitboard(squares): Bitboard, flip: usize) -> Bitboard {
    Bitboard(match flip {
        0 => squares,
        7 => squares.reverse_bits().swap_bytes(),
        56 => squares.swap_bytes(),
        _ => squares.reverse_bits(),
    })
}
