//! Counts as people type them.

/// Text that is not a count, or one that is too large.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a whole number, such as 5000 or 20M")]
#[non_exhaustive]
pub struct CountError;

/// A whole number, which may end in `k`, `M` or `G`.
///
/// ```
/// assert_eq!(kibitzer_text::count("20M"), Ok(20_000_000_u32));
/// assert!(kibitzer_text::count::<u32>("5G").is_err());
/// ```
///
/// # Errors
///
/// If it is anything else, or does not fit the type.
pub fn count<T: TryFrom<u64>>(text: &str) -> Result<T, CountError> {
    let digits = text.trim_end_matches(char::is_alphabetic);
    let factor = match &text[digits.len()..] {
        "" => 1,
        "k" | "K" => 1000,
        "M" => 1_000_000,
        "G" => 1_000_000_000,
        _ => return Err(CountError),
    };
    let count = digits.parse::<u64>().ok().and_then(|number| number.checked_mul(factor));
    count.and_then(|count| count.try_into().ok()).ok_or(CountError)
}
