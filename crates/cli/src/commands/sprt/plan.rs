use std::{
    fs, io,
    num::NonZeroU32,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, ensure};
use kibitzer::sprt::{
    Sprt,
    plan::{Forecast, Plan, Simulation, Stage, Totals},
};

use super::{ErrorRates, Format, ModelName, numbers, plot, table};
use crate::{outcome::usage, output::Output};

/// Bounds and strengths are in nElo. A flag that takes a list has a value for each stage; its last
/// value stands for any later stage.
#[derive(clap::Args)]
pub struct Args {
    /// The strength under H0, in nElo, for each stage
    #[arg(
        long,
        value_name = "NELO,…",
        default_value = "0",
        value_delimiter = ',',
        allow_hyphen_values = true
    )]
    elo0: Vec<f64>,

    /// The strength under H1, in nElo, for each stage
    #[arg(
        long,
        value_name = "NELO,…",
        default_value = "5",
        value_delimiter = ',',
        allow_hyphen_values = true
    )]
    elo1: Vec<f64>,

    #[command(flatten)]
    rates: ErrorRates,

    /// The cap of each stage, in pairs. With a cap, the test is simulated
    #[arg(long, visible_alias = "cap", value_name = "N,…", value_delimiter = ',')]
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

    /// Write the result here instead of to standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

/// One plan's forecasts, by true strength.
pub struct Curve {
    pub plan: Plan,
    pub points: Vec<(f64, Forecast)>,
}

impl Curve {
    fn new(plan: &Plan, strengths: &[f64]) -> Result<Self> {
        let point = |&nelo: &f64| Ok((nelo, plan.forecast(nelo).map_err(usage)?));
        Ok(Self { plan: plan.clone(), points: strengths.iter().map(point).collect::<Result<_>>()? })
    }
}

impl Args {
    pub fn run(self) -> Result<()> {
        let mut plans = vec![self.plan(&self.elo0, &self.elo1)?];
        for &(elo0, elo1) in &self.compare {
            plans.push(self.plan(&[elo0], &[elo1])?);
        }
        if let Some(path) = &self.mix {
            let totals = mix(path, &plans).with_context(|| path.display().to_string())?;
            return self.write(&table::totals(&plans, &totals, self.format));
        }

        let curves = |strengths: &[f64]| {
            plans.iter().map(|plan| Curve::new(plan, strengths)).collect::<Result<Vec<_>>>()
        };
        let around_bounds = |tenths: &[i32]| around(&plans[0].stages()[0].sprt, tenths);
        let strengths = match self.true_elo.as_slice() {
            [] => around_bounds(&[-10, 0, 2, 4, 5, 6, 8, 10, 16]),
            given => given.to_vec(),
        };
        let rows = curves(&strengths)?;
        if let Some(path) = &self.plot {
            let svg = match self.true_elo.len() {
                2.. => plot::svg(&rows)?,
                _ => plot::svg(&curves(&around_bounds(&Vec::from_iter(-10..=20)))?)?,
            };
            fs::write(path, svg).with_context(|| path.display().to_string())?;
        }
        self.write(&table::forecasts(&rows, self.format))
    }

    fn write(&self, text: &str) -> Result<()> {
        let spared = [&self.mix, &self.plot].into_iter().filter_map(Option::as_deref);
        Output::create(self.output.as_deref(), spared)?.write(text)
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

fn parse_bounds(text: &str) -> Result<(f64, f64), String> {
    match numbers(text)?[..] {
        [elo0, elo1] => Ok((elo0, elo1)),
        _ => Err("two bounds are needed, such as 0,4".into()),
    }
}

/// Strengths at so many tenths of the way from `elo0` to `elo1`.
fn around(test: &Sprt, tenths: &[i32]) -> Vec<f64> {
    let strength = |&tenths: &i32| {
        let nelo = test.elo0() + (test.elo1() - test.elo0()) * f64::from(tenths) / 10.0;
        (nelo * 1e6).round() / 1e6 + 0.0
    };
    tenths.iter().map(strength).filter(|nelo| nelo.abs() <= Sprt::MAX_ELO).collect()
}

fn mix(path: &Path, plans: &[Plan]) -> Result<Vec<Totals>> {
    let text = if path == Path::new("-") {
        kibitzer_text::read_to_string(io::stdin())?
    } else {
        kibitzer_text::read_to_string(fs::File::open(path)?)?
    };
    let mut forecasts = vec![Vec::new(); plans.len()];
    for (number, line) in (1..).zip(text.lines()) {
        let at_line = |error: String| anyhow!("line {number}: {error}");
        let strengths: Vec<f64> =
            numbers(line.split('#').next().unwrap_or_default()).map_err(at_line)?;
        if strengths.is_empty() {
            continue;
        }
        for (plan, forecasts) in plans.iter().zip(&mut forecasts) {
            forecasts.push(
                plan.forecast_by_stage(&strengths).map_err(|error| at_line(error.to_string()))?,
            );
        }
    }
    ensure!(!forecasts[0].is_empty(), "there are no candidates");
    Ok(forecasts.iter().map(|forecasts| forecasts.iter().collect()).collect())
}
