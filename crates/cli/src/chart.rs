//! The look that all plots share.

use plotters::style::RGBColor;

/// Colours that stay apart for colour-blind readers.
pub const COLOURS: [RGBColor; 5] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
];
pub const FONT: &str = "sans-serif";
