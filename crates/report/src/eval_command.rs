//! The `[%eval]` in a comment.

use std::ops::Range;

use kibitzer_board::Position;
use kibitzer_eval::Score;

/// `score` is for the side to move.
pub(crate) fn eval_command(score: Score, position: &Position) -> Option<String> {
    let value = match score.for_white(position.turn()) {
        Score::Mating(0) | Score::Mated(0) => return None,
        Score::Cp(centipawns) => {
            let pawns = format!("{:.2}", f64::from(centipawns) / 100.0);
            pawns.strip_suffix('0').unwrap_or(&pawns).to_owned()
        }
        mate => mate.to_string(),
    };
    Some(format!("[%eval {value}]"))
}

pub(crate) fn find_eval(comment: &str) -> Option<Range<usize>> {
    comment.match_indices("[%eval").find_map(|(start, name)| {
        let rest = &comment[start + name.len()..];
        let end = rest.find([']', '['])?;
        let is_command = rest.starts_with(char::is_whitespace) && rest[end..].starts_with(']');
        is_command.then_some(start..start + name.len() + end + 1)
    })
}

/// Leaves `eval` as the only one: where the old one was, else ahead of the clock, else on its own.
pub(crate) fn set_eval(comments: &mut Vec<String>, mut eval: Option<String>) {
    comments.retain_mut(|comment| {
        let Some(first) = find_eval(comment) else { return true };
        let mut rest = &comment[first.end..];
        let mut pieces = vec![&comment[..first.start]];
        let new = eval.take_if(|_| fits_in_braces(comment));
        pieces.extend(new.as_deref());
        while let Some(old) = find_eval(rest) {
            pieces.push(&rest[..old.start]);
            rest = &rest[old.end..];
        }
        let pieces = pieces.into_iter().chain([rest]).map(str::trim);
        *comment = pieces.filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join(" ");
        !comment.is_empty()
    });
    let Some(eval) = eval else { return };
    match comments.iter_mut().find(|text| text.starts_with("[%") && fits_in_braces(text)) {
        Some(commands) => *commands = format!("{eval} {commands}"),
        None => comments.push(eval),
    }
}

/// Any other comment is written after `;`, where most programs do not look for commands.
fn fits_in_braces(comment: &str) -> bool {
    !comment.contains('}')
}
