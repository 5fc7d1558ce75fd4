//! The rows as an SVG picture: for each setting that varies, a panel for each metric.

use std::{collections::BTreeSet, num::NonZeroUsize};

use kibitzer_analysis::{Strategy, quality::Metric};
use kibitzer_chart::{DrawError, Panel, Point};

use crate::{Row, Table};

/// Each with its title, and the factor that it is shown at.
const METRICS: [(Metric, &str, f64); 3] = [
    (Metric::WinPercentError, "Error, points of Win%", 1.0),
    (Metric::LossError, "Loss error", 1.0),
    (Metric::WrongVerdicts, "Wrong verdicts in 1,000", 1000.0),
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
            (Self::Nodes, _) => row.settings.budget.nodes(),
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

impl Table {
    /// The table as a picture: for each setting that varies, a panel for each metric.
    ///
    /// # Errors
    ///
    /// If it cannot be drawn.
    pub fn svg(&self) -> Result<String, DrawError> {
        let mut strips =
            Vec::from([Axis::Nodes, Axis::Hash, Axis::Chunk].map(|it| (it, it.series(&self.rows))));
        let varies = |series: &[Series<'_>]| series.iter().any(|series| series.points.len() > 1);
        strips.retain(|(axis, series)| *axis == Axis::Nodes || varies(series));
        let panels = strips.iter().map(|(axis, series)| METRICS.map(|it| panel(*axis, it, series)));
        kibitzer_chart::svg(&Vec::from_iter(panels))
    }
}

fn panel(axis: Axis, (metric, title, factor): (Metric, &str, f64), all: &[Series<'_>]) -> Panel {
    let values = all.iter().flat_map(|series| &series.points).map(|&(value, _)| value);
    let values = BTreeSet::from_iter(values);
    // A logarithmic axis, with the whole game two doublings past the largest chunk.
    let largest = values.iter().copied().rfind(|&value| value != ALL).unwrap_or(1) as f64;
    let place = |value| libm::log2(if value == ALL { 4.0 * largest } else { value as f64 });
    let point = |&(value, row): &(u64, &Row)| {
        let figure = row.mean(metric)?;
        let point = Point::new(place(value), factor * figure.value);
        Some(point.with_interval(factor * figure.low, factor * figure.high))
    };
    let lines = all.iter().map(|series| {
        kibitzer_chart::Series::new(series.label.clone(), series.points.iter().filter_map(point))
    });
    let tick =
        |&value: &u64| (place(value), if value == ALL { "all".into() } else { value.to_string() });
    Panel::new(title, axis.title(), lines).with_x_ticks(values.iter().map(tick))
}
