//! A deep analysis as tab-separated text: one row for each position.

use std::{collections::BTreeMap, io::Read};

use kibitzer_analysis::quality::{OPENING_PLIES, Opinion, Verdict};
use kibitzer_board::Position;
use kibitzer_eval::{Score, SearchResult};
use kibitzer_nnue::Release;
use kibitzer_pgn::{Error, Reader};

use crate::{Game, Record, StudyError, games::numbered};

/// The heading is the format's version: other columns would be another format.
const HEADING: &str = "game\tply\tscore\texpectation\tbest";

/// The expected result by Stockfish 16's model. One model serves for all engines, as otherwise the
/// one with the flattest curve would seem to err least.
pub(crate) fn expectation(score: Score, position: &Position) -> f64 {
    Release::Sf16.scale().wdl_of_score(score, position).expectation()
}

/// The rows for the positions that are past the opening and have a legal move.
pub(crate) fn text(games: &[Game], records: &[Record]) -> String {
    let mut text = format!("{HEADING}\n");
    for (game, record) in games.iter().zip(records) {
        let positions = game.history.positions().iter().zip(&record.positions).enumerate();
        for (ply, (position, found)) in positions.skip(OPENING_PLIES) {
            let Some(best) = &found.best else { continue };
            let expectation = expectation(found.score(), position);
            let (unit, value) = (if found.is_mate { "mate" } else { "cp" }, found.value);
            text += &format!("{}\t{ply}\t{unit} {value}\t{expectation:.4}\t{best}\n", game.number);
        }
    }
    text
}

/// Some games, with a deep analysis to score others against.
#[derive(Clone, Debug)]
pub struct Reference {
    pub(crate) games: Vec<Game>,
    pub(crate) truths: Vec<Truth>,
}

/// What the reference says of one game.
#[derive(Clone, Debug)]
pub(crate) struct Truth {
    /// The plies past the opening.
    pub verdicts: Vec<(usize, Verdict)>,
    /// One for each position.
    pub opinions: Vec<Option<Opinion>>,
}

/// A row that has not met its game yet.
struct Entry<'a> {
    line: usize,
    score: Score,
    expectation: f64,
    best: &'a str,
}

/// By game and ply.
type Entries<'a> = BTreeMap<u64, BTreeMap<usize, Entry<'a>>>;

impl Reference {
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
            truths.push(Truth::new(&game, entries)?);
            games.push(game);
        }
        if games.is_empty() { Err(StudyError::OnlyOpenings) } else { Ok(Self { games, truths }) }
    }

    /// The games.
    pub fn games(&self) -> &[Game] {
        &self.games
    }
}

impl Truth {
    fn new(game: &Game, entries: BTreeMap<usize, Entry<'_>>) -> Result<Self, StudyError> {
        let positions = game.history.positions();
        // Checkmate and stalemate have no row.
        let by_rule = |position| Some((SearchResult::without_moves(position)?.score(), None));
        let mut truth =
            Self { verdicts: Vec::new(), opinions: positions.iter().map(by_rule).collect() };
        for (ply, Entry { line, score, expectation, best }) in entries {
            let best = positions.get(ply).and_then(|position| position.parse_uci(best).ok());
            if best.is_none() {
                let reason = format!("no such move at ply {ply} of game {}", game.number);
                return Err(StudyError::Reference { line, reason });
            }
            truth.opinions[ply] = Some((score, best));
            truth
                .verdicts
                .extend((ply >= OPENING_PLIES).then_some((ply, Verdict { expectation, best })));
        }
        Ok(truth)
    }
}

fn parse(text: &str) -> Result<Entries<'_>, StudyError> {
    let mut lines = (1..).zip(text.lines());
    if lines.next().is_none_or(|(_, heading)| heading != HEADING) {
        let reason = format!("not a reference: its first line must be {HEADING:?}");
        return Err(StudyError::Reference { line: 1, reason });
    }
    let mut entries = Entries::new();
    for (line, row) in lines.filter(|(_, row)| !row.trim().is_empty()) {
        add(&mut entries, line, row).map_err(|reason| StudyError::Reference { line, reason })?;
    }
    Ok(entries)
}

fn add<'a>(entries: &mut Entries<'a>, line: usize, row: &'a str) -> Result<(), String> {
    let [game, ply, score, expectation, best] = row.split('\t').collect::<Vec<_>>()[..] else {
        return Err("expected five columns".into());
    };
    let game =
        game.parse().ok().filter(|&game| game > 0).ok_or("the game is not a number from 1")?;
    let ply = ply.parse().ok().ok_or("the ply is not a number")?;
    let score = match score.split_once(' ').map(|(unit, value)| (unit, value.parse())) {
        Some(("cp", Ok(centipawns))) => Score::from_uci_centipawns(centipawns),
        Some(("mate", Ok(moves))) => Score::from_signed_mate(moves),
        _ => return Err("the score is not such as \"cp 25\" or \"mate -3\"".into()),
    };
    let expectation = expectation.parse().ok().filter(|value| (0.0..=1.0).contains(value));
    let expectation = expectation.ok_or("the expectation is not a number from 0 to 1")?;
    match entries.entry(game).or_default().insert(ply, Entry { line, score, expectation, best }) {
        Some(_) => Err(format!("ply {ply} of game {game} is given twice")),
        None => Ok(()),
    }
}
