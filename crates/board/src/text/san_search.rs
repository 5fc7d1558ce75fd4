//! Finding the move that SAN names, among just the pieces that can reach its target.

use alloc::string::ToString;

use super::san::{Body, Step};
use crate::{
    Bitboard, Board, File, Isa, Move, MoveError, MoveKind, MoveSink, Portable, Rank, Role, San,
    Selection, Square, attacks,
};

/// The role that a move's first byte names.
static ROLES: [Role; 256] = {
    let mut roles = [Role::Pawn; 256];
    let mut index = Role::Knight.index();
    while index < Role::ALL.len() {
        roles[Role::ALL[index].to_char() as usize] = Role::ALL[index];
        index += 1;
    }
    roles
};

/// The squares that a byte between role and target names. Zero stands for no such byte.
static ORIGINS: [Bitboard; 256] = {
    let mut origins = [Bitboard::EMPTY; 256];
    origins[0] = Bitboard::FULL;
    let mut index = 0;
    while index < 8 {
        origins[b'a' as usize + index] = Bitboard::file(File::ALL[index]);
        origins[b'1' as usize + index] = Bitboard::rank(Rank::ALL[index]);
        index += 1;
    }
    origins
};

#[inline(always)]
fn all_if(condition: bool) -> Bitboard {
    Bitboard(u64::from(condition).wrapping_neg())
}

impl Board {
    /// The move that `san` names, and the board after it.
    ///
    /// # Errors
    ///
    /// As [`San::to_move`].
    pub fn play_san(&self, san: San) -> Result<(Move, Self), MoveError> {
        Ok(match self.find(san)? {
            (_, Move::NULL) => (Move::NULL, Self { turn: !self.turn, en_passant: None, ..*self }),
            (role, mv) => (mv, self.play_unchecked_with(Portable, role, mv)),
        })
    }

    /// [`play_san`](Self::play_san) for readers of many games: plays the word that `text` starts
    /// with, and returns the move and the word's length.
    ///
    /// The word must end in a space, LF or CR. Otherwise, or if it does not name exactly one legal
    /// move, the board stays as it is.
    ///
    /// ```
    /// use kibitzer_board::{Portable, Position};
    ///
    /// let mut board = *Position::start().board();
    /// let (mv, length) = board.play_word_with(Portable, *b"Nf3 Nf6 ").unwrap();
    /// assert_eq!((mv.to_string().as_str(), length), ("g1f3", 3));
    /// ```
    #[inline(always)]
    pub fn play_word_with(&mut self, isa: impl Isa, text: [u8; 8]) -> Option<(Move, usize)> {
        const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
        let word = u64::from_le_bytes(text);
        let below_graphic = word.wrapping_sub(EACH_BYTE * 0x21) & !word & (EACH_BYTE * 0x80);
        let length = below_graphic.trailing_zeros() as usize / 8;
        if !(2..8).contains(&length)
            || !matches!((word >> (8 * length)) as u8, b' ' | b'\n' | b'\r')
        {
            return None;
        }
        let mv;
        (mv, *self) = match self.find_usual(isa, word, length) {
            Some((role, mv)) => (mv, self.play_unchecked_with(isa, role, mv)),
            None => self.play_unusual(&word.to_le_bytes()[..length])?,
        };
        Some((mv, length))
    }

    /// A move of the form `[role][file or rank][x]target[+]` that just one piece can reach, other
    /// than a promotion or en passant. Which of these forms it has is too random for a branch.
    #[inline(always)]
    fn find_usual(&self, isa: impl Isa, word: u64, length: usize) -> Option<(Role, Move)> {
        let last_first = word.swap_bytes() >> (64 - 8 * length);
        let has_mark = usize::from((last_first as u8 == b'+') | (last_first as u8 == b'#'));
        let [rank, file, link, ..] = (last_first >> (8 * has_mark)).to_le_bytes();
        let (rank, file, capture) =
            (rank.wrapping_sub(b'1'), file.wrapping_sub(b'a'), link == b'x');
        let role = ROLES[usize::from(word as u8)];
        let has_role = usize::from(role != Role::Pawn);
        let hints = length.wrapping_sub(2 + has_mark + has_role + usize::from(capture));
        if (rank | file) >= 8 || hints > 1 {
            return None;
        }
        let hint = (word >> (8 * has_role)) as u8 & (hints as u8).wrapping_neg();
        let to = Square::wrapping(usize::from(8 * rank + file));

        let (own, theirs) = (self.pieces.by_color(self.turn), self.pieces.by_color(!self.turn));
        let closed_to_pawns = Bitboard::BACK_RANKS | (theirs & all_if(!capture));
        let closed = own | (!theirs & all_if(capture)) | (closed_to_pawns & all_if(has_role == 0));
        let origins = self.origins(isa, role, to, capture) & ORIGINS[usize::from(hint)];
        if origins.is_empty() || origins.several() || closed.contains(to) {
            return None;
        }
        let from = origins.first_or_a1();
        self.leaves_king_safe(isa, role, from, to).then_some((role, Move::normal(from, to)))
    }

