//! From a framed game, through pgn-reader, to a legal [`Game`].

use std::{
    collections::{HashMap, HashSet},
    io::Read,
    mem,
    ops::ControlFlow::{self, Break, Continue},
};

use kibitzer_board::{
    Game, Move, MoveError, Nag, Notes, Outcome, ParsePositionError, Position, Setup, Tags, Variant,
    Variation,
};
use pgn_reader::{RawComment, SanPlus, Skip, Visitor};

use crate::{
    Error, Fault, GameError,
    frame::{CLOSING_BRACE, Frame, Source},
};

/// The game, or its first error. The frame stops at an error of its own, so any other is earlier.
pub(crate) fn build(frame: &Frame) -> Result<Game, Error> {
    let mut reader = pgn_reader::Reader::new(frame.movetext.as_slice().chain(&b"*"[..]));
    let mut builder = Builder { frame, steps: frame.steps.iter() };
    let game = reader.read_game(&mut builder)?.transpose()?.unwrap_or_default();
    let unread = builder.steps.next().map(|step| builder.error_at(step, Fault::Unreadable));
    frame.error.clone().or(unread).map_or(Ok(game), |error| Err(error.into()))
}

struct Builder<'a> {
    frame: &'a Frame,
    steps: std::slice::Iter<'a, Source>,
}

#[derive(Default)]
struct Movetext {
    current: Variation,
    /// The lines that `current` branches off, the main line first.
    parents: Vec<Variation>,
    comment: Vec<u8>,
    /// Glyphs ahead of a line's first move, which go to that move.
    early_nags: Vec<Nag>,
}

impl Movetext {
    fn last_move(&self) -> Option<usize> {
        self.current.history().moves().len().checked_sub(1)
    }

    fn last_notes(&mut self) -> Option<&mut Notes> {
        self.current.notes_mut(self.last_move()?)
    }
}

type Flow<T = ()> = ControlFlow<Result<Game, GameError>, T>;

impl Builder<'_> {
    fn error_at(&self, source: &Source, fault: Fault) -> GameError {
        self.frame.error_at(source.line, &source.text, fault)
    }

    /// The value of a tag that says something, however its name is capitalised.
    fn tag_value(&self, wanted: &str) -> Option<&Source> {
        let mut tags = self.frame.tags.iter();
        let (_, value) = tags.rfind(|(name, _)| name.eq_ignore_ascii_case(wanted))?;
        (!matches!(value.text.trim(), "" | "?")).then_some(value)
    }

    fn start(&self) -> Result<Position, GameError> {
        let named = |tag: &Source| {
            Variant::from_tag(&tag.text)
                .ok_or_else(|| self.error_at(tag, Fault::UnsupportedVariant))
        };
        let variant = self.tag_value("Variant").map(named).transpose()?;
        let usual = Source { line: 0, text: Setup::START.to_string() };
        let fen = self.tag_value("FEN").unwrap_or(&usual);
        start_position(&fen.text, variant).map_err(|why| self.error_at(fen, Fault::BadStart(why)))
    }
}

/// The last value of a repeated tag keeps the name, as in other programs. The rest are numbered.
fn distinct_tags(written: &[(String, Source)]) -> Tags {
    let last: HashMap<_, _> = written.iter().map(|(name, value)| (name, &value.text)).collect();
    let mut seen = HashSet::new();
    let mut numbers = HashMap::new();
    let mut tags = Tags::default();
    for (name, Source { text, .. }) in written {
        if last[name] == text {
            tags.set(name, text);
        } else if seen.insert((name, text)) {
            let unused = numbers.entry(name).or_insert(1_usize..);
            let free = unused.map(|n| format!("{name}_{n}")).find(|new| !last.contains_key(new));
            tags.set(free.expect("the numbers outlast the tags"), text);
        }
    }
    tags
}

fn start_position(fen: &str, variant: Option<Variant>) -> Result<Position, ParsePositionError> {
    let setup: Setup = fen.parse().map_err(ParsePositionError::Syntax)?;
    let setup = match variant {
        Some(Variant::Chess960) => Setup { variant: Variant::Chess960, ..setup },
        None if looks_shuffled(&setup) => setup.with_inferred_variant(),
        Some(Variant::Standard) | None => setup,
    };
    setup.without_impossible_rights().try_into().map_err(ParsePositionError::Illegal)
}

