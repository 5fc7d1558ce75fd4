//! The flags that several commands share.

use std::{fs::File, path::PathBuf};

use anyhow::Context;
use kibitzer::{
    Analyser, Engine, Evaluation,
    nnue::{Backend, Layout, Loader, NetworkId},
    uci::Program,
};

/// The name of the evaluation that has no network.
pub const CLASSICAL: &str = "classical";

/// The default network, unless the program was built with another: see `build.rs`.
fn built_in() -> &'static [u8] {
    static OTHER: Option<&[u8]> = include!(concat!(env!("OUT_DIR"), "/embedded_network.rs"));
    OTHER.unwrap_or(kibitzer::net::BYTES)
}

/// What our own engine evaluates with.
#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Evaluation")]
pub struct EvaluationFlags {
    /// Evaluate with this NNUE network, not the built-in one
    #[arg(long, value_name = "FILE")]
    pub net: Option<PathBuf>,

    /// The network's layout, for a file that does not say, such as bullet-128
    #[arg(long, value_name = "NAME", requires = "net")]
    pub layout: Option<Layout>,

    /// Evaluate with the hand-written evaluation
    #[arg(long, conflicts_with = "net")]
    pub classical: bool,

    /// The SIMD back end: auto, scalar, avx2, neon and so on. All give the same results
    #[arg(long, value_name = "NAME", default_value = "auto")]
    pub simd: Backend,
}

impl EvaluationFlags {
    pub fn load(&self) -> anyhow::Result<Evaluation> {
        Ok(match &self.net {
            Some(path) => self.loader().open(path)?.into(),
            None if self.classical => Evaluation::Classical,
            None => self.loader().from_bytes(built_in()).context("the built-in network")?.into(),
        })
    }

    /// Names what [`load`](Self::load) gave.
    pub fn name(&self, loaded: &Evaluation) -> anyhow::Result<String> {
        // A pipe cannot be read again.
        let id = match &self.net {
            None => loaded.network().map(|_| NetworkId::of_bytes(built_in())),
            Some(path) if !path.is_file() => None,
            Some(path) => Some(File::open(path).and_then(NetworkId::of_reader).context("--net")?),
        };
        Ok(loaded.name(id))
    }

    pub fn loader(&self) -> Loader {
        let loader = Loader::new().with_backend(self.simd);
        self.layout.map_or(loader, |layout| loader.with_layout(layout))
    }

    pub fn engine(&self) -> anyhow::Result<Engine> {
        self.load().map(Engine::with_evaluation)
    }
}

/// An outside engine to use in place of our own.
#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Outside engine")]
pub struct OutsideFlags {
    /// Search with this UCI engine
    #[arg(long, value_name = "PROGRAM", conflicts_with_all = ["net", "classical", "simd"])]
    pub engine: Option<PathBuf>,

    /// Set one of its options. May be repeated
    #[arg(long, value_name = "NAME=VALUE", requires = "engine", value_parser = name_and_value)]
    pub option: Vec<(String, String)>,
}

impl OutsideFlags {
    /// The outside engine if there is one, or else our own.
    pub fn analyser(&self, own: &EvaluationFlags) -> anyhow::Result<Box<dyn Analyser>> {
        let Some(path) = &self.engine else { return Ok(Box::new(own.engine()?)) };
        let set =
            |program: Program, (name, value): &(String, String)| program.with_option(name, value);
        let program = self.option.iter().fold(Program::new(path), set);
        Ok(Box::new(program.start().with_context(|| format!("--engine {}", path.display()))?))
    }
}

/// The number of threads: as asked, or else one for each core.
pub fn jobs_or_cores(jobs: Option<u16>) -> usize {
    jobs.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from)
}

/// A positive number, which may end in k, M or G.
pub fn count(text: &str) -> Result<u64, &'static str> {
    let digits = text.trim_end_matches(char::is_alphabetic);
    let factor = match &text[digits.len()..] {
        "" => 1,
        "k" | "K" => 1000,
        "M" => 1_000_000,
        "G" => 1_000_000_000,
        _ => 0,
    };
    let count = digits.parse::<u64>().ok().and_then(|number| number.checked_mul(factor));
    count.filter(|&count| count > 0).ok_or("expected a positive whole number, such as 5000 or 20M")
}

pub fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.trim().into(), value.trim().into()))
}
