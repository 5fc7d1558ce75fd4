//! A player's games from Lichess or Chess.com, in a temporary file that is read as any other.

mod chess_com;
mod client;
mod collection;
mod lichess;

use std::{
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use anyhow::{Result, anyhow, bail};
use kibitzer_batch::{Date, Filter};
use tempfile::TempDir;

use crate::{
    http,
    outcome::{Outcome, warn, with_causes},
};
use client::Client;
use collection::Collection;

const USUAL_GAMES: u64 = 100;

/// Whose games to fetch. The command also has `files` and the flags for reading.
#[derive(clap::Args)]
#[command(next_help_heading = "A player's games")]
#[command(group = clap::ArgGroup::new("site").conflicts_with_all(["files", "encoding", "language"]))]
pub struct OnlineFlags {
    /// In place of files, fetch this player's latest games from Lichess: 100, unless --games is given
    #[arg(long, value_name = "NAME", group = "site", value_parser = user_name)]
    lichess: Option<String>,

    /// The same from Chess.com
    #[arg(long, value_name = "NAME", group = "site", value_parser = user_name)]
    chess_com: Option<String>,

    /// Ask this server, not the site's own
    #[arg(long, value_name = "URL", requires = "site", conflicts_with = "files", value_parser = http::url)]
    from: Option<String>,

    /// How the site can reach you, such as an e-mail address. Chess.com may ask for it
    #[arg(long, value_name = "TEXT", requires = "site", conflicts_with = "files")]
    contact: Option<String>,
}

/// Only such names exist, and none of them can change the address that it is part of.
fn user_name(text: &str) -> Result<String, &'static str> {
    let fits = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-');
    let is_name = (1..=50).contains(&text.len()) && text.chars().all(fits);
    is_name.then(|| text.into()).ok_or("a user name has only letters, digits, _ and -")
}

/// Games that were fetched, the latest first. The file lasts as long as this.
pub struct Fetched {
    pub path: PathBuf,
    is_whole: bool,
    _folder: TempDir,
}

impl Fetched {
    /// How a command ends that has used these games, if any.
    pub fn outcome(fetched: Option<Self>, otherwise: Outcome) -> Outcome {
        if fetched.is_some_and(|it| !it.is_whole) { Outcome::Incomplete } else { otherwise }
    }
}

impl OnlineFlags {
    /// The latest games that pass a filter; `None` if no player is named. A part of them will do,
    /// unless it would take the place of a file at `output`.
    pub fn fetch(
        &self,
        filter: &Filter,
        games: Option<u64>,
        output: &Path,
    ) -> Result<Option<Fetched>> {
        let (site, address, name, collect): (_, _, _, fn(&_, &_, &mut _) -> _) =
            match (&self.lichess, &self.chess_com) {
                (Some(name), _) => ("Lichess", lichess::ADDRESS, name, lichess::collect),
                (_, Some(name)) => ("Chess.com", chess_com::ADDRESS, name, chess_com::collect),
                _ => return Ok(None),
            };
        let client = Client::new(self.from.as_deref().unwrap_or(address), self.contact.as_deref())?;
        let folder = tempfile::tempdir()?;
        let path = folder.path().join(format!("{name}.pgn"));
        let mut collection = Collection::create(&path, filter, games.unwrap_or(USUAL_GAMES))?;
        let ended: Result<()> = collect(&client, name.as_str(), &mut collection);

        let (kept, is_whole) = (collection.kept(), ended.is_ok());
        let failure = format!("cannot fetch the games of {name} from {site}");
        match ended {
            Ok(()) if kept > 0 => {}
            Ok(()) if *filter != Filter::default() => {
                bail!("no game of {name} on {site} meets the conditions")
            }
            Ok(()) => bail!("{name} has no games of chess on {site}"),
            Err(error) if kept > 0 && !output.is_file() => {
                warn(format_args!("{}; going on with the latest {kept}", with_causes(&*error)));
            }
            Err(error) => {
                return Err(match error.downcast_ref() {
                    Some(ureq::Error::StatusCode(404)) if collection.met() == 0 => {
                        anyhow!("{site} has no player {name}")
                    }
                    Some(ureq::Error::StatusCode(403)) if self.contact.is_none() => {
                        anyhow!("{failure}: it refuses, and may want --contact")
                    }
                    _ => error.context(failure),
                });
            }
        }
        Ok(Some(Fetched { path, is_whole, _folder: folder }))
    }
}

/// The time since 1970 of a date such as `2024.05.31`, at a time of day in UTC.
fn moment(date: &str, time: &str) -> Option<Duration> {
    let text = format!("{} {time}", date.replace('.', "-"));
    humantime::parse_rfc3339_weak(&text).ok()?.duration_since(SystemTime::UNIX_EPOCH).ok()
}

fn start_of(date: Date) -> Option<Duration> {
    let [year, month, day] = *date.days().start();
    moment(&format!("{year}-{month:02}-{day:02}"), "00:00:00")
}

fn end_of(date: Date) -> Option<Duration> {
    let [year, month, last] = *date.days().end();
    (1..=last).rev().find_map(|day| moment(&format!("{year}-{month:02}-{day:02}"), "23:59:59.999"))
}
