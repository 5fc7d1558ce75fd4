//! What resetting a searcher costs beside the short search that follows it.

use std::{error::Error, path::PathBuf, time::Instant};

use clap::Parser;
use kibitzer::{Bench, Engine, Limits, Network};

#[derive(Parser)]
struct Cli {
    #[arg(long)]
    net: Option<PathBuf>,
    #[arg(long, default_value_t = 2000)]
    nodes: u64,
}

fn main() -> Result<(), Box<dyn Error>> {
    let cli = Cli::parse();
    let mut engine = Engine::new();
    if let Some(path) = cli.net {
        engine.set_evaluation(Network::open(path)?);
    }
    for hash_mib in [1, 1024] {
        engine.set_hash_mib(hash_mib)?;
        let (mut resetting, mut searching) = (0.0, 0.0);
        for position in (0..20).flat_map(|_| Bench::positions()) {
            let start = Instant::now();
            engine.clear();
            resetting += start.elapsed().as_secs_f64();
            let start = Instant::now();
            engine.search(position, &Limits::nodes(cli.nodes));
            searching += start.elapsed().as_secs_f64();
        }
        println!(
            "{hash_mib} MiB: resetting takes {:.2}% of the time of searching",
            100.0 * resetting / searching
        );
    }
    Ok(())
}
