//! Tunes the search's parameters by SPSA, or plays two sets of them against each other.
//!
//! A set is written as `name=value` words; what it leaves out keeps its default.

use std::{error::Error, fs, io::BufReader, ops::ControlFlow, path::PathBuf};

use clap::{Parser, Subcommand};
use kibitzer_arena::{
    Adjudication, Book, Control, DrawRule, Match, Opening, Player, ResignRule, Stage, sprt::Sprt,
};
use kibitzer_eval::{Analyser, AnalyserError, Searcher};
use kibitzer_nnue::Network;
use kibitzer_search::{Params, Search};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Parser)]
struct Cli {
    #[arg(long)]
    net: PathBuf,
    /// Openings, one EPD line each
    #[arg(long)]
    book: PathBuf,
    #[arg(long, default_value_t = 5000)]
    nodes: u64,
    #[arg(long, default_value_t = 1)]
    jobs: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The set to start from, or to play against
    #[arg(long, default_value = "")]
    base: String,
    #[command(subcommand)]
    task: Task,
}

#[derive(Subcommand)]
enum Task {
    /// Test changes to the base set, by SPRT between 0 and 20 nElo
    Compare {
        changes: String,
        #[arg(long, default_value_t = 1000)]
        pairs: u64,
        /// Play this UCI program instead of the base set
        #[arg(long)]
        engine: Option<PathBuf>,
    },
    /// Tune every parameter
    Spsa {
        /// Each round plays one pair for each job
        #[arg(long)]
        rounds: usize,
        /// How far a set is perturbed, as a share of each range
        #[arg(long, default_value_t = 0.2)]
        perturbation: f64,
        /// How far one won game moves the set, as a share of the perturbation
        #[arg(long, default_value_t = 0.008)]
        rate: f64,
        /// Keeps the latest set, which `--base` reads to go on
        #[arg(long)]
        checkpoint: PathBuf,
    },
}

struct Variant(Network, Params);

impl Analyser for Variant {
    fn name(&self) -> String {
        "Kibitzer".into()
    }

    fn open(&self, hash_mib: usize) -> std::result::Result<Box<dyn Searcher>, AnalyserError> {
        let mut search = Search::new(self.0.evaluator(), hash_mib).map_err(AnalyserError::other)?;
        search.set_params(&self.1);
        Ok(Box::new(search))
    }
}

fn apply(mut params: Params, set: &str) -> Result<Params> {
    for word in set.split_whitespace() {
        let (name, value) = word.split_once('=').ok_or_else(|| format!("{word:?} has no ="))?;
        params.set(name, value.parse::<f64>()?.round() as i32)?;
    }
    Ok(params)
}

struct Tuner {
    network: Network,
    book: Book,
    base: Params,
    control: Control,
    jobs: usize,
}

impl Tuner {
    fn player(&self, set: &str) -> Result<Player> {
        Ok(Player::new(Variant(self.network.clone(), apply(self.base.clone(), set)?)))
    }

    fn contest(&self, players: [Player; 2], stage: Stage) -> Result<Match> {
        let players = players.map(|player| player.with_hash_mib(4));
        // Stricter than usual: a tuner needs many games more than it needs every verdict right.
        let mut adjudication = Adjudication::default();
        adjudication.resign = Some(ResignRule { centipawns: 350, moves: 3.try_into()? });
        adjudication.draw = Some(DrawRule { from_move: 30, centipawns: 15, moves: 6.try_into()? });
        Ok(Match::new(players, [stage])?.with_adjudication(adjudication)?.with_jobs(self.jobs))
    }

    fn compare(&self, changes: &str, pairs: u64, engine: Option<PathBuf>) -> Result<()> {
        let sprt = Sprt::normalized(0.0, 20.0)?;
        let stage = Stage::sequential(self.book.clone(), self.control, sprt);
        let opponent = match engine {
            Some(path) => Player::new(kibitzer_uci::Program::new(path).start()?),
            None => self.player("")?,
        };
        let contest = self.contest([self.player(changes)?, opponent], stage)?;
        let standings =
            contest.run_observed(None, |_, standing| match standing.pairs.pairs() < pairs {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            })?;
        let played = &standings[0].pairs;
        let estimate = played.estimate().ok_or("no pair was played")?;
        let (games, llr) = (2 * played.pairs(), sprt.llr(played));
        println!(
            "{changes}: {:+.1} ± {:.1} Elo, {games} games, LLR {llr:.2}",
            estimate.elo, estimate.elo_error
        );
        Ok(())
    }

    /// Plays a randomly perturbed set against its mirror image, and steps towards the winner.
    fn spsa(
        &self,
        rounds: usize,
        perturbation: f64,
        rate: f64,
        checkpoint: &PathBuf,
        seed: u64,
    ) -> Result<()> {
        let list = self.base.list();
        let widths: Vec<f64> =
            list.iter().map(|p| f64::from(p.range.end() - p.range.start())).collect();
        let mut values: Vec<f64> = list.iter().map(|param| param.value.into()).collect();
        let text = |values: &[f64]| -> String {
            list.iter()
                .zip(values)
                .map(|(param, value)| format!("{}={value:.2}\n", param.name))
                .collect()
        };
        let openings: Vec<Opening> = self.book.openings().collect();
        let mut random = kibitzer_eval::Random::new(seed);
        for (round, openings) in openings.chunks_exact(self.jobs).cycle().take(rounds).enumerate() {
            let mut sign = || if random.below(2) == 0 { 1.0 } else { -1.0 };
            let offsets: Vec<f64> =
                widths.iter().map(|width| width * perturbation * sign()).collect();
            let moved = |by: f64| -> Vec<f64> {
                values.iter().zip(&offsets).map(|(v, o)| v + by * o).collect()
            };
            let sides = [self.player(&text(&moved(1.0)))?, self.player(&text(&moved(-1.0)))?];
            let stage = Stage::fixed(Book::new(openings.to_vec())?, self.control, self.jobs as u64);
            let games = self.contest(sides, stage)?.run()?[0].total;
            let cooling = 1.0 - 0.6 * round as f64 / rounds as f64;
            values = moved(rate * cooling * (games.wins as f64 - games.losses as f64));
            for (value, param) in values.iter_mut().zip(&list) {
                *value = value.clamp((*param.range.start()).into(), (*param.range.end()).into());
            }
            fs::write(checkpoint, text(&values))?;
            eprint!("\rround {} of {rounds}", round + 1);
        }
        print!("\n{}", text(&values));
        Ok(())
    }
}

fn main() -> Result<()> {
    let cli = Cli::parse();
    let tuner = Tuner {
        network: Network::open(&cli.net)?,
        book: Book::from_epd(BufReader::new(fs::File::open(&cli.book)?))?.shuffled(cli.seed),
        base: apply(Params::default(), &cli.base)?,
        control: Control::nodes(cli.nodes),
        jobs: cli.jobs.max(1),
    };
    match cli.task {
        Task::Compare { changes, pairs, engine } => tuner.compare(&changes, pairs, engine),
        Task::Spsa { rounds, perturbation, rate, checkpoint } => {
            tuner.spsa(rounds, perturbation, rate, &checkpoint, cli.seed)
        }
    }
}
