//! A report as one line of JSON, and back.

mod schema;

use kibitzer_analysis::{GameAnalysis, PositionAnalysis, book::Opening, review::MoveReview};
use kibitzer_board::{Color, Game, History, Move, Position, Setup, Tags, Variant};
use kibitzer_eval::{Line, Score, Wdl};
use serde::Serialize;

use crate::{
    Hole, Mismatch, Provenance, Report, ReviewedNode,
    report::check_length,
    text::{line_text, numbered},
};
use schema::{
    Loaded, LoadedNode, Stored, StoredAnalysis, StoredDetails, StoredGame, StoredHole, StoredLine,
    StoredMove, StoredNode, StoredOpening, StoredPosition, StoredReview, Uci, Versioned,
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
            review: store_review(self),
            variations: self.variations.as_ref().map(|_| store_variations(self)),
            holes: self
                .variations
                .as_ref()
                .map(|_| self.holes().into_iter().map(store_hole).collect()),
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
        let stored = load(text)?;
        let Loaded { nodes, positions, variations, notes, .. } = stored;
        check_length(stored.moves.len() + 1, positions.len())?;

        let start = load_start(&stored.tags, &positions[0].fen)
            .ok_or(JsonError::Field { ply: 0, field: "fen" })?;
        let mut history = History::with_capacity(start, stored.moves.len());
        for (ply, text) in stored.moves.iter().enumerate() {
            let played =
                text.0.and_then(|it| history.play(it.to_move(history.position()).ok()?).ok());
            played.ok_or(JsonError::Field { ply, field: "moves" })?;
        }
        let pairs = positions.iter().zip(history.positions()).enumerate();
        let positions = pairs.map(|(ply, (stored, position))| {
            load_position(stored, ply, position).map_err(|field| JsonError::Field { ply, field })
        });
        let analysis = GameAnalysis::new(positions.collect::<Result<_, _>>()?, nodes);
        let result = stored.tags.get("Result").and_then(|text| text.parse().ok());
        let notes = match notes {
            Some(notes) if notes.history() == &history => notes,
            Some(_) => return Err(JsonError::Field { ply: 0, field: "notes" }),
            None => history.into(),
        };
        let game = Game { tags: stored.tags, result: result.unwrap_or_default(), ..notes };
        let mut report = Self::new(stored.game, game, analysis)?;
        if let Some(variations) = variations {
            report = load_variations(report, &variations)?;
        }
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
    let StoredLine { score, wdl, best, pv } = store(&found.best);
    StoredPosition {
        ply,
        fen: position.to_string(),
        score,
        wdl,
        best,
        pv,
        alternatives: found.alternatives.iter().map(store).collect(),
        depth: found.depth,
        second_score: found.second_score,
        exact: found.exact,
        book: found.is_book,
        doubts_mate: found.doubts_mate,
    }
}

fn load(text: &str) -> Result<Loaded, JsonError> {
    let loaded = serde_json::from_str::<Loaded>(text);
    let version = match &loaded {
        Ok(loaded) => loaded.version,
        Err(_) => serde_json::from_str::<Versioned>(text).map_err(syntax)?.version,
    };
    match version {
        1..=JSON_VERSION => loaded.map_err(syntax),
        _ => Err(JsonError::Version(version)),
    }
}

fn syntax(error: serde_json::Error) -> JsonError {
    JsonError::Syntax(error.to_string())
}

