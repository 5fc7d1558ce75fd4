//! The rows as aligned text and as CSV.

use kibitzer_analysis::quality::{
    Figure,
    Metric::{MissedMoves, SquaredError},
};

use super::row::Row;

const CSV_VERSION: u32 = 1;

pub fn text(rows: &[Row]) -> String {
    let show = |figure: Option<Figure>, factor: f64, decimals: usize| {
        figure.map_or_else(String::new, |Figure { value, low, high, .. }| {
            let [value, low, high] =
                [value, low, high].map(|x| format!("{:.decimals$}", x * factor));
            format!("{value} [{low}, {high}]")
        })
    };
    let cells = |row: &Row| {
        let extra = if row.pays_extra_for_overlap() { "+" } else { "" };
        vec![
            ("strategy", row.settings.strategy.to_string()),
            ("MiB", row.settings.effective_hash_mib().to_string()),
            ("nodes", format!("{}{extra}", row.settings.budget.nodes())),
            ("spent", format!("{:.0}", row.nodes_spent)),
            ("1000 x MSE", show(Some(row.mean(SquaredError)), 1000.0, 2)),
            ("ratio", show(row.relative(SquaredError, rows), 1.0, 2)),
            ("missed %", show(Some(row.mean(MissedMoves)), 100.0, 1)),
            ("ratio", show(row.relative(MissedMoves, rows), 1.0, 2)),
            ("chain", format!("{:.0}", row.longest_chain)),
            ("cores", format!("{:.1}", row.parallelism)),
            ("contradictions", format!("{:.1}", row.contradictions)),
        ]
    };
    let table = align(&with_headings(rows.iter().map(cells)));
    format!(
        "{table}\n{} games, {} positions. Intervals are 95%. Ratios are to the first row with the same \
         nodes.\nContradictions are for each 1,000 plies.\n",
        rows[0].games(),
        rows[0].positions()
    )
}

pub fn csv(rows: &[Row]) -> String {
    let cells = |row: &Row| {
        let budget = if row.pays_extra_for_overlap() { "search" } else { "position" };
        let mut cells = vec![
            ("version", CSV_VERSION.to_string()),
            ("strategy", row.settings.strategy.to_string()),
            ("hash_mib", row.settings.effective_hash_mib().to_string()),
            ("nodes", row.settings.budget.nodes().to_string()),
            ("nodes_per", budget.to_owned()),
            ("games", row.games().to_string()),
            ("positions", row.positions().to_string()),
            ("nodes_spent", format!("{:.1}", row.nodes_spent)),
            ("longest_chain", format!("{:.1}", row.longest_chain)),
            ("parallelism", format!("{:.2}", row.parallelism)),
            ("contradictions_per_1000", format!("{:.2}", row.contradictions)),
        ];
        for (headings, figure) in [
            (["mse", "mse_low", "mse_high"], Some(row.mean(SquaredError))),
            (["mse_ratio", "mse_ratio_low", "mse_ratio_high"], row.relative(SquaredError, rows)),
            (["missed", "missed_low", "missed_high"], Some(row.mean(MissedMoves))),
            (
                ["missed_ratio", "missed_ratio_low", "missed_ratio_high"],
                row.relative(MissedMoves, rows),
            ),
        ] {
            let values = figure.map(|it| [it.value, it.low, it.high].map(|x| format!("{x:.7}")));
            cells.extend(headings.into_iter().zip(values.unwrap_or_default()));
        }
        cells
    };
    with_headings(rows.iter().map(cells)).iter().map(|line| line.join(",") + "\n").collect()
}

fn with_headings(rows: impl Iterator<Item = Vec<(&'static str, String)>>) -> Vec<Vec<String>> {
    let mut lines = Vec::new();
    for row in rows {
        let (headings, cells) = row.into_iter().map(|(name, cell)| (name.to_owned(), cell)).unzip();
        if lines.is_empty() {
            lines.push(headings);
        }
        lines.push(cells);
    }
    lines
}

/// The first column to the left, and the numbers to the right.
fn align(lines: &[Vec<String>]) -> String {
    let pad = |(column, cell): (usize, &String)| {
        let width = lines.iter().map(|line| line[column].len()).max().unwrap_or(0);
        if column == 0 { format!("{cell:width$}") } else { format!("  {cell:>width$}") }
    };
    lines.iter().flat_map(|line| line.iter().enumerate().map(pad).chain(["\n".into()])).collect()
}
