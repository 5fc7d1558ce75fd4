//! Up to four pieces, less the black king. White is the side that tries to win.
//!
//! One placement stands for 64 positions, one for each square of the black king, so a bitboard says
//! something about all of them at once.

use kibitzer_board::{Bitboard, Color, Piece, Pieces, Rank, Role, Square, attacks};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Placement {
    /// White's.
    king: Square,
    others: [Option<(Piece, Square)>; 2],
}

/// A capture or a pawn move by any piece but the black king.
pub struct Zeroing {
    pub after: Placement,
    /// The squares that it passes over.
    pub path: Bitboard,
    /// What taking en passant then leads to. With four pieces no pin can forbid it.
    pub en_passant: Option<Placement>,
}

impl Placement {
    /// A position as seen with `winner` as White, and the square of the other king.
    pub fn new(pieces: &Pieces, winner: Color) -> (Self, Square) {
        let (mut kings, mut others, mut count) = ([Square::A1; 2], [None; 2], 0);
        for (square, piece) in pieces.iter() {
            let color = if piece.color() == winner { Color::White } else { Color::Black };
            if piece.role() == Role::King {
                kings[color.index()] = square.relative_to(winner);
            } else {
                others[count] = Some((Piece::new(color, piece.role()), square.relative_to(winner)));
                count += 1;
            }
        }
        (Self { king: kings[0], others }.sorted(), kings[1])
    }

    /// Puts the pieces in the order that their slice has them in.
    #[inline]
    fn sorted(self) -> Self {
        let order = |it: Option<(Piece, Square)>| it.map(|(piece, at)| (piece.index(), at));
        let [a, b] = self.others;
        Self { others: if order(a) <= order(b) { [a, b] } else { [b, a] }, ..self }
    }

    /// Each piece besides the kings, with its slot.
    #[inline(always)]
    pub fn others(self) -> impl Iterator<Item = (usize, Piece, Square)> {
        (0..2).filter_map(move |slot| self.others[slot].map(|(piece, at)| (slot, piece, at)))
    }

    #[inline(always)]
    fn has_pawns(self) -> bool {
        self.others().any(|(_, piece, _)| piece.role() == Role::Pawn)
    }

    pub fn white_is_bare(self) -> bool {
        self.others().all(|(_, piece, _)| piece.color() == Color::Black)
    }

    /// Names the slice: all placements of these pieces with the pawns on these squares. Only a move
    /// that zeroes the clock leaves it.
    #[inline]
    pub fn slice(self) -> Self {
        self.with_word(0)
    }

    /// The number of words in the slice. Without pawns, White's king stays within a1 to d4.
    pub fn words(self) -> usize {
        let free = self.others().filter(|(_, piece, _)| piece.role() != Role::Pawn).count();
        (if self.has_pawns() { 64 } else { 16 }) << (6 * free)
    }

    /// This placement's word in its slice, and what squares are XORed with there.
    #[inline(always)]
    pub fn locate(self) -> (usize, usize) {
        let (mut word, mut flip) = (self.king.index(), 0);
        if !self.has_pawns() {
            flip = ((word >> 2 & 1) * 7) | ((word >> 5 & 1) * 56);
            word = (word ^ flip) / 8 * 4 + (word ^ flip) % 8;
        }
        for (_, _, at) in self.others().filter(|(_, piece, _)| piece.role() != Role::Pawn) {
            word = 64 * word + (at.index() ^ flip);
        }
        (word, flip)
    }

    /// The placement of a word in the same slice.
    #[inline(always)]
    pub fn with_word(mut self, mut word: usize) -> Self {
        for (piece, at) in self.others.iter_mut().rev().flatten() {
            if piece.role() != Role::Pawn {
                (*at, word) = (Square::ALL[word % 64], word / 64);
            }
        }
        self.king = Square::ALL[if self.has_pawns() { word } else { word / 4 * 8 + word % 4 }];
        self
    }

    #[inline]
    pub fn without(mut self, slot: usize) -> Self {
        self.others[slot] = None;
        self.sorted()
    }

    #[inline(always)]
    fn occupied(self) -> Bitboard {
        self.others().fold(self.king.into(), |all, (_, _, at)| all | at)
    }

    /// Where the black king may stand with `turn` to move.
    #[inline]
    pub fn legal(self, turn: Color) -> Bitboard {
        let occupied = self.occupied();
        if occupied.count() as usize <= self.others().count() {
            return Bitboard::EMPTY;
        }
        let mut legal = !(occupied | attacks::king(self.king));
        for (_, piece, at) in self.others().filter(|(_, piece, _)| piece.color() == turn) {
            let attacked = attacks::piece(piece, at, occupied);
            if turn == Color::White {
                legal &= !attacked;
            } else if attacked.contains(self.king) {
                legal &= attacks::between(at, self.king);
            }
        }
        legal
    }

    /// Visits the moves that stay in the slice, the black king's apart, with the squares that they
    /// pass over. Each can also be made backwards.
    #[inline(always)]
    pub fn quiet_moves(self, turn: Color, mut visit: impl FnMut(Self, Bitboard)) {
        let occupied = self.occupied();
        if turn == Color::White {
            for king in attacks::king(self.king) & !occupied {
                visit(Self { king, ..self }, Bitboard::EMPTY);
            }
        }
        for (slot, piece, from) in self.others() {
            if piece.color() == turn && piece.role() != Role::Pawn {
                for to in attacks::piece(piece, from, occupied) & !occupied {
                    let mut after = self;
                    after.others[slot] = Some((piece, to));
                    visit(after, attacks::between(from, to));
                }
            }
        }
    }

    #[inline]
    pub fn zeroing_moves(self, turn: Color, mut visit: impl FnMut(Zeroing)) {
        let occupied = self.occupied();
        for (slot, piece, from) in self.others() {
            if piece.color() != turn {
                if turn == Color::White && attacks::king(self.king).contains(from) {
                    let after = Self { king: from, ..self }.without(slot);
                    visit(Zeroing { after, path: Bitboard::EMPTY, en_passant: None });
                }
                continue;
            }
            let enemy = self.others[1 - slot].filter(|(other, _)| other.color() != turn);
            let victim = enemy.map_or(Bitboard::EMPTY, |(_, at)| at.into());
            let mut targets = attacks::piece(piece, from, occupied) & victim;
            if piece.role() == Role::Pawn {
                let step = Bitboard::square(from).forward(turn) & !occupied;
                let first_step = step & Bitboard::rank(Rank::Third.relative_to(turn));
                targets |= step | (first_step.forward(turn) & !occupied);
            }
            for to in targets {
                let path = attacks::between(from, to);
                let placed = |piece, at, keeps_other: bool| {
                    let other = self.others[1 - slot].filter(|_| keeps_other);
                    Self { others: [Some((piece, at)), other], ..self }.sorted()
                };
                let en_passant = match (enemy, path.first()) {
                    (Some((other, at)), Some(passed))
                        if [piece, other].map(Piece::role) == [Role::Pawn; 2]
                            && attacks::pawn(!turn, at).contains(passed) =>
                    {
                        Some(placed(other, passed, false))
                    }
                    _ => None,
                };
                let promotes = piece.role() == Role::Pawn && Bitboard::BACK_RANKS.contains(to);
                let unchanged = [piece.role()];
                for &role in if promotes { &Role::PROMOTIONS[..] } else { &unchanged } {
                    let after = placed(Piece::new(turn, role), to, !victim.contains(to));
                    visit(Zeroing { after, path, en_passant });
                }
            }
        }
    }
}
