//! CSV that a spreadsheet opens as it is meant.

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
/// assert_eq!(kibitzer_chart::text_cell("a;=1+1"), "a;'=1+1");
/// assert_eq!(kibitzer_chart::text_cell("Tal"), "Tal");
/// ```
pub fn text_cell(text: &str) -> String {
    // Where `;` separates cells, each part starts one, and quotes around the whole do not count.
    let as_text = |part: &str| {
        let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        if start.starts_with(['=', '+', '-', '@']) { format!("'{part}") } else { part.into() }
    };
    Vec::from_iter(text.replace(char::is_control, " ").split(';').map(as_text)).join(";")
}
