//! What the tags say of a game.

use std::collections::{HashMap, HashSet};

use kibitzer_board::{Board, Outcome, ParsePositionError, Position, Setup, Tags, Variant};

use crate::{Fault, word};

/// The number and the value of the last tag of a name, however it is capitalised, if it says something.
fn find<'a>(
    tags: impl Iterator<Item = (&'a str, &'a str)>,
    wanted: &str,
) -> Option<(usize, &'a str)> {
    let (index, (_, value)) =
        tags.enumerate().filter(|(_, tag)| tag.0.eq_ignore_ascii_case(wanted)).last()?;
    (!matches!(value.trim(), "" | "?")).then_some((index, value))
}

/// The first position. The error has the number of the tag at fault.
pub(crate) fn start<'a>(
    tags: impl Iterator<Item = (&'a str, &'a str)> + Clone,
) -> Result<Position, (usize, Fault)> {
    let named = |(index, name)| Variant::from_tag(name).ok_or((index, Fault::UnsupportedVariant));
    let variant = find(tags.clone(), "Variant").map(named).transpose()?;
    let Some((index, fen)) = find(tags, "FEN") else {
        let setup = Setup { variant: variant.unwrap_or_default(), ..Setup::START };
        return Ok(setup.try_into().expect("the usual start is legal"));
    };
    start_position(fen, variant).map_err(|why| (index, Fault::BadStart(why)))
}

/// The tag counts before the end of the moves.
pub(crate) fn result<'a>(
    tags: impl Iterator<Item = (&'a str, &'a str)>,
    at_end: Outcome,
) -> Outcome {
    // Control characters are written as spaces, so they must read as spaces.
    let stated = |(_, text): (_, &str)| match text.parse() {
        Ok(outcome) => Some(outcome),
        Err(_) => word::result(text.replace(char::is_control, " ").trim()),
    };
    find(tags, "Result").and_then(stated).filter(|&it| it != Outcome::Unknown).unwrap_or(at_end)
}

/// Whether the game ends in a mate that makes another result.
pub(crate) fn is_against_mate(result: Outcome, last: &Board) -> bool {
    result != Outcome::Unknown && result.winner() != Some(!last.turn()) && last.is_checkmate()
}

/// Whether the moves end in another result than the one that counts.
pub(crate) fn is_overruled(at_end: Outcome, result: Outcome) -> bool {
    at_end != result && at_end != Outcome::Unknown
}

/// The last value of a repeated tag keeps the name, as in other programs. The rest are numbered.
pub(crate) fn distinct_tags<'a>(written: impl Iterator<Item = (&'a str, &'a str)> + Clone) -> Tags {
    let last: HashMap<_, _> = written.clone().collect();
    let mut seen = HashSet::new();
    let mut numbers = HashMap::new();
    let mut tags = Tags::default();
    for (name, text) in written {
        if last[name] == text {
            tags.set(name, text);
        } else if seen.insert((name, text)) {
            let unused = numbers.entry(name).or_insert(1_usize..);
            let free = unused.map(|n| format!("{name}_{n}")).find(|new| !last.contains_key(&**new));
            tags.set(free.expect("the numbers outlast the tags"), text);
        }
    }
    tags
}

fn start_position(fen: &str, variant: Option<Variant>) -> Result<Position, ParsePositionError> {
    let setup: Setup = fen.parse().map_err(ParsePositionError::Syntax)?;
    let setup = match variant {
        Some(Variant::Chess960) => Setup { variant: Variant::Chess960, ..setup },
        None if looks_shuffled(&setup) => setup.with_inferred_variant(),
        Some(Variant::Standard) | None => setup,
    };
    setup.without_impossible_rights().try_into().map_err(ParsePositionError::Illegal)
}

/// One castling right that only Chess960 allows is more likely a stale one. A mirrored set is not,
/// and nor are those of a start position.
fn looks_shuffled(setup: &Setup) -> bool {
    let rooks = setup.castling_rooks.0;
    rooks == rooks.swap_bytes() || setup.pieces.occupied() == Setup::START.pieces.occupied()
}
