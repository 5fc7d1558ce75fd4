//! Lichess streams PGN, the latest game first.

use std::{
    io::{BufRead, BufReader, Read},
    time::Duration,
};

use anyhow::{Context, Result, ensure};

use super::{
    client::{Client, Setback, patiently},
    collection::Collection,
    end_of, moment, start_of,
};

pub const ADDRESS: &str = "https://lichess.org";

/// No more is read of one game.
const GAME_BYTES: u64 = 4 << 20;
/// The fewest games to ask for after the first request, of which some were not wanted.
const LATER_GAMES: u64 = 100;

pub fn collect(client: &Client, name: &str, games: &mut Collection) -> Result<()> {
    let since = games.filter.since.and_then(start_of);
    let mut until = games.filter.until.and_then(end_of);
    let mut request = || -> Result<bool> {
        let met = games.met();
        let most = games.missing().max(if met == 0 { 0 } else { LATER_GAMES });
        let mut address =
            format!("{}/api/games/user/{name}?max={most}&clocks=true", client.address);
        for (key, time) in [("since", since), ("until", until)] {
            address.extend(time.map(|time| format!("&{key}={}", time.as_millis())));
        }
        let body = client.get(&address, "application/x-chess-pgn")?;
        let mut stream = BufReader::new(body.into_reader());
        for _ in 0..most {
            let pgn = match next_game(&mut stream) {
                Ok(Some(pgn)) => pgn,
                Ok(None) => return Ok(false),
                // A request that got somewhere does not count as a failed try.
                Err(_) if games.met() > met => break,
                Err(error) => return Err(error),
            };
            games.add(&pgn)?;
            until = end_of_its_second(&pgn).or(until);
            if games.missing() == 0 {
                return Ok(false);
            }
        }
        Ok(games.met() > met)
    };
    // Each request goes on from the last whole game, and says whether there may be more.
    while patiently(&mut request)? {}
    Ok(())
}

/// The text up to a line of moves that ends in a result; `None` at the end of the stream.
fn next_game(stream: &mut impl BufRead) -> Result<Option<String>> {
    let (mut pgn, mut stream) = (String::new(), stream.take(GAME_BYTES));
    loop {
        let start = pgn.len();
        if stream.read_line(&mut pgn).context(Setback::Cut)? == 0 {
            ensure!(pgn.trim().is_empty(), Setback::Cut);
            return Ok(None);
        }
        let line = &pgn[start..];
        let last = line.split_whitespace().next_back();
        if !line.starts_with('[') && matches!(last, Some("1-0" | "0-1" | "1/2-1/2" | "*")) {
            return Ok(Some(pgn));
        }
    }
}

/// The tags give only the second in which a game began, and others may have begun in it too.
fn end_of_its_second(pgn: &str) -> Option<Duration> {
    let tag =
        |start: &str| pgn.lines().find_map(|line| line.strip_prefix(start)?.split('"').next());
    Some(moment(tag("[UTCDate \"")?, tag("[UTCTime \"")?)? + Duration::from_millis(999))
}
