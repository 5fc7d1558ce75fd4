//! How often moves have caused cut-offs.

use kibitzer_board::{Bitboard, Color, Move, Piece, Position, Role, Square};
use kibitzer_simd::Aligned;

use super::with_bonus;

const PIECE_SQUARES: usize = 12 * 64;

/// A move reduced to its piece and its target.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PieceTo(u16);

impl PieceTo {
    /// Stands for a null move, or for no move at all. No pawn ever goes to its own back rank.
    pub const NONE: Self = Self::new(Piece::WhitePawn, Square::A1);

    #[inline(always)]
    pub const fn new(piece: Piece, to: Square) -> Self {
        Self((piece.index() * 64 + to.index()) as u16)
    }

    #[inline(always)]
    pub fn of(position: &Position, mv: Move) -> Self {
        Self::new(position.piece_at(mv.from()).unwrap_or(Piece::WhitePawn), mv.to())
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// What the worth of a quiet move is looked up by, besides the move.
#[derive(Clone, Copy)]
pub struct Context {
    pub turn: Color,
    /// The squares that the opponent attacks.
    pub threatened: Bitboard,
    /// The moves one, two and four plies ago.
    pub earlier: [PieceTo; 3],
}

impl Context {
    pub const NONE: Self =
        Self { turn: Color::White, threatened: Bitboard::EMPTY, earlier: [PieceTo::NONE; 3] };

    #[inline(always)]
    fn quiet_index(&self, mv: Move) -> usize {
        let threatened = |square| usize::from(self.threatened.contains(square));
        let square = |square: Square| threatened(square) << 6 | square.index();
        self.turn.index() << 14 | square(mv.from()) << 7 | square(mv.to())
    }
}

/// A quiet move's counters: by its squares, after each of the earlier moves, and by its target.
pub type Histories = [i16; 5];

/// Where each table starts. The first is by squares, and the second, which is coarse and so learns
/// first, by target.
const QUIETS: usize = 0;
const TARGETS: usize = QUIETS + (1 << 15);
/// By victim; a plain promotion takes the king's place.
const CAPTURES: usize = TARGETS + PIECE_SQUARES;
/// A row for each earlier move. That of [`PieceTo::NONE`] stays zero.
const CONTINUATIONS: usize = CAPTURES + PIECE_SQUARES * 6;
/// Room for them all, and enough to get a huge page.
const COUNTERS: usize = 1 << 20;
const _: () = assert!(CONTINUATIONS + PIECE_SQUARES * PIECE_SQUARES <= COUNTERS);

#[inline(always)]
fn continuation(earlier: PieceTo, moved: usize) -> usize {
    CONTINUATIONS + earlier.index() * PIECE_SQUARES + moved
}

#[inline(always)]
fn capture(moved: PieceTo, victim: Option<Role>) -> usize {
    CAPTURES + moved.index() * 6 + victim.unwrap_or(Role::King).index()
}

pub struct MoveHistory {
    counters: Aligned<i16>,
    /// The rows of continuations that need clearing: a short search writes few.
    written: [bool; PIECE_SQUARES],
}

impl MoveHistory {
    pub fn new() -> Self {
        Self { counters: Aligned::zeroed(COUNTERS), written: [false; PIECE_SQUARES] }
    }

    pub fn clear(&mut self) {
        let (others, continuations) = self.counters.split_at_mut(CONTINUATIONS);
        others.fill(0);
        for (row, written) in continuations.chunks_mut(PIECE_SQUARES).zip(&mut self.written) {
            if std::mem::take(written) {
                row.fill(0);
            }
        }
    }

    /// What earlier searches learnt with no regard to the moves before counts for less in a new one.
    pub fn fade(&mut self) {
        self.counters[QUIETS..CAPTURES].iter_mut().for_each(|counter| *counter -= *counter / 4);
    }

    /// Asks for the counters of all moves as sequels to the earlier ones.
    #[inline(always)]
    pub fn prefetch(&self, context: &Context) {
        for earlier in context.earlier {
            for role in Role::ALL {
                let first = PieceTo::new(Piece::new(context.turn, role), Square::A1).index();
                for half in [16, 48] {
                    kibitzer_simd::prefetch(&self.counters, continuation(earlier, first + half));
                }
            }
        }
    }

    #[inline(always)]
    fn get(&self, index: usize) -> i16 {
        self.counters[..COUNTERS][index % COUNTERS]
    }

    #[inline(always)]
    fn add(&mut self, index: usize, bonus: i32) {
        self.counters[..COUNTERS][index % COUNTERS] = with_bonus(self.get(index), bonus);
    }

    #[inline(always)]
    pub fn quiet_parts(&self, context: &Context, mv: Move, moved: PieceTo) -> Histories {
        let after = |back: usize| self.get(continuation(context.earlier[back], moved.index()));
        let plain = self.get(QUIETS + context.quiet_index(mv));
        [plain, after(0), after(1), after(2), self.get(TARGETS + moved.index())]
    }

    #[inline(always)]
    pub fn quiet(&self, context: &Context, mv: Move, moved: PieceTo) -> i32 {
        let part = |index: usize| i32::from(self.quiet_parts(context, mv, moved)[index]);
        part(0) + part(1) + part(2) + (part(3) + part(4)) / 2
    }

    #[inline(always)]
    pub fn capture(&self, moved: PieceTo, victim: Option<Role>) -> i32 {
        self.get(capture(moved, victim)).into()
    }

    /// Updates a quiet move's worth regardless of the moves before it.
    #[inline(always)]
    pub fn update_quiet(&mut self, context: &Context, mv: Move, moved: PieceTo, bonus: i32) {
        self.add(TARGETS + moved.index(), bonus);
        self.add(QUIETS + context.quiet_index(mv), bonus);
    }

    /// Updates a quiet move's worth as a sequel to each of the moves before it.
    #[inline(always)]
    pub fn update_continuations(&mut self, context: &Context, moved: PieceTo, bonus: i32) {
        for earlier in context.earlier {
            if earlier != PieceTo::NONE {
                self.written[earlier.index()] = true;
                self.add(continuation(earlier, moved.index()), bonus);
            }
        }
    }

    #[inline(always)]
    pub fn update_capture(&mut self, moved: PieceTo, victim: Option<Role>, bonus: i32) {
        self.add(capture(moved, victim), bonus);
    }
}
