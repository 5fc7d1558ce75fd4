//! The one way to choose an engine, whether it analyses, labels, plays or referees.

use std::{ffi::OsString, iter, path::PathBuf};

use anyhow::{Context, Result};
use kibitzer::{Analyser, uci::Program};

use crate::flags::{EvaluationFlags, name_and_value};

/// Our own engine with some evaluation, or an outside one.
#[derive(clap::Args, Clone, Default)]
pub struct EngineChoice {
    #[command(flatten)]
    pub evaluation: EvaluationFlags,

    #[command(flatten)]
    pub outside: OutsideFlags,
}

/// An outside engine to use in place of our own.
#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Outside engine")]
pub struct OutsideFlags {
    /// Search with this UCI engine
    #[arg(long, value_name = "PROGRAM", conflicts_with_all = ["net", "classical", "simd", "syzygy"])]
    pub engine: Option<PathBuf>,

    /// Set one of its options. May be repeated
    #[arg(long, value_name = "NAME=VALUE", requires = "engine", value_parser = name_and_value)]
    pub option: Vec<(String, String)>,

    /// Send it an option that it does not declare. May be repeated
    #[arg(long, value_name = "NAME=VALUE", requires = "engine", value_parser = name_and_value)]
    pub hidden_option: Vec<(String, String)>,

    /// An argument for its command line. May be repeated
    #[arg(long, value_name = "TEXT", requires = "engine", allow_hyphen_values = true)]
    pub engine_arg: Vec<OsString>,
}

impl EngineChoice {
    pub fn is_outside(&self) -> bool {
        self.outside.engine.is_some()
    }

    /// The outside engine, if there is one, ready to start.
    pub fn program(&self) -> Option<Program> {
        let OutsideFlags { engine, option, hidden_option, engine_arg } = &self.outside;
        let mut program =
            engine_arg.iter().fold(Program::new(engine.as_ref()?), Program::with_argument);
        for (name, value) in option {
            program = program.with_option(name, value);
        }
        for (name, value) in hidden_option {
            program = program.with_hidden_option(name, value);
        }
        Some(program)
    }

    /// The outside engine if there is one, or else our own.
    pub fn analyser(&self) -> Result<Box<dyn Analyser>> {
        Ok(match self.program().zip(self.outside.engine.as_ref()) {
            Some((program, path)) => {
                Box::new(program.start().with_context(|| format!("--engine {}", path.display()))?)
            }
            None => Box::new(self.evaluation.engine()?),
        })
    }

    /// The options, declared or not.
    pub fn options(&self) -> impl Iterator<Item = &(String, String)> {
        self.outside.option.iter().chain(&self.outside.hidden_option)
    }

    /// The outside engine's arguments, as text.
    pub fn arguments(&self) -> impl Iterator<Item = String> {
        self.outside.engine_arg.iter().map(|argument| argument.display().to_string())
    }

    /// All that the engine is given, each with a name of its own. The declared options come first.
    pub fn settings(&self) -> Vec<(String, String)> {
        let names = iter::once("argument".into()).chain((2..).map(|nth| format!("argument {nth}")));
        self.options().cloned().chain(names.zip(self.arguments())).collect()
    }

    /// The outside engine's file. A bare name is looked for in `PATH`.
    pub fn program_file(&self) -> Option<PathBuf> {
        which::which(self.outside.engine.as_ref()?).ok()
    }

    /// The files that the engine is made of. Any option or argument may name one.
    pub fn files(&self) -> Vec<PathBuf> {
        let named = self.settings().into_iter().map(|(_, value)| PathBuf::from(value));
        let all = self.program_file().into_iter().chain(self.evaluation.net.clone()).chain(named);
        all.filter(|path| path.is_file()).collect()
    }
}
