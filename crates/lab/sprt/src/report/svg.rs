//! Forecasts as a picture.

use kibitzer_chart::{DrawError, Panel, Series};

use super::label;
use crate::plan::{Curve, Forecast};

type Quantity = fn(&Forecast) -> Option<f64>;

const QUANTITIES: [(&str, Quantity); 4] = [
    ("Chance to pass", |forecast| Some(forecast.pass)),
    ("Games per candidate", |forecast| Some(forecast.games)),
    ("Hours per candidate", |forecast| forecast.hours),
    ("Adopted nElo per 100 hours", |forecast| Some(100.0 * forecast.gain_per_hour()?)),
];

/// An SVG picture with a panel for each quantity that all curves have, and a line for each curve.
pub fn forecasts_svg(curves: &[Curve]) -> Result<String, DrawError> {
    let panel = |(title, quantity): (&str, Quantity)| {
        let series = curves.iter().map(|curve| {
            let points = curve.points.iter().filter_map(|(nelo, it)| Some((*nelo, quantity(it)?)));
            points.clone().next().map(|_| Series::new(label(&curve.plan), points))
        });
        Some(Panel::new(title, "true nElo", series.collect::<Option<Vec<_>>>()?).including_y(0.0))
    };
    let panels = Vec::from_iter(QUANTITIES.into_iter().filter_map(panel));
    kibitzer_chart::svg(&Vec::from_iter(panels.chunks(2)))
}
