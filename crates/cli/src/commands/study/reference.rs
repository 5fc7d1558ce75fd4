//! A deep analysis as tab-separated text: one row for each position.

use std::{collections::BTreeMap, fmt::Write, fs, path::Path};

use anyhow::{Context, Result, bail, ensure};
use kibitzer::{Position, Score, nnue::Release};
use kibitzer_analysis::quality::{OPENING_PLIES, Verdict};
use kibitzer_pgn::Error;

use super::{
    games::{self, Game},
    store::Record,
};
use crate::output::describe;

/// The heading is the format's version: other columns would be another format.
const HEADING: &str = "game\tply\tscore\texpectation\tbest";

/// The expected result by Stockfish 16's model. One model serves for all engines, as otherwise the
/// one with the flattest curve would seem to err least.
pub fn expectation(score: Score, position: &Position) -> f64 {
    Release::Sf16.scale().wdl_of_score(score, position).expectation()
}

/// The rows for the positions that are past the opening and have a legal move.
pub fn text(games: &[Game], records: &[Record]) -> Result<String> {
    let mut text = format!("{HEADING}\n");
    for (game, record) in games.iter().zip(records) {
        let positions = game.history.positions().iter().zip(&record.positions).enumerate();
        for (ply, (position, found)) in positions.skip(OPENING_PLIES) {
            let Some(best) = &found.best else { continue };
            let expectation = expectation(found.score(), position);
            let (unit, value) = (if found.is_mate { "mate" } else { "cp" }, found.value);
            writeln!(text, "{}\t{ply}\t{unit} {value}\t{expectation:.4}\t{best}", game.number)?;
        }
    }
    Ok(text)
}

#[derive(Default)]
pub struct Reference {
    pub games: Vec<Game>,
    /// For each game, the plies that count and the truth about them.
    pub verdicts: Vec<Vec<(usize, Verdict)>>,
}

/// A row that has not met its game yet.
struct Entry<'a> {
    line: usize,
    expectation: f64,
    best: &'a str,
}

/// By game and ply.
type Entries<'a> = BTreeMap<u64, BTreeMap<usize, Entry<'a>>>;

impl Reference {
    /// Reads the reference, and its first `most` games from `pgn`.
    pub fn read(path: &Path, pgn: &Path, most: usize) -> Result<Self> {
        let (name, pgn_name) = (path.display(), describe(pgn, "standard input"));
        let file = fs::File::open(path).with_context(|| format!("cannot read {name}"))?;
        let text = kibitzer_text::read_to_string(file).with_context(|| name.to_string())?;
        let entries = parse(&text).with_context(|| name.to_string())?;
        let mut games = games::read(pgn)?;
        let mut reference = Self::default();
        for (number, entries) in entries.into_iter().take(most) {
            let is_wanted = |(seen, game): &(u64, Result<_, Error>)| match game {
                Ok(_) | Err(Error::Game(_)) => *seen == number,
                Err(error) => !matches!(error, Error::StrayText { .. }),
            };
            let Some((_, game)) = games.find(is_wanted) else {
                bail!("{name} needs game {number}, which {pgn_name} does not have");
            };
            let history = game.with_context(|| pgn_name.clone())?;
            let verdict = |(ply, Entry { line, expectation, best }): (usize, Entry<'_>)| {
                let position: Option<&Position> = history.positions().get(ply);
                let best = position.and_then(|position| position.parse_uci(best).ok());
                ensure!(
                    best.is_some(),
                    "{name}: line {line}: no such move at ply {ply} of game {number} of {pgn_name}"
                );
                Ok((ply, Verdict { expectation, best }))
            };
            reference.verdicts.push(entries.into_iter().map(verdict).collect::<Result<_>>()?);
            reference.games.push(Game { number, history });
        }
        Ok(reference)
    }
}

fn parse(text: &str) -> Result<Entries<'_>> {
    let mut lines = (1..).zip(text.lines());
    ensure!(
        lines.next().is_some_and(|(_, heading)| heading == HEADING),
        "not a reference: its first line must be {HEADING:?}"
    );
    let mut entries = Entries::new();
    for (line, row) in lines.filter(|(_, row)| !row.trim().is_empty()) {
        add(&mut entries, line, row).with_context(|| format!("line {line}"))?;
    }
    Ok(entries)
}

fn add<'a>(entries: &mut Entries<'a>, line: usize, row: &'a str) -> Result<()> {
    let [game, ply, _score, expectation, best] = row.split('\t').collect::<Vec<_>>()[..] else {
        bail!("expected five columns");
    };
    let game =
        game.parse().ok().filter(|&game| game > 0).context("the game is not a number from 1")?;
    let ply = ply.parse().ok().context("the ply is not a number")?;
    let expectation = expectation.parse().ok().filter(|value| (0.0..=1.0).contains(value));
    let expectation = expectation.context("the expectation is not a number from 0 to 1")?;
    if ply >= OPENING_PLIES {
        let earlier =
            entries.entry(game).or_default().insert(ply, Entry { line, expectation, best });
        ensure!(earlier.is_none(), "ply {ply} of game {game} is given twice");
    }
    Ok(())
}
