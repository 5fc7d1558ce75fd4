//! Nodes per second and start-up time of UCI engines, taking turns so that noise hits all alike.

use std::{error::Error, time::Instant};

use clap::Parser;
use kibitzer::eval::Random;
use kibitzer::{Analyser, Bench, Limits};
use kibitzer_benches::median;
use kibitzer_uci::Program;

#[derive(Parser)]
struct Cli {
    /// Each is PROGRAM[,ARGUMENT]...[,OPTION=VALUE]... The first is the baseline
    #[arg(required = true)]
    engines: Vec<String>,
    /// The nodes for each position
    #[arg(long, default_value_t = 100_000)]
    nodes: u64,
    #[arg(long, default_value_t = 3)]
    rounds: usize,
    #[arg(long, default_value_t = 16)]
    hash: usize,
    /// How often each engine is timed from its launch to its `readyok` after `ucinewgame`
    #[arg(long, default_value_t = 9)]
    starts: usize,
}

fn main() -> Result<(), Box<dyn Error>> {
    let cli = Cli::parse();
    let mut programs = Vec::new();
    for engine in &cli.engines {
        let mut parts = engine.split(',');
        let mut program = Program::new(parts.next().unwrap_or_default());
        for part in parts {
            program = match part.split_once('=') {
                Some((name, value)) => program.with_option(name, value),
                None => program.with_argument(part),
            };
        }
        programs.push(program);
    }
    let (mut searchers, mut starts) = (Vec::new(), Vec::new());
    for _ in 0..cli.starts.max(1) {
        searchers.clear();
        let mut seconds = Vec::new();
        for program in &programs {
            let start = Instant::now();
            searchers.push(program.clone().start()?.open(cli.hash)?);
            seconds.push(start.elapsed().as_secs_f64());
        }
        starts.push(seconds);
    }
    let mut rounds = Vec::new();
    let mut order: Vec<usize> = (0..searchers.len()).collect();
    let mut random = Random::new(1);
    for _ in 0..cli.rounds {
        let mut totals = vec![(0.0, 0.0); searchers.len()];
        for position in Bench::positions() {
            // An engine is slower after some than after others, so the order must vary.
            random.shuffle(&mut order);
            for &index in &order {
                let (searcher, (nodes, seconds)) = (&mut searchers[index], &mut totals[index]);
                searcher.reset()?;
                let start = Instant::now();
                *nodes +=
                    searcher.search(&position.into(), &Limits::nodes(cli.nodes))?.nodes as f64;
                *seconds += start.elapsed().as_secs_f64();
            }
        }
        rounds.push(totals.into_iter().map(|(nodes, seconds)| nodes / seconds).collect::<Vec<_>>());
    }
    for (index, engine) in cli.engines.iter().enumerate() {
        let speed = median(rounds.iter().map(|speeds| speeds[index]));
        let ratio = median(rounds.iter().map(|speeds| speeds[index] / speeds[0]));
        let ready = 1000.0 * median(starts.iter().map(|seconds| seconds[index]));
        println!("{speed:9.0} nps  ratio {ratio:.3}  start-up {ready:4.0} ms  {engine}");
    }
    Ok(())
}
