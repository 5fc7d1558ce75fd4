//! The losses of a run as an SVG picture.

use plotters::prelude::*;

use crate::Report;

/// Colours that stay apart for colour-blind readers.
const COLOURS: [RGBColor; 2] = [RGBColor(0, 114, 178), RGBColor(213, 94, 0)];
const FONT: &str = "sans-serif";

/// The training and validation loss as SVG. `positions` is the length of the whole run, of which
/// `reports` may cover only the start.
pub fn loss_plot(reports: &[Report], positions: u64) -> String {
    draw(reports, positions.max(1)).expect("drawing into a string cannot fail")
}

fn draw(reports: &[Report], positions: u64) -> Result<String, Box<dyn std::error::Error>> {
    let curve = |loss: fn(&Report) -> Option<f64>| -> Vec<(f64, f64)> {
        reports.iter().filter_map(|it| Some((it.positions as f64 / 1e6, 1e3 * loss(it)?))).collect()
    };
    let curves = [
        ("training", curve(|report| Some(report.training_loss))),
        ("validation", curve(|report| Some(report.validation?.loss))),
    ];
    let highest = curves.iter().flat_map(|it| &it.1).fold(1e-3, |most, &(_, loss)| loss.max(most));

    let mut svg = String::new();
    {
        let page = SVGBackend::with_string(&mut svg, (720, 420)).into_drawing_area();
        page.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&page)
            .caption("1000 × mean squared error of the expected result", (FONT, 20))
            .margin(20)
            .x_label_area_size(40)
            .y_label_area_size(48)
            .build_cartesian_2d(0.0..positions as f64 / 1e6, 0.0..1.05 * highest)?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.1))
            .label_style((FONT, 15))
            .x_desc("millions of positions")
            .draw()?;
        for ((name, points), colour) in curves.into_iter().zip(COLOURS) {
            let style = colour.filled().stroke_width(2);
            chart
                .draw_series(LineSeries::new(points, style).point_size(2))?
                .label(name)
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], style));
        }
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::LowerLeft)
            .label_font((FONT, 15))
            .draw()?;
        page.present()?;
    }
    Ok(svg)
}
