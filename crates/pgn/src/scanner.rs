//! Games without copies: each is looked at where it lies, and read only as far as is asked for.

use std::{collections::VecDeque, fmt, io::Read};

use kibitzer_board::{Game, Move, Outcome, PgnWriter, Position};
use kibitzer_text::Growth;

use crate::{
    Error, Language, Options, Slip,
    build::build,
    export::Export,
    frame::{Frame, Tag},
    header,
    main_line::{MainLine, MainMoves},
    reach::Seeker,
    regular::{Branch, Layout, Unfit, decode},
    tolerant::Framer,
    tree::{Sink, Tree},
};

/// Finds the games of a PGN file, and lends each as a [`RawGame`]. It accepts what a
/// [`Reader`](crate::Reader) does, but allocates nothing for a game as programs write it. A game's
/// [`Slip`]s are found as its moves are played, and so come after it.
///
/// ```
/// use kibitzer_pgn::Scanner;
///
/// let pgn = "[White \"Tal\"]\n\n1. e4 c5 *\n\n[White \"Réti\"]\n\n1. Nf3 *\n";
/// let mut scanner = Scanner::new(pgn.as_bytes());
/// while let Some(game) = scanner.next_game() {
///     let game = game?;
///     if game.tag("White") == Some("Réti") {
///         assert_eq!(game.offset(), 27);
///         assert_eq!(game.main_line()?.positions().count(), 2);
///     }
/// }
/// # Ok::<(), kibitzer_pgn::Error>(())
/// ```
pub struct Scanner<R> {
    framer: Framer<R>,
    language: Language,
    /// The input's own place in its file.
    first_offset: u64,
    current: Current,
    layout: Layout,
    parents: Vec<Branch>,
    moves: Vec<Move>,
    /// Those of the game that was read last, until they are given.
    pub(crate) slips: VecDeque<Slip>,
    usual_start: Position,
    takes_fast_path: bool,
    has_ended: bool,
}

/// The game that was lent last.
enum Current {
    /// It has been read, or there is none.
    Done,
    /// It still lies ahead in the input, where the layout says.
    Regular,
    Framed(Box<Frame>),
}

/// A game of which only the tags have been read. Dropping it skips the rest unchecked.
pub struct RawGame<'a, R>(&'a mut Scanner<R>);

impl<R: Read> Scanner<R> {
    /// A scanner at the start of its input. It does its own buffering.
    pub fn new(input: R) -> Self {
        Self::with_options(input, Options::default())
    }

    /// The same for another encoding or language.
    pub fn with_options(input: R, options: Options) -> Self {
        Self {
            framer: Framer::new(input, options.encoding),
            language: options.language,
            first_offset: 0,
            current: Current::Done,
            layout: Layout::new(),
            parents: Vec::new(),
            moves: Vec::new(),
            slips: VecDeque::new(),
            usual_start: Position::start(),
            takes_fast_path: options.language == Language::ENGLISH,
            has_ended: false,
        }
    }

    /// Reads every game the slow way, for tests that compare the two.
    #[doc(hidden)]
    #[must_use]
    pub fn without_fast_path(self) -> Self {
        Self { takes_fast_path: false, ..self }
    }

    /// For input that starts between two games, so many bytes into its file.
    pub(crate) fn starting_at(mut self, offset: u64) -> Self {
        (self.first_offset, self.framer.follows_games) = (offset, offset > 0);
        self
    }

    /// How many games have been met, wrong and skipped ones included. That is the last game's number.
    pub fn games_seen(&self) -> u64 {
        self.framer.games
    }

    /// The comments and `%` lines after the last game, once the games have run out. Unless there are
    /// none, it ends in a blank line.
    pub fn closing_text(&self) -> &str {
        &self.framer.closing_text
    }

    pub(crate) fn lines_seen(&self) -> u64 {
        self.framer.lexer.lines.number
    }

