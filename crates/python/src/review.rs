//! The verdicts on games.

use std::num::NonZeroUsize;

use kibitzer::{
    Engine, Games, NumberedGame, StopHandle,
    analysis::{Analyst, Settings},
    board::Color,
    report::{Format, Report},
    review_with,
};
use pyo3::{exceptions::PyValueError, prelude::*};

use crate::{
    errors::{EngineError, raise},
    games::Game,
    results::{Line, Score},
};

/// A game with the verdict on each move.
#[pyclass(module = "kibitzer", frozen)]
pub struct Review(Report);

/// The verdict on one move. Scores are for the side that made it.
#[pyclass(module = "kibitzer", frozen, get_all)]
pub struct MoveReview {
    /// From 1.
    ply: usize,
    colour: &'static str,
    /// The position before the move.
    fen: String,
    san: String,
    judgement: &'static str,
    before: Score,
    after: Score,
    /// The points of Win% that it lost.
    win_percent_loss: f64,
    /// For an error: what to play instead, how it is punished, and why in words.
    better: Option<Line>,
    refutation: Option<Line>,
    why: Option<String>,
    remarks: Vec<&'static str>,
}

#[pymethods]
impl MoveReview {
    fn __repr__(&self) -> String {
        format!("<MoveReview ply {} {} {}>", self.ply, self.san, self.judgement)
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
        let game = self.0.game();
        let line = |line: &Option<_>| line.as_ref().map(|it| Line::new(it, game.start().variant()));
        let moves = game.main_line.iter().zip(self.0.review().moves()).zip(1..);
        let reviews = moves.map(|(((position, mv, _), verdict), ply)| MoveReview {
            ply,
            colour: if verdict.mover == Color::White { "white" } else { "black" },
            fen: position.to_string(),
            san: position.san(mv).map(|san| san.to_string()).unwrap_or_default(),
            judgement: verdict.judgement.as_str(),
            before: Score(verdict.before),
            after: Score(verdict.after),
            win_percent_loss: verdict.win_percent_loss(),
            better: line(&verdict.better),
            refutation: line(&verdict.refutation),
            why: verdict.explanation.as_ref().map(|it| it.text.clone()),
            remarks: verdict.remarks.iter().map(|it| it.as_str()).collect(),
        });
        reviews.collect()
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
