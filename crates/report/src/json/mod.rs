//! A report as one line of JSON, and back.

mod schema;

use kibitzer_analysis::{GameAnalysis, PositionAnalysis, book::Opening, review::Review};
use kibitzer_board::{Color, Game, History, Move, Position, Setup, Tags, Variant};
use kibitzer_eval::{Line, Wdl};
use serde::Serialize;

use crate::{Mismatch, Provenance, Report, report::check_length};
use schema::{
    Stored, StoredAnalysis, StoredDetails, StoredGame, StoredLine, StoredMove, StoredOpening,
    StoredPosition, StoredReview, Versioned,
};
pub(crate) use schema::{StoredSummary, thousandths};

/// The `version` of the JSON that is written. Earlier ones are read too, and added fields do not
/// change it.
pub const JSON_VERSION: u32 = 2;

/// Why some text is not a report.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum JsonError {
    /// It is not JSON, or lacks a field.
    #[error("not a report: {0}")]
    Syntax(String),
    /// It has this version, which is later than [`JSON_VERSION`].
    #[error("the report has version {0}, but only versions 1 to {JSON_VERSION} can be read")]
    Version(u32),
    /// A field does not agree with the rules, or with the rest of the report.
    #[error("the field {field:?} is wrong at ply {ply}")]
    Field {
        /// The number of moves played before the position.
        ply: usize,
        /// The field's name.
        field: &'static str,
    },
    /// The positions do not fit the moves.
    #[error(transparent)]
    Mismatch(#[from] Mismatch),
}

impl Report {
    /// One JSON object on one line, without the line's end.
    ///
    /// `score` (`cp`, `mate` or `table`) and `wdl` (per mille) are for the side to move, and moves are in
    /// UCI form. A position with several lines lists the others under `alternatives`, and `review`
    /// has the judgements. `notes` holds the game's own comments, glyphs and variations.
    pub fn to_json(&self) -> String {
        let positions =
            self.positions().enumerate().map(|(ply, (at, found))| store_position(ply, at, found));
        let analysis = StoredAnalysis {
            nodes: self.analysis().nodes,
            positions: positions.collect(),
            review: Some(store_review(self.review())),
        };
        to_line(&store(self.number(), self.game(), self.provenance(), Some(analysis)))
    }

    /// Reads what [`to_json`](Self::to_json) wrote. Unknown fields are passed over.
    ///
    /// # Errors
    ///
    /// If the text is not a report of this version, or its moves, positions and lines disagree.
    pub fn from_json(text: &str) -> Result<Self, JsonError> {
        let text = text.trim_start_matches('\u{feff}');
        let stored = load_game(text)?;
        let StoredAnalysis { nodes, positions, .. } = serde_json::from_str(text).map_err(syntax)?;
        check_length(stored.moves.len() + 1, positions.len())?;

        let start = load_start(&stored.tags, &positions[0].fen)
            .ok_or(JsonError::Field { ply: 0, field: "fen" })?;
        let history =
            replay(start, &stored.moves).map_err(|ply| JsonError::Field { ply, field: "moves" })?;
        let pairs = positions.iter().zip(history.positions()).enumerate();
        let positions = pairs.map(|(ply, (stored, position))| {
            load_position(stored, ply, position).map_err(|field| JsonError::Field { ply, field })
        });
        let analysis = GameAnalysis::new(positions.collect::<Result<_, _>>()?, nodes);
        let result = stored.tags.get("Result").and_then(|text| text.parse().ok());
        let StoredDetails { notes, .. } = serde_json::from_str(text).map_err(syntax)?;
        let notes = match notes {
            Some(notes) if notes.history() == &history => notes,
            Some(_) => return Err(JsonError::Field { ply: 0, field: "notes" }),
            None => history.into(),
        };
        let game = Game { tags: stored.tags, result: result.unwrap_or_default(), ..notes };
        let report = Self::new(stored.game, game, analysis)?;
        Ok(match stored.provenance {
            Some(old) if stored.version == 1 => report.with_provenance(old.withholding_options()),
            Some(provenance) => report.with_provenance(provenance),
            None => report,
        })
    }
}

/// How a game's object starts: all that does not depend on the analysis.
pub(crate) fn opening(number: u64, game: &Game, provenance: Option<&Provenance>) -> String {
    let mut json = to_line(&store(number, game, provenance, None));
    json.replace_range(json.len() - 1.., ",");
    json
}

fn store(
    number: u64,
    game: &Game,
    provenance: Option<&Provenance>,
    analysis: Option<StoredAnalysis>,
) -> Stored {
    let stored = StoredGame {
        version: JSON_VERSION,
        game: number,
        tags: game.completed_tags(),
        moves: store_moves(game.moves(), game.start().variant()),
        provenance: provenance.cloned(),
    };
    Stored { game: stored, details: store_details(game), analysis }
}

