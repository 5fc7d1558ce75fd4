//! The Polyglot key of a position.

use std::str::FromStr;

use kibitzer_board::{
    Board, Color, File, Game, History, IllegalMove, Move, MoveKind, ParsePositionError, Portable,
    Position, Rank, Role, Setup, Square, attacks,
};

static RANDOM: [u64; 781] = include!(concat!(env!("OUT_DIR"), "/random64.rs"));
const CASTLING: usize = 768;
const EN_PASSANT: usize = 772;
const WHITE_TO_MOVE: usize = 780;

/// The Polyglot key of a [`Position`], or of the last position of a [`History`] or a [`Game`].
/// See [`BookPosition`] for the one case in which they differ.
///
/// ```
/// use kibitzer_book::{board::Position, polyglot_key};
///
/// assert_eq!(polyglot_key(&Position::start()), 0x463b_9618_1691_fc9c);
/// ```
pub fn polyglot_key(position: impl Into<BookPosition>) -> u64 {
    position.into().key()
}

/// A position as a Polyglot book sees it.
///
/// The key counts an en passant square whenever a pawn stands ready to capture, even a pinned
/// one. A [`Position`] has forgotten such a square. So for an exact key, start from a [`History`],
/// a [`Game`] or the text of a FEN, or [`play`](Self::play) the moves here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BookPosition {
    position: Position,
    en_passant: Option<Square>,
}

impl BookPosition {
    /// `passed` is the square that a pawn has just passed, whether or not it can be taken there.
    fn new(position: Position, passed: Option<Square>) -> Self {
        let pawns = position.pieces().of(position.turn(), Role::Pawn);
        let is_attacked =
            |&square: &Square| (attacks::pawn(!position.turn(), square) & pawns).any();
        Self { position, en_passant: passed.filter(is_attacked) }
    }

    /// `position` is the one that `mv` led to.
    fn after(mv: Move, position: Position) -> Self {
        let (from, to) = (mv.from().index(), mv.to().index());
        let is_double_step =
            from.abs_diff(to) == 16 && position.pieces().by_role(Role::Pawn).contains(mv.to());
        Self::new(position, Square::from_index(from.midpoint(to)).filter(|_| is_double_step))
    }

    /// The position itself.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The position after a move.
    ///
    /// # Errors
    ///
    /// As [`Position::play`].
    pub fn play(&self, mv: Move) -> Result<Self, IllegalMove> {
        Ok(Self::after(mv, self.position.play(mv)?))
    }

    /// The Polyglot key.
    pub fn key(&self) -> u64 {
        let position = &self.position;
        let mut key = if position.turn() == Color::White { RANDOM[WHITE_TO_MOVE] } else { 0 };
        for color in Color::ALL {
            for role in Role::ALL {
                let row = 128 * role.index() + 64 * (!color).index();
                for square in position.pieces().of(color, role) {
                    key ^= RANDOM[row + square.index()];
                }
            }
            for rook in position.castling_rooks() & position.pieces().by_color(color) {
                let is_long = rook < position.king(color);
                key ^= RANDOM[CASTLING + 2 * color.index() + usize::from(is_long)];
            }
        }
        key ^ self.en_passant.map_or(0, |square| RANDOM[EN_PASSANT + square.file().index()])
    }
}

/// Follows a game of standard chess with only a board, and changes the key by each move.
pub(crate) struct RunningKey {
    board: Board,
    pub key: u64,
    /// The part of the key that is for en passant.
    passed: u64,
}

impl RunningKey {
    pub fn new(start: &Position) -> Self {
        let passed = start.en_passant().map_or(0, |it| RANDOM[EN_PASSANT + it.file().index()]);
        Self { board: *start.board(), key: polyglot_key(start), passed }
    }

    /// For a legal move that is no pass. Any other leaves a wrong key.
    #[inline]
    pub fn play(&mut self, mv: Move) {
        let (old, us) = (self.board, self.board.turn());
        let role = old.pieces().role_at(mv.from()).unwrap_or(Role::Pawn);
        self.board = old.play_unchecked_with(Portable, role, mv);
        let (old_men, new_men) = (old.pieces(), self.board.pieces());
        let number = |color: Color, role: Role, square: Square| {
            RANDOM[128 * role.index() + 64 * (!color).index() + square.index()]
        };
        self.key ^= RANDOM[WHITE_TO_MOVE] ^ std::mem::take(&mut self.passed);
        if mv.kind() == MoveKind::Normal {
            let taken = old_men.role_at(mv.to()).map_or(0, |role| number(!us, role, mv.to()));
            self.key ^= number(us, role, mv.from()) ^ number(us, role, mv.to()) ^ taken;
        } else {
            for (color, role) in
                Color::ALL.into_iter().flat_map(|it| Role::ALL.map(|role| (it, role)))
            {
                let changed = old_men.of(color, role) ^ new_men.of(color, role);
                changed.into_iter().for_each(|square| self.key ^= number(color, role, square));
            }
        }
        for rook in old.castling_rooks() ^ self.board.castling_rooks() {
            let owner = usize::from(rook.rank() != Rank::First);
            self.key ^= RANDOM[CASTLING + 2 * owner + usize::from(rook.file() == File::A)];
        }
        let (from, to) = (mv.from().index(), mv.to().index());
        let is_double_step = (role == Role::Pawn) & (from.abs_diff(to) == 16);
        let passed = Square::ALL[from.midpoint(to)];
        if is_double_step & (attacks::pawn(us, passed) & new_men.of(!us, Role::Pawn)).any() {
            self.passed = RANDOM[EN_PASSANT + passed.file().index()];
            self.key ^= self.passed;
        }
    }
}

impl From<&Position> for BookPosition {
    fn from(position: &Position) -> Self {
        Self::new(*position, position.en_passant())
    }
}

impl From<&BookPosition> for BookPosition {
    fn from(position: &Self) -> Self {
        *position
    }
}

/// The present position.
impl From<&History> for BookPosition {
    fn from(history: &History) -> Self {
        let position = history.position();
        history.moves().last().map_or_else(|| position.into(), |&mv| Self::after(mv, *position))
    }
}

/// The last position of the main line.
impl From<&Game> for BookPosition {
    fn from(game: &Game) -> Self {
        game.history().into()
    }
}

/// Reads a FEN as [`Position`] does.
impl FromStr for BookPosition {
    type Err = ParsePositionError;

    fn from_str(fen: &str) -> Result<Self, ParsePositionError> {
        let setup: Setup = fen.parse().map_err(ParsePositionError::Syntax)?;
        Ok(Self::new(fen.parse()?, setup.without_impossible_rights().en_passant))
    }
}
