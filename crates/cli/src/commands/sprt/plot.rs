//! Forecasts over true strength as an SVG picture: a panel per quantity, a line per test.

use std::ops::Range;

use anyhow::Result;
use kibitzer::sprt::plan::Forecast;
use plotters::coord::Shift;
use plotters::prelude::*;

use super::{plan::Curve, table::label};
use crate::chart::{COLOURS, FONT};

const PANEL_SIZE: (u32, u32) = (480, 340);

struct Panel {
    title: &'static str,
    value: fn(&Forecast) -> Option<f64>,
}

const PANELS: [Panel; 4] = [
    Panel { title: "Chance to pass", value: |forecast| Some(forecast.pass) },
    Panel { title: "Games per candidate", value: |forecast| Some(forecast.games) },
    Panel { title: "Hours per candidate", value: |forecast| forecast.hours },
    Panel {
        title: "Adopted nElo per 100 hours",
        value: |forecast| Some(100.0 * forecast.gain_per_hour()?),
    },
];

pub fn svg(curves: &[Curve]) -> Result<String> {
    let panels: Vec<&Panel> = PANELS
        .iter()
        .filter(|panel| curves.iter().all(|curve| !points(curve, panel).is_empty()))
        .collect();
    let rows = panels.len().div_ceil(2);
    let mut svg = String::new();
    {
        let size = (2 * PANEL_SIZE.0, rows as u32 * PANEL_SIZE.1);
        let page = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        page.fill(&WHITE)?;
        for (index, (area, panel)) in page.split_evenly((rows, 2)).iter().zip(panels).enumerate() {
            draw(area, panel, curves, index == 0)?;
        }
        page.present()?;
    }
    Ok(svg)
}

fn points(curve: &Curve, panel: &Panel) -> Vec<(f64, f64)> {
    let point = |(nelo, forecast): &(f64, Forecast)| Some((*nelo, (panel.value)(forecast)?));
    let mut points: Vec<_> = curve.points.iter().filter_map(point).collect();
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    points
}

/// A range that holds all `values` and is never empty.
fn span(values: impl Iterator<Item = f64>) -> Range<f64> {
    let (low, high) = values.fold((f64::MAX, f64::MIN), |(low, high), x| (low.min(x), high.max(x)));
    if high - low > 1e-6 { low..high } else { low..low + 1.0 }
}

fn draw(
    area: &DrawingArea<SVGBackend, Shift>,
    panel: &Panel,
    curves: &[Curve],
    legend: bool,
) -> Result<()> {
    let all = || curves.iter().flat_map(|curve| points(curve, panel));
    let mut chart = ChartBuilder::on(area)
        .caption(panel.title, (FONT, 20))
        .margin(16)
        .x_label_area_size(40)
        .y_label_area_size(56)
        .build_cartesian_2d(
            span(all().map(|(x, _)| x)),
            span(all().map(|(_, y)| 1.04 * y).chain([0.0])),
        )?;
    let tick = |value: &f64| ((value * 1e4).round() / 1e4 + 0.0).to_string();
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.1))
        .label_style((FONT, 15))
        .x_label_formatter(&tick)
        .y_label_formatter(&tick)
        .x_desc("true nElo")
        .draw()?;
    for (curve, colour) in curves.iter().zip(COLOURS.iter().cycle()) {
        let style = colour.filled().stroke_width(2);
        chart
            .draw_series(LineSeries::new(points(curve, panel), style).point_size(2))?
            .label(label(&curve.plan))
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], style));
    }
    if legend {
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::UpperLeft)
            .label_font((FONT, 15))
            .background_style(WHITE.mix(0.8))
            .draw()?;
    }
    Ok(())
}
