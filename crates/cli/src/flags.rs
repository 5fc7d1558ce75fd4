//! The flags that several commands share.

use std::path::PathBuf;

use kibitzer::{
    Engine, Evaluation,
    nnue::{Backend, Layout, Loader},
};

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

    /// Evaluate with the hand-written evaluation (the default)
    #[arg(long, conflicts_with = "net")]
    pub classical: bool,

    /// The SIMD back end: auto, scalar, avx2, neon and so on. All give the same results
    #[arg(long, value_name = "NAME", default_value = "auto")]
    pub simd: Backend,
}

impl EvaluationFlags {
    pub fn load(&self) -> anyhow::Result<Evaluation> {
        let Some(path) = &self.net else { return Ok(Evaluation::Classical) };
        let loader = Loader::new().backend(self.simd);
        Ok(self.layout.map_or(loader, |layout| loader.layout(layout)).open(path)?.into())
    }

    pub fn engine(&self) -> anyhow::Result<Engine> {
        self.load().map(Engine::with_evaluation)
    }
}
