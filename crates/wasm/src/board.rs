//! What an analysis board asks about one position.

use std::num::NonZeroU64;

use kibitzer::{
    Color, History,
    analysis::{Analyst, Budget, Settings, Threat},
    report::{Diagram, Ink, html},
};
use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::{Core, history, read_request, search::describe_line};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Request {
    fen: String,
    moves: Vec<String>,
    chess960: bool,
    nodes: Option<NonZeroU64>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Drawing {
    fen: String,
    moves: Vec<String>,
    chess960: bool,
    flip: bool,
    arrows: Vec<Arrow>,
}

/// Without `to` it is a ring.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Arrow {
    from: String,
    to: Option<String>,
    color: Option<String>,
}

impl Core {
    fn prepare(&self, request: &str) -> Result<(History, Analyst<'_>), JsError> {
        let Request { fen, moves, chess960, nodes } = read_request(request)?;
        let budget = nodes.map_or(Budget::default(), |nodes| Budget::PerPosition(nodes.get()));
        Ok((history(&fen, chess960, moves)?, Analyst::new(&self.engine, Settings::new(budget))?))
    }
}

#[wasm_bindgen]
impl Core {
    pub fn judge(&self, request: &str, mv: &str) -> Result<String, JsError> {
        let (game, analyst) = self.prepare(request)?;
        let position = game.position();
        let mv = position.parse_move(mv)?;
        let (review, next) = (analyst.judge(&game, mv)?, position.play(mv)?);
        let verdict = json!({
            "judgement": review.judgement.as_str(),
            "before": review.before,
            "after": review.after,
            "winPercentLoss": review.win_percent_loss(),
            "remarks": Value::from_iter(review.remarks.iter().map(|it| it.as_str())),
            "why": review.explanation.map(|it| it.text),
            "better": review.better.map(|line| describe_line(position, &line)),
            "refutation": review.refutation.map(|line| describe_line(&next, &line)),
        });
        Ok(verdict.to_string())
    }

    #[wasm_bindgen(js_name = exploreLastMove)]
    pub fn explore_last_move(&self, request: &str) -> Result<String, JsError> {
        let (game, analyst) = self.prepare(request)?;
        let found = analyst.analyse_last(&game, 1)?.positions;
        html::last_move(&game, &found[0], &found[found.len() - 1])
            .ok_or_else(|| JsError::new("there is no move to judge"))
    }

    pub fn threat(&self, request: &str) -> Result<String, JsError> {
        let (game, analyst) = self.prepare(request)?;
        let threat = analyst.threat(&game)?.zip(game.position().pass());
        let threat = threat.map(|(Threat { line, explanation, .. }, passed)| {
            json!({ "text": explanation.text, "line": describe_line(&passed, &line) })
        });
        Ok(Value::from(threat).to_string())
    }

    pub fn evaluate(&mut self, fens: &str) -> Result<String, JsError> {
        let fens: Vec<String> = read_request(fens)?;
        let scores = fens.iter().zip(1..).map(|(fen, number)| match fen.parse() {
            Ok(position) => Ok(self.engine.evaluate(&position)),
            Err(error) => Err(JsError::new(&format!("position {number}: {error}"))),
        });
        Ok(serde_json::to_string(&scores.collect::<Result<Vec<_>, _>>()?)?)
    }

    pub fn san(&self, request: &str) -> Result<String, JsError> {
        let Request { fen, moves, chess960, .. } = read_request(request)?;
        Ok(json!(history(&fen, chess960, moves)?.numbered_san()).to_string())
    }

    pub fn diagram(&self, request: &str) -> Result<String, JsError> {
        let Drawing { fen, moves, chess960, flip, arrows } = read_request(request)?;
        let bottom = if flip { Color::Black } else { Color::White };
        let mut diagram = Diagram::of(&history(&fen, chess960, moves)?).seen_by(bottom);
        for Arrow { from, to, color } in arrows {
            let ink = color.map_or(Ok(Ink::Green), |name| name.parse())?;
            diagram = diagram.with_arrow(from.parse()?, to.unwrap_or(from).parse()?, ink);
        }
        Ok(json!({ "text": diagram.to_string(), "svg": diagram.to_svg() }).to_string())
    }
}