/// One castling right that only Chess960 allows is more likely a stale one. A mirrored set is not,
/// and nor are those of a start position.
fn looks_shuffled(setup: &Setup) -> bool {
    let rooks = setup.castling_rooks.0;
    rooks == rooks.swap_bytes() || setup.pieces.occupied() == Setup::START.pieces.occupied()
}

fn find_move(position: &Position, san: SanPlus) -> Result<Move, Fault> {
    let text = san.san.to_string();
    // Castling in UCI form is the one move that is not also SAN.
    position.parse_san(&text).or_else(|error| match error {
        MoveError::Ambiguous(_) => Err(Fault::AmbiguousMove),
        _ => position.parse_uci(&text).map_err(|_| Fault::IllegalMove),
    })
}

impl Visitor for Builder<'_> {
    type Tags = ();
    type Movetext = Movetext;
    type Output = Result<Game, GameError>;

    fn begin_tags(&mut self) -> Flow {
        Continue(())
    }

    fn begin_movetext(&mut self, (): ()) -> Flow<Movetext> {
        match self.start() {
            Ok(start) => {
                Continue(Movetext { current: Variation::new(start), ..Movetext::default() })
            }
            Err(error) => Break(Err(error)),
        }
    }

    fn san(&mut self, movetext: &mut Movetext, san: SanPlus) -> Flow {
        let source = self.steps.next().expect("the frame lists each move that it wrote");
        let played = find_move(movetext.current.history().position(), san)
            .and_then(|mv| movetext.current.play(mv).map_err(|_| Fault::IllegalMove));
        match played {
            Ok(notes) => notes.nags.append(&mut movetext.early_nags),
            Err(fault) => return Break(Err(self.error_at(source, fault))),
        }
        Continue(())
    }

    fn nag(&mut self, movetext: &mut Movetext, nag: pgn_reader::Nag) -> Flow {
        match movetext.last_notes() {
            Some(notes) => notes.nags.push(Nag(nag.0)),
            None => movetext.early_nags.push(Nag(nag.0)),
        }
        Continue(())
    }

    fn partial_comment(&mut self, movetext: &mut Movetext, part: RawComment<'_>) -> Flow {
        let restored = part.0.iter().map(|&b| if b == CLOSING_BRACE { b'}' } else { b });
        movetext.comment.extend(restored);
        Continue(())
    }

    fn comment(&mut self, movetext: &mut Movetext, last_part: RawComment<'_>) -> Flow {
        self.partial_comment(movetext, last_part)?;
        let text = String::from_utf8_lossy(&mem::take(&mut movetext.comment)).into_owned();
        match movetext.last_notes() {
            Some(notes) => notes.comments.push(text),
            None => movetext.current.introduction.push(text),
        }
        Continue(())
    }

    fn begin_variation(&mut self, movetext: &mut Movetext) -> Flow<Skip> {
        let source = self.steps.next().expect("the frame lists each bracket that it wrote");
        let Some(replaced) = movetext.last_move() else {
            return Break(Err(self.error_at(source, Fault::MisplacedVariation)));
        };
        let branch = Variation::new(movetext.current.history().positions()[replaced]);
        movetext.parents.push(mem::replace(&mut movetext.current, branch));
        Continue(Skip(false))
    }

    fn end_variation(&mut self, movetext: &mut Movetext) -> Flow {
        let parent = movetext.parents.pop().expect("the frame pairs the brackets");
        let branch = mem::replace(&mut movetext.current, parent);
        let replaced = movetext.last_move().expect("a variation opens only after a move");
        movetext.current.add_alternative(replaced, branch).expect("the frame bounds the depth");
        Continue(())
    }

    fn end_game(&mut self, movetext: Movetext) -> Self::Output {
        // Control characters are written as spaces, so they must read as spaces.
        let is_blank = |c: char| c.is_whitespace() || c.is_control();
        let stated =
            self.tag_value("Result").and_then(|tag| tag.text.trim_matches(is_blank).parse().ok());
        let known = stated.filter(|&outcome| outcome != Outcome::Unknown);
        let result = known.or(self.frame.outcome).unwrap_or_default();
        let tags = distinct_tags(&self.frame.tags);
        Ok(Game { tags, main_line: movetext.current, result })
    }
}
