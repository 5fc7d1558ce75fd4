//! An exercise as PGN, and as a row of Lichess's puzzles.

use kibitzer_analysis::{
    Exercise,
    review::{Motif, Phase},
};
use kibitzer_board::{Color, Game, History, Move};
use kibitzer_eval::Score;

use crate::{Mismatch, Report, text::numbered};

/// An exercise with the game that it comes from.
#[derive(Clone, Debug)]
pub struct ExerciseReport<'a> {
    pub(crate) report: &'a Report,
    pub(crate) exercise: &'a Exercise,
    /// The solution, played.
    pub(crate) line: History,
}

impl<'a> ExerciseReport<'a> {
    /// Lichess drops, without a word, the chapters of a study after so many.
    pub const STUDY_CHAPTERS: u64 = 64;

    /// Joins the two.
    ///
    /// # Errors
    ///
    /// If the exercise is not from this game.
    pub fn new(report: &'a Report, exercise: &'a Exercise) -> Result<Self, Mismatch> {
        let misfit = Mismatch::Line { ply: exercise.ply };
        let (start, ..) = report.game().main_line.iter().nth(exercise.ply).ok_or(misfit)?;
        let mut line = History::new(*start);
        exercise.solution.iter().try_for_each(|&mv| line.play(mv)).map_err(|_| misfit)?;
        Ok(Self { report, exercise, line })
    }

    /// The move that was played in the game.
    pub(crate) fn played(&self) -> Move {
        self.report.game().moves()[self.exercise.ply]
    }

    /// A game from the position, whose main line is the solution. Lichess imports it as a chapter of a
    /// study, which as an interactive lesson is seen from the solver's side.
    pub fn to_game(&self) -> Game {
        let (source, start) = (self.report.game(), self.line.start());
        let side = if start.turn() == Color::White { "White" } else { "Black" };
        let mut game = Game { main_line: self.line.clone().into(), ..Game::default() };
        let name = format!("Game {}, move {}", self.report.number(), start.fullmove_number());
        game.tags.set("Event", &*name);
        let kept = ["Site", "Date", "Round", "White", "Black"];
        game.tags.extend(kept.into_iter().filter_map(|name| Some((name, source.tags.get(name)?))));
        game.tags.extend([
            ("ChapterName", &*name),
            ("Orientation", &*side.to_lowercase()),
            ("Themes", &self.themes()),
            ("Annotator", "Kibitzer"),
        ]);
        let played = numbered(start, &[self.played()]);
        game.main_line.introduction.push(format!("{side} played {played}. Find a better move."));
        game
    }

    /// In Lichess's words.
    pub(crate) fn themes(&self) -> String {
        let steps = self.line.moves().len().div_ceil(2);
        let goal = match self.exercise.score {
            Score::Mating(moves) if moves as usize == steps => format!("mate mateIn{moves}"),
            Score::Cp(600..) | Score::TableWin(_) | Score::Mating(_) => "crushing".into(),
            Score::Cp(200..) => "advantage".into(),
            _ => "equality".into(),
        };
        let motif = self.exercise.motif.and_then(|motif| match motif {
            Motif::Hanging => Some("hangingPiece"),
            Motif::DiscoveredAttack => Some("discoveredAttack"),
            Motif::TrappedPiece => Some("trappedPiece"),
            Motif::Fork | Motif::Pin | Motif::Skewer | Motif::Promotion => Some(motif.as_str()),
            _ => None,
        });
        let phase =
            Phase::of_game(self.report.game().history()).nth(self.exercise.ply).map(Phase::as_str);
        let length = ["oneMove", "short", "long", "veryLong"][steps.clamp(1, 4) - 1];
        Vec::from_iter([Some(&*goal), motif, phase, Some(length)].into_iter().flatten()).join(" ")
    }
}
