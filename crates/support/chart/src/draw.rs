//! Panels as an SVG picture.

use std::{io, ops::Range};

use plotters::{
    coord::{
        Shift,
        ranged1d::{DefaultFormatting, KeyPointHint},
        types::RangedCoordf64,
    },
    prelude::*,
};

use crate::Panel;

/// Colours that stay apart for colour-blind readers.
const COLOURS: [RGBColor; 5] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
];
const TITLE_FONT: (&str, u32) = ("sans-serif", 18);
const LABEL_FONT: (&str, u32) = ("sans-serif", 15);
const PANEL_WIDTH: u32 = 480;
const PANEL_HEIGHT: u32 = 360;
const LEGEND_LINE_HEIGHT: u32 = 22;
const LEGEND_LETTER_WIDTH: u32 = 7;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<io::Error>>;

/// A chart could not be drawn.
#[derive(Debug, thiserror::Error)]
#[error("cannot draw the chart: {0}")]
pub struct DrawError(DrawingAreaErrorKind<io::Error>);

/// Draws rows of panels. The panels of a row share the legend to their right, which names the
/// series of the first, so they should list their series in the same order.
///
/// ```
/// use kibitzer_chart::{Panel, Series, svg};
///
/// let loss = Series::new("training", [(1.0, 0.9), (2.0, 0.4), (3.0, 0.3)]);
/// let picture = svg(&[[Panel::new("Loss", "epoch", [loss]).including_y(0.0)]])?;
/// assert!(picture.starts_with("<svg"));
/// # Ok::<(), kibitzer_chart::DrawError>(())
/// ```
pub fn svg(rows: &[impl AsRef<[Panel]>]) -> Result<String, DrawError> {
    let rows: Vec<&[Panel]> = rows.iter().map(AsRef::as_ref).filter(|it| !it.is_empty()).collect();
    let mut svg = String::new();
    draw_page(&mut svg, &rows).map_err(DrawError)?;
    Ok(svg)
}

fn draw_page(svg: &mut String, rows: &[&[Panel]]) -> Drawn {
    let most = |count: fn(&[Panel]) -> usize| rows.iter().map(|row| count(row)).max().unwrap_or(0);
    let columns = most(<[Panel]>::len);
    let legend_lines = most(|row| row[0].series.len());
    let letters =
        most(|row| row[0].series.iter().map(|it| it.label.chars().count()).max().unwrap_or(0));
    let width = columns as u32 * PANEL_WIDTH;
    let height = PANEL_HEIGHT.max((legend_lines as u32 + 3) * LEGEND_LINE_HEIGHT);
    let size = (width + (letters as u32 + 6) * LEGEND_LETTER_WIDTH, rows.len() as u32 * height);

    let page = SVGBackend::with_string(svg, size).into_drawing_area();
    page.fill(&WHITE)?;
    for (strip, row) in page.split_evenly((rows.len(), 1)).iter().zip(rows) {
        let (panels, legend) = strip.split_horizontally(width);
        for (area, panel) in panels.split_evenly((1, columns)).iter().zip(*row) {
            draw_panel(area, panel)?;
        }
        for (index, series) in row[0].series.iter().enumerate() {
            let y = (index as i32 + 2) * LEGEND_LINE_HEIGHT as i32;
            legend.draw(&PathElement::new([(0, y + 6), (18, y + 6)], style(index)))?;
            legend.draw(&Text::new(series.label.as_str(), (26, y), LABEL_FONT))?;
        }
    }
    page.present()
}

/// Once the colours run out, they come again in other widths.
fn style(index: usize) -> ShapeStyle {
    COLOURS[index % COLOURS.len()].filled().stroke_width([2, 1, 4][index / COLOURS.len() % 3])
}

fn draw_panel(area: &Area<'_>, panel: &Panel) -> Drawn {
    let across = panel.x_range();
    // Intervals at one tick would hide each other. Nothing else is moved.
    let mut points = panel.series.iter().flat_map(|series| &series.points);
    let is_crowded = !panel.x_ticks.is_empty() && points.any(|point| point.interval.is_some());
    let spread = if is_crowded { (across.end - across.start) / 18.0 } else { 0.0 };
    let ticks = panel.x_ticks.iter().map(|tick| tick.0).collect();
    let mut chart = ChartBuilder::on(area)
        .caption(&panel.title, TITLE_FONT)
        .margin(16)
        .x_label_area_size(40)
        .y_label_area_size(56)
        .build_cartesian_2d(XAxis { scale: across.into(), ticks }, panel.y_range())?;
    // Adding zero turns -0 into 0.
    let number = |value: &f64| ((value * 1e9).round() / 1e9 + 0.0).to_string();
    let name = |x: &f64| match panel.x_ticks.iter().find(|tick| tick.0 == *x) {
        Some((_, name)) => name.clone(),
        None => number(x),
    };
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.1))
        .label_style(LABEL_FONT)
        .x_label_formatter(&name)
        .y_label_formatter(&number)
        .x_desc(&panel.x_title)
        .draw()?;
    for (index, series) in panel.series.iter().enumerate() {
        let shift = spread * ((index as f64 + 0.5) / panel.series.len() as f64 - 0.5);
        let faint = style(index).color.mix(0.4);
        chart.draw_series(series.points.iter().filter_map(|point| {
            Some(PathElement::new(point.interval?.map(|y| (point.x + shift, y)), faint))
        }))?;
        let line = series.points.iter().map(|point| (point.x + shift, point.y));
        chart.draw_series(LineSeries::new(line, style(index)).point_size(2))?;
    }
    Ok(())
}

/// A linear axis, marked at `ticks` if there are any, and else at round numbers.
struct XAxis {
    scale: RangedCoordf64,
    ticks: Vec<f64>,
}

impl Ranged for XAxis {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, limit: (i32, i32)) -> i32 {
        self.scale.map(value, limit)
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if self.ticks.is_empty() || hint.max_num_points() == 0 {
            self.scale.key_points(hint)
        } else {
            self.ticks.clone()
        }
    }

    fn range(&self) -> Range<f64> {
        self.scale.range()
    }
}
