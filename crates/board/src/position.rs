//! A legal position with its hash key and clocks.

use core::fmt;

use crate::{
    Bitboard, Board, Color, Isa, Move, MoveKind, MoveList, Piece, Pieces, Portable, Role,
    Selection, Setup, Square, Variant, with_isa, zobrist,
};

/// A legal position of chess or Chess960.
///
/// Playing a move gives a new position, so taking one back means keeping the old. `FromStr` and
/// `Display` read and write FEN; [`Setup`] builds a position piece by piece.
///
/// ```
/// use kibitzer_board::Position;
///
/// let position: Position = "6k1/5ppp/8/8/8/8/8/1R4K1 w - - 0 1".parse()?;
/// assert!(position.play(position.parse_uci("b1b8")?)?.is_checkmate());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    board: Board,
    mailbox: [Option<Piece>; 64],
    key: u64,
    checkers: Bitboard,
    halfmove_clock: u32,
    fullmove_number: u32,
    variant: Variant,
}

/// A move that cannot be played in the position it was tried in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{mv} is not a legal move")]
#[non_exhaustive]
pub struct IllegalMove {
    /// The move that was tried.
    pub mv: Move,
}

impl Position {
    /// The start of a game of standard chess.
    pub fn start() -> Self {
        Self::from_checked(&Setup::START)
    }

    /// Completes a set-up that breaks no rule.
    pub(crate) fn from_checked(setup: &Setup) -> Self {
        let Setup { pieces, castling_rooks, turn, .. } = *setup;
        let mut board = Board { pieces, castling_rooks, turn, en_passant: None };
        board.en_passant = setup
            .en_passant
            .filter(|&passed| board.en_passant_capturers(Portable, turn, passed).any());
        let mut mailbox = [None; 64];
        let mut key = zobrist::board(&Board { pieces: Pieces::EMPTY, ..board });
        for (square, piece) in pieces.iter() {
            mailbox[square.index()] = Some(piece);
            key ^= zobrist::occupant(Some(piece), square);
        }
        Self {
            board,
            mailbox,
            key,
            checkers: board.checkers_with(Portable),
            halfmove_clock: setup.halfmove_clock,
            fullmove_number: setup.fullmove_number.max(1),
            variant: setup.variant,
        }
    }

    /// The position without its key and clocks.
    #[inline(always)]
    pub const fn board(&self) -> &Board {
        &self.board
    }

    /// Where the pieces stand.
    #[inline(always)]
    pub const fn pieces(&self) -> &Pieces {
        &self.board.pieces
    }

    /// The piece on a square.
    #[inline(always)]
    pub const fn piece_at(&self, square: Square) -> Option<Piece> {
        self.mailbox[square.index()]
    }

    /// The side to move.
    #[inline(always)]
    pub const fn turn(&self) -> Color {
        self.board.turn
    }

    /// The square of a side's king.
    #[inline(always)]
    pub fn king(&self, color: Color) -> Square {
        self.board.king(color)
    }

    /// The rooks that still have the right to castle.
    #[inline(always)]
    pub const fn castling_rooks(&self) -> Bitboard {
        self.board.castling_rooks
    }

    /// The square that a pawn has just passed, only if capturing it there is legal.
    #[inline(always)]
    pub const fn en_passant(&self) -> Option<Square> {
        self.board.en_passant
    }

    /// The plies since the last capture or pawn move.
    #[inline(always)]
    pub const fn halfmove_clock(&self) -> u32 {
        self.halfmove_clock
    }

    /// The number of the move to be played, from 1.
    #[inline(always)]
    pub const fn fullmove_number(&self) -> u32 {
        self.fullmove_number
    }

    /// The plies played since move 1, going by the move number.
    #[inline]
    pub const fn game_ply(&self) -> u32 {
        (self.fullmove_number - 1).saturating_mul(2).saturating_add(self.turn() as u32)
    }

    /// Whether this is standard chess or Chess960.
    #[inline(always)]
    pub const fn variant(&self) -> Variant {
        self.variant
    }

    /// The Zobrist key of the [`board`](Self::board), the same on every machine.
    #[inline(always)]
    pub const fn key(&self) -> u64 {
        self.key
    }

    /// The pieces that give check.
    #[inline(always)]
    pub const fn checkers(&self) -> Bitboard {
        self.checkers
    }

    /// Whether the side to move is in check.
    #[inline(always)]
    pub const fn is_check(&self) -> bool {
        self.checkers.any()
    }

    /// Whether the side to move is in check and has no move.
    pub fn is_checkmate(&self) -> bool {
        self.is_check() && self.count_moves() == 0
    }

    /// Whether the side to move is not in check and has no move.
    pub fn is_stalemate(&self) -> bool {
        !self.is_check() && self.count_moves() == 0
    }

    /// Whether the fifty-move rule draws the game. A mate on the last of those moves stands.
    #[inline]
    pub fn is_fifty_move_draw(&self) -> bool {
        self.halfmove_clock >= 100 && !self.is_checkmate()
    }

    /// Every legal move.
    pub fn legal_moves(&self) -> MoveList {
        self.moves(Selection::All)
    }