    /// The next game, or what is wrong with the input ahead of it.
    pub fn next_game(&mut self) -> Option<Result<RawGame<'_, R>, Error>> {
        if let Some(slip) = self.slips.pop_front() {
            return Some(Err(Error::Slip(slip)));
        } else if self.has_ended {
            return None;
        }
        let found = self.find_game();
        self.has_ended = matches!(found, Ok(false) | Err(Error::Io(_) | Error::NotText));
        found.map(|is_found| is_found.then_some(RawGame(self))).transpose()
    }

    fn find_game(&mut self) -> Result<bool, Error> {
        match std::mem::replace(&mut self.current, Current::Done) {
            Current::Regular if self.layout.may_hide_a_game(self.text()) => {
                drop(self.frame_again()?)
            }
            Current::Regular => self.pass_regular(),
            Current::Done | Current::Framed(_) => {}
        }
        if self.takes_fast_path && self.framer.stop_between_lines() && self.find_regular()? {
            self.framer.games += 1;
            self.current = Current::Regular;
        } else if let Some(frame) = self.framer.next_frame()? {
            self.current = Current::Framed(Box::new(frame));
        }
        Ok(!matches!(self.current, Current::Done))
    }

    fn find_regular(&mut self) -> Result<bool, Error> {
        let (is_first, lines) = (self.framer.is_at_start(), &mut self.framer.lexer.lines);
        let mut growth = Growth::Lines;
        loop {
            match self.layout.find(lines.ahead(), growth == Growth::End) {
                Err(Unfit::Short) if growth == Growth::Lines => growth = lines.grow()?,
                Err(_) => return Ok(false),
                // Zero bytes at the start mean that the input is no text.
                Ok(()) => {
                    return Ok(!is_first || !lines.ahead()[..self.layout.length].contains('\0'));
                }
            }
        }
    }

    /// Hands the regular game that lies ahead to the tolerant reader.
    fn frame_again(&mut self) -> Result<Frame, Error> {
        self.framer.games -= 1;
        let frame = self.framer.next_frame();
        self.has_ended = frame.is_err();
        Ok(frame?.expect("a regular game starts as a game does"))
    }

    fn build(&mut self) -> Result<Game, Error> {
        let frame = match std::mem::replace(&mut self.current, Current::Done) {
            Current::Framed(frame) => *frame,
            Current::Regular | Current::Done => self.frame_again()?,
        };
        let (game, slips) = build(frame, self.language)?;
        self.slips = slips.into();
        Ok(game)
    }
}

impl<R> Scanner<R> {
    fn text(&self) -> &str {
        self.framer.lexer.lines.ahead()
    }

    fn regular_tags(&self) -> impl Iterator<Item = (&str, &str)> + Clone {
        let text = self.text();
        self.layout.tags.iter().map(|[name, value]| (&text[name.clone()], &text[value.clone()]))
    }

    /// The first position, if the game is regular so far.
    fn regular_start(&self) -> Option<Position> {
        match self.current {
            Current::Regular if self.layout.has_setup => header::start(self.regular_tags()).ok(),
            Current::Regular => Some(self.usual_start),
            Current::Done | Current::Framed(_) => None,
        }
    }

    fn regular_result(&self) -> Outcome {
        header::result(self.regular_tags(), self.layout.outcome)
    }

    /// Gives the result if all the moves are regular.
    fn decode(&mut self, start: &Position, sink: &mut impl Sink) -> Option<Outcome> {
        let (text, movetext) = (self.framer.lexer.lines.ahead(), self.layout.movetext.clone());
        let last = decode(text, movetext, start, &mut self.parents, sink)?;
        let result = self.regular_result();
        let has_slip = header::is_overruled(self.layout.outcome, result)
            || header::is_against_mate(result, &last);
        (!has_slip).then_some(result)
    }

    fn pass_regular(&mut self) {
        self.framer.lexer.lines.pass(self.layout.lines, self.layout.length);
        self.current = Current::Done;
    }
}

impl<'a, R: Read> RawGame<'a, R> {
    /// How many bytes of the input come before the game and its preface. A new reader can start
    /// there. For UTF-16 and named encodings they are counted as UTF-8, and of no use for seeking.
    pub fn offset(&self) -> u64 {
        self.0.first_offset
            + match &self.0.current {
                Current::Framed(frame) => frame.offset.unwrap_or_default(),
                _ => self.0.framer.lexer.lines.offset_ahead(self.0.layout.start),
            }
    }

    /// What becomes the game's [`preface`](Game::preface).
    pub fn preface(&self) -> &[String] {
        if let Current::Framed(frame) = &self.0.current { &frame.preface } else { &[] }
    }

