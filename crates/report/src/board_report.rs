//! What an analysis board shows of one position.

use std::fmt::Write;

use kibitzer_analysis::{AnalysisError, Analyst, PositionAnalysis, Threat, review::MoveReview};
use kibitzer_board::{Color, History, Nag, Position};
use serde_json::json;

use crate::{
    Diagram, Ink, JSON_VERSION,
    json::{store_move, store_moves, store_position, to_line},
    score_text,
    text::{line_text, note, numbered, verdict},
};

/// The last position of a game: the verdict on the move that led there, the best lines and the threat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoardReport {
    game: History,
    last_move: Option<MoveReview>,
    analysis: PositionAnalysis,
    threat: Option<Threat>,
}

impl BoardReport {
    /// Analyses it, at the cost of three positions of a review.
    ///
    /// # Errors
    ///
    /// If the engine fails.
    pub fn new(analyst: &Analyst<'_>, game: History) -> Result<Self, AnalysisError> {
        let mut found = analyst.analyse_last(&game, 1)?.positions;
        let analysis = found.pop().expect("a game has a position");
        let judge = |before| MoveReview::of(&game, game.moves().len() - 1, before, &analysis);
        Ok(Self {
            last_move: found.first().map(judge),
            threat: analyst.threat(&game)?,
            analysis,
            game,
        })
    }

    /// The verdict on the last move, if there was one.
    pub fn last_move(&self) -> Option<&MoveReview> {
        self.last_move.as_ref()
    }

    /// The analysis of the position.
    pub fn analysis(&self) -> &PositionAnalysis {
        &self.analysis
    }

    /// What the side that has just moved threatens.
    pub fn threat(&self) -> Option<&Threat> {
        self.threat.as_ref()
    }

    /// The board, with a green arrow for the best move and a red one for the threat.
    pub fn diagram(&self, bottom: Color) -> Diagram {
        let threat = self.threat.as_ref().map(|threat| threat.line.pv[0]);
        let arrows = [(threat, Ink::Red), (self.analysis.best_move(), Ink::Green)];
        let arrows = arrows.into_iter().filter_map(|(mv, ink)| Some((mv?, ink)));
        arrows.fold(Diagram::of(&self.game).seen_by(bottom), |diagram, (mv, ink)| {
            diagram.with_arrow(mv.from(), mv.lands_on(), ink)
        })
    }

    /// The board and a few lines of text, with scores from White's side.
    pub fn to_text(&self, bottom: Color) -> String {
        let (position, mut text) = (self.game.position(), format!("{}\n", self.diagram(bottom)));
        let mut say =
            |line: String| writeln!(text, "{}", line.trim_end()).expect("a string takes any text");
        if let Some((before, review)) = self.judged() {
            let played = numbered(before, &self.game.moves()[self.game.moves().len() - 1..]);
            let glyph = review.judgement.nag().and_then(Nag::suffix).unwrap_or_default();
            say(format!("{played}{glyph}: {}. {}", verdict(review), note(review)));
            if let Some(better) = &review.better {
                say(format!(
                    "Better: {}  {}",
                    better.score.for_white(before.turn()),
                    line_text(before, better)
                ));
            }
        }
        match self.game.ending() {
            Some(ending) => say(format!("The game ends by {ending}.")),
            None => self.analysis.lines().for_each(|line| {
                let score = score_text::of_line(line, &self.analysis, position);
                say(format!("Now: {score}  {}", line_text(position, line)));
            }),
        }
        self.threat.iter().for_each(|threat| say(threat.explanation.text.clone()));
        text
    }

    /// One JSON object, without the line's end. Its `position` and `last_move` have the fields of a
    /// position and of a move's review in [`Report::to_json`](crate::Report::to_json).
    pub fn to_json(&self) -> String {
        let position = self.game.position();
        let threat = self.threat.as_ref().map(|Threat { line, explanation, .. }| {
            json!({ "text": explanation.text, "score": line.score, "pv": store_moves(&line.pv, position.variant()) })
        });
        to_line(&json!({
            "version": JSON_VERSION,
            "position": store_position(self.game.moves().len(), position, &self.analysis),
            "line": line_text(position, &self.analysis.best),
            "last_move": self.judged().map(|(before, review)| store_move(before, position, review)),
            "threat": threat,
        }))
    }

    fn judged(&self) -> Option<(&Position, &MoveReview)> {
        self.game.positions().iter().nth_back(1).zip(self.last_move.as_ref())
    }
}