    /// [`legal_moves`](Self::legal_moves) for a chosen instruction set.
    #[inline(always)]
    pub fn legal_moves_with(&self, isa: impl Isa) -> MoveList {
        let mut moves = MoveList::new();
        self.board.generate_with(isa, Selection::All, &mut moves);
        moves
    }

    /// The legal captures, the legal quiet moves, or both.
    pub fn moves(&self, selection: Selection) -> MoveList {
        let mut moves = MoveList::new();
        with_isa!(|isa| self.board.generate_with(isa, selection, &mut moves));
        moves
    }

    /// The number of legal moves, counted without listing them.
    pub fn count_moves(&self) -> usize {
        with_isa!(|isa| self.board.count_moves_with(isa))
    }

    /// The role that a legal move captures.
    #[inline(always)]
    pub fn captured(&self, mv: Move) -> Option<Role> {
        match mv.kind() {
            MoveKind::Normal | MoveKind::Promotion(_) => self.piece_at(mv.to()).map(Piece::role),
            MoveKind::EnPassant => Some(Role::Pawn),
            MoveKind::Castle | MoveKind::Null => None,
        }
    }

    /// The position after a move.
    ///
    /// # Errors
    ///
    /// If the move is not legal. [`Move::NULL`] is accepted unless the side to move is in check.
    pub fn play(&self, mv: Move) -> Result<Self, IllegalMove> {
        let next = match mv {
            Move::NULL => self.pass(),
            _ => self.is_legal(mv).then(|| self.play_unchecked(mv)),
        };
        next.ok_or(IllegalMove { mv })
    }

    /// The position after a move that is known to be legal. Any other move may panic or give a
    /// position that makes no sense, but never undefined behaviour.
    #[must_use]
    pub fn play_unchecked(&self, mv: Move) -> Self {
        with_isa!(|isa| self.play_unchecked_with(isa, mv))
    }

    /// [`play_unchecked`](Self::play_unchecked) for a chosen instruction set.
    #[inline(always)]
    #[must_use]
    pub fn play_unchecked_with(&self, isa: impl Isa, mv: Move) -> Self {
        let (us, from, to) = (self.turn(), mv.from(), mv.to());
        let piece = self.piece_at(from).unwrap_or(Piece::WhitePawn);
        let mut next = self.with_clocks_advanced();
        next.board = self.board.play_unchecked_with(isa, piece.role(), mv);
        next.replace(from, None);
        if piece.role() == Role::Pawn || self.pieces().by_color(!us).contains(to) {
            next.halfmove_clock = 0;
        }
        match mv.kind() {
            MoveKind::Normal | MoveKind::Null => next.replace(to, Some(piece)),
            MoveKind::Promotion(role) => next.replace(to, Some(Piece::new(us, role))),
            MoveKind::EnPassant => {
                next.replace(to, Some(piece));
                next.replace(to.wrapping_offset(-us.pawn_step()), None);
            }
            MoveKind::Castle => {
                let (king_to, rook_to) = mv.castled_squares();
                next.replace(to, None);
                next.replace(king_to, Some(piece));
                next.replace(rook_to, Some(Piece::new(us, Role::Rook)));
            }
        }
        next.key ^= zobrist::castling(self.castling_rooks() ^ next.castling_rooks())
            ^ zobrist::en_passant(next.en_passant());
        next.checkers = next.board.checkers_with(isa);
        next
    }

    /// The key after a legal move, quickly, for prefetching. It is wrong for special moves and for
    /// those that give or take away a right to castle or to capture en passant.
    #[inline(always)]
    pub fn likely_key_after(&self, mv: Move) -> u64 {
        let piece = self.piece_at(mv.from());
        self.key
            ^ zobrist::BLACK_TO_MOVE
            ^ zobrist::occupant(piece, mv.from())
            ^ zobrist::occupant(piece, mv.to())
            ^ zobrist::occupant(self.piece_at(mv.to()), mv.to())
    }

    /// The position after a null move; `None` in check.
    #[inline(always)]
    pub fn pass(&self) -> Option<Self> {
        if self.is_check() {
            return None;
        }
        let mut next = self.with_clocks_advanced();
        next.board.turn = !self.turn();
        next.board.en_passant = None;
        Some(next)
    }

    /// A copy with what every move does to the clocks and the key.
    #[inline(always)]
    fn with_clocks_advanced(&self) -> Self {
        Self {
            key: self.key ^ zobrist::BLACK_TO_MOVE ^ zobrist::en_passant(self.en_passant()),
            halfmove_clock: self.halfmove_clock.saturating_add(1),
            fullmove_number: self.fullmove_number.saturating_add(self.turn() as u32),
            ..*self
        }
    }

    /// Changes one square of the mailbox, and the key with it.
    #[inline(always)]
    fn replace(&mut self, square: Square, piece: Option<Piece>) {
        let old = core::mem::replace(&mut self.mailbox[square.index()], piece);
        self.key ^= zobrist::occupant(old, square) ^ zobrist::occupant(piece, square);
    }
}

impl Default for Position {
    fn default() -> Self {
        Self::start()
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({self})")
    }
}
