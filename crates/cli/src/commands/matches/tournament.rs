//! `kibitzer tournament`: a round robin or a gauntlet.

use std::{
    env,
    ffi::OsString,
    fmt::Display,
    io::{self, Read},
    num::NonZeroUsize,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use kibitzer::{Engine, arena::Tournament};
use kibitzer_text::Decoded;
use toml::{Table, Value};

use super::{
    Format,
    openings::{Openings, files_of},
    players::Candidate,
    shared,
    stages::{Limits, NO_LIMIT, default_pairs},
};
use crate::outcome::{Outcome, usage};

#[derive(Parser)]
#[command(no_binary_name = true, args_override_self = true, after_help = EXAMPLES)]
pub struct Args {
    /// A TOML file with any of these flags as keys, and a [[player]] table for each player. Flags win
    #[arg(value_name = "FILE")]
    file: Option<PathBuf>,

    /// A player, as `match` takes a candidate: name=A,engine=PROGRAM,option.Threads=2,nodes=5000. May be repeated
    #[arg(long, value_name = "KEY=VALUE,…")]
    player: Vec<String>,

    /// Play a gauntlet: the first N players meet all the others
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true, default_missing_value = "1")]
    gauntlet: Option<NonZeroUsize>,

    /// The pairs of each pairing [default: 100]
    #[arg(long, value_name = "N", value_parser = kibitzer_text::count::<u64>)]
    pairs: Option<u64>,

    /// The table size of each player, in each job
    #[arg(long, value_name = "MIB", default_value_t = Engine::DEFAULT_HASH_MIB)]
    hash: usize,

    /// The form of the results
    #[arg(long, default_value = "text")]
    format: Format,

    #[command(flatten)]
    limits: Limits,

    #[command(flatten)]
    openings: Openings,

    #[command(flatten)]
    shared: shared::Flags,
}

const EXAMPLES: &str = "Examples:
  kibitzer tournament --player name=Built-in --player classical --player engine=stockfish --nodes 5000
  kibitzer tournament players.toml --gauntlet --pgn games.pgn --resume";

const LARGEST_FILE: usize = 1 << 20;

/// One of a group on the command line replaces all of that group in the file.
const RIVALS: [&[&str]; 2] =
    [&["--tc", "--nodes", "--depth", "--movetime"], &["--resume", "--overwrite"]];

/// One player's keys, read as flags.
#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct Entrant {
    #[arg(long)]
    hash: Option<usize>,
    #[command(flatten)]
    player: Candidate,
    #[command(flatten)]
    limits: Limits,
}

impl Args {
    pub fn run(self) -> Result<Outcome> {
        let Some(path) = &self.file else { return self.play(Vec::new()) };
        let (flags, players) = read_file(path).with_context(|| path.display().to_string())?;
        let typed = Vec::from_iter(env::args_os().skip(2));
        let is_among =
            |word: &str, rivals: &[&str]| rivals.contains(&word.split('=').next().unwrap_or(word));
        let gives_way = |flag: &String| {
            let mut groups = RIVALS.iter().filter(|rivals| is_among(flag, rivals));
            groups.any(|rivals| typed.iter().any(|word| is_among(&word.to_string_lossy(), rivals)))
        };
        let words = flags
            .into_iter()
            .filter(|flag| !gives_way(flag))
            .map(OsString::from)
            .chain(typed.clone());
        parse::<Self>(words).with_context(|| path.display().to_string())?.play(players)
    }

