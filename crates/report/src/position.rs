//! The search of a single position, which may be a test.

use kibitzer_analysis::{GameAnalysis, PositionAnalysis};
use kibitzer_board::{Epd, FenError, History, Move, Operation, Position, PositionError};
use kibitzer_eval::{Evaluator, Score};
use serde::Serialize;

use crate::{
    Mismatch, Report,
    json::{JSON_VERSION, store_position, to_line},
    score_text,
    text::{line_text, printable},
};

/// A FEN, or an EPD record with what it expects: best moves (`bm`), moves to avoid (`am`) or a mate (`dm`).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TestPosition {
    epd: Epd,
    history: History,
    best: Vec<Move>,
    avoid: Vec<Move>,
    mate: Option<u32>,
}

/// Why a line is not a [`TestPosition`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SuiteError {
    /// It is neither FEN nor EPD.
    #[error(transparent)]
    Syntax(#[from] FenError),
    /// The position breaks a rule.
    #[error(transparent)]
    Illegal(#[from] PositionError),
    /// This opcode has this operand, which is no legal move or no number.
    #[error("{0} cannot be {1:?} in this position")]
    Operand(&'static str, String),
}

impl std::str::FromStr for TestPosition {
    type Err = SuiteError;

    fn from_str(text: &str) -> Result<Self, SuiteError> {
        let epd: Epd = text.parse()?;
        let position = epd.position()?;
        let operands = |opcode| epd.operands(opcode).unwrap_or_default().iter();
        let moves = |opcode| {
            let parse = |text: &String| {
                let bare = text.trim_end_matches(['!', '?', ',']);
                let mv = position.parse_san(bare).or_else(|_| position.parse_uci(bare));
                mv.map_err(|_| SuiteError::Operand(opcode, text.clone()))
            };
            operands(opcode).map(parse).collect::<Result<_, _>>()
        };
        let mate = operands("dm")
            .next()
            .map(|it| it.parse().map_err(|_| SuiteError::Operand("dm", it.clone())));
        Ok(Self {
            history: position.into(),
            best: moves("bm")?,
            avoid: moves("am")?,
            mate: mate.transpose()?,
            epd,
        })
    }
}

impl AsRef<History> for TestPosition {
    fn as_ref(&self) -> &History {
        &self.history
    }
}

/// A position with what a search found there.
#[derive(Clone, Debug, PartialEq)]
pub struct PositionReport {
    test: TestPosition,
    /// Of a game without moves.
    pub(crate) report: Report,
    pub(crate) static_score: Option<Score>,
}

impl PositionReport {
    /// The report on a position, which is the `number`th of its input.
    ///
    /// # Errors
    ///
    /// If the analysis is not of this position alone.
    pub fn new(number: u64, test: TestPosition, analysis: GameAnalysis) -> Result<Self, Mismatch> {
        Ok(Self {
            report: Report::new(number, test.history.clone().into(), analysis)?,
            test,
            static_score: None,
        })
    }

    /// Adds the position's static value, for JSON and CSV.
    #[must_use]
    pub fn with_static_score(self, evaluator: &mut dyn Evaluator) -> Self {
        Self { static_score: Some(evaluator.static_score(self.position())), ..self }
    }

    /// The position.
    pub fn position(&self) -> &Position {
        self.test.history.position()
    }

    /// What the search found.
    pub fn analysis(&self) -> &PositionAnalysis {
        &self.report.analysis().positions[0]
    }

    /// Whether the search found all that the record expects; `None` if it expects nothing.
    pub fn is_solved(&self) -> Option<bool> {
        let (TestPosition { best, avoid, mate, .. }, found) = (&self.test, self.analysis());
        let is_among = |moves: &[Move]| found.best_move().is_some_and(|mv| moves.contains(&mv));
        let mates = mate.is_none_or(|moves| found.score() >= Score::Mating(moves));
        let is_test = !best.is_empty() || !avoid.is_empty() || mate.is_some();
        is_test.then(|| (best.is_empty() || is_among(best)) && !is_among(avoid) && mates)
    }

    pub(crate) fn id(&self) -> Option<String> {
        self.test.epd.operands("id").map(|words| words.join(" "))
    }

    /// A heading, and a row for each line with its score from White's side.
    pub fn to_text(&self) -> String {
        let (position, found) = (self.position(), self.analysis());
        let id = self.id().map(|id| format!(" ({})", printable(&id))).unwrap_or_default();
        let verdict =
            self.is_solved().map_or("", |solved| if solved { "  solved" } else { "  NOT SOLVED" });
        let rows = found.lines().map(|line| {
            let moves = line_text(position, line);
            format!("{:>10}  {moves}", score_text::of_line(line, found, position))
                .trim_end()
                .to_owned()
                + "\n"
        });
        format!("{}{id}: {position}{verdict}\n{}", self.report.number(), String::from_iter(rows))
    }

    /// One JSON object, without the line's end: the fields of a position in [`Report::to_json`], and more.
    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct Stored<T> {
            version: u32,
            position: u64,
            #[serde(skip_serializing_if = "Option::is_none")]
            id: Option<String>,
            #[serde(flatten)]
            found: T,
            #[serde(rename = "static", skip_serializing_if = "Option::is_none")]
            static_score: Option<Score>,
            nodes: u64,
            #[serde(skip_serializing_if = "Option::is_none")]
            solved: Option<bool>,
        }
        to_line(&Stored {
            version: JSON_VERSION,
            position: self.report.number(),
            id: self.id(),
            found: store_position(0, self.position(), self.analysis()),
            static_score: self.static_score,
            nodes: self.report.analysis().nodes,
            solved: self.is_solved(),
        })
    }

    /// The record with the best line in the standard's `acd`, `acn`, `ce`, `pm` and `pv`. Its other
    /// operations stay.
    pub fn to_epd(&self) -> Epd {
        const MATE: i32 = 32_767;
        let (found, mut epd, mut line) =
            (self.analysis(), self.test.epd.clone(), self.test.history.clone());
        let san = |&mv: &Move| {
            let san = line.position().san(mv).ok()?;
            line.play(mv).ok().map(|()| san.to_string())
        };
        let pv: Vec<_> = found.best.pv.iter().map_while(san).collect();
        let value = match found.score() {
            Score::Mating(moves) => (MATE + 1).saturating_sub_unsigned(moves.saturating_mul(2)),
            Score::Mated(moves) => (-MATE).saturating_add_unsigned(moves.saturating_mul(2)),
            other => other.uci_centipawns().unwrap_or(0),
        };
        for (opcode, operands) in [
            ("acd", Vec::from_iter(found.depth.map(|depth| depth.to_string()))),
            ("acn", vec![self.report.analysis().nodes.to_string()]),
            ("ce", vec![value.to_string()]),
            ("pm", Vec::from_iter(pv.first().cloned())),
            ("pv", pv),
        ] {
            epd.operations.retain(|it| it.opcode != opcode);
            epd.operations.extend(
                (!operands.is_empty()).then(|| Operation { opcode: opcode.into(), operands }),
            );
        }
        epd
    }
}