    #[cold]
    #[inline(never)]
    fn play_unusual(self, word: &[u8]) -> Option<(Move, Self)> {
        self.play_san(San::parse(str::from_utf8(word).ok()?)?).ok()
    }

    /// The mover's pieces of a role that reach a square, whatever stands on it and checks aside.
    /// Only pawns mind whether they capture.
    #[inline(always)]
    fn origins(&self, isa: impl Isa, role: Role, to: Square, capture: bool) -> Bitboard {
        let (them, occupied) = (!self.turn, self.pieces.occupied());
        let behind = Bitboard::square(to).forward(them);
        let home = Bitboard::rank(Rank::Second.relative_to(self.turn));
        let pushers = behind | ((behind & !occupied).forward(them) & home);
        let pawn = (attacks::pawn(them, to) & all_if(capture)) | (pushers & all_if(!capture));
        let (bishop, rook) = (isa.bishop_attacks(to, occupied), isa.rook_attacks(to, occupied));
        let reach = [pawn, attacks::knight(to), bishop, rook, bishop | rook, attacks::king(to)];
        reach[role.index()] & self.pieces.of(self.turn, role)
    }

    /// For a move other than castling and en passant.
    #[inline(always)]
    fn leaves_king_safe(&self, isa: impl Isa, role: Role, from: Square, to: Square) -> bool {
        let king = core::hint::select_unpredictable(role == Role::King, to, self.king(self.turn));
        let attackers = self.pieces.attackers_with(isa, king, (self.pieces.occupied() ^ from) | to);
        (attackers & self.pieces.by_color(!self.turn) & !Bitboard::square(to)).is_empty()
    }

    /// The other pieces of a role, not pawns, that may go where one of them goes.
    pub(super) fn rivals(&self, role: Role, from: Square, to: Square) -> Bitboard {
        let others = self.origins(Portable, role, to, false) & !Bitboard::square(from);
        others
            .into_iter()
            .filter(|&other| self.leaves_king_safe(Portable, role, other, to))
            .collect()
    }

    pub(super) fn find(&self, san: San) -> Result<(Role, Move), MoveError> {
        let (mut found, mut count) = (None, 0);
        let mut add = |role, mv| (found, count) = (Some((role, mv)), count + 1);
        match san.body {
            Body::Step(step) => self.steps(step, add),
            Body::Castle { kingside } => {
                let mut castling = Castling { kingside, found: None };
                self.generate_with(Portable, Selection::Quiets, &mut castling);
                castling.found.into_iter().for_each(|mv| add(Role::King, mv));
            }
            Body::Null if self.checkers_with(Portable).is_empty() => add(Role::King, Move::NULL),
            Body::Null => {}
        }
        match found {
            Some(found) if count == 1 => Ok(found),
            Some(_) => Err(MoveError::Ambiguous(san.to_string())),
            None => Err(MoveError::Illegal(san.to_string())),
        }
    }

    /// Hands over each legal move that fits.
    fn steps(&self, step: Step, mut add: impl FnMut(Role, Move)) {
        let Step { role, file, rank, capture, to, promotion } = step;
        let named = file.map_or(Bitboard::FULL, Bitboard::file)
            & rank.map_or(Bitboard::FULL, Bitboard::rank);
        // Without a letter, `g1f3` moves whatever stands there, and all else is a pawn's move.
        let standing = file.zip(rank).and_then(|(f, r)| self.pieces.role_at(Square::new(f, r)));
        let mover = role.or(standing).unwrap_or(Role::Pawn);
        let is_pawn = mover == Role::Pawn;
        // A pawn's capture names its file, so `d5` is never one.
        let may_capture = capture || file.is_some() || role.is_some();
        if is_pawn && may_capture && promotion.is_none() && self.en_passant == Some(to) {
            for from in self.en_passant_capturers(Portable, self.turn, to) & named {
                add(mover, Move::en_passant(from, to));
            }
        }
        let takes = self.pieces.by_color(!self.turn).contains(to);
        let allowed = if takes { may_capture } else { !capture };
        let promotes = is_pawn && Bitboard::BACK_RANKS.contains(to);
        if !allowed
            || promotes != promotion.is_some()
            || self.pieces.by_color(self.turn).contains(to)
        {
            return;
        }
        for from in self.origins(Portable, mover, to, takes) & named {
            if self.leaves_king_safe(Portable, mover, from, to) {
                let mut promotions = Move::promotions(from, to).into_iter();
                let promoted =
                    promotion.and_then(|_| promotions.find(|mv| mv.promotion() == promotion));
                add(mover, promoted.unwrap_or(Move::normal(from, to)));
            }
        }
    }
}

/// Picks one castling move from the generator, which knows its many conditions.
struct Castling {
    kingside: bool,
    found: Option<Move>,
}

impl MoveSink for Castling {
    fn add(&mut self, _: Role, mv: Move) {
        if mv.kind() == MoveKind::Castle && self.kingside == (mv.to() > mv.from()) {
            self.found = Some(mv);
        }
    }

    fn add_piece_moves(&mut self, _: Role, _: Square, _: Bitboard) {}

    fn add_pawn_moves(&mut self, _: i8, _: Bitboard) {}
}
