//! The scores that a study takes as true: those in the games' comments, or a deep analysis as
//! tab-separated text with a row for each position.

use std::{collections::BTreeMap, io::Read};

use kibitzer_board::{Eval, Move, Position};
use kibitzer_eval::{Score, SearchResult};
use kibitzer_pgn::{Error, Reader};

use crate::{Game, Record, StudyError, games::numbered};

/// The heading is the format's version. The first had one more column, which follows from the score.
const HEADINGS: [&str; 2] = ["game\tply\tscore\texpectation\tbest", "game\tply\tscore\tbest"];
/// The plies at the start of a game that the text leaves out, as most games share them.
pub(crate) const OPENING_PLIES: usize = 10;

/// A position's score for the side to move, and the move to play if that is known.
pub(crate) type Opinion = (Score, Option<Move>);

/// The rows for the positions that are past the opening and have a legal move.
pub(crate) fn text(games: &[Game], records: &[Record]) -> String {
    let mut text = format!("{}\n", HEADINGS[1]);
    for (game, record) in games.iter().zip(records) {
        for (ply, found) in record.positions.iter().enumerate().skip(OPENING_PLIES) {
            let Some(best) = &found.best else { continue };
            let (unit, value) = (if found.is_mate { "mate" } else { "cp" }, found.value);
            text += &format!("{}\t{ply}\t{unit} {value}\t{best}\n", game.number);
        }
    }
    text
}

/// Some games, with a deep analysis to score others against.
#[derive(Clone, Debug)]
pub struct Reference {
    pub(crate) games: Vec<Game>,
    /// For each game, one for each position.
    pub(crate) truths: Vec<Vec<Option<Opinion>>>,
}

/// A row that has not met its game yet.
struct Entry<'a> {
    line: usize,
    score: Score,
    best: &'a str,
}

/// By game and ply.
type Entries<'a> = BTreeMap<u64, BTreeMap<usize, Entry<'a>>>;

impl Reference {
    /// Takes the `[%eval]` comments of the first `most` games that have any.
    ///
    /// # Errors
    ///
    /// If a game cannot be read, or none has such comments.
    pub fn of_judged(mut pgn: Reader<impl Read>, most: usize) -> Result<Self, StudyError> {
        let (mut games, mut truths) = (Vec::new(), Vec::new());
        while games.len() < most
            && let Some(game) = pgn.next().transpose()?
        {
            let judged = game.main_line.iter().map(|(before, _, notes)| {
                let for_white = match notes.eval()? {
                    Eval::Centipawns(centipawns) => Score::from_uci_centipawns(centipawns),
                    Eval::Mate(0) => return Some((Score::Mated(0), None)),
                    Eval::Mate(moves) => Score::from_signed_mate(moves),
                };
                Some((for_white.for_white(!before.turn()), None))
            });
            let truth = Vec::from_iter([None].into_iter().chain(judged));
            if truth.iter().any(Option::is_some) {
                truths.push(truth);
                games.push(Game { number: pgn.games_seen(), history: game.into() });
            }
        }
        if games.is_empty() { Err(StudyError::NotJudged) } else { Ok(Self { games, truths }) }
    }

    /// Reads what [`Study::make_reference`](crate::Study::make_reference) wrote, and its first `most`
    /// games from `pgn`.
    ///
    /// # Errors
    ///
    /// If a row is wrong or does not fit its game, a game is missing, or there is nothing to score.
    pub fn read(text: impl Read, pgn: Reader<impl Read>, most: usize) -> Result<Self, StudyError> {
        let text = kibitzer_text::read_to_string(text)?;
        let mut entries = parse(&text)?;
        entries.retain(|_, plies| plies.keys().any(|&ply| ply >= OPENING_PLIES));
        let (mut read, mut games, mut truths) = (numbered(pgn), Vec::new(), Vec::new());
        for (number, entries) in entries.into_iter().take(most) {
            let is_wanted = |(seen, game): &(u64, Result<_, Error>)| match game {
                Ok(_) | Err(Error::Game(_)) => *seen == number,
                Err(error) => !matches!(error, Error::StrayText { .. } | Error::Slip(_)),
            };
            let (_, history) = read.find(is_wanted).ok_or(StudyError::MissingGame(number))?;
            let game = Game { number, history: history? };
            truths.push(truth(&game, entries)?);
            games.push(game);
        }
        if games.is_empty() { Err(StudyError::OnlyOpenings) } else { Ok(Self { games, truths }) }
    }

    /// The games.
    pub fn games(&self) -> &[Game] {
        &self.games
    }

    /// Each position of the game at this index, with its true score if there is one.
    pub fn scores(&self, game: usize) -> impl Iterator<Item = (&Position, Option<Score>)> {
        let scores = self.truths[game].iter().map(|truth| truth.map(|(score, _)| score));
        self.games[game].history.positions().iter().zip(scores)
    }
}

fn truth(
    game: &Game,
    entries: BTreeMap<usize, Entry<'_>>,
) -> Result<Vec<Option<Opinion>>, StudyError> {
    let positions = game.history.positions();
    // Checkmate and stalemate have no row.
    let by_rule = |position| Some((SearchResult::without_moves(position)?.score(), None));
    let mut truth = Vec::from_iter(positions.iter().map(by_rule));
    for (ply, Entry { line, score, best }) in entries {
        let best = positions.get(ply).and_then(|position| position.parse_uci(best).ok());
        if best.is_none() {
            let reason = format!("no such move at ply {ply} of game {}", game.number);
            return Err(StudyError::Reference { line, reason });
        }
        truth[ply] = Some((score, best));
    }
    Ok(truth)
}

fn parse(text: &str) -> Result<Entries<'_>, StudyError> {
    let mut lines = (1..).zip(text.lines());
    let Some((_, heading)) = lines.next().filter(|(_, heading)| HEADINGS.contains(heading)) else {
        let reason = format!("not a reference: its first line must be {:?}", HEADINGS[1]);
        return Err(StudyError::Reference { line: 1, reason });
    };
    let columns = heading.split('\t').count();
    let mut entries = Entries::new();
    for (line, row) in lines.filter(|(_, row)| !row.trim().is_empty()) {
        add(&mut entries, line, row, columns)
            .map_err(|reason| StudyError::Reference { line, reason })?;
    }
    Ok(entries)
}

fn add<'a>(
    entries: &mut Entries<'a>,
    line: usize,
    row: &'a str,
    columns: usize,
) -> Result<(), String> {
    let cells = Vec::from_iter(row.split('\t'));
    let (&[game, ply, score, .., best], true) = (&cells[..], cells.len() == columns) else {
        return Err(format!("expected {columns} columns"));
    };
    let game =
        game.parse().ok().filter(|&game| game > 0).ok_or("the game is not a number from 1")?;
    let ply = ply.parse().ok().ok_or("the ply is not a number")?;
    let score = match score.split_once(' ').map(|(unit, value)| (unit, value.parse())) {
        Some(("cp", Ok(centipawns))) => Score::from_uci_centipawns(centipawns),
        Some(("mate", Ok(moves))) => Score::from_signed_mate(moves),
        _ => return Err("the score is not such as \"cp 25\" or \"mate -3\"".into()),
    };
    match entries.entry(game).or_default().insert(ply, Entry { line, score, best }) {
        Some(_) => Err(format!("ply {ply} of game {game} is given twice")),
        None => Ok(()),
    }
}
