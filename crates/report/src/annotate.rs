//! Writing the analysis into a game, in place of any earlier one.

use kibitzer_analysis::{
    PositionAnalysis,
    review::{Judgement, MoveReview},
};
use kibitzer_board::{Game, Move, Nag, Notes, Position, Variation, commands};
use kibitzer_eval::{Line, Score};

use crate::{
    Report, advice,
    eval_command::{eval_of, has_eval, set_eval},
    report::VARIATION_PLIES,
    tags,
    text::numbered,
};

/// Opens the command that gives a further line's rank, and so tells it from a person's variation.
const RANK: &str = "[%multipv ";

impl Report {
    /// The game as Lichess would annotate it.
    ///
    /// Each move of the main line but a mating one gets an `[%eval]` from White's side. An error
    /// also gets a glyph, a comment and the better line. Where the analysis has several lines for
    /// a position, they become variations too, unless the game already has their move. In a game
    /// without moves they have nothing to branch off, so each is a comment: `[%line RANK EVAL MOVES]`.
    ///
    /// What an earlier analysis added in these forms is replaced. All else stays.
    pub fn annotated(&self) -> Game {
        let mut game = self.game().clone();
        game.tags = tags::with_summaries(self);
        let line = &mut game.main_line;
        if self.game().moves().is_empty() || line.introduction.iter().any(has_eval) {
            let score = self.analysis().positions[0].score();
            set_eval(&mut line.introduction, eval_of(score, self.game().start()));
        }
        let moves = self.positions().zip(self.review().moves()).zip(self.game().moves());
        for (ply, (((position, found), review), &played)) in moves.enumerate() {
            let mut variations = line.take_alternatives(ply);
            let notes = line.notes_mut(ply).expect("each move has notes");
            remove_advice(notes, &mut variations, position);
            set_eval(&mut notes.comments, eval_of(review.after, position));
            add_advice(notes, &mut variations, review, position);
            replace_further_lines(&mut variations, found, played, position);
            for variation in variations {
                line.add_alternative(ply, variation)
                    .expect("the variation starts before this move");
            }
        }
        if self.game().moves().is_empty() {
            replace_start_lines(
                &mut line.introduction,
                &self.analysis().positions[0],
                self.game().start(),
            );
        }
        game
    }

    /// The [annotated](Self::annotated) game in Lichess's layout: with the moves on one line,
    /// glyphs such as `?!` joined to them, and two blank lines at the end.
    pub fn to_pgn(&self) -> String {
        format!("{:#}\n", self.annotated())
    }
}

/// The comments less the scores and the advice of any analysis.
pub(crate) fn foreign_comments(comments: &[String]) -> Vec<String> {
    let mut comments = comments.to_vec();
    advice::remove(&mut comments);
    set_eval(&mut comments, None);
    commands::set(&mut comments, "line", None);
    comments
}

/// A move's glyphs and variations, less those of any analysis.
pub(crate) fn foreign_notes(line: &Variation, index: usize) -> (Vec<Nag>, Vec<Variation>) {
    let mut notes = line.notes(index).cloned().unwrap_or_default();
    let mut variations = line.alternatives(index).to_vec();
    remove_advice(&mut notes, &mut variations, &line.history().positions()[index]);
    variations.retain(|other| !is_further_line(other));
    (notes.nags, variations)
}

/// Undoes [`add_advice`], but leaves a better line that somebody has since written on.
fn remove_advice(notes: &mut Notes, variations: &mut Vec<Variation>, position: &Position) {
    let Some(best) = advice::remove(&mut notes.comments).pop() else { return };
    let marks_error = |&nag| Judgement::ALL.iter().any(|judgement| judgement.nag() == Some(nag));
    if let Some(index) = notes.nags.iter().position(marks_error) {
        notes.nags.remove(index);
    }
    let Ok(best) = position.parse_san(&best) else { return };
    let is_better_line =
        |other: &_| first_move(other) == Some(best) && only_comments(other) == Some(&[]);
    if let Some(index) = variations.iter().position(is_better_line) {
        variations.remove(index);
    }
}

/// The glyph and the line go ahead of any others, which is how they are known again.
fn add_advice(
    notes: &mut Notes,
    variations: &mut Vec<Variation>,
    review: &MoveReview,
    position: &Position,
) {
    let (Some(nag), Some(better)) = (review.judgement.nag(), &review.better) else { return };
    notes.nags.retain(|&other| other != nag);
    notes.nags.insert(0, nag);
    let eval = notes.comments.iter().position(has_eval).unwrap_or(0);
    notes.comments.splice(eval..eval, advice::comment(review, position));
    notes.comments.extend(advice::why(review));
    variations.insert(0, variation(position, better));
}

fn replace_further_lines(
    variations: &mut Vec<Variation>,
    found: &PositionAnalysis,
    played: Move,
    position: &Position,
) {
    variations.retain(|other| !is_further_line(other));
    if found.alternatives.is_empty() {
        return;
    }
    for (rank, line) in (1..).zip(found.lines()) {
        let first = line.pv.first().copied();
        if first == Some(played) || variations.iter().any(|other| first_move(other) == first) {
            continue;
        }
        // The command speaks of the position after the move, where a mate is one move nearer.
        let after = match line.score {
            Score::Mating(moves) => Score::Mating(moves.saturating_sub(1)),
            other => other,
        };
        let mut further = variation(position, line);
        if let Some(notes) = further.notes_mut(0) {
            notes.comments.push(format!("{RANK}{rank}]"));
            set_eval(&mut notes.comments, eval_of(after, position));
        }
        variations.push(further);
    }
}

fn replace_start_lines(comments: &mut Vec<String>, found: &PositionAnalysis, position: &Position) {
    commands::set(comments, "line", None);
    for (rank, line) in (1..).zip(found.lines()).filter(|_| !found.alternatives.is_empty()) {
        let moves = numbered(position, &line.pv[..line.pv.len().min(VARIATION_PLIES)]);
        comments.extend(
            eval_of(line.score, position).map(|eval| format!("[%line {rank} {eval} {moves}]")),
        );
    }
}

fn is_further_line(variation: &Variation) -> bool {
    let is_rank = |text: &str| text.strip_prefix(RANK)?.strip_suffix(']')?.parse::<u32>().ok();
    let comments = only_comments(variation).map(foreign_comments);
    matches!(comments.as_deref(), Some([comment]) if is_rank(comment).is_some())
}

fn variation(start: &Position, line: &Line) -> Variation {
    let mut variation = Variation::new(*start);
    for &mv in line.pv.iter().take(VARIATION_PLIES) {
        variation.play(mv).expect("a report's lines are legal");
    }
    variation
}

fn first_move(variation: &Variation) -> Option<Move> {
    variation.history().moves().first().copied()
}

/// The comments on the first move, if the variation holds nothing else but moves.
fn only_comments(variation: &Variation) -> Option<&[String]> {
    let is_bare = (0..variation.history().moves().len()).all(|index| {
        let is_plain =
            |notes: &Notes| notes.nags.is_empty() && (index == 0 || notes.comments.is_empty());
        variation.notes(index).is_some_and(is_plain) && variation.alternatives(index).is_empty()
    });
    (is_bare && variation.introduction.is_empty()).then_some(&variation.notes(0)?.comments)
}
