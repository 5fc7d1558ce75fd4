//! The rows as aligned text and as CSV.

use std::fmt;

use kibitzer_analysis::quality::Metric;
use kibitzer_chart::FirstColumn;

use crate::{Figure, Row};

/// Columns that are added at the end do not change it.
const CSV_VERSION: u32 = 2;

/// Each with its column in CSV, and its heading, factor and decimals in text.
const METRICS: [(Metric, &str, &str, f64, usize); 5] = [
    (Metric::WinPercentError, "win_percent_error", "error", 1.0, 2),
    (Metric::LossError, "loss_error", "loss error", 1.0, 2),
    (Metric::DifferingVerdicts, "differing_verdicts", "differ", 1000.0, 0),
    (Metric::WrongVerdicts, "wrong_verdicts", "wrong", 1000.0, 1),
    (Metric::MissedMoves, "missed", "missed %", 100.0, 1),
];

/// How each combination of settings did. It is displayed as aligned text.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub(crate) rows: Vec<Row>,
}

impl Table {
    /// The rows, in the order of their settings.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// A row's error as a multiple of the first row's that has the same nodes; `None` for that one.
    /// Games are resampled in pairs, so this tells strategies apart long before their means do.
    pub fn relative(&self, row: &Row, metric: Metric) -> Option<Figure> {
        let nodes = row.nodes();
        let baseline = self.rows.iter().find(|other| other.nodes() == nodes);
        let baseline = baseline.filter(|other| other.settings != row.settings)?;
        let pairs = row.tallies.iter().zip(&baseline.tallies);
        Figure::of_ratio(
            metric,
            pairs.map(|(game, baseline)| (game.sum(metric), baseline.sum(metric))),
        )
    }

    /// The table with a line of headings, for a spreadsheet.
    pub fn csv(&self) -> String {
        let rows: Vec<_> = self.rows.iter().map(|row| self.csv_cells(row)).collect();
        let headings = rows.first().map(|row| Vec::from_iter(row.iter().map(|cell| &cell.0)));
        let values = rows.iter().map(|row| Vec::from_iter(row.iter().map(|cell| &cell.1)));
        headings.into_iter().chain(values).map(kibitzer_chart::csv_line).collect()
    }

    fn csv_cells(&self, row: &Row) -> Vec<(String, String)> {
        let budget = if row.pays_extra_for_overlap() { "search" } else { "position" };
        let cells = [
            ("version", CSV_VERSION.to_string()),
            ("strategy", row.settings.strategy.to_string()),
            ("hash_mib", row.settings.effective_hash_mib().to_string()),
            ("nodes", row.nodes().to_string()),
            ("nodes_per", budget.to_owned()),
            ("games", row.tallies.len().to_string()),
            ("moves", row.moves().to_string()),
            ("nodes_spent", format!("{:.1}", row.nodes_spent)),
            ("longest_chain", format!("{:.1}", row.longest_chain)),
            ("parallelism", format!("{:.2}", row.parallelism)),
            ("contradictions_per_1000", format!("{:.2}", row.contradictions)),
        ];
        let mut cells = Vec::from(cells.map(|(heading, cell)| (heading.to_owned(), cell)));
        for (metric, name, ..) in METRICS {
            for (kind, figure) in [("", row.mean(metric)), ("_ratio", self.relative(row, metric))] {
                let headings = ["", "_low", "_high"].map(|end| format!("{name}{kind}{end}"));
                let values =
                    figure.map(|it| [it.value, it.low, it.high].map(|x| format!("{x:.7}")));
                cells.extend(headings.into_iter().zip(values.unwrap_or_default()));
            }
        }
        cells
    }

    fn text_cells(&self, row: &Row) -> Vec<(&'static str, String)> {
        let show = |figure: Option<Figure>, factor: f64, decimals: usize| {
            figure.map_or_else(String::new, |Figure { value, low, high, .. }| {
                let [value, low, high] =
                    [value, low, high].map(|x| format!("{:.decimals$}", x * factor));
                format!("{value} [{low}, {high}]")
            })
        };
        let extra = if row.pays_extra_for_overlap() { "+" } else { "" };
        let mut cells = vec![
            ("strategy", row.settings.strategy.to_string()),
            ("MiB", row.settings.effective_hash_mib().to_string()),
            ("nodes", format!("{}{extra}", row.nodes())),
            ("spent", format!("{:.0}", row.nodes_spent)),
        ];
        for (metric, _, heading, factor, decimals) in METRICS {
            if row.mean(metric).is_none() {
                continue;
            }
            cells.push((heading, show(row.mean(metric), factor, decimals)));
            cells.push(("ratio", show(self.relative(row, metric), 1.0, 2)));
        }
        cells.extend([
            ("chain", format!("{:.0}", row.longest_chain)),
            ("cores", format!("{:.1}", row.parallelism)),
            ("contradictions", format!("{:.1}", row.contradictions)),
        ]);
        cells
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(first) = self.rows.first() else { return Ok(()) };
        let cells = self.rows.iter().map(|row| self.text_cells(row));
        writeln!(f, "{}", kibitzer_chart::table(cells, FirstColumn::Left))?;
        write!(f, "{} games, {} moves. ", first.tallies.len(), first.moves())?;
        writeln!(f, "Intervals are 95%. Ratios are to the first row with the same nodes.")?;
        writeln!(
            f,
            "Verdicts that differ or are wrong, and contradictions, are for each 1,000 plies."
        )
    }
}
