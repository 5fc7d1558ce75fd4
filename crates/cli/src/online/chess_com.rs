//! Chess.com lists a player's months, and gives each month's games as JSON.

use std::cmp::Reverse;

use anyhow::{Context, Result};
use serde_json::Value;

use super::{
    client::{Client, Setback, patiently},
    collection::Collection,
    start_of,
};

pub const ADDRESS: &str = "https://api.chess.com";

/// No more is read of one month.
const MONTH_BYTES: u64 = 256 << 20;

pub fn collect(client: &Client, name: &str, games: &mut Collection) -> Result<()> {
    let since = games.filter.since.and_then(start_of).map(|time| time.as_secs());
    let address = format!("{}/pub/player/{}/games/archives", client.address, name.to_lowercase());
    for month in list(client, &address, "archives")?.iter().rev() {
        let mut played = list(client, month.as_str().context("a month has no address")?, "games")?;
        played.sort_by_key(|game| Reverse(game["end_time"].as_u64()));
        for game in played {
            if game["end_time"].as_u64().zip(since).is_some_and(|(end, since)| end < since) {
                return Ok(());
            }
            if let (Some("chess" | "chess960"), Some(pgn)) =
                (game["rules"].as_str(), game["pgn"].as_str())
            {
                games.add(pgn)?;
            }
        }
        if games.missing() == 0 {
            break;
        }
    }
    Ok(())
}

/// The list that a reply has under this key.
fn list(client: &Client, address: &str, key: &str) -> Result<Vec<Value>> {
    let mut reply: Value = patiently(|| {
        let body = client.get(address, "application/json")?.into_with_config();
        let bytes = body.limit(MONTH_BYTES).read_to_vec().context(Setback::Cut)?;
        match serde_json::from_slice(&bytes) {
            Err(error) if error.is_eof() => Err(Setback::Cut.into()),
            read => read.context("the reply is not JSON"),
        }
    })?;
    let list = reply.get_mut(key).and_then(Value::as_array_mut).map(std::mem::take);
    list.with_context(|| format!("the reply has no list of {key}"))
}
