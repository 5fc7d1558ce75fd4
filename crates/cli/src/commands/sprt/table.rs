//! Forecasts as aligned text or as JSON.

use kibitzer::sprt::plan::{Forecast, Plan, Stage, Totals};
use serde_json::{Value, json};

use super::{Format, plan::Curve};

/// A row's cells by heading. A column without values is left out.
type Row = Vec<(String, Option<String>)>;

/// The bounds, as in `[0, 2] then [0.5, 2.5]`, or once if all stages share them.
pub fn label(plan: &Plan) -> String {
    let bounds = |stage: &Stage| format!("[{}, {}]", stage.sprt.elo0(), stage.sprt.elo1());
    let all: Vec<String> = plan.stages().iter().map(bounds).collect();
    if all.iter().all(|bounds| *bounds == all[0]) { all[0].clone() } else { all.join(" then ") }
}

pub fn forecasts(curves: &[Curve], format: Format) -> String {
    let points = curves.iter().flat_map(|curve| {
        curve.points.iter().map(|(nelo, forecast)| (&curve.plan, *nelo, forecast))
    });
    match format {
        Format::Json => points
            .map(|(plan, nelo, forecast)| format!("{}\n", forecast_json(plan, nelo, forecast)))
            .collect(),
        Format::Text => aligned(&Vec::from_iter(
            points.map(|(plan, nelo, forecast)| forecast_row(plan, nelo, forecast)),
        )),
    }
}

pub fn totals(plans: &[Plan], totals: &[Totals], format: Format) -> String {
    let mixes = plans.iter().zip(totals);
    match format {
        Format::Json => {
            mixes.map(|(plan, totals)| format!("{}\n", totals_json(plan, totals))).collect()
        }
        Format::Text => {
            aligned(&Vec::from_iter(mixes.map(|(plan, totals)| totals_row(plan, totals))))
        }
    }
}

fn cell(heading: &str, value: impl Into<Option<f64>>, decimals: usize) -> (String, Option<String>) {
    (heading.to_owned(), value.into().map(|value| format!("{value:.decimals$}")))
}

fn forecast_row(plan: &Plan, nelo: f64, forecast: &Forecast) -> Row {
    let mut row = vec![
        ("bounds".to_owned(), Some(label(plan))),
        ("true nElo".to_owned(), Some(nelo.to_string())),
        cell("P(pass)", forecast.pass, 3),
        cell("games", forecast.games, 0),
        cell("hours", forecast.hours, 1),
        cell("nElo/100 h", forecast.gain_per_hour().map(|gain| 100.0 * gain), 2),
    ];
    for (number, (stage, result)) in (1..).zip(plan.stages().iter().zip(&forecast.stages)) {
        let heading =
            if plan.stages().len() == 1 { "P(cap)".into() } else { format!("P(cap {number})") };
        row.push(cell(&heading, stage.max_pairs.map(|_| result.capped), 3));
    }
    row
}

fn totals_row(plan: &Plan, totals: &Totals) -> Row {
    vec![
        ("bounds".to_owned(), Some(label(plan))),
        cell("candidates", totals.candidates as f64, 0),
        cell("adopted", totals.adopted, 2),
        cell("at a cap", totals.capped, 2),
        cell("games", totals.games, 0),
        cell("hours", totals.hours, 1),
        cell("nElo adopted", totals.gain, 1),
        cell("nElo/100 h", totals.gain_per_hour().map(|gain| 100.0 * gain), 2),
    ]
}

fn aligned(rows: &[Row]) -> String {
    let mut lines = vec![Vec::new(); rows.len() + 1];
    for (column, (heading, _)) in rows.first().into_iter().flatten().enumerate() {
        let values = rows.iter().map(|row| row[column].1.as_ref());
        let Some(cells) = [Some(heading)].into_iter().chain(values).collect::<Option<Vec<_>>>()
        else {
            continue;
        };
        let width = cells.iter().map(|cell| cell.len()).max().unwrap_or(0);
        for (line, cell) in lines.iter_mut().zip(cells) {
            line.push(format!("{cell:>width$}"));
        }
    }
    lines.iter().map(|line| line.join("  ") + "\n").collect()
}

fn stage_json(stage: &Stage) -> Value {
    json!({
        "elo0": stage.sprt.elo0(),
        "elo1": stage.sprt.elo1(),
        "max_pairs": stage.max_pairs,
        "games_per_hour": stage.games_per_hour,
        "method": if stage.max_pairs.is_some() { "simulation" } else { "wald" },
    })
}

fn forecast_json(plan: &Plan, nelo: f64, forecast: &Forecast) -> Value {
    let stages = plan.stages().iter().zip(&forecast.stages).map(|(stage, result)| {
        let mut object = stage_json(stage);
        object["pass"] = result.pass.into();
        object["capped"] = result.capped.into();
        object["games"] = whole(result.games).into();
        object
    });
    json!({
        "version": 1,
        "true_elo": nelo,
        "pass": forecast.pass,
        "capped": forecast.capped,
        "games": whole(forecast.games),
        "hours": forecast.hours,
        "nelo_per_hour": forecast.gain_per_hour(),
        "stages": Vec::from_iter(stages),
    })
}

fn totals_json(plan: &Plan, totals: &Totals) -> Value {
    json!({
        "version": 1,
        "candidates": totals.candidates,
        "adopted": totals.adopted,
        "capped": totals.capped,
        "games": whole(totals.games),
        "hours": totals.hours,
        "nelo": totals.gain,
        "nelo_per_hour": totals.gain_per_hour(),
        "stages": Vec::from_iter(plan.stages().iter().map(stage_json)),
    })
}

fn whole(games: f64) -> u64 {
    games.round() as u64
}
