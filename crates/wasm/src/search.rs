//! Searching one position.

use std::time::Duration;

use kibitzer::{
    History, Limits, Line, Position, SearchResult, analysis::PositionAnalysis, board::Move,
    report::html,
};
use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::{Core, emit, history, read_request};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Request {
    fen: String,
    moves: Vec<String>,
    chess960: bool,
    nodes: Option<u64>,
    depth: Option<u32>,
    milliseconds: Option<f64>,
    multipv: Option<usize>,
}

fn parse(request: &str) -> Result<(History, Limits), JsError> {
    let Request { fen, moves, chess960, nodes, depth, milliseconds, multipv } =
        read_request(request)?;
    let mut limits = Limits::none().with_multipv(multipv.unwrap_or(1));
    (limits.nodes, limits.depth) = (nodes, depth);
    limits.move_time = milliseconds.map(|it| Duration::from_micros((1000.0 * it) as u64));
    Ok((history(&fen, chess960, moves)?, limits))
}

#[wasm_bindgen]
impl Core {
    /// Emits the result so far after each iteration.
    pub fn search(&mut self, request: &str) -> Result<String, JsError> {
        let (game, limits) = parse(request)?;
        let root = *game.position();
        let result = self.engine.search_observed(game, &limits, |progress| {
            emit(&describe(&root, &progress.result));
        });
        Ok(describe(&root, &result))
    }

    /// Searches only if there is a limit.
    pub fn explore(&mut self, request: &str) -> Result<String, JsError> {
        let (game, limits) = parse(request)?;
        let root = *game.position();
        let has_limit = limits != Limits::none().with_multipv(limits.multipv);
        let result = has_limit.then(|| self.engine.search(game, &limits));
        let found = result.map(|it| PositionAnalysis::new(it.best, it.alternatives));
        Ok(html::position(&root, found.as_ref()))
    }
}

pub fn describe_line(root: &Position, Line { score, wdl, pv, .. }: &Line) -> Value {
    let uci = |mv: &Move| mv.to_uci(root.variant()).to_string();
    json!({
        "score": score,
        "wdl": [wdl.win, wdl.draw, wdl.loss],
        "best": pv.first().map(uci),
        "pv": Value::from_iter(pv.iter().map(uci)),
        "san": root.numbered_san(pv).ok(),
    })
}

fn describe(root: &Position, result: &SearchResult) -> String {
    let mut whole = describe_line(root, &result.best);
    whole["alternatives"] = result.alternatives.iter().map(|it| describe_line(root, it)).collect();
    whole["source"] = result.source.as_str().into();
    whole["depth"] = result.depth.into();
    whole["nodes"] = result.nodes.into();
    whole["milliseconds"] = (result.elapsed.as_millis() as u64).into();
    whole.to_string()
}
