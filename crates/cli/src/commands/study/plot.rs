//! The rows as an SVG picture: for each setting that varies, a panel for each metric.

use std::num::NonZeroUsize;

use anyhow::Result;
use kibitzer_analysis::{Strategy, quality::Metric};
use plotters::{coord::Shift, prelude::*};

use super::row::Row;
use crate::chart::{COLOURS, FONT};

const PANEL_SIZE: (u32, u32) = (480, 360);
const LEGEND_WIDTH: u32 = 360;
const LEGEND_STEP: u32 = 22;
/// Each with its title, and the factor that it is shown at.
const METRICS: [(Metric, &str, f64); 2] = [
    (Metric::SquaredError, "1000 × mean squared error", 1000.0),
    (Metric::MissedMoves, "Best moves missed, %", 100.0),
];

#[derive(Clone, Copy, PartialEq)]
enum Axis {
    Nodes,
    Hash,
    Chunk,
}

/// The rows that differ only along one axis, in its order.
struct Series<'a> {
    label: String,
    points: Vec<(u64, &'a Row)>,
}

/// A chunk that is the whole game.
const ALL: u64 = u64::MAX;

impl Axis {
    fn title(self) -> &'static str {
        match self {
            Self::Nodes => "nodes",
            Self::Hash => "hash size, MiB",
            Self::Chunk => "chunk size",
        }
    }

    fn value(self, row: &Row) -> Option<u64> {
        match (self, row.settings.strategy) {
            (Self::Nodes, _) => Some(row.settings.budget.nodes()),
            (Self::Hash, _) => row.settings.hash_mib.map(|mib| mib as u64),
            (Self::Chunk, Strategy::Chunks { size: NonZeroUsize::MAX, .. }) => Some(ALL),
            (Self::Chunk, Strategy::Chunks { size, .. }) => Some(size.get() as u64),
            (Self::Chunk, _) => None,
        }
    }

    /// The settings other than this axis's.
    fn label(self, row: &Row) -> String {
        let strategy = match (self, row.settings.strategy) {
            (Self::Chunk, Strategy::Chunks { overlap, .. }) => format!("overlap {overlap}"),
            (_, strategy) => strategy.to_string(),
        };
        let other = |axis: Self, unit| {
            axis.value(row).filter(|_| axis != self).map(|value| format!("{value} {unit}"))
        };
        let extra = row.pays_extra_for_overlap().then(|| "overlap extra".to_owned());
        let parts = [Some(strategy), other(Self::Nodes, "nodes"), other(Self::Hash, "MiB"), extra];
        Vec::from_iter(parts.into_iter().flatten()).join(", ")
    }

    fn series(self, rows: &[Row]) -> Vec<Series<'_>> {
        let mut all: Vec<Series<'_>> = Vec::new();
        for (value, row) in rows.iter().filter_map(|row| Some((self.value(row)?, row))) {
            let label = self.label(row);
            match all.iter_mut().find(|series| series.label == label) {
                Some(series) => series.points.push((value, row)),
                None => all.push(Series { label, points: vec![(value, row)] }),
            }
        }
        all.iter_mut().for_each(|series| series.points.sort_by_key(|&(value, _)| value));
        all
    }
}

pub fn svg(rows: &[Row]) -> Result<String> {
    let mut strips =
        Vec::from([Axis::Nodes, Axis::Hash, Axis::Chunk].map(|it| (it, it.series(rows))));
    let varies = |series: &[Series<'_>]| series.iter().any(|series| series.points.len() > 1);
    strips.retain(|(axis, series)| *axis == Axis::Nodes || varies(series));
    let longest_legend = strips.iter().map(|(_, series)| series.len() as u32).max().unwrap_or(0);
    let height = PANEL_SIZE.1.max((longest_legend + 3) * LEGEND_STEP);

    let mut svg = String::new();
    {
        let size = (2 * PANEL_SIZE.0 + LEGEND_WIDTH, strips.len() as u32 * height);
        let page = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        page.fill(&WHITE)?;
        for (strip, (axis, series)) in page.split_evenly((strips.len(), 1)).iter().zip(&strips) {
            let (panels, legend) = strip.split_horizontally(2 * PANEL_SIZE.0);
            for (area, metric) in panels.split_evenly((1, 2)).iter().zip(METRICS) {
                draw_panel(area, *axis, metric, series)?;
            }
            draw_legend(&legend, series)?;
        }
        page.present()?;
    }
    Ok(svg)
}

/// Once the colours run out, they come again in other widths.
fn style(index: usize) -> ShapeStyle {
    COLOURS[index % COLOURS.len()].filled().stroke_width([2, 1, 4][index / COLOURS.len() % 3])
}

fn draw_panel(
    area: &DrawingArea<SVGBackend, Shift>,
    axis: Axis,
    (metric, title, factor): (Metric, &str, f64),
    all: &[Series<'_>],
) -> Result<()> {
    let points = || all.iter().flat_map(|series| &series.points);
    let mut values: Vec<u64> = points().map(|&(value, _)| value).collect();
    values.sort_unstable();
    values.dedup();
    // A logarithmic axis, with the whole game two doublings past the largest chunk.
    let largest = values.iter().copied().rfind(|&value| value != ALL).unwrap_or(1) as f64;
    let place = |value| {
        (100.0 * libm::log2(if value == ALL { 4.0 * largest } else { value as f64 })) as i32
    };
    let ticks: Vec<i32> = values.iter().map(|&value| place(value)).collect();
    let margin = ((ticks[ticks.len() - 1] - ticks[0]) / 10).max(20);
    let across = ticks[0] - margin..ticks[ticks.len() - 1] + margin;

    let figures = points().map(|(_, row)| row.mean(metric));
    let (low, high) =
        figures.fold((f64::MAX, 0.0_f64), |(low, high), it| (low.min(it.low), high.max(it.high)));
    let mut chart = ChartBuilder::on(area)
        .caption(title, (FONT, 20))
        .margin(16)
        .x_label_area_size(40)
        .y_label_area_size(48)
        .build_cartesian_2d(
            across.with_key_points(ticks),
            0.97 * factor * low..1.03 * factor * high + 1e-3,
        )?;
    let tick = |x: &i32| match values.iter().find(|&&value| place(value) == *x) {
        Some(&ALL) | None => "all".to_owned(),
        Some(value) => value.to_string(),
    };
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.1))
        .label_style((FONT, 15))
        .x_label_formatter(&tick)
        .x_desc(axis.title())
        .draw()?;
    for (index, series) in all.iter().enumerate() {
        // Side by side, so that the intervals do not hide each other.
        let shift = (2 * index as i32 + 1 - all.len() as i32) * margin / (3 * all.len() as i32);
        let figures =
            series.points.iter().map(|&(value, row)| (place(value) + shift, row.mean(metric)));
        let faint = style(index).color.mix(0.4);
        chart.draw_series(figures.clone().map(|(x, it)| {
            PathElement::new([(x, factor * it.low), (x, factor * it.high)], faint)
        }))?;
        let line = figures.map(|(x, figure)| (x, factor * figure.value));
        chart.draw_series(LineSeries::new(line, style(index)).point_size(3))?;
    }
    Ok(())
}

fn draw_legend(area: &DrawingArea<SVGBackend, Shift>, all: &[Series<'_>]) -> Result<()> {
    for (index, series) in all.iter().enumerate() {
        let y = (index as i32 + 2) * LEGEND_STEP as i32;
        area.draw(&PathElement::new([(0, y + 6), (18, y + 6)], style(index)))?;
        area.draw(&Text::new(series.label.as_str(), (26, y), (FONT, 15)))?;
    }
    Ok(())
}
