//! The verdicts on games.

use std::{num::NonZeroUsize, ops::ControlFlow};

use kibitzer::{
    Engine, StopHandle,
    analysis::{Analyst, Settings},
    board::Color,
    report::{Format, Report},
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

impl AsRef<kibitzer::History> for Game {
    fn as_ref(&self) -> &kibitzer::History {
        self.game.history()
    }
}

pub fn review_all(
    engine: &Engine,
    games: Vec<Game>,
    settings: Settings,
    jobs: Option<NonZeroUsize>,
    stop: &StopHandle,
) -> PyResult<Vec<Review>> {
    let provenance = engine.provenance(settings, None);
    let analyst = match jobs {
        Some(jobs) => Analyst::new_with_jobs(engine, settings, jobs),
        None => Analyst::new(engine, settings),
    };
    let (analyst, mut reviews) =
        (analyst.map_err(raise::<EngineError>)?.with_stop(stop), Vec::new());
    let flow = analyst.analyse_all(games, |Game { number, game }, analysis| {
        let analysis = analysis.map_err(raise::<EngineError>);
        match analysis.and_then(|it| Report::new(number, game, it).map_err(raise::<EngineError>)) {
            Ok(report) => reviews.push(Review(report.with_provenance(provenance.clone()))),
            Err(error) => return ControlFlow::Break(error),
        }
        ControlFlow::Continue(())
    });
    flow.break_value().map_or(Ok(reviews), Err)
}
