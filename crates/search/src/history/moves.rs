//! How often moves have caused cut-offs.

use kibitzer_board::{Bitboard, Color, Move, Piece, Position, Role, Square};

use super::{apply_bonus, zeroed};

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

pub struct MoveHistory {
    quiets: Box<[i16; 1 << 15]>,
    /// Coarse, so it learns first.
    targets: [i16; PIECE_SQUARES],
    /// By victim; a plain promotion takes the king's place.
    captures: Box<[[i16; 6]; PIECE_SQUARES]>,
    /// A row for each earlier move. That of [`PieceTo::NONE`] stays zero.
    continuations: Box<[[i16; PIECE_SQUARES]; PIECE_SQUARES]>,
    /// The rows that need clearing: a short search writes few.
    written: [bool; PIECE_SQUARES],
}

impl MoveHistory {
    pub fn new() -> Self {
        Self {
            quiets: zeroed(0),
            targets: [0; PIECE_SQUARES],
            captures: zeroed([0; 6]),
            continuations: zeroed([0; PIECE_SQUARES]),
            written: [false; PIECE_SQUARES],
        }
    }

    pub fn clear(&mut self) {
        self.quiets.fill(0);
        self.targets.fill(0);
        self.captures.fill([0; 6]);
        for (row, written) in self.continuations.iter_mut().zip(&mut self.written) {
            if std::mem::take(written) {
                row.fill(0);
            }
        }
    }

    /// What earlier searches learnt with no regard to the moves before counts for less in a new one.
    pub fn fade(&mut self) {
        for counters in [&mut self.quiets[..], &mut self.targets] {
            counters.iter_mut().for_each(|counter| *counter -= *counter / 4);
        }
    }

    /// Asks for the counters of all moves as sequels to the earlier ones.
    #[inline(always)]
    pub fn prefetch(&self, context: &Context) {
        for earlier in context.earlier {
            for role in Role::ALL {
                let first = PieceTo::new(Piece::new(context.turn, role), Square::A1).index();
                for half in [16, 48] {
                    kibitzer_cpu::prefetch(
                        &raw const self.continuations[earlier.index()][first + half],
                    );
                }
            }
        }
    }

    #[inline(always)]
    pub fn quiet_parts(&self, context: &Context, mv: Move, moved: PieceTo) -> Histories {
        let after = |back: usize| self.continuations[context.earlier[back].index()][moved.index()];
        let (plain, target) = (self.quiets[context.quiet_index(mv)], self.targets[moved.index()]);
        [plain, after(0), after(1), after(2), target]
    }

    #[inline(always)]
    pub fn quiet(&self, context: &Context, mv: Move, moved: PieceTo) -> i32 {
        let part = |index: usize| i32::from(self.quiet_parts(context, mv, moved)[index]);
        part(0) + part(1) + part(2) + (part(3) + part(4)) / 2
    }

    #[inline(always)]
    pub fn capture(&self, moved: PieceTo, victim: Option<Role>) -> i32 {
        self.captures[moved.index()][victim.unwrap_or(Role::King).index()].into()
    }

    /// Updates a quiet move's worth regardless of the moves before it.
    #[inline(always)]
    pub fn update_quiet(&mut self, context: &Context, mv: Move, moved: PieceTo, bonus: i32) {
        apply_bonus(&mut self.targets[moved.index()], bonus);
        apply_bonus(&mut self.quiets[context.quiet_index(mv)], bonus);
    }

    /// Updates a quiet move's worth as a sequel to each of the moves before it.
    #[inline(always)]
    pub fn update_continuations(&mut self, context: &Context, moved: PieceTo, bonus: i32) {
        for earlier in context.earlier {
            if earlier != PieceTo::NONE {
                self.written[earlier.index()] = true;
                apply_bonus(&mut self.continuations[earlier.index()][moved.index()], bonus);
            }
        }
    }

    #[inline(always)]
    pub fn update_capture(&mut self, moved: PieceTo, victim: Option<Role>, bonus: i32) {
        apply_bonus(&mut self.captures[moved.index()][victim.unwrap_or(Role::King).index()], bonus);
    }
}
