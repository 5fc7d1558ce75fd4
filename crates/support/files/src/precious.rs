//! Telling a file that may hold someone's games, analysis or weights from one that is only shown.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use crate::{Compression, plain_extension};

const KEPT: &[&str] =
    &["pgn", "epd", "jsonl", "ndjson", "journal", "bin", "nnue", "safetensors", "checkpoint"];
const SHOWN: &[&str] = &["html", "htm", "svg", "csv", "tsv", "json", "fen"];

/// The name decides, or else the start of the content: all but plain text is precious.
pub fn is_precious(path: &Path) -> io::Result<bool> {
    let extension = plain_extension(path).unwrap_or_default();
    let is_shown = SHOWN.contains(&&*extension);
    if KEPT.contains(&&*extension) {
        return Ok(true);
    } else if Compression::of_path(path).is_some() {
        return Ok(!is_shown && extension != "txt");
    }
    let mut start = Vec::new();
    File::open(path)?.take(8192).read_to_end(&mut start)?;
    let text = String::from_utf8_lossy(&start);
    let text = text.trim_start_matches('\u{feff}').trim_start();
    let is_binary = start.iter().any(|&byte| byte < b'\t');
    Ok(is_binary || text.lines().any(is_pgn) || !is_shown && text.starts_with('{'))
}

/// Whether a line starts as a tag pair or as a game's moves do.
fn is_pgn(line: &str) -> bool {
    let tag = line.strip_prefix('[').and_then(|rest| rest.split_once(" \""));
    // A table of moves has columns.
    let first_move = line
        .strip_prefix("1.")
        .filter(|rest| !rest.contains("    "))
        .map(|rest| rest.trim_start().as_bytes());
    tag.is_some_and(|(name, _)| name.chars().all(char::is_alphanumeric))
        || matches!(first_move, Some([b'a'..=b'h', b'3' | b'4', ..] | [b'N', _, b'3', ..]))
}
