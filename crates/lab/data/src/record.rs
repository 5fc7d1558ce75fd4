//! One labelled position in 32 bytes.

use kibitzer_board::{Bitboard, Color, Outcome, Pieces, Position, Role};
use kibitzer_eval::Random;
use kibitzer_nnue::{Snapshot, SnapshotError};

const KING: u8 = Role::King.index() as u8;
const THEIRS: u8 = 8;

/// A position with a score and its game's result, stored as the `bulletformat` crate's `ChessBoard`.
///
/// All of it is seen from the side to move: if that is Black, the board is turned over and the
/// colours are swapped. The three bytes that the format leaves spare hold a checksum.
///
/// ```
/// use kibitzer_board::{Outcome, Position};
/// use kibitzer_data::{GameResult, Record};
///
/// let record = Record::new(&Position::start(), 25, Outcome::BlackWins);
/// assert_eq!((record.centipawns(), record.result()), (25, GameResult::Loss));
/// assert_eq!(Record::from_bytes(record.to_bytes()), Ok(record));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Record {
    occupied: u64,
    /// Four bits for each occupied square, from a1 on: the role, plus [`THEIRS`].
    pieces: [u64; 2],
    centipawns: i16,
    result: GameResult,
    /// Ours, then theirs as they see it.
    kings: [u8; 2],
}

/// How a game ended for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GameResult {
    /// It lost.
    Loss,
    /// It drew, or the result is not known.
    Draw,
    /// It won.
    Win,
}

/// Why 32 bytes are not a [`Record`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RecordError {
    /// No network can evaluate the position.
    #[error(transparent)]
    Position(#[from] SnapshotError),
    /// The pieces do not match the occupied squares, or one has no role.
    #[error("the list of pieces is damaged")]
    Pieces,
    /// A king is not on the square that is noted for it.
    #[error("the kings' squares do not match the pieces")]
    Kings,
    /// The result is not 0, 1 or 2.
    #[error("the result is {0}, not 0, 1 or 2")]
    Result(u8),
    /// The record has changed since we wrote it.
    #[error("the checksum is wrong")]
    Checksum,
}

impl Record {
    /// The size of a stored record.
    pub const BYTES: usize = 32;

    /// A position, its score for the side to move, and how its game ended.
    pub fn new(position: &Position, centipawns: i16, outcome: Outcome) -> Self {
        Self::of(position.pieces(), position.turn(), centipawns, outcome.winner())
    }

    #[inline(always)]
    pub(crate) fn of(board: &Pieces, us: Color, centipawns: i16, winner: Option<Color>) -> Self {
        let all = board.occupied().0;
        let occupied = if us == Color::White { all } else { all.swap_bytes() };
        let mut pieces = [0; 2];
        let found = Bitboard(occupied).into_iter().map(|it| board.piece_at(it.relative_to(us)));
        for (place, piece) in found.flatten().enumerate() {
            let code = piece.role().index() as u8 | (THEIRS * u8::from(piece.color() != us));
            pieces[place / 16 % 2] |= u64::from(code) << (place % 16 * 4);
        }
        let result = match winner {
            None => GameResult::Draw,
            Some(winner) if winner == us => GameResult::Win,
            Some(_) => GameResult::Loss,
        };
        let king =
            |side| board.of(side, Role::King).first().map_or(0, |it| it.relative_to(side).index());
        Self { occupied, pieces, centipawns, result, kings: [king(us) as u8, king(!us) as u8] }
    }

    /// The same with another score.
    #[must_use]
    pub fn with_centipawns(self, centipawns: i16) -> Self {
        Self { centipawns, ..self }
    }

    /// Reads a record from any writer, whatever it put in the spare bytes.
    pub fn from_bytes(bytes: [u8; Self::BYTES]) -> Result<Self, RecordError> {
        let record = Self::unpack(&bytes)?;
        if record.pieces().any(|(_, code)| code % THEIRS > KING) {
            return Err(RecordError::Pieces);
        }
        record.try_snapshot()?;
        let mut kings = record.pieces().filter(|(_, code)| code % THEIRS == KING);
        let noted = [(record.kings[0], KING), (record.kings[1] ^ 56, KING + THEIRS)];
        if kings.all(|king| noted.contains(&king)) { Ok(record) } else { Err(RecordError::Kings) }
    }

