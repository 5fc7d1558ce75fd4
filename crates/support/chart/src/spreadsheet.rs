//! CSV that a spreadsheet opens as it is meant.

use std::borrow::Cow;

/// One record, with its line end.
pub fn csv_line(cells: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(cells).expect("memory takes any write");
    String::from_utf8_lossy(&writer.into_inner().expect("memory takes any write")).into()
}

/// Somebody's text as a cell that no spreadsheet runs as a formula, and no terminal acts on.
///
/// ```
/// assert_eq!(kibitzer_chart::text_cell("=1+1"), "'=1+1");
/// assert_eq!(kibitzer_chart::text_cell("Tal"), "Tal");
/// ```
pub fn text_cell(text: &str) -> Cow<'_, str> {
    let text: Cow<_> = match text.contains(char::is_control) {
        true => text.replace(char::is_control, " ").into(),
        false => text.into(),
    };
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{text}").into()
    } else {
        text
    }
}
