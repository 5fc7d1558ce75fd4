//! Writing scores into a game's comments.

use std::ops::Range;

use kibitzer_analysis::PositionAnalysis;
use kibitzer_board::{Game, Position, Variation};
use kibitzer_eval::Score;

use crate::Report;

/// The end of a longer line rests on too shallow a search to be worth replaying.
const VARIATION_PLIES: usize = 12;

impl Report {
    /// The game with an `[%eval]` after each move of its main line, from White's side.
    ///
    /// Tags, comments, clocks and variations stay. An `[%eval]` that was there is replaced, and a
    /// mating move gets none. Where the analysis has several lines for a position, those that
    /// differ from the move played become variations, unless the game has one with that move.
    pub fn annotated(&self) -> Game {
        let mut game = self.game().clone();
        let line = &mut game.main_line;
        for (ply, (position, found)) in self.positions().enumerate() {
            let eval = eval_command(found.score(), position);
            if let Some(notes) = ply.checked_sub(1).and_then(|index| line.notes_mut(index)) {
                set_eval(&mut notes.comments, eval);
            } else if self.game().moves().is_empty()
                || line.introduction.iter().any(|comment| find_eval(comment).is_some())
            {
                set_eval(&mut line.introduction, eval);
            }
            if !found.alternatives.is_empty() {
                add_variations(line, ply, position, found);
            }
        }
        game
    }
}

/// `score` is for the side to move.
fn eval_command(score: Score, position: &Position) -> Option<String> {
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

fn find_eval(comment: &str) -> Option<Range<usize>> {
    comment.match_indices("[%eval").find_map(|(start, name)| {
        let rest = &comment[start + name.len()..];
        let end = rest.find([']', '['])?;
        let is_command = rest.starts_with(char::is_whitespace) && rest[end..].starts_with(']');
        is_command.then_some(start..start + name.len() + end + 1)
    })
}

/// Leaves `eval` as the only one: where the old one was, else ahead of the clock, else on its own.
fn set_eval(comments: &mut Vec<String>, mut eval: Option<String>) {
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

fn add_variations(main: &mut Variation, ply: usize, position: &Position, found: &PositionAnalysis) {
    let Some(&played) = main.history().moves().get(ply) else { return };
    for line in found.lines() {
        let starts_alike = |other: &Variation| other.history().moves().first() == line.pv.first();
        if line.pv.first() == Some(&played) || main.alternatives(ply).iter().any(starts_alike) {
            continue;
        }
        let mut variation = Variation::new(*position);
        for &mv in line.pv.iter().take(VARIATION_PLIES) {
            variation.play(mv).expect("a report's lines are legal");
        }
        // The command speaks of the position after the move, where a mate is one move nearer.
        let after = match line.score {
            Score::Mating(moves) => Score::Mating(moves.saturating_sub(1)),
            other => other,
        };
        if let Some(notes) = variation.notes_mut(0) {
            notes.comments.extend(eval_command(after, position));
        }
        main.add_alternative(ply, variation).expect("the variation starts before this move");
    }
}
