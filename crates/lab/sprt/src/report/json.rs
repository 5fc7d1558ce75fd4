//! These objects are a stored format: changing a field needs a new version.

use serde_json::{Value, json};

use crate::{
    Pentanomial, Sprt,
    plan::{Curve, Forecast, Plan, Stage, Totals},
};

const VERSION: u32 = 1;

/// The figures of [`statistics_text`](super::statistics_text) as an object. What is unknown is `null`.
pub fn statistics_json(pairs: &Pentanomial, test: Option<&Sprt>) -> Value {
    let estimate = pairs.estimate();
    json!({
        "pairs": pairs.pairs(),
        "pentanomial": pairs.counts(),
        "pairs_ratio": pairs.pairs_ratio(),
        "score": estimate.map(|e| e.score),
        "elo": estimate.map(|e| e.elo),
        "elo_error": estimate.map(|e| e.elo_error),
        "nelo": estimate.map(|e| e.nelo),
        "nelo_error": estimate.map(|e| e.nelo_error),
        "nelo_error_corrected": estimate.map(|e| e.nelo_error_corrected),
        "los": estimate.map(|e| e.los),
        "model": test.map(|test| test.model().to_string()),
        "elo0": test.map(Sprt::elo0),
        "elo1": test.map(Sprt::elo1),
        "llr": test.map(|test| test.llr(pairs)),
        "lower_llr": test.map(Sprt::lower_llr),
        "upper_llr": test.map(Sprt::upper_llr),
    })
}

/// The [statistics](statistics_json) with the test's `result` and the format's `version`.
pub fn verdict_json(pairs: &Pentanomial, test: &Sprt) -> Value {
    let mut object = statistics_json(pairs, Some(test));
    object["version"] = VERSION.into();
    object["result"] = super::verdict_words(pairs, test).0.into();
    object
}

/// JSON Lines, with an object for each point of each curve.
pub fn forecasts_json(curves: &[Curve]) -> String {
    let objects = curves.iter().flat_map(|Curve { plan, points }| {
        points.iter().map(|(nelo, forecast)| forecast_object(plan, *nelo, forecast))
    });
    objects.map(|object| format!("{object}\n")).collect()
}

/// JSON Lines, with an object for each plan.
pub fn totals_json(totals: &[(&Plan, Totals)]) -> String {
    totals.iter().map(|(plan, totals)| format!("{}\n", totals_object(plan, totals))).collect()
}

fn stage_object(stage: &Stage) -> Value {
    json!({
        "elo0": stage.sprt.elo0(),
        "elo1": stage.sprt.elo1(),
        "max_pairs": stage.max_pairs,
        "games_per_hour": stage.games_per_hour,
        "method": if stage.max_pairs.is_some() { "simulation" } else { "wald" },
    })
}

fn forecast_object(plan: &Plan, nelo: f64, forecast: &Forecast) -> Value {
    let stages = plan.stages().iter().zip(&forecast.stages).map(|(stage, result)| {
        let mut object = stage_object(stage);
        object["pass"] = result.pass.into();
        object["capped"] = result.capped.into();
        object["games"] = whole(result.games).into();
        object
    });
    json!({
        "version": VERSION,
        "true_elo": nelo,
        "pass": forecast.pass,
        "capped": forecast.capped,
        "games": whole(forecast.games),
        "hours": forecast.hours,
        "nelo_per_hour": forecast.gain_per_hour(),
        "stages": Vec::from_iter(stages),
    })
}

fn totals_object(plan: &Plan, totals: &Totals) -> Value {
    json!({
        "version": VERSION,
        "candidates": totals.candidates,
        "adopted": totals.adopted,
        "capped": totals.capped,
        "games": whole(totals.games),
        "hours": totals.hours,
        "nelo": totals.gain,
        "nelo_per_hour": totals.gain_per_hour(),
        "stages": Vec::from_iter(plan.stages().iter().map(stage_object)),
    })
}

fn whole(games: f64) -> u64 {
    games.round() as u64
}