    /// Reads a record that we wrote. Its checksum vouches for the rest.
    #[inline]
    pub(crate) fn from_own_bytes(bytes: &[u8; Self::BYTES]) -> Result<Self, RecordError> {
        let record = Self::unpack(bytes)?;
        if bytes[29..] == record.checksum() { Ok(record) } else { Err(RecordError::Checksum) }
    }

    #[inline]
    fn unpack(bytes: &[u8; Self::BYTES]) -> Result<Self, RecordError> {
        let word = |index: usize| u64::from_le_bytes(bytes.as_chunks().0[index]);
        let results = [GameResult::Loss, GameResult::Draw, GameResult::Win];
        let count = word(0).count_ones();
        if !(2..=32).contains(&count) {
            return Err(RecordError::Pieces);
        }
        Ok(Self {
            occupied: word(0),
            pieces: [word(1), word(2)],
            centipawns: i16::from_le_bytes([bytes[24], bytes[25]]),
            result: *results.get(usize::from(bytes[26])).ok_or(RecordError::Result(bytes[26]))?,
            kings: [bytes[27], bytes[28]],
        })
    }

    /// The stored form, which is little-endian.
    pub fn to_bytes(&self) -> [u8; Self::BYTES] {
        let mut bytes = [0; Self::BYTES];
        for (part, word) in bytes.as_chunks_mut().0.iter_mut().zip(self.words()) {
            *part = word.to_le_bytes();
        }
        bytes[29..].copy_from_slice(&self.checksum());
        bytes
    }

    /// The score for the side to move.
    pub fn centipawns(&self) -> i16 {
        self.centipawns
    }

    /// How the game ended for the side to move.
    pub fn result(&self) -> GameResult {
        self.result
    }

    /// The position as a network sees it, with White to move.
    pub fn snapshot(&self) -> Snapshot {
        self.try_snapshot().expect("a record is checked when it is made")
    }

    fn try_snapshot(&self) -> Result<Snapshot, SnapshotError> {
        Snapshot::from_pieces(self.board(), Color::White)
    }

    /// The side to move is White.
    #[inline(always)]
    pub(crate) fn board(&self) -> Pieces {
        let (mut roles, mut colors) = ([0; 6], [0; 2]);
        for (square, code) in self.pieces() {
            roles[usize::from(code % THEIRS)] |= 1 << square;
            colors[usize::from(code / THEIRS)] |= 1 << square;
        }
        Pieces::from_bitboards(roles.map(Bitboard), colors.map(Bitboard))
            .expect("each square has one role and one colour")
    }

    /// Each occupied square from a1 = 0 on, with its piece: the role's index, plus 8 if it is the
    /// opponent's.
    #[inline(always)]
    pub fn pieces(&self) -> impl Iterator<Item = (u8, u8)> {
        let mut codes = u128::from(self.pieces[0]) | u128::from(self.pieces[1]) << 64;
        Bitboard(self.occupied).into_iter().map(
            #[inline(always)]
            move |square| {
                let code = codes as u8 & 15;
                codes >>= 4;
                (square.index() as u8, code)
            },
        )
    }

    /// The number of pieces, kings and pawns included.
    #[inline(always)]
    pub fn piece_count(&self) -> usize {
        self.occupied.count_ones() as usize
    }

    /// Each side's king as that side sees it, ours first.
    #[inline(always)]
    pub fn kings(&self) -> [u8; 2] {
        self.kings
    }

    /// A hash of the position without its labels.
    #[inline]
    pub(crate) fn key(&self) -> u64 {
        let words = [self.occupied, self.pieces[0], self.pieces[1]];
        words.into_iter().fold(0, |hash, word| Random::new(hash ^ word).bits())
    }

    #[inline]
    fn words(&self) -> [u64; 4] {
        let ([low, high], [ours, theirs]) = (self.centipawns.to_le_bytes(), self.kings);
        let labels = u64::from_le_bytes([low, high, self.result as u8, ours, theirs, 0, 0, 0]);
        [self.occupied, self.pieces[0], self.pieces[1], labels]
    }

    #[inline]
    fn checksum(&self) -> [u8; 3] {
        let [a, b, c, ..] = Random::new(self.key() ^ self.words()[3]).bits().to_le_bytes();
        [a, b, c]
    }
}
