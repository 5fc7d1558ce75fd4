//! Commands in comments, such as `[%clk 0:03:00]` or `[%cal Ge2e4]`.
//!
//! [`Notes`](crate::Notes) reads and sets clocks and evaluations as values. These functions do the
//! same for any command, as text, and also for the comments before a line's first move.
//!
//! ```
//! use kibitzer_board::commands;
//!
//! let mut comments = vec!["Aim here. [%csl Rf7]".to_owned()];
//! assert_eq!(commands::get(&comments, "csl"), Some("Rf7"));
//! commands::set(&mut comments, "csl", None);
//! assert_eq!(comments, ["Aim here."]);
//! ```

use alloc::{format, string::String, vec::Vec};

/// The value of the first command with this name.
pub fn get<'a>(comments: &'a [String], name: &str) -> Option<&'a str> {
    comments.iter().find_map(|comment| split(comment, name)).map(|[_, value, _]| value.trim())
}

/// Leaves one command with this name and value, or none. The value must not hold `[` or `]`.
///
/// It takes the place of the first old one. Otherwise it joins the first comment that starts with a
/// command, where `eval` goes first as on Lichess, or becomes a comment of its own. A comment of
/// which nothing is left is removed.
pub fn set(comments: &mut Vec<String>, name: &str, value: Option<&str>) {
    let mut command = value.map(|value| format!("[%{name} {value}]"));
    comments.retain_mut(|comment| {
        let Some([before, _, mut rest]) = split(comment, name) else { return true };
        let new = command.take();
        let mut pieces = alloc::vec![before, new.as_deref().unwrap_or("")];
        while let Some([between, _, after]) = split(rest, name) {
            pieces.push(between);
            rest = after;
        }
        let pieces = pieces.into_iter().chain([rest]).map(str::trim);
        *comment = pieces.filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join(" ");
        !comment.is_empty()
    });
    let Some(command) = command else { return };
    match comments.iter_mut().find(|comment| comment.starts_with("[%")) {
        Some(others) if name == "eval" => *others = format!("{command} {others}"),
        Some(others) => *others = format!("{others} {command}"),
        None => comments.push(command),
    }
}

/// The text before the first such command, its value, and the text after it.
fn split<'a>(comment: &'a str, name: &str) -> Option<[&'a str; 3]> {
    comment.match_indices("[%").find_map(|(start, opening)| {
        let rest = comment[start + opening.len()..].strip_prefix(name)?;
        let (value, after) = rest.split_at(rest.find([']', '['])?);
        let after = after.strip_prefix(']').filter(|_| value.starts_with(char::is_whitespace))?;
        Some([&comment[..start], value, after])
    })
}
