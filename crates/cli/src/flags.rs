//! The flags that several commands share.

use std::path::PathBuf;

use anyhow::Context;
use kibitzer::{
    Analyser, Engine, Evaluation,
    nnue::{Backend, Layout, Loader},
    uci::Program,
};

/// The network that the program was built with, if any: see `build.rs`.
static EMBEDDED_NETWORK: Option<&[u8]> = include!(concat!(env!("OUT_DIR"), "/embedded_network.rs"));

/// What our own engine evaluates with.
#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Evaluation")]
pub struct EvaluationFlags {
    /// Evaluate with this NNUE network
    #[arg(long, value_name = "FILE")]
    pub net: Option<PathBuf>,

    /// The network's layout, for a file that does not say, such as bullet-128
    #[arg(long, value_name = "NAME", requires = "net")]
    pub layout: Option<Layout>,

    /// Evaluate with the hand-written evaluation (the default, unless a network is built in)
    #[arg(long, conflicts_with = "net")]
    pub classical: bool,

    /// The SIMD back end: auto, scalar, avx2, neon and so on. All give the same results
    #[arg(long, value_name = "NAME", default_value = "auto")]
    pub simd: Backend,
}

impl EvaluationFlags {
    pub fn load(&self) -> anyhow::Result<Evaluation> {
        Ok(match (&self.net, EMBEDDED_NETWORK) {
            (Some(path), _) => self.loader().open(path)?.into(),
            (None, Some(bytes)) if !self.classical => {
                self.loader().from_bytes(bytes).context("the built-in network")?.into()
            }
            (None, _) => Evaluation::Classical,
        })
    }

    pub fn loader(&self) -> Loader {
        let loader = Loader::new().backend(self.simd);
        self.layout.map_or(loader, |layout| loader.layout(layout))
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
        let set = |program: Program, (name, value): &(String, String)| program.option(name, value);
        let program = self.option.iter().fold(Program::new(path), set);
        Ok(Box::new(program.start().with_context(|| format!("--engine {}", path.display()))?))
    }
}

pub fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.trim().into(), value.trim().into()))
}