/// JSON without control codes. It allows DEL and the C1 codes, but terminals act on them.
pub(crate) fn to_line(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("every key is a string");
    // Those codes are 7F, and C2 with another byte.
    if !json.as_bytes().contains(&0x7f) && !json.as_bytes().contains(&0xc2) {
        return json;
    }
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

fn store_review(report: &Report) -> StoredReview {
    let [white, black] = Color::ALL.map(|color| report.review().side(color).into());
    let moves = report.game().history().positions().windows(2).zip(report.review().moves());
    let moves = moves.map(|(pair, review)| store_move(&pair[0], &pair[1], review));
    StoredReview { white, black, moves: moves.collect() }
}

pub(crate) fn store_move(before: &Position, after: &Position, mv: &MoveReview) -> StoredMove {
    StoredMove {
        judgement: mv.judgement.as_str(),
        accuracy: mv.accuracy().map(thousandths),
        loss: mv.centipawn_loss(),
        remarks: mv.remarks.iter().map(|remark| remark.as_str()).collect(),
        kind: mv.kind(),
        why: mv.explanation.as_ref().map(|it| it.text.clone()),
        better: mv.better.as_ref().map(|line| line_text(before, line)),
        refutation: mv.refutation.as_ref().map(|line| line_text(after, line)),
    }
}

fn store_variations(report: &Report) -> Vec<StoredNode> {
    let mut nodes = Vec::new();
    report.walk(|ReviewedNode { node, after, review, .. }| {
        let position = node.history.position();
        nodes.extend((!node.path.is_empty()).then(|| StoredNode {
            path: node.path.to_vec(),
            index: node.index,
            san: numbered(node.before(), &[node.mv]),
            position: store_position(node.history.moves().len(), position, after),
            review: store_move(node.before(), position, review),
        }));
    });
    nodes
}

fn store_hole(Hole { line, better, review, .. }: Hole) -> StoredHole {
    let points = thousandths(review.win_percent_loss());
    StoredHole { line, better, judgement: review.judgement.as_str(), points }
}

fn load_variations(report: Report, stored: &[LoadedNode]) -> Result<Report, JsonError> {
    let mut found = Vec::new();
    report.game().try_walk(|node| {
        if !node.path.is_empty() {
            let (ply, next) =
                (node.history.moves().len(), stored.get(found.len()).ok_or("variations"));
            let next =
                next.and_then(|it| load_position(&it.position, ply, node.history.position()));
            found.push(next.map_err(|field| JsonError::Field { ply, field })?);
        }
        Ok::<_, JsonError>(())
    })?;
    check_length(found.len(), stored.len())?;
    Ok(report.with_variations(found)?)
}

pub(crate) fn store_moves(moves: &[Move], variant: Variant) -> Vec<String> {
    moves.iter().map(|mv| mv.to_uci(variant).to_string()).collect()
}

fn store_line(line: &Line, variant: Variant) -> StoredLine {
    let pv = Vec::from_iter(line.pv.iter().map(|mv| Uci(Some(mv.to_uci(variant)))));
    let Wdl { win, draw, loss } = line.wdl;
    StoredLine { score: line.score, wdl: [win, draw, loss], best: pv.first().copied(), pv }
}

fn load_start(tags: &Tags, fen: &str) -> Option<Position> {
    let mut setup: Setup = fen.parse().ok()?;
    if tags.get("Variant").and_then(Variant::from_tag) == Some(Variant::Chess960) {
        setup.variant = Variant::Chess960;
    }
    setup.with_inferred_variant().try_into().ok()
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
    let load = |it: &StoredLine| load_line(position, it.score, it.wdl, it.best, &it.pv);
    let alternatives = stored.alternatives.iter().map(load).collect::<Result<_, _>>()?;
    let best = load_line(position, stored.score, stored.wdl, stored.best, &stored.pv)?;
    let mut analysis = PositionAnalysis::new(best, alternatives);
    (analysis.depth, analysis.exact, analysis.is_book) = (stored.depth, stored.exact, stored.book);
    (analysis.second_score, analysis.doubts_mate) = (stored.second_score, stored.doubts_mate);
    Ok(analysis)
}

fn load_line(
    start: &Position,
    score: Score,
    wdl: [u16; 3],
    best: Option<Uci>,
    texts: &[Uci],
) -> Result<Line, &'static str> {
    let (mut position, mut pv) = (*start, Vec::with_capacity(texts.len()));
    for text in texts {
        let mv = text.0.and_then(|it| it.to_move(&position).ok()).filter(|&mv| mv != Move::NULL);
        let mv = mv.ok_or("pv")?;
        position = position.play_unchecked(mv);
        pv.push(mv);
    }
    if best.as_ref() != texts.first() {
        return Err("best");
    }
    if wdl.into_iter().map(u32::from).sum::<u32>() != 1000 {
        return Err("wdl");
    }
    let [win, draw, loss] = wdl;
    Ok(Line::new(score, Wdl { win, draw, loss }, pv))
}
