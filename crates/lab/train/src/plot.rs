//! The losses of a run as an SVG picture.

use kibitzer_chart::{Panel, Series, svg};

use crate::Report;

/// The training and validation loss as SVG. `positions` is the length of the whole run, of which
/// `reports` may cover only the start.
pub fn loss_plot(reports: &[Report], positions: u64) -> String {
    let curve = |label, loss: fn(&Report) -> Option<f64>| {
        let point = |it: &Report| Some((it.positions as f64 / 1e6, 1e3 * loss(it)?));
        Series::new(label, reports.iter().filter_map(point))
    };
    let curves = [
        curve("training", |report| Some(report.training_loss)),
        curve("validation", |report| Some(report.validation?.loss)),
    ];
    let title = "1000 × mean squared error of the expected result";
    let panel = Panel::new(title, "millions of positions", curves);
    let panel = panel.including_x(0.0).including_x(positions as f64 / 1e6).including_y(0.0);
    svg(&[[panel]]).expect("drawing into a string cannot fail")
}
