//! What a chart shows.

use std::ops::Range;

/// A value, with or without an interval around it. `(x, y)` converts into one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub(crate) x: f64,
    pub(crate) y: f64,
    pub(crate) interval: Option<[f64; 2]>,
}

impl Point {
    /// A point without an interval.
    pub fn new(x: f64, y: f64) -> Self {
        Self { x, y, interval: None }
    }

    /// Adds a vertical bar from `low` to `high`.
    #[must_use]
    pub fn with_interval(self, low: f64, high: f64) -> Self {
        Self { interval: Some([low, high]), ..self }
    }

    /// The value and the ends of its interval.
    fn heights(&self) -> impl Iterator<Item = f64> {
        self.interval.into_iter().flatten().chain([self.y])
    }
}

impl From<(f64, f64)> for Point {
    fn from((x, y): (f64, f64)) -> Self {
        Self::new(x, y)
    }
}

/// A line, and its label in the legend.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    pub(crate) label: String,
    pub(crate) points: Vec<Point>,
}

impl Series {
    /// Joins `points` from left to right. A point with a number that is not finite is left out.
    pub fn new(
        label: impl Into<String>,
        points: impl IntoIterator<Item = impl Into<Point>>,
    ) -> Self {
        let mut points: Vec<Point> = points.into_iter().map(Into::into).collect();
        points.retain(|point| point.heights().chain([point.x]).all(f64::is_finite));
        points.sort_by(|a, b| a.x.total_cmp(&b.x));
        Self { label: label.into(), points }
    }
}

/// A pair of axes with lines on it.
#[derive(Clone, Debug, PartialEq)]
pub struct Panel {
    pub(crate) title: String,
    pub(crate) x_title: String,
    pub(crate) series: Vec<Series>,
    pub(crate) x_ticks: Vec<(f64, String)>,
    x_included: Vec<f64>,
    y_included: Vec<f64>,
}

impl Panel {
    /// A panel whose axes just hold `series`. `title` says what the y axis measures.
    pub fn new(
        title: impl Into<String>,
        x_title: impl Into<String>,
        series: impl IntoIterator<Item = Series>,
    ) -> Self {
        Self {
            title: title.into(),
            x_title: x_title.into(),
            series: series.into_iter().collect(),
            x_ticks: Vec::new(),
            x_included: Vec::new(),
            y_included: Vec::new(),
        }
    }

    /// Marks the x axis only at these places, with these names. If there are intervals, each
    /// series is then moved a little sideways, so that those at a tick do not hide each other.
    #[must_use]
    pub fn with_x_ticks(self, ticks: impl IntoIterator<Item = (f64, String)>) -> Self {
        Self { x_ticks: ticks.into_iter().collect(), ..self }
    }

    /// Extends the x axis to hold `x`.
    #[must_use]
    pub fn including_x(mut self, x: f64) -> Self {
        self.x_included.push(x);
        self
    }

    /// Extends the y axis to hold `y`, which is usually zero.
    #[must_use]
    pub fn including_y(mut self, y: f64) -> Self {
        self.y_included.push(y);
        self
    }

    fn points(&self) -> impl Iterator<Item = &Point> {
        self.series.iter().flat_map(|series| &series.points)
    }

    pub(crate) fn x_range(&self) -> Range<f64> {
        let ticks = self.x_ticks.iter().map(|tick| tick.0);
        let margin = if self.x_ticks.is_empty() { 0.0 } else { 0.1 };
        range(self.points().map(|point| point.x).chain(ticks), margin, &self.x_included)
    }

    pub(crate) fn y_range(&self) -> Range<f64> {
        range(self.points().flat_map(Point::heights), 0.05, &self.y_included)
    }
}

/// A range that is never empty, and holds `included` and `values`. Beyond the values it leaves a
/// `margin`, as a share of its length.
fn range(values: impl Iterator<Item = f64>, margin: f64, included: &[f64]) -> Range<f64> {
    let all = values.chain(included.iter().copied()).filter(|value| value.is_finite());
    let (low, high) = all.fold((f64::MAX, f64::MIN), |(low, high), x| (low.min(x), high.max(x)));
    if low > high {
        return 0.0..1.0;
    }
    let size = low.abs().max(1.0);
    if high - low < 1e-9 * size {
        return low - size / 2.0..high + size / 2.0;
    }
    let beyond = |end| if included.contains(&end) { 0.0 } else { margin * (high - low) };
    low - beyond(low)..high + beyond(high)
}
