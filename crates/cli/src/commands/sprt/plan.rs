use std::{
    num::NonZeroU32,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use kibitzer_sprt::{
    parse_numbers,
    plan::{Mix, Plan, Simulation, Stage},
    report,
};

use super::{ErrorRates, Format, ModelName};
use crate::{
    outcome::usage,
    output::{Output, OutputFlags, check_distinct},
};

/// Bounds and strengths are in nElo. A flag that takes a list has a value for each stage; its last
/// value stands for any later stage.
#[derive(clap::Args)]
pub struct Args {
    /// The strength under H0, in nElo, for each stage
    #[arg(long, value_name = "NELO,…", default_value = "0", value_delimiter = ',')]
    #[arg(allow_hyphen_values = true)]
    elo0: Vec<f64>,

    /// The strength under H1, in nElo, for each stage
    #[arg(long, value_name = "NELO,…", default_value = "5", value_delimiter = ',')]
    #[arg(allow_hyphen_values = true)]
    elo1: Vec<f64>,

    #[command(flatten)]
    rates: ErrorRates,

    /// The cap of each stage, in pairs. With a cap, the test is simulated
    #[arg(long, visible_alias = "cap", value_name = "N,…", value_delimiter = ',')]
    #[arg(value_parser = kibitzer_text::count::<u64>)]
    max_pairs: Vec<u64>,

    /// The throughput of each stage
    #[arg(long, value_name = "N,…", value_delimiter = ',')]
    games_per_hour: Vec<f64>,

    /// The number of stages [default: as many as the longest list has values]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    stages: Option<u8>,

    /// Also plan with these bounds in every stage. May be repeated
    #[arg(long, value_name = "ELO0,ELO1", value_parser = parse_bounds, allow_hyphen_values = true)]
    compare: Vec<(f64, f64)>,

    /// The candidate's true strengths, a row for each [default: a range around the bounds]
    #[arg(long, value_name = "NELO,…", value_delimiter = ',', allow_hyphen_values = true)]
    true_elo: Vec<f64>,

    /// Give totals for the candidates in a file: a line each, with the true nElo in each stage
    #[arg(long, value_name = "FILE", conflicts_with_all = ["true_elo", "plot"])]
    mix: Option<PathBuf>,

    /// Simulated tests per stage and strength
    #[arg(long, value_name = "N", default_value_t = Simulation::default().runs)]
    runs: NonZeroU32,

    /// The seed of the simulation
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Also draw the forecasts as SVG
    #[arg(long, visible_alias = "svg", value_name = "FILE")]
    plot: Option<PathBuf>,

    /// The form of the result. JSON is an object per row, one to a line
    #[arg(long, default_value = "text")]
    format: Format,

    #[command(flatten)]
    output: OutputFlags,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let mut plans = vec![self.plan(&self.elo0, &self.elo1)?];
        for &(elo0, elo1) in &self.compare {
            plans.push(self.plan(&[elo0], &[elo1])?);
        }
        check_distinct(self.plot.as_deref().into_iter().chain([&*self.output.path]))?;
        let open = |path| self.output.existing.open(path, &self.mix);
        let (output, plot) =
            (open(&self.output.path)?, self.plot.as_deref().map(open).transpose()?);
        let text = match &self.mix {
            Some(path) => self.totals(path, &plans).with_context(|| path.display().to_string())?,
            None => self.forecasts(&plans, plot)?,
        };
        Ok(output.finish_with(text)?)
    }

    fn totals(&self, path: &Path, plans: &[Plan]) -> Result<String> {
        let mix: Mix = kibitzer_text::read_to_string(kibitzer_text::open(path)?)?.parse()?;
        let totals = plans.iter().map(|plan| Ok((plan, mix.totals(plan)?)));
        let totals = totals.collect::<Result<Vec<_>>>()?;
        Ok(match self.format {
            Format::Text => report::totals_table(&totals),
            Format::Json => report::totals_json(&totals),
        })
    }

    fn forecasts(&self, plans: &[Plan], plot: Option<Output>) -> Result<String> {
        let curves = |strengths: &[f64]| -> Result<Vec<_>> {
            plans.iter().map(|plan| plan.curve(strengths).map_err(usage)).collect()
        };
        let rows = match &self.true_elo[..] {
            [] => curves(&plans[0].table_strengths())?,
            given => curves(given)?,
        };
        if let Some(plot) = plot {
            let svg = match self.true_elo.len() {
                2.. => report::forecasts_svg(&rows)?,
                _ => report::forecasts_svg(&curves(&plans[0].plot_strengths())?)?,
            };
            plot.finish_with(svg)?;
        }
        Ok(match self.format {
            Format::Text => report::forecasts_table(&rows),
            Format::Json => report::forecasts_json(&rows),
        })
    }

    fn plan(&self, elo0: &[f64], elo1: &[f64]) -> Result<Plan> {
        fn at<T: Copy>(values: &[T], stage: usize) -> Option<T> {
            values.get(stage).or(values.last()).copied()
        }
        let lengths =
            [self.elo0.len(), self.elo1.len(), self.max_pairs.len(), self.games_per_hour.len()];
        let longest = lengths.into_iter().fold(1, usize::max);
        let count = self.stages.map_or(longest, usize::from);
        ensure!(
            longest <= count,
            usage(format!("a list has {longest} values, but --stages is {count}"))
        );
        let stage = |index| {
            let [elo0, elo1] = [elo0, elo1].map(|bounds| at(bounds, index).unwrap_or_default());
            Ok(Stage {
                sprt: self.rates.test(ModelName::Normalized, elo0, elo1)?,
                max_pairs: at(&self.max_pairs, index),
                games_per_hour: at(&self.games_per_hour, index),
            })
        };
        let plan = Plan::new((0..count).map(stage).collect::<Result<Vec<_>>>()?).map_err(usage)?;
        Ok(plan.with_simulation(Simulation { runs: self.runs, seed: self.seed }))
    }
}

fn parse_bounds(text: &str) -> Result<(f64, f64)> {
    let [elo0, elo1] = parse_numbers(text)?[..] else {
        bail!("two bounds are needed, such as 0,4")
    };
    Ok((elo0, elo1))
}
