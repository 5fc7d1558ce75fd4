//! How often moves have caused cut-offs.

use kibitzer_board::{Bitboard, Color, Move, Piece, Position, Role, Square};
use kibitzer_simd::Aligned;

use super::{mix, with_bonus};
use crate::params::Params;

/// A row has a counter for each role and target.
const ROW: usize = 6 * 64;
const PIECE_SQUARES: usize = 2 * ROW;
/// A row is read through a window of this size, so that an index needs only a mask.
const WINDOW: usize = ROW.next_power_of_two();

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

    /// Its place in a row, which leaves the colour out.
    #[inline(always)]
    fn column(self) -> usize {
        (self.index() / 128 * 64 + self.index() % 64) % WINDOW
    }
}

/// A row for each of the earlier moves.
#[derive(Clone, Copy)]
pub struct Sequels([u16; 3]);

impl Sequels {
    /// `earlier` has the moves one, two and four plies ago.
    #[inline(always)]
    pub fn new(turn: Color, earlier: [PieceTo; 3]) -> Self {
        Self(earlier.map(|moved| match moved {
            PieceTo::NONE => NO_SEQUEL,
            _ => moved.0 * 2 + turn as u16,
        }))
    }
}

/// What the worth of a quiet move is looked up by, besides the move.
#[derive(Clone, Copy)]
pub struct Context {
    turn: Color,
    /// The squares that the opponent attacks.
    threatened: Bitboard,
    pub sequels: Sequels,
    /// Rows shared with the positions that have the same pawns, the same pieces of either side, or
    /// the same pieces under attack.
    likenesses: [u16; 4],
}

impl Context {
    pub const NONE: Self = Self {
        turn: Color::White,
        threatened: Bitboard::EMPTY,
        sequels: Sequels([NO_SEQUEL; _]),
        likenesses: [SEQUEL_ROWS as u16; _],
    };

    #[inline(always)]
    pub fn new(position: &Position, threatened: Bitboard, sequels: Sequels) -> Self {
        let (pieces, turn) = (position.pieces(), position.turn());
        let (own, other) = (pieces.by_color(turn), pieces.by_color(!turn));
        let pawns = pieces.by_role(Role::Pawn);
        let keys = [pawns, own & !pawns, other & !pawns, own & threatened];
        let likenesses = std::array::from_fn(|kind| {
            let hash = mix(keys[kind].0, 0) >> (64 - LIKENESS_ROWS.ilog2());
            (SEQUEL_ROWS + (hash as usize ^ (2 * kind + turn.index()))) as u16
        });
        Self { turn, threatened, sequels, likenesses }
    }

    #[inline(always)]
    fn quiet_index(&self, mv: Move) -> usize {
        let threatened = |square| usize::from(self.threatened.contains(square));
        let squares = mv.from().index() << 6 | mv.to().index();
        self.turn.index() << 14 | threatened(mv.from()) << 13 | threatened(mv.to()) << 12 | squares
    }
}

/// A quiet move's counters: by its squares, after each of the earlier moves, and in like positions.
pub type Histories = [i16; 5];

/// Where each table starts. The first is by squares.
const QUIETS: usize = 0;
/// By victim; a plain promotion takes the king's place.
const CAPTURES: usize = QUIETS + (1 << 15);
const ROWS: usize = CAPTURES + PIECE_SQUARES * 6;
/// The first rows are for each earlier move and side to move.
const SEQUEL_ROWS: usize = 2 * PIECE_SQUARES;
/// This one stays zero.
const NO_SEQUEL: u16 = 0;
const LIKENESS_ROWS: usize = 1024;
/// Room for them all, and enough to get a huge page.
const COUNTERS: usize = 1 << 20;
const _: () = assert!(ROWS + (SEQUEL_ROWS + LIKENESS_ROWS) * ROW + WINDOW <= COUNTERS);

#[inline(always)]
fn start_of(row: u16) -> usize {
    ROWS + usize::from(row) * ROW
}

#[inline(always)]
fn capture(moved: PieceTo, victim: Option<Role>) -> usize {
    CAPTURES + moved.index() * 6 + victim.unwrap_or(Role::King).index()
}

