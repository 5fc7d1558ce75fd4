//! Writing the analysis into a game.

use std::collections::HashMap;

use kibitzer_analysis::{PositionAnalysis, review::MoveReview};
use kibitzer_board::{Eval, Game, Move, Notes, Position, Variation, commands};
use kibitzer_eval::{Line, Score};

use crate::{Report, ReviewedNode, advice, marks, report::VARIATION_PLIES, tags, text::line_text};

impl Report {
    /// The game as Lichess would annotate it.
    ///
    /// Each [judged](Self::walk) move but a mating one gets an `[%eval]` from White's side, ahead of any
    /// other. An error also gets a comment, a glyph unless it has one, and the better line. Where
    /// the analysis has several lines for a position, they become variations too. No line is added
    /// whose move the game already has there. In a game without moves they have nothing to branch
    /// off, so each is a comment: `[%line RANK EVAL MOVES]`.
    ///
    /// A `[%kibitzer]` command lists what was added to a move, and a later analysis replaces only that.
    pub fn annotated(&self) -> Game {
        let mut game = self.game().clone();
        game.tags = tags::with_summaries(self);
        let mut moves = HashMap::new();
        self.walk(|ReviewedNode { node, before, review, .. }| {
            let judged =
                Judged { position: *node.before(), played: node.mv, found: before, review };
            moves.insert((node.path.to_vec(), node.index + 1), judged);
        });
        marks::edit_places(&mut game.main_line, &mut |path, plies, notes, variations| {
            // The lines in place of a variation's first move are those of the move that it replaces.
            let takes_lines = path.is_empty() || (plies > 1 && path.len() < Variation::MAX_DEPTH);
            let mut place = Place { notes, variations, takes_lines, keys: Vec::new() };
            if let Some(judged) = moves.get(&(path.to_vec(), plies)) {
                place.annotate_move(judged);
            } else if self.game().moves().is_empty() {
                place.annotate_start(self.game().start(), &self.analysis().positions[0]);
            }
            marks::add(&mut place.notes.comments, &place.keys);
        });
        game
    }

    /// The [annotated](Self::annotated) game in Lichess's layout: with the moves on one line,
    /// glyphs such as `?!` joined to them, and two blank lines at the end.
    pub fn to_pgn(&self) -> String {
        let [before, after] = self.surroundings();
        format!("{before}{:#}\n{after}", self.annotated())
    }
}

/// A move, with the analysis of the position before it.
struct Judged<'a> {
    position: Position,
    played: Move,
    found: &'a PositionAnalysis,
    review: &'a MoveReview,
}

/// What stands after a move, and the keys of what was added there.
struct Place<'a> {
    notes: &'a mut Notes,
    variations: &'a mut Vec<Variation>,
    takes_lines: bool,
    keys: Vec<String>,
}

impl Place<'_> {
    fn annotate_move(&mut self, &Judged { ref position, played, found, review }: &Judged<'_>) {
        let eval_index = self.add_eval(review.after, position);
        if let (Some(nag), Some(better)) = (review.judgement.nag(), &review.better) {
            if self.notes.nags.iter().all(|nag| nag.suffix().is_none()) {
                self.notes.nags.insert(0, nag);
                self.keys.push(nag.to_string());
            }
            self.add_comment(eval_index, advice::comment(review, position));
            self.add_line(0, variation(position, better));
        }
        self.add_comment(self.notes.comments.len(), advice::why(review));
        for (rank, line) in ranked(found).filter(|(_, line)| line.pv.first() != Some(&played)) {
            // The command speaks of the position after the move, where a mate is one move nearer.
            let after = match line.score {
                Score::Mating(moves) => Score::Mating(moves.saturating_sub(1)),
                other => other,
            };
            let mut further = variation(position, line);
            let notes = further.notes_mut(0).expect("a report's lines have a move");
            notes.comments.push(format!("[%multipv {rank}]"));
            notes.set_eval(eval_of(after, position));
            self.add_line(self.variations.len(), further);
        }
    }

    fn annotate_start(&mut self, position: &Position, found: &PositionAnalysis) {
        self.add_eval(found.score(), position);
        for (rank, line) in ranked(found) {
            let moves = line_text(position, line);
            let text =
                eval_of(line.score, position).map(|it| format!("[%line {rank} {it} {moves}]"));
            self.add_comment(self.notes.comments.len(), text);
        }
    }

    /// Notes the key of a text that is to be added. `None` if the comments have that text already.
    fn claim(&mut self, text: Option<String>) -> Option<String> {
        let key = marks::key(text.as_ref()?);
        let is_new = marks::texts(&self.notes.comments).all(|other| marks::key(other) != key);
        self.keys.extend(is_new.then_some(key));
        text.filter(|_| is_new)
    }

    /// It goes ahead of the clock, and of any other eval, as programs read the first. Gives the
    /// index of its comment.
    fn add_eval(&mut self, score: Score, position: &Position) -> usize {
        let command = self.claim(eval_of(score, position).map(|eval| format!("[%eval {eval}]")));
        let comments = &mut self.notes.comments;
        let has_eval = |text: &String| commands::get(std::slice::from_ref(text), "eval").is_some();
        let index = comments.iter().position(|text| text.starts_with("[%") || has_eval(text));
        let index = index.unwrap_or(comments.len());
        match (command, comments.get_mut(index)) {
            (None, _) => {}
            (Some(command), Some(others)) if others.starts_with("[%") => {
                *others = format!("{command} {others}");
            }
            (Some(command), _) => comments.insert(index, command),
        }
        index
    }

    fn add_comment(&mut self, index: usize, text: Option<String>) {
        if let Some(text) = self.claim(text) {
            self.notes.comments.insert(index, text);
        }
    }

    fn add_line(&mut self, index: usize, line: Variation) {
        let first = line.history().moves().first();
        if self.takes_lines
            && self.variations.iter().all(|other| other.history().moves().first() != first)
        {
            self.keys.extend(marks::line_key(&line));
            self.variations.insert(index, line);
        }
    }
}

/// A position's lines with their ranks, if it has more than one.
fn ranked(found: &PositionAnalysis) -> impl Iterator<Item = (u32, &Line)> {
    (1..).zip(found.lines()).filter(|_| !found.alternatives.is_empty())
}

/// `score` is for the side to move. A mate on the board has none.
fn eval_of(score: Score, position: &Position) -> Option<Eval> {
    match score.for_white(position.turn()) {
        Score::Mating(0) | Score::Mated(0) => None,
        // The command has no word for a table win.
        score => {
            score.uci_centipawns().map(Eval::Centipawns).or(score.signed_mate().map(Eval::Mate))
        }
    }
}

fn variation(start: &Position, line: &Line) -> Variation {
    let mut variation = Variation::new(*start);
    for &mv in line.pv.iter().take(VARIATION_PLIES) {
        variation.play(mv).expect("a report's lines are legal");
    }
    variation
}
