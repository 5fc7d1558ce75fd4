//! Histories and games in about a byte a move.
//!
//! A move is stored as its rank among the legal moves in an order that the format fixes, so the
//! order in which they are generated does not matter.

use alloc::{string::String, vec::Vec};

use super::{
    GAME_WITH_PREFACE, Kind, UnpackError, checksum,
    position::{pack_board, unpack},
};
use crate::{Game, History, Move, Nag, Notes, Outcome, Position, Role, Setup, Tags, Variation};

const RESULTS: [Outcome; 4] =
    [Outcome::Unknown, Outcome::WhiteWins, Outcome::BlackWins, Outcome::Draw];

/// The tags whose names are stored as a number, from 1. The list is part of the format.
const TAG_NAMES: [&str; 24] = [
    "Event",
    "Site",
    "Date",
    "Round",
    "White",
    "Black",
    "Result",
    "WhiteElo",
    "BlackElo",
    "WhiteTitle",
    "BlackTitle",
    "WhiteRatingDiff",
    "BlackRatingDiff",
    "UTCDate",
    "UTCTime",
    "ECO",
    "Opening",
    "TimeControl",
    "Termination",
    "Variant",
    "SetUp",
    "FEN",
    "Annotator",
    "PlyCount",
];

impl History {
    /// The start and the moves, with a version and a checksum: a byte a move and about five more.
    /// A start other than the usual one adds about 27.
    pub fn to_packed(&self) -> Vec<u8> {
        let mut writer = Writer::new(Kind::History, self.start());
        writer.moves(self);
        writer.finish()
    }

    /// Reads what [`to_packed`](Self::to_packed) wrote.
    ///
    /// # Errors
    ///
    /// If the bytes are damaged, or of another kind or version.
    pub fn from_packed(bytes: &[u8]) -> Result<Self, UnpackError> {
        let mut reader = Reader(Kind::History.contents(bytes)?);
        let start = reader.start()?;
        let history = reader.moves(start)?;
        reader.finish(history)
    }
}

impl Game {
    /// The whole game, with a version and a checksum. Each move takes a byte, and tags and comments
    /// about as many as their text.
    ///
    /// ```
    /// use kibitzer_board::Game;
    ///
    /// let mut game = Game::default();
    /// game.play(game.position().parse_san("e4")?)?.comments.push("Best by test.".into());
    /// assert_eq!(Game::from_packed(&game.to_packed())?, game);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn to_packed(&self) -> Vec<u8> {
        let mut writer = Writer::new(Kind::Game, self.start());
        writer.number(RESULTS.iter().take_while(|&&result| result != self.result).count());
        writer.list(self.tags.iter(), |writer, (name, value)| {
            let known = TAG_NAMES.iter().position(|&known| known == name);
            writer.number(known.map_or(0, |index| index + 1));
            if known.is_none() {
                writer.text(name);
            }
            writer.text(value);
        });
        writer.line(&self.main_line);
        if !self.preface.is_empty() {
            writer.0[0] = GAME_WITH_PREFACE;
            writer.comments(&self.preface);
        }
        writer.finish()
    }

    /// Reads what [`to_packed`](Self::to_packed) wrote.
    ///
    /// # Errors
    ///
    /// If the bytes are damaged, or of another kind or version.
    pub fn from_packed(bytes: &[u8]) -> Result<Self, UnpackError> {
        let mut reader = Reader(Kind::Game.contents(bytes)?);
        let start = reader.start()?;
        let result =
            *RESULTS.get(reader.number::<usize>()?).ok_or(UnpackError::Invalid("result"))?;
        let tags = Tags::from_distinct(reader.list(Reader::tag)?);
        let tags = tags.ok_or(UnpackError::Invalid("tag"))?;
        let main_line = reader.line(start, 0)?;
        let preface =
            if bytes[0] == GAME_WITH_PREFACE { reader.list(Reader::text)? } else { Vec::new() };
        reader.finish(Self { preface, tags, main_line, result })
    }
}

/// The format's order of moves. No two legal moves are equal in it.
fn order(mv: Move) -> usize {
    mv.from().index() << 9 | mv.to().index() << 3 | mv.promotion().map_or(0, Role::index)
}

struct Writer(Vec<u8>);

impl Writer {
    fn new(kind: Kind, start: &Position) -> Self {
        let is_custom = Setup::from(start) != Setup::START;
        let mut writer = Self(alloc::vec![kind.first_byte(), is_custom.into()]);
        if is_custom {
            writer.0.extend(pack_board(start));
            writer.number(start.halfmove_clock() as usize);
            writer.number(start.fullmove_number() as usize);
        }
        writer
    }

    fn finish(mut self) -> Vec<u8> {
        self.0.extend(checksum(&self.0));
        self.0
    }

