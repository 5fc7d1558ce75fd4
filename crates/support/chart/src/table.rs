//! Text in aligned columns.

use comfy_table::{CellAlignment, Table, presets};

/// How a table's first column is aligned. The others hold numbers, and are aligned to the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FirstColumn {
    /// For names.
    Left,
    /// Like the other columns.
    Right,
}

/// A line of headings and a line for each row, with two spaces between columns.
///
/// A row gives each of its cells as `(heading, text)`, and the first row's headings are shown.
/// Without rows the table is empty.
pub fn table<H: ToString, T: ToString>(
    rows: impl IntoIterator<Item = impl IntoIterator<Item = (H, T)>>,
    first_column: FirstColumn,
) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING);
    for row in rows {
        let (headings, cells): (Vec<H>, Vec<T>) = row.into_iter().unzip();
        if table.is_empty() {
            table.add_row(headings);
        }
        table.add_row(cells);
    }
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((if index == 0 { 0 } else { 2 }, 0));
        if index > 0 || first_column == FirstColumn::Right {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.lines().map(|line| line + "\n").collect()
}
