//! Serde for histories and games, whose moves are played as they are read.

use alloc::{
    format,
    string::{String, ToString},
    vec::Vec,
};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use crate::{Game, History, Nag, Notes, Outcome, Position, Setup, Tags, Variant, Variation};

const VERSION: u32 = 1;
/// That of a game with a preface. It is the introduction of one more line at the end, as a new field
/// would make version 1 unreadable in formats without names.
const PREFACE_VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
#[serde(rename = "History")]
struct StoredHistory {
    #[serde(deserialize_with = "version_up_to::<_, VERSION>")]
    version: u32,
    start: Position,
    /// A FEN without castling rights does not tell.
    variant: Variant,
    moves: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Game")]
struct StoredGame {
    #[serde(deserialize_with = "version_up_to::<_, PREFACE_VERSION>")]
    version: u32,
    tags: Tags,
    result: Outcome,
    start: Position,
    variant: Variant,
    /// The main line, then the variations in PGN's order. A flat list needs no recursion to read,
    /// which formats either limit or let overflow the stack.
    lines: Vec<StoredLine>,
}

#[derive(Default, Serialize, Deserialize)]
struct StoredLine {
    replaces: Option<Place>,
    introduction: Vec<String>,
    moves: Vec<String>,
    notes: Vec<StoredNotes>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Place {
    line: usize,
    index: usize,
}

#[derive(Serialize, Deserialize)]
struct StoredNotes {
    index: usize,
    nags: Vec<Nag>,
    comments: Vec<String>,
}

/// It is the first field, so that another version is named before its other fields are misread.
fn version_up_to<'de, D: Deserializer<'de>, const LAST: u32>(input: D) -> Result<u32, D::Error> {
    match u32::deserialize(input)? {
        version if (1..=LAST).contains(&version) => Ok(version),
        other => Err(Error::custom(format!("it has version {other}, which cannot be read"))),
    }
}

fn store_moves(history: &History) -> Vec<String> {
    history.moves().iter().map(|mv| mv.to_uci(history.start().variant()).to_string()).collect()
}

fn load_start<E: Error>(start: &Position, variant: Variant) -> Result<Position, E> {
    Position::try_from(Setup { variant, ..start.into() }).map_err(E::custom)
}

fn load_moves<E: Error>(start: Position, moves: &[String]) -> Result<History, E> {
    let mut history = History::new(start);
    for (index, text) in moves.iter().enumerate() {
        let mv = history.position().parse_uci(text);
        let mv = mv.map_err(|error| E::custom(format!("{error}, at index {index}")))?;
        history.play(mv).map_err(E::custom)?;
    }
    Ok(history)
}

fn store_lines(line: &Variation, replaces: Option<Place>, out: &mut Vec<StoredLine>) {
    let notes = line.iter().enumerate().filter(|(_, (_, _, notes))| **notes != Notes::default());
    let notes = notes.map(|(index, (_, _, notes))| {
        let Notes { nags, comments } = notes.clone();
        StoredNotes { index, nags, comments }
    });
    let (number, introduction) = (out.len(), line.introduction.clone());
    let moves = store_moves(line.history());
    out.push(StoredLine { replaces, introduction, moves, notes: notes.collect() });
    for index in 0..line.history().moves().len() {
        for other in line.alternatives(index) {
            store_lines(other, Some(Place { line: number, index }), out);
        }
    }
}

fn load_line<E: Error>(start: Position, stored: StoredLine) -> Result<Variation, E> {
    let mut line = Variation::from(load_moves::<E>(start, &stored.moves)?);
    line.introduction = stored.introduction;
    for StoredNotes { index, nags, comments } in stored.notes {
        let notes = line.notes_mut(index).ok_or_else(|| E::custom("a note has no move"))?;
        notes.nags.extend(nags);
        notes.comments.extend(comments);
    }
    Ok(line)
}

fn load_lines<E: Error>(start: Position, stored: Vec<StoredLine>) -> Result<Variation, E> {
    let mut lines: Vec<(Option<Place>, Variation)> = Vec::new();
    for line in stored {
        let start = match line.replaces {
            None => lines.is_empty().then_some(start),
            Some(place) => (lines.get(place.line))
                .and_then(|(_, parent)| parent.history().positions().get(place.index).copied()),
        };
        let start = start
            .ok_or_else(|| E::custom(format!("line {} replaces no earlier move", lines.len())))?;
        lines.push((line.replaces, load_line::<E>(start, line)?));
    }
    // A line is complete once all that follow it have been attached.
    let mut waiting = alloc::vec![Vec::new(); lines.len()];
    while let Some(((replaces, mut line), others)) = lines.pop().zip(waiting.pop()) {
        for (index, other) in others.into_iter().rev() {
            line.add_alternative(index, other).map_err(E::custom)?;
        }
        match replaces {
            Some(place) => waiting[place.line].push((place.index, line)),
            None => return Ok(line),
        }
    }
    Err(E::custom("the game has no main line"))
}

/// As a version, the start, the variant and the moves in UCI text.
impl Serialize for History {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let (start, moves) = (*self.start(), store_moves(self));
        StoredHistory { version: VERSION, start, variant: start.variant(), moves }.serialize(output)
    }
}

impl<'de> Deserialize<'de> for History {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let StoredHistory { start, variant, moves, .. } = StoredHistory::deserialize(input)?;
        load_moves(load_start::<D::Error>(&start, variant)?, &moves)
    }
}

/// As a version, the tags, the result, the start, the variant and a flat list of lines.
impl Serialize for Game {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let (tags, result, start) = (self.tags.clone(), self.result, *self.start());
        let mut lines = Vec::new();
        store_lines(&self.main_line, None, &mut lines);
        let version = if self.preface.is_empty() { VERSION } else { PREFACE_VERSION };
        if version == PREFACE_VERSION {
            lines.push(StoredLine { introduction: self.preface.clone(), ..StoredLine::default() });
        }
        StoredGame { version, tags, result, start, variant: start.variant(), lines }
            .serialize(output)
    }
}

impl<'de> Deserialize<'de> for Game {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let StoredGame { version, tags, result, start, variant, mut lines } =
            StoredGame::deserialize(input)?;
        let is_preface = |line: &mut StoredLine| line.replaces.is_none() && line.moves.is_empty();
        let preface = match version {
            VERSION => StoredLine::default(),
            _ => lines.pop_if(is_preface).ok_or_else(|| Error::custom("the preface is missing"))?,
        };
        let main_line = load_lines::<D::Error>(load_start::<D::Error>(&start, variant)?, lines)?;
        Ok(Self { preface: preface.introduction, tags, main_line, result })
    }
}

/// As a list of pairs, as not every format keeps the order of a map.
impl Serialize for Tags {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for Tags {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Self::from_distinct(Vec::deserialize(input)?)
            .ok_or_else(|| Error::custom("a tag occurs twice"))
    }
}
