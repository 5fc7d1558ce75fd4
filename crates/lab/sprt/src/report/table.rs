//! Forecasts as aligned text.

use kibitzer_chart::{FirstColumn, table};

use super::label;
use crate::plan::{Curve, Forecast, Plan, Totals};

/// A row's cells by heading.
type Row = Vec<(String, Option<String>)>;

/// A table with a row for each point of each curve.
pub fn forecasts_table(curves: &[Curve]) -> String {
    let rows = curves.iter().flat_map(|Curve { plan, points }| {
        points.iter().map(|(nelo, forecast)| forecast_row(plan, *nelo, forecast))
    });
    aligned(&Vec::from_iter(rows))
}

/// A table with a row for each plan.
pub fn totals_table(totals: &[(&Plan, Totals)]) -> String {
    aligned(&Vec::from_iter(totals.iter().map(|(plan, totals)| totals_row(plan, totals))))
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

/// Only the columns in which every row has a value are shown.
fn aligned(rows: &[Row]) -> String {
    fn value<'a>(row: &'a Row, heading: &str) -> Option<&'a str> {
        row.iter().find(|cell| cell.0 == heading)?.1.as_deref()
    }
    let mut headings = Vec::from_iter(rows.first().into_iter().flatten().map(|cell| &cell.0));
    headings.retain(|heading| rows.iter().all(|row| value(row, heading).is_some()));
    let cells = |row| headings.iter().filter_map(move |&it| Some((it, value(row, it)?)));
    table(rows.iter().map(cells), FirstColumn::Right)
}
