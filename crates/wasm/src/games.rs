//! Reading, reviewing and presenting games.

use std::{io::Cursor, time::Duration};

use kibitzer::{
    Games, Network, NumberedGame,
    analysis::{Analyst, Budget, Settings},
    board::Game,
    pgn::{Options, Reader},
    report::{Format, Report},
};
use serde::{Deserialize, Serialize};
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::{Core, emit, read_request};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Request {
    encoding: Option<String>,
    language: Option<String>,
    nodes: Option<u64>,
    milliseconds: Option<u64>,
    multipv: Option<usize>,
    variations: bool,
}

/// One game on its way to any worker.
#[derive(Serialize, Deserialize)]
struct Job {
    number: u64,
    game: Game,
    settings: Settings,
}

#[wasm_bindgen]
impl Core {
    /// For each game a job and the two texts around it; the count of positions; and what is wrong.
    pub fn read(&self, pgn: Vec<u8>, request: &str) -> Result<String, JsError> {
        let request: Request = read_request(request)?;
        let mut options = Options::default();
        options.encoding = request.encoding.map(|name| name.parse()).transpose()?;
        options.language =
            request.language.map(|code| code.parse()).transpose()?.unwrap_or_default();
        if request.nodes == Some(0) || request.multipv == Some(0) {
            return Err(JsError::new("nodes and multipv must be at least 1"));
        }
        let budget = match (request.nodes, request.milliseconds) {
            (Some(_), Some(_)) => return Err(JsError::new("give nodes or milliseconds, not both")),
            (Some(nodes), None) => Budget::PerPosition(nodes),
            (None, Some(time)) => Budget::Time(Duration::from_millis(time)),
            (None, None) => Budget::default(),
        };
        let settings = Settings::new(budget)
            .with_multipv(request.multipv.unwrap_or(1))
            .with_variations(request.variations);

        let input = kibitzer_text::decompressed(Cursor::new(pgn))?;
        let Games { games, problems } = Reader::with_options(input, options).into();
        let mut problems = Vec::from_iter(problems.iter().map(ToString::to_string));
        let (mut jobs, mut texts, mut positions) = (Vec::new(), Vec::new(), 0);
        for NumberedGame { number, game, surroundings } in games {
            positions += game.moves().len() + 1;
            jobs.push(serde_json::to_string(&Job { number, game, settings })?);
            texts.extend(surroundings);
        }
        if jobs.is_empty() && problems.is_empty() {
            problems.push("no games".into());
        }
        Ok(json!({ "jobs": jobs, "texts": texts, "positions": positions, "problems": problems })
            .to_string())
    }

    /// Whether a report's line of JSON is of a job's moves, with its settings or more nodes.
    pub fn answers(&self, job: &str, line: &str) -> Result<bool, JsError> {
        let (Job { game, settings, .. }, report) =
            (serde_json::from_str(job)?, Report::from_json(line)?);
        let Some(had) = report.provenance().map(|it| it.settings) else { return Ok(false) };
        let is_enough = match (had.budget, settings.budget) {
            (Budget::PerPosition(had), Budget::PerPosition(asked)) => had >= asked,
            (had, asked) => had == asked,
        };
        Ok(is_enough
            && (had.multipv, had.variations) == (settings.multipv, settings.variations)
            && report.game().history() == game.history())
    }

    /// A report's line of JSON. It emits once for each position of the main line.
    pub fn review(&self, job: &str) -> Result<String, JsError> {
        let Job { number, game, settings } = serde_json::from_str(job)?;
        let id =
            self.network_id.get_or_init(|| self.engine.evaluation().network().map(Network::id));
        let analyst = Analyst::new(&self.engine, settings)?.on_progress(|| emit(""));
        let analysis = analyst.analyse(&game)?;
        let report = Report::new(number, game, analysis)?
            .analyse_variations(&Analyst::new(&self.engine, settings)?)?;
        let provenance = self.engine.provenance(settings, *id);
        Ok(report.with_provenance(provenance).to_json())
    }

    pub fn present(
        &self,
        lines: Vec<String>,
        texts: Vec<String>,
        format: &str,
    ) -> Result<String, JsError> {
        let reports = lines.iter().zip(texts.as_chunks().0).map(|(line, around)| {
            Report::from_json(line).map(|report| report.with_surroundings(around.clone()))
        });
        Ok(format.parse::<Format>()?.present(&reports.collect::<Result<Vec<_>, _>>()?))
    }
}
