//! The one-ply player as a UCI engine.

use std::{io, process::ExitCode};

use clap::ValueEnum;
use kibitzer_board::History;
use kibitzer_eval::{Evaluator, Limits, SearchResult};
use kibitzer_gnn::OnePly;
use kibitzer_uci::{Engine, EngineError, OptionKind, OptionSpec, OptionValue, Reporter, serve};

use crate::flags::{EvaluationFlags, Kind, WeightsFlag};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    evaluation: EvaluationFlags,
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let player = OnePly::new(self.evaluation.load()?);
        serve(&mut Player { flags: self.evaluation, player }, io::stdin(), io::stdout())?;
        Ok(ExitCode::SUCCESS)
    }
}

struct Player {
    flags: EvaluationFlags,
    player: OnePly<Box<dyn Evaluator>>,
}

fn name_of(kind: &Kind) -> String {
    kind.to_possible_value().expect("no kind is hidden").get_name().to_owned()
}

impl Engine for Player {
    fn name(&self) -> String {
        concat!("Kibitzer GNN ", env!("CARGO_PKG_VERSION")).into()
    }

    fn author(&self) -> String {
        "the Kibitzer project".into()
    }

    fn options(&self) -> Vec<OptionSpec> {
        let choices = Kind::value_variants().iter().map(name_of).collect();
        let kind = OptionKind::Combo { default: name_of(&self.flags.evaluation), choices };
        let file = self.flags.weights.weights.clone().unwrap_or_default();
        vec![
            OptionSpec { name: "Evaluation".into(), kind },
            OptionSpec::string("WeightsFile", &file.to_string_lossy()),
            OptionSpec::spin("MultiPV", 1, 1..=256),
            OptionSpec::check("UCI_Chess960", false),
            OptionSpec::check("UCI_ShowWDL", false),
        ]
    }

    fn set_option(&mut self, name: &str, value: &OptionValue) -> Result<Vec<String>, EngineError> {
        let (evaluation, weights) = match (name, value) {
            ("Evaluation", OptionValue::Text(name)) => {
                (Kind::from_str(name, true)?, self.flags.weights.weights.clone())
            }
            ("WeightsFile", OptionValue::Text(path)) => {
                (self.flags.evaluation, (!path.is_empty()).then(|| path.into()))
            }
            _ => return Ok(Vec::new()),
        };
        let flags = EvaluationFlags { evaluation, weights: WeightsFlag { weights } };
        *self = Self { player: OnePly::new(flags.load()?), flags };
        Ok(Vec::new())
    }

    fn search(
        &mut self,
        history: &History,
        limits: &Limits,
        _: &mut Reporter<'_>,
    ) -> Result<SearchResult, EngineError> {
        Ok(self.player.choose(history, limits))
    }
}