/// The counters of one node's quiet moves.
#[derive(Clone, Copy)]
pub struct QuietHistory<'a> {
    context: Context,
    by_squares: &'a [i16],
    sequels: [&'a [i16]; 3],
    likenesses: [&'a [i16]; 4],
}

impl QuietHistory<'_> {
    #[inline(always)]
    pub fn prefetch(&self) {
        let prefetch = |row| (0..ROW).step_by(32).for_each(|at| kibitzer_simd::prefetch(row, at));
        self.likenesses.into_iter().for_each(prefetch);
        self.sequels.into_iter().for_each(prefetch);
    }

    #[inline(always)]
    pub fn parts(&self, mv: Move, moved: PieceTo) -> Histories {
        let counter = |row: &[i16]| row[moved.column()];
        let [reply, next, later] = self.sequels.map(counter);
        let alike: i32 = self.likenesses.map(counter).into_iter().map(i32::from).sum();
        [self.by_squares[self.context.quiet_index(mv)], reply, next, later, (alike >> 2) as i16]
    }

    #[inline(always)]
    pub fn sum(&self, mv: Move, moved: PieceTo) -> i32 {
        let [by_squares, reply, next, later, alike] = self.parts(mv, moved).map(i32::from);
        by_squares + reply + next + (later + alike) / 2
    }
}

pub struct MoveHistory {
    counters: Aligned<i16>,
    /// The rows that need clearing: a short search writes few.
    written: [bool; SEQUEL_ROWS + LIKENESS_ROWS],
}

impl MoveHistory {
    pub fn new() -> Self {
        Self { counters: Aligned::zeroed(COUNTERS), written: [false; _] }
    }

    pub fn clear(&mut self) {
        let (others, rows) = self.counters.split_at_mut(ROWS);
        others.fill(0);
        for (row, written) in rows.chunks_mut(ROW).zip(&mut self.written) {
            if std::mem::take(written) {
                row.fill(0);
            }
        }
    }

    /// What earlier searches learnt of a move by its squares alone counts for less in a new one.
    pub fn fade(&mut self) {
        self.counters[QUIETS..CAPTURES].iter_mut().for_each(|counter| *counter -= *counter / 4);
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
    fn add_in_row(&mut self, row: u16, moved: PieceTo, bonus: i32) {
        self.written[usize::from(row)] = true;
        self.add(start_of(row) + moved.column(), bonus);
    }

    #[inline(always)]
    pub fn quiets(&self, context: &Context) -> QuietHistory<'_> {
        let counters = &self.counters[..COUNTERS];
        let window = |row| &counters[start_of(row)..][..WINDOW];
        QuietHistory {
            context: *context,
            by_squares: &counters[QUIETS..CAPTURES],
            sequels: context.sequels.0.map(window),
            likenesses: context.likenesses.map(window),
        }
    }

    #[inline(always)]
    pub fn capture(&self, moved: PieceTo, victim: Option<Role>) -> i32 {
        self.get(capture(moved, victim)).into()
    }

    /// Updates a quiet move's worth regardless of the moves before it.
    #[inline(always)]
    pub fn update_quiet(
        &mut self,
        context: &Context,
        mv: Move,
        moved: PieceTo,
        bonus: i32,
        params: &Params,
    ) {
        self.add(QUIETS + context.quiet_index(mv), bonus * params.quiet_rate() / 16);
        for row in context.likenesses {
            self.add_in_row(row, moved, bonus * params.likeness_rate() / 16);
        }
    }

    /// Updates a quiet move's worth as a sequel to each of the moves before it.
    #[inline(always)]
    pub fn update_continuations(&mut self, sequels: Sequels, moved: PieceTo, bonus: i32) {
        for row in sequels.0 {
            if row != NO_SEQUEL {
                self.add_in_row(row, moved, bonus);
            }
        }
    }

    #[inline(always)]
    pub fn update_capture(&mut self, moved: PieceTo, victim: Option<Role>, bonus: i32) {
        self.add(capture(moved, victim), bonus);
    }
}
