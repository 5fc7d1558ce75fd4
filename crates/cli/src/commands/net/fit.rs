//! `kibitzer net fit`: a network's curve, from games that Lichess has analysed.

use std::{fs::File, io::Write, path::PathBuf};

use anyhow::{Context, Result, ensure};
use kibitzer::{Budget, Engine, Settings, eval::Curve, nnue::Loader};
use kibitzer_pgn::Reader;
use kibitzer_study::{Reference, Study};

use super::{name, open};
use crate::{
    commands::study::with_bar,
    flags::{count, network_file},
    output::OverwriteFlag,
};

#[derive(clap::Args)]
pub struct Args {
    /// The network
    #[arg(value_name = "IN", value_parser = network_file())]
    input: PathBuf,

    /// Where to write it with the curve
    #[arg(value_name = "OUT")]
    output: PathBuf,

    /// Games with [%eval] comments, as Lichess exports them. Some 200 will do
    #[arg(value_name = "PGN")]
    games: PathBuf,

    /// The mean nodes for each position
    #[arg(long, value_name = "N", default_value_t = 15_000, value_parser = count)]
    nodes: u64,

    #[command(flatten)]
    existing: OverwriteFlag,
}

impl Args {
    pub fn run(self, loader: &Loader) -> Result<()> {
        let mut output = self.existing.open(&self.output, [&self.games])?;
        let network = loader.from_reader(open(&self.input)?).with_context(|| name(&self.input))?;
        ensure!(
            network.layout().quantisation().is_none(),
            "a flat network's file cannot hold a curve"
        );
        let read = || {
            let pgn = Reader::new(kibitzer_text::decompressed(File::open(&self.games)?)?);
            anyhow::Ok(Reference::of_judged(pgn, usize::MAX)?)
        };
        let reference = read().with_context(|| self.games.display().to_string())?;

        let mut weights = network.to_builder();
        weights.set_curve(Curve::STRAIGHT);
        let study = with_bar(Study::new(Engine::with_evaluation(weights.clone().build())))?;
        let curve = study.fit(&reference, Settings::new(Budget::PerPosition(self.nodes)))?;
        weights.set_curve(curve);
        weights.build().export().write(&mut output)?;
        output.finish()?;
        Ok(writeln!(std::io::stderr(), "slopes {:?}\n{curve}", curve.slopes())?)
    }
}
