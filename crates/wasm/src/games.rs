//! Reading, reviewing and presenting games.

use std::io::Cursor;

use kibitzer::{
    Network,
    analysis::{Analyst, Budget, Settings},
    board::Game,
    pgn::{Options, Reader},
    report::{Format, Report},
};
use serde::{Deserialize, Serialize};
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::{Core, emit};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Request {
    encoding: Option<String>,
    language: Option<String>,
    nodes: Option<u64>,
    multipv: Option<usize>,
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
    /// A job and a count of positions for each game, and what is wrong with the rest.
    pub fn read(&self, pgn: Vec<u8>, request: &str) -> Result<String, JsError> {
        let request: Request = serde_json::from_value(serde_json::from_str(request)?)?;
        let mut options = Options::default();
        options.encoding = request.encoding.map(|name| name.parse()).transpose()?;
        options.language =
            request.language.map(|code| code.parse()).transpose()?.unwrap_or_default();
        if request.nodes == Some(0) || request.multipv == Some(0) {
            return Err(JsError::new("nodes and multipv must be at least 1"));
        }
        let settings =
            Settings::new(request.nodes.map_or_else(Budget::default, Budget::PerPosition))
                .with_multipv(request.multipv.unwrap_or(1));

        let mut reader =
            Reader::with_options(kibitzer_text::decompressed(Cursor::new(pgn))?, options);
        let (mut jobs, mut positions, mut problems) = (Vec::new(), 0, Vec::new());
        while let Some(item) = reader.next() {
            match item {
                Ok(game) => {
                    positions += game.moves().len() + 1;
                    jobs.push(serde_json::to_string(&Job {
                        number: reader.games_seen(),
                        game,
                        settings,
                    })?);
                }
                Err(error) => problems.push(error.to_string()),
            }
        }
        if jobs.is_empty() && problems.is_empty() {
            problems.push("no games".into());
        }
        Ok(json!({ "jobs": jobs, "positions": positions, "problems": problems }).to_string())
    }

    /// A report's line of JSON. It emits once for each position.
    pub fn review(&self, job: &str) -> Result<String, JsError> {
        let Job { number, game, settings } = serde_json::from_str(job)?;
        let id =
            self.network_id.get_or_init(|| self.engine.evaluation().network().map(Network::id));
        let analyst = Analyst::without_threads(&self.engine, settings)?.on_progress(|| emit(""));
        let analysis = analyst.analyse(&game)?;
        let provenance = self.engine.provenance(settings, *id);
        Ok(Report::new(number, game, analysis)?.with_provenance(provenance).to_json())
    }

    pub fn present(&self, lines: Vec<String>, format: &str) -> Result<String, JsError> {
        let reports = lines.iter().map(|line| Report::from_json(line));
        Ok(format.parse::<Format>()?.present(&reports.collect::<Result<Vec<_>, _>>()?))
    }
}
