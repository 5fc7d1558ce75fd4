//! Tags as programs write them and as people type them.

/// Splits `[Name "value"] rest`. Many programs escape nothing, so the value ends only at a quote
/// that a bracket follows, and at an escaped one if there is no other.
pub(crate) fn split_tag(text: &str) -> Option<(&str, &str, &str)> {
    split_at_quotes(text, &['"']).or_else(|| split_at_quotes(text, &['"', '“', '”', '„', '«', '»']))
}

fn split_at_quotes<'a>(text: &'a str, quotes: &[char]) -> Option<(&'a str, &'a str, &'a str)> {
    let (name, body) = text.strip_prefix('[')?.split_once(quotes)?;
    let name = name.trim();
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "_+#=:-".contains(c)) {
        return None;
    }
    let mut fallback = None;
    for (at, quote) in body.match_indices(quotes) {
        let (value, after) = (&body[..at], body[at + quote.len()..].trim_start());
        let Some(after) = after.strip_prefix(']') else { continue };
        if (value.len() - value.trim_end_matches('\\').len()).is_multiple_of(2) {
            return Some((name, value, after));
        }
        fallback = Some((name, value, after));
    }
    fallback
}

/// A backslash escapes a quote or a backslash, and otherwise stands for itself.
pub(crate) fn unescape(value: &str) -> String {
    let mut plain = String::with_capacity(value.len());
    let mut letters = value.chars().peekable();
    while let Some(letter) = letters.next() {
        plain.push(
            letters.next_if(|&c| letter == '\\' && matches!(c, '"' | '\\')).unwrap_or(letter),
        );
    }
    plain
}

/// Splits a line into the FEN that it starts with, perhaps after a label such as `FEN:`, and the rest.
pub(crate) fn split_fen(line: &str) -> Option<(&str, &str)> {
    let unlabelled = match line.split_once(':') {
        Some((label, rest)) if label.chars().all(|c| c.is_alphabetic() || c == ' ') => rest,
        _ => line.strip_prefix("FEN").unwrap_or(line),
    };
    let fen = unlabelled.trim_start().trim_start_matches('"');
    let (mut rest, is_end) = (fen, |c: char| c.is_whitespace() || c == '"');
    for index in 0..6 {
        let next = rest.trim_start();
        let (field, after) = next.split_at(next.find(is_end).unwrap_or(next.len()));
        let fits = match index {
            0 => is_like_placement(field),
            1 => matches!(field, "w" | "b"),
            2 => field.chars().all(|c| c == '-' || c.is_ascii_alphabetic()),
            3 => field == "-" || (field.len() == 2 && field.ends_with(['3', '6'])),
            _ => field.chars().all(|c| c.is_ascii_digit()),
        };
        if field.is_empty() || !fits {
            break;
        }
        rest = after;
    }
    (rest != fen).then(|| (&fen[..fen.len() - rest.len()], rest.trim_start_matches('"')))
}

/// Whether a word was meant as the first field of a FEN, though it may have lost a rank.
pub(crate) fn is_like_placement(word: &str) -> bool {
    word.matches('/').count() >= 6 && word.chars().all(|c| "/12345678pnbrqkPNBRQK".contains(c))
}