    /// Seven bits a byte, lowest first. The high bit says that more follow.
    fn number(&mut self, mut number: usize) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }

    fn list<I: ExactSizeIterator>(&mut self, items: I, write: impl Fn(&mut Self, I::Item)) {
        self.number(items.len());
        items.for_each(|item| write(self, item));
    }

    fn text(&mut self, text: &str) {
        self.number(text.len());
        self.0.extend(text.as_bytes());
    }

    fn comments(&mut self, comments: &[String]) {
        self.list(comments.iter(), |writer, comment| writer.text(comment));
    }

    fn moves(&mut self, history: &History) {
        self.list(history.moves().iter().zip(history.positions()), |writer, (&mv, before)| {
            let moves = before.legal_moves();
            let rank = moves.iter().filter(|&&other| order(other) <= order(mv)).count();
            writer.number(if mv == Move::NULL { 0 } else { rank });
        });
    }

    fn line(&mut self, line: &Variation) {
        self.moves(line.history());
        self.comments(&line.introduction);
        // Each move with anything on it follows as its distance from the last such; 0 ends them.
        let mut passed = 0;
        for (index, (_, _, notes)) in line.iter().enumerate() {
            if *notes == Notes::default() && line.alternatives(index).is_empty() {
                continue;
            }
            self.number(index + 1 - passed);
            passed = index + 1;
            self.list(notes.nags.iter(), |writer, nag| writer.0.push(nag.0));
            self.comments(&notes.comments);
            self.list(line.alternatives(index).iter(), Self::line);
        }
        self.number(0);
    }
}

struct Reader<'a>(&'a [u8]);

const CUT_SHORT: UnpackError = UnpackError::Invalid("length");

impl Reader<'_> {
    fn finish<T>(self, value: T) -> Result<T, UnpackError> {
        self.0.is_empty().then_some(value).ok_or(UnpackError::Invalid("ending"))
    }

    fn byte(&mut self) -> Result<u8, UnpackError> {
        self.0.split_off_first().copied().ok_or(CUT_SHORT)
    }

    fn number<T: TryFrom<u64>>(&mut self) -> Result<T, UnpackError> {
        let mut number = 0;
        for shift in (0..63).step_by(7) {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return number.try_into().map_err(|_| UnpackError::Invalid("number"));
            }
        }
        Err(UnpackError::Invalid("number"))
    }

    /// Each item takes at least a byte, so a false count fails before much is allocated.
    fn list<T>(
        &mut self,
        read: impl Fn(&mut Self) -> Result<T, UnpackError>,
    ) -> Result<Vec<T>, UnpackError> {
        (0..self.number::<usize>()?).map(|_| read(self)).collect()
    }

    fn text(&mut self) -> Result<String, UnpackError> {
        let length: usize = self.number()?;
        let bytes = self.0.split_off(..length).ok_or(CUT_SHORT)?;
        str::from_utf8(bytes).map(String::from).map_err(|_| UnpackError::Invalid("text"))
    }

    fn tag(&mut self) -> Result<(String, String), UnpackError> {
        let name = match self.number::<usize>()?.checked_sub(1) {
            Some(index) => (*TAG_NAMES.get(index).ok_or(UnpackError::Invalid("tag"))?).into(),
            None => self.text()?,
        };
        Ok((name, self.text()?))
    }

    fn start(&mut self) -> Result<Position, UnpackError> {
        match self.byte()? {
            0 => Ok(Position::start()),
            1 => {
                let board;
                (board, self.0) = self.0.split_first_chunk().ok_or(CUT_SHORT)?;
                unpack(board, self.number()?, self.number()?)
            }
            _ => Err(UnpackError::Invalid("start")),
        }
    }

    fn moves(&mut self, start: Position) -> Result<History, UnpackError> {
        let plies = self.number::<usize>()?;
        let mut history = History::with_capacity(start, plies.min(1024));
        for _ in 0..plies {
            let mut moves = history.position().legal_moves();
            let mv = match self.number::<usize>()?.checked_sub(1) {
                None => Move::NULL,
                Some(index) if index < moves.len() => {
                    *moves.select_nth_unstable_by_key(index, |&mv| order(mv)).1
                }
                Some(_) => return Err(UnpackError::Invalid("move")),
            };
            history.play(mv).map_err(|_| UnpackError::Invalid("move"))?;
        }
        Ok(history)
    }

    fn line(&mut self, start: Position, level: usize) -> Result<Variation, UnpackError> {
        const INVALID: UnpackError = UnpackError::Invalid("variation");
        if level > Variation::MAX_DEPTH {
            return Err(INVALID);
        }
        let mut line = Variation::from(self.moves(start)?);
        line.introduction = self.list(Self::text)?;
        let mut passed = 0_usize;
        while let Some(gap) = self.number::<usize>()?.checked_sub(1) {
            let index = passed.saturating_add(gap);
            let notes = line.notes_mut(index).ok_or(UnpackError::Invalid("note"))?;
            notes.nags = self.list(|reader| reader.byte().map(Nag))?;
            notes.comments = self.list(Self::text)?;
            for _ in 0..self.number::<usize>()? {
                let other = self.line(line.history().positions()[index], level + 1)?;
                line.add_alternative(index, other).map_err(|_| INVALID)?;
            }
            passed = index + 1;
        }
        Ok(line)
    }
}