fn store_details(game: &Game) -> StoredDetails {
    let line = &game.main_line;
    let mut clocks: Vec<_> = game.clocks().map(|left| Some(left?.as_secs_f64())).collect();
    if clocks.iter().all(Option::is_none) {
        clocks.clear();
    }
    let has_notes = !game.preface.is_empty() || *line != game.history().clone().into();
    StoredDetails {
        san: line.iter().filter_map(|(at, mv, _)| Some(at.san(mv).ok()?.to_string())).collect(),
        clocks,
        opening: Opening::of_game(game).map(|it| StoredOpening { eco: it.eco(), name: it.name() }),
        notes: has_notes.then(|| Game {
            preface: game.preface.clone(),
            main_line: line.clone(),
            ..Game::default()
        }),
    }
}

pub(crate) fn store_position(
    ply: usize,
    position: &Position,
    found: &PositionAnalysis,
) -> StoredPosition {
    let store = |line| store_line(line, position.variant());
    StoredPosition {
        ply,
        fen: position.to_string(),
        line: store(&found.best),
        alternatives: found.alternatives.iter().map(store).collect(),
        depth: found.depth,
        second_score: found.second_score,
        exact: found.exact,
        book: found.is_book,
        doubts_mate: found.doubts_mate,
    }
}

fn load_game(text: &str) -> Result<StoredGame, JsonError> {
    match serde_json::from_str(text).map_err(syntax)? {
        Versioned { version: 1..=JSON_VERSION } => serde_json::from_str(text).map_err(syntax),
        Versioned { version } => Err(JsonError::Version(version)),
    }
}

fn syntax(error: serde_json::Error) -> JsonError {
    JsonError::Syntax(error.to_string())
}

/// JSON without control codes. It allows DEL and the C1 codes, but terminals act on them.
pub(crate) fn to_line(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("every key is a string");
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        if c.is_control() {
            escaped += &format!("\\u{:04x}", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    escaped
}

fn store_review(review: &Review) -> StoredReview {
    let [white, black] = Color::ALL.map(|color| review.side(color).into());
    let moves = review.moves().iter().map(|mv| StoredMove {
        judgement: mv.judgement.as_str(),
        accuracy: mv.accuracy().map(thousandths),
        loss: mv.centipawn_loss(),
        remarks: mv.remarks.iter().map(|remark| remark.as_str()).collect(),
        kind: mv.explanation.as_ref().map(|it| it.kind()),
        why: mv.explanation.as_ref().map(|it| it.text.clone()),
    });
    StoredReview { white, black, moves: moves.collect() }
}

pub(crate) fn store_moves(moves: &[Move], variant: Variant) -> Vec<String> {
    moves.iter().map(|mv| mv.to_uci(variant).to_string()).collect()
}

fn store_line(line: &Line, variant: Variant) -> StoredLine {
    let pv = store_moves(&line.pv, variant);
    let Wdl { win, draw, loss } = line.wdl;
    StoredLine { score: line.score, wdl: [win, draw, loss], best: pv.first().cloned(), pv }
}

fn load_start(tags: &Tags, fen: &str) -> Option<Position> {
    let mut setup: Setup = fen.parse().ok()?;
    if tags.get("Variant").and_then(Variant::from_tag) == Some(Variant::Chess960) {
        setup.variant = Variant::Chess960;
    }
    setup.with_inferred_variant().try_into().ok()
}

/// The error is the index of the first move that cannot be played.
fn replay(start: Position, moves: &[String]) -> Result<History, usize> {
    let mut history = History::new(start);
    for (index, text) in moves.iter().enumerate() {
        let mv = history.position().parse_uci(text).map_err(|_| index)?;
        history.play(mv).map_err(|_| index)?;
    }
    Ok(history)
}

/// The error is the name of the field that is wrong.
fn load_position(
    stored: &StoredPosition,
    ply: usize,
    position: &Position,
) -> Result<PositionAnalysis, &'static str> {
    if stored.ply != ply {
        return Err("ply");
    }
    let setup = stored.fen.parse().map(|setup| Setup { variant: position.variant(), ..setup });
    if setup.ok().and_then(|setup| setup.try_into().ok()) != Some(*position) {
        return Err("fen");
    }
    let load = |line| load_line(line, position);
    let alternatives = stored.alternatives.iter().map(load).collect::<Result<_, _>>()?;
    let mut analysis = PositionAnalysis::new(load(&stored.line)?, alternatives);
    (analysis.depth, analysis.exact, analysis.is_book) = (stored.depth, stored.exact, stored.book);
    (analysis.second_score, analysis.doubts_mate) = (stored.second_score, stored.doubts_mate);
    Ok(analysis)
}

fn load_line(stored: &StoredLine, position: &Position) -> Result<Line, &'static str> {
    let pv = replay(*position, &stored.pv).map_err(|_| "pv")?.moves().to_vec();
    if stored.best.as_ref() != stored.pv.first() {
        return Err("best");
    }
    if stored.wdl.into_iter().map(u32::from).sum::<u32>() != 1000 {
        return Err("wdl");
    }
    let [win, draw, loss] = stored.wdl;
    Ok(Line::new(stored.score, Wdl { win, draw, loss }, pv))
}
