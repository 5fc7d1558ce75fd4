//! The flags that several commands share.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use kibitzer_eval::{Classical, Evaluator};
use kibitzer_gnn::{Device, GraphEvaluator, Material, Weights};

#[derive(clap::Args)]
pub struct WeightsFlag {
    /// Give the graph network this safetensors file, not the built-in weights
    #[arg(long, value_name = "FILE")]
    pub weights: Option<PathBuf>,
}

impl WeightsFlag {
    pub fn load(&self) -> Result<GraphEvaluator> {
        let weights = self.weights.as_ref().map(Weights::open).transpose()?;
        Ok(GraphEvaluator::new(&weights.unwrap_or_default()))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Kind {
    /// The graph network
    Graph,
    /// A count of material
    Material,
    /// Kibitzer's hand-written evaluation
    Classical,
    /// Kibitzer's default NNUE network
    Network,
}

#[derive(clap::Args)]
pub struct EvaluationFlags {
    /// What to evaluate with. The others are there to compare the graph network with
    #[arg(long, value_name = "NAME", default_value = "graph")]
    pub evaluation: Kind,

    #[command(flatten)]
    pub weights: WeightsFlag,
}

impl EvaluationFlags {
    pub fn load(&self) -> Result<Box<dyn Evaluator>> {
        Ok(match self.evaluation {
            Kind::Graph => Box::new(self.weights.load()?),
            Kind::Material => Box::new(Material),
            Kind::Classical => Box::new(Classical),
            Kind::Network => Box::new(kibitzer::Evaluation::default().evaluator()),
        })
    }
}

#[derive(clap::Args)]
pub struct JobsFlag {
    /// Threads. The result is the same for any number [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl JobsFlag {
    pub fn count(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.jobs.map_or_else(cores, usize::from)
    }
}

#[derive(clap::Args)]
pub struct DeviceFlags {
    #[command(flatten)]
    jobs: JobsFlag,

    /// Compute on this GPU, from 0. It needs a build with the `cuda` feature
    #[arg(long, value_name = "N")]
    cuda: Option<usize>,
}

impl DeviceFlags {
    pub fn open(&self) -> Result<Device> {
        // Once glibc has seen so large a block freed, it keeps the tensors' memory between steps.
        // Getting it from the system again took a third of the time.
        drop(std::hint::black_box(Vec::<u8>::with_capacity(31 << 20)));
        rayon::ThreadPoolBuilder::new().num_threads(self.jobs.count()).build_global()?;
        let can = self.cuda.is_none() || cfg!(feature = "cuda");
        ensure!(can, "--cuda needs a build with the `cuda` feature");
        Ok(self.cuda.map_or(Ok(Device::Cpu), Device::new_cuda)?)
    }
}

pub fn progress_bar(positions: u64) -> indicatif::ProgressBar {
    let template = "{wide_bar} {human_pos}/{human_len} positions, {eta} left";
    let style = indicatif::ProgressStyle::with_template(template).expect("the template is valid");
    indicatif::ProgressBar::new(positions).with_style(style)
}
