//! The verdicts on games.

use std::num::NonZeroUsize;

use kibitzer::{
    Engine, Games, Move, NumberedGame, Position, StopHandle,
    analysis::{Analyst, Settings, review},
    board::{Color, Node},
    report::{Format, Report, ReviewedNode},
    review_with,
};
use pyo3::{exceptions::PyValueError, prelude::*, types::PyType};
use serde::{Deserialize, Serialize};

use crate::{
    errors::{EngineError, raise},
    games::Game,
    pickle::{Reduced, reduce, restore},
    results::{Line, Score},
};

/// A game with the verdict on each move.
#[pyclass(module = "kibitzer", frozen)]
pub struct Review(Report);

/// The verdict on one move. Scores are for the side that made it.
#[pyclass(module = "kibitzer", frozen, get_all)]
#[derive(Serialize, Deserialize)]
pub struct MoveReview {
    /// From 1.
    ply: usize,
    colour: String,
    /// The position before the move.
    fen: String,
    san: String,
    judgement: String,
    before: Score,
    after: Score,
    /// The points of Win% that it lost.
    win_percent_loss: f64,
    /// For an error: what to play instead, and how it is punished.
    better: Option<Line>,
    refutation: Option<Line>,
    /// Why it is an error, or what it wins or saves, where there is something to say.
    why: Option<String>,
    remarks: Vec<String>,
}

impl MoveReview {
    pub fn new(ply: usize, position: &Position, mv: Move, verdict: &review::MoveReview) -> Self {
        let next = position.play(mv).ok();
        Self {
            ply,
            colour: if verdict.mover == Color::White { "white" } else { "black" }.into(),
            fen: position.to_string(),
            san: position.san(mv).map(|san| san.to_string()).unwrap_or_default(),
            judgement: verdict.judgement.to_string(),
            before: Score(verdict.before),
            after: Score(verdict.after),
            win_percent_loss: verdict.win_percent_loss(),
            better: verdict.better.as_ref().map(|line| Line::new(line, position)),
            refutation: verdict
                .refutation
                .as_ref()
                .zip(next)
                .map(|(line, at)| Line::new(line, &at)),
            why: verdict.explanation.as_ref().map(|it| it.text.clone()),
            remarks: verdict.remarks.iter().map(ToString::to_string).collect(),
        }
    }
}

#[pymethods]
impl MoveReview {
    fn __repr__(&self) -> String {
        format!("<MoveReview ply {} {} {}>", self.ply, self.san, self.judgement)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        reduce::<Self>(py, self)
    }

    #[classmethod]
    fn _restore(_: &Bound<'_, PyType>, json: &str) -> PyResult<Self> {
        restore(json)
    }
}

#[pymethods]
impl Review {
    #[getter]
    fn game(&self) -> Game {
        Game { number: self.0.number(), game: self.0.game().clone() }
    }

    /// White's and Black's, from 0 to 100.
    #[getter]
    fn accuracy(&self) -> (Option<f64>, Option<f64>) {
        Color::ALL.map(|side| self.0.review().side(side).accuracy()).into()
    }

    #[getter]
    fn moves(&self) -> Vec<MoveReview> {
        self.verdicts(|node| node.path.is_empty())
    }

    /// The moves of the variations, in the order of PGN, if they were reviewed.
    #[getter]
    fn variations(&self) -> Vec<MoveReview> {
        self.verdicts(|node| !node.path.is_empty())
    }

    /// The errors among all of them, the worst first, each with the line that ends in it.
    #[getter]
    fn holes(&self) -> Vec<(String, MoveReview)> {
        self.0
            .holes()
            .into_iter()
            .map(|it| (it.line, MoveReview::new(it.ply, &it.position, it.mv, &it.review)))
            .collect()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        reduce::<Self>(py, &(self.0.to_json(), self.0.surroundings()))
    }

    #[classmethod]
    fn _restore(_: &Bound<'_, PyType>, json: &str) -> PyResult<Self> {
        let (report, surroundings): (String, _) = restore(json)?;
        let report = Report::from_json(&report).map_err(raise::<PyValueError>)?;
        Ok(Self(report.with_surroundings(surroundings)))
    }
}

impl Review {
    fn verdicts(&self, is_wanted: fn(&Node<'_>) -> bool) -> Vec<MoveReview> {
        let mut verdicts = Vec::new();
        self.0.walk(|ReviewedNode { node, review, .. }| {
            if is_wanted(&node) {
                verdicts.push(MoveReview::new(
                    node.history.moves().len(),
                    node.before(),
                    node.mv,
                    review,
                ));
            }
        });
        verdicts
    }
}

/// Reviews as the command line writes them: `text`, `html`, `pgn`, `csv` or `jsonl`.
#[pyfunction]
pub fn present(py: Python<'_>, reviews: Vec<Py<Review>>, format: &str) -> PyResult<String> {
    let format: Format = format.parse().map_err(raise::<PyValueError>)?;
    Ok(py.detach(|| format.present(reviews.iter().map(|review| &review.get().0))))
}

pub fn review_all(
    engine: &Engine,
    games: Vec<NumberedGame>,
    settings: Settings,
    jobs: Option<NonZeroUsize>,
    stop: &StopHandle,
) -> PyResult<Vec<Review>> {
    if games.is_empty() {
        return Ok(Vec::new());
    }
    let provenance = engine.provenance(settings, None);
    let analyst = Analyst::new(engine, settings).map_err(raise::<EngineError>)?;
    let games = Games { games, problems: Vec::new() };
    let reports = review_with(&analyst.with_jobs(jobs).with_stop(stop), games)
        .map_err(raise::<EngineError>)?;
    Ok(reports
        .into_iter()
        .map(|report| Review(report.with_provenance(provenance.clone())))
        .collect())
}