    /// The names and values of the tags, in order. A name may occur twice.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        let (framed, regular) = match &self.0.current {
            Current::Framed(frame) => (&frame.tags[..], 0),
            _ => (&[][..], usize::MAX),
        };
        framed.iter().map(Tag::pair).chain(self.0.regular_tags().take(regular))
    }

    /// The value of the last tag with this name.
    pub fn tag(&self, name: &str) -> Option<&str> {
        let mut values = self.tags().filter(|tag| tag.0 == name).map(|tag| tag.1);
        if matches!(self.0.current, Current::Regular) { values.next() } else { values.last() }
    }

    /// Whether the main line may reach a position, with any clocks. It plays only as many moves as
    /// it takes to tell, and `false` is sure.
    pub fn may_reach(&mut self, position: &Position) -> bool {
        let Some(start) = self.0.regular_start() else { return true };
        let (text, movetext) = (self.0.framer.lexer.lines.ahead(), self.0.layout.movetext.clone());
        let mut seeker = Seeker::new(*position.board());
        match decode(text, movetext, &start, &mut self.0.parents, &mut seeker) {
            Some(last) => last == *position.board(),
            None => !seeker.is_out_of_reach || self.0.layout.may_hide_a_game(self.0.text()),
        }
    }

    /// Plays all the moves, and keeps those of the main line.
    ///
    /// # Errors
    ///
    /// Exactly if [`game`](Self::game) would fail.
    pub fn main_line(self) -> Result<MainLine<'a>, Error> {
        self.first_moves(usize::MAX)
    }

    /// The same for only the first `plies` moves. What is wrong with the rest may go unreported.
    ///
    /// # Errors
    ///
    /// Only if [`game`](Self::game) would fail.
    pub fn first_moves(self, plies: usize) -> Result<MainLine<'a>, Error> {
        let scanner = self.0;
        // The result at the end of the text may be that of a second game.
        let may_stop = plies < usize::MAX
            && matches!(scanner.current, Current::Regular)
            && header::result(scanner.regular_tags(), Outcome::Unknown) != Outcome::Unknown
            && !scanner.layout.may_hide_a_game(scanner.text());
        let enough = if may_stop { plies } else { usize::MAX };
        let mut sink = MainMoves { moves: std::mem::take(&mut scanner.moves), enough, depth: 0 };
        sink.moves.clear();
        let decoded = scanner.regular_start().and_then(|start| {
            let result = scanner.decode(&start, &mut sink);
            let stated = || (sink.moves.len() >= enough).then(|| scanner.regular_result());
            Some((start, result.or_else(stated)?))
        });
        scanner.moves = sink.moves;
        let (start, result) = match decoded {
            Some(found) => {
                scanner.pass_regular();
                found
            }
            None => {
                let game = scanner.build()?;
                game.moves().clone_into(&mut scanner.moves);
                (*game.start(), game.result)
            }
        };
        scanner.moves.truncate(plies);
        Ok(MainLine { start, moves: &scanner.moves, result })
    }

    /// What the [`game`](Self::game) is displayed as, in half the time.
    ///
    /// # Errors
    ///
    /// Exactly if that would fail.
    pub fn to_pgn(self) -> Result<String, Error> {
        let scanner = self.0;
        if let Some(start) = scanner.regular_start() {
            let mut text = String::with_capacity(scanner.layout.length * 5 / 4 + 128);
            let writer =
                PgnWriter::new(&mut text, scanner.regular_tags(), &start, scanner.regular_result());
            let mut export = Export::new(writer, start);
            if scanner.decode(&start, &mut export).is_some() && export.finish() {
                scanner.pass_regular();
                return Ok(text);
            }
        }
        Self(scanner).game().map(|game| game.to_string())
    }

    /// The whole game, with its notes and variations.
    ///
    /// # Errors
    ///
    /// If it cannot be read at all, or the input fails.
    pub fn game(self) -> Result<Game, Error> {
        /// Room for most games, so that few have to grow.
        const LIKELY_PLIES: usize = 100;

        let scanner = self.0;
        if let Some(start) = scanner.regular_start() {
            let mut tree = Tree::new(start, LIKELY_PLIES.min(scanner.layout.movetext.len() / 4));
            if let Some(result) = scanner.decode(&start, &mut tree) {
                let mut tags = kibitzer_board::Tags::with_capacity(scanner.layout.tags.len());
                tags.extend(scanner.regular_tags());
                scanner.pass_regular();
                return Ok(Game { preface: Vec::new(), tags, main_line: tree.finish(), result });
            }
        }
        scanner.build()
    }
}

impl<R> fmt::Debug for Scanner<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scanner").field("games_seen", &self.framer.games).finish_non_exhaustive()
    }
}

impl<R> fmt::Debug for RawGame<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RawGame").finish_non_exhaustive()
    }
}