    fn play(&self, mut keys: Vec<Vec<String>>) -> Result<Outcome> {
        keys.extend(self.player.iter().map(|player| player.split(',').map(flag_of_key).collect()));
        let entrant =
            |(number, keys)| parse::<Entrant>(keys).with_context(|| format!("player {number}"));
        let entrants = (1..).zip(keys).map(entrant).collect::<Result<Vec<_>>>()?;
        let choices = Vec::from_iter(
            entrants.iter().map(|it| it.player.choice(it.hash.unwrap_or(self.hash))),
        );
        let inputs = self.openings.book.iter().flat_map(files_of).chain(self.file.clone());
        let (setup, claimed) = self.shared.setup(&choices, inputs.collect(), None)?;

        let mut players = Vec::new();
        for (number, (entrant, choice)) in (1..).zip(entrants.iter().zip(choices)) {
            let control = entrant
                .limits
                .control()
                .or(self.limits.control())
                .ok_or_else(|| usage(NO_LIMIT))?;
            players
                .push((choice.load(&setup).with_context(|| format!("player {number}"))?, control));
        }
        let conditions =
            self.shared.conditions(&setup, players.iter().any(|it| it.1.is_timed()))?;
        let book = self.openings.load(self.openings.book.as_deref(), 0)?;
        let pairs = self.pairs.unwrap_or(default_pairs(&book));
        let tournament =
            Tournament::new(players, self.gauntlet.map(usize::from), book, pairs, conditions)
                .map_err(usage)?;

        let mut files = claimed.start(&tournament, self.shared.quiet)?;
        let table = tournament.run(files.journal.take().as_mut(), |contest, pair, standing| {
            let [first, second] = contest.players().each_ref().map(|it| it.name());
            files.record(contest, pair, || {
                format!("{first} - {second}  {}", contest.progress_text(pair, standing))
            })
        })?;
        files.finish(&match self.format {
            Format::Text => table.to_string(),
            Format::Json => format!("{}\n", table.to_json()),
        })
    }
}

/// Of clap's message, only the part that is not about a command line.
fn parse<T: Parser>(words: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> Result<T> {
    T::try_parse_from(words).map_err(|error| {
        let message = error.to_string();
        usage(
            message
                .trim_start_matches("error: ")
                .split("\n\n")
                .next()
                .unwrap_or_default()
                .to_owned(),
        )
    })
}

/// `nodes=5` is `--nodes=5`, and `option.Hash=1` is `--option=Hash=1`.
fn flag_of_key(key: &str) -> String {
    let key = key.trim_start();
    match key.split_once('.').filter(|(group, _)| !group.contains('=')) {
        Some((group, rest)) => format!("--{group}={rest}"),
        None => format!("--{key}"),
    }
}

/// The flags of the whole tournament, and those of each player.
fn read_file(path: &Path) -> Result<(Vec<String>, Vec<Vec<String>>)> {
    let mut bytes = Vec::new();
    kibitzer_text::open(path)?.take(LARGEST_FILE as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= LARGEST_FILE, "a tournament's file may hold at most 1 MiB");
    let mut table: Table = io::read_to_string(Decoded::new(&bytes[..], None))?.parse()?;
    let players: Vec<Table> =
        table.remove("player").map_or(Ok(Vec::new()), Value::try_into).context("player")?;
    Ok((flags_of(&table), players.iter().map(flags_of).collect()))
}

/// Keys become flags, so that clap checks them as it does a command line, and none is declared twice.
fn flags_of(table: &Table) -> Vec<String> {
    let of_key = |(key, value): (&String, &Value)| {
        let flag = format!("--{}", key.replace('_', "-"));
        match value {
            Value::Boolean(is_set) => Vec::from_iter(is_set.then_some(flag)),
            value => with_values(&flag, value),
        }
    };
    table.iter().flat_map(of_key).collect()
}

/// A list repeats its flag, and a table gives it `NAME=VALUE` for each entry.
fn with_values(flag: &str, value: &Value) -> Vec<String> {
    let of_entry = |(name, value)| with_values(&format!("{flag}={name}"), value);
    let word: &dyn Display = match value {
        Value::Array(values) => {
            return values.iter().flat_map(|it| with_values(flag, it)).collect();
        }
        Value::Table(entries) => return entries.iter().flat_map(of_entry).collect(),
        Value::String(text) => text,
        Value::Integer(number) => number,
        Value::Float(number) => number,
        Value::Boolean(is_set) => is_set,
        Value::Datetime(time) => time,
    };
    vec![format!("{flag}={word}")]
}
