//! What a worker of the npm package calls. Requests and results are JSON, as `js/kibitzer.d.ts`
//! describes them.

mod board;
mod games;
mod search;

use std::{cell::OnceCell, io};

use kibitzer::{
    Bench, Engine, History, Network,
    board::Variant,
    uci::{Dialogue, FrontEnd},
};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    /// Tells the thread that started the worker of some progress.
    fn emit(text: &str);
}

/// All that one worker keeps.
#[wasm_bindgen]
pub struct Core {
    engine: Engine,
    /// What reviews name the network by. Hashing it takes a while.
    network_id: OnceCell<Option<kibitzer::nnue::NetworkId>>,
    dialogue: Option<Dialogue<FrontEnd>>,
}

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(constructor)]
    pub fn new(network: Option<Vec<u8>>, hash_mib: Option<usize>) -> Result<Core, JsError> {
        let mut engine = match network {
            Some(bytes) => Engine::with_evaluation(Network::from_bytes(&bytes)?),
            None => Engine::new(),
        };
        hash_mib.map(|mib| engine.set_hash_mib(mib)).transpose()?;
        Ok(Self { engine, network_id: OnceCell::new(), dialogue: None })
    }

    pub fn clear(&mut self) {
        self.engine.clear();
    }

    pub fn bench(&self, depth: Option<u32>) -> String {
        let mut engine = Engine::with_evaluation(self.engine.evaluation().clone());
        let limits = kibitzer::Limits::depth(depth.unwrap_or(Bench::DEFAULT_DEPTH));
        let bench = Bench::run(&mut engine, &limits);
        serde_json::json!({ "nodes": bench.nodes, "nodesPerSecond": bench.nodes_per_second() })
            .to_string()
    }

    /// Carries out a line of UCI, and emits the answer. `seed` makes weakened play vary.
    pub fn uci(&mut self, line: &str, seed: u32) -> Result<(), JsError> {
        let start = || {
            let mut engine = Engine::with_evaluation(self.engine.evaluation().clone());
            engine.set_seed(Some(seed.into()));
            Dialogue::new(engine.into(), Emitter)
        };
        Ok(self.dialogue.get_or_insert_with(start).answer(line)?)
    }
}

/// By way of a value, so that an error names no column of a text that the caller never saw.
fn read_request<T: DeserializeOwned>(request: &str) -> Result<T, JsError> {
    Ok(serde_json::from_value(serde_json::from_str(request)?)?)
}

fn history(fen: &str, chess960: bool, moves: Vec<String>) -> Result<History, JsError> {
    let variant = if chess960 { Variant::Chess960 } else { Variant::Standard };
    Ok(History::parse(fen, variant, moves)?)
}

struct Emitter;

impl io::Write for Emitter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        String::from_utf8_lossy(bytes).lines().for_each(emit);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
