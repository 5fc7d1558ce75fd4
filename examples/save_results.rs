//! Keeps a search's question and answer as JSON, with the `serde` feature.

use kibitzer::{Engine, Limits, Position, SearchResult};
use serde::{Deserialize, Serialize};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Entry {
    position: Position,
    limits: Limits,
    result: SearchResult,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let position: Position = "4k3/1P6/8/8/8/8/8/4K2R w K - 0 1".parse()?;
    let limits: Limits = serde_json::from_str(r#"{"depth": 2, "multipv": 20}"#)?;
    let entry = Entry { position, result: Engine::new().search(position, &limits), limits };

    let json = serde_json::to_string(&entry)?;
    println!("{json}");
    assert_eq!(serde_json::from_str::<Entry>(&json)?, entry);
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
