//! Threshold search against a full search of the same depth, on positions of real games.
//!
//! A deeper search judges both: it scores the position, and the chosen move alone.

use std::{error::Error, fs::File, path::PathBuf};

use clap::Parser;
use kibitzer::{Engine, History, Limits, Move, Network, Score, Threshold};

#[derive(Parser)]
struct Cli {
    games: PathBuf,
    #[arg(long)]
    net: PathBuf,
    /// One position is taken from each of so many games
    #[arg(long, default_value_t = 300)]
    positions: usize,
    #[arg(long, default_value_t = 10)]
    depth: u32,
    #[arg(long, default_value_t = 13)]
    judge_depth: u32,
}

const THRESHOLDS: [Threshold; 3] =
    [Threshold::AtLeast(Score::DRAW), Threshold::WithinOfBest(25), Threshold::WithinOfBest(50)];

#[derive(Default)]
struct Tally {
    nodes: u64,
    found: u32,
    moves_tried: usize,
    good: u32,
    /// Among the same positions, those where the full search's move is good enough.
    full_good: u32,
    /// Positions where nothing was found though the judge has a move that is good enough.
    missed: u32,
}

fn is_good_enough(threshold: Threshold, score: Score, best: Score) -> bool {
    match (threshold, best) {
        (Threshold::AtLeast(bar), _) => score >= bar,
        (Threshold::WithinOfBest(margin), Score::Cp(best)) => {
            score >= Score::Cp(best - margin as i32)
        }
        _ => score >= best,
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let cli = Cli::parse();
    let mut engine = Engine::with_evaluation(Network::open(&cli.net)?);
    let (limits, deeper) = (Limits::depth(cli.depth), Limits::depth(cli.judge_depth));
    let (mut positions, mut full_nodes, mut tallies) = (0, 0, THRESHOLDS.map(|_| Tally::default()));
    for (index, game) in
        kibitzer_pgn::Reader::new(File::open(&cli.games)?).take(cli.positions).enumerate()
    {
        let mut game: History = game?.history().clone();
        game.truncate(index * 37 % game.moves().len().max(1));
        engine.clear();
        let full = engine.search(&game, &limits);
        let Some(full_move) = full.best_move() else { continue };
        (positions, full_nodes) = (positions + 1, full_nodes + full.nodes);
        let results = THRESHOLDS.map(|threshold| {
            engine.clear();
            engine.threshold(&game, threshold, &limits)
        });

        engine.clear();
        let best = engine.search(&game, &deeper).best;
        let mut judged = vec![(best.pv[0], best.score)];
        let mut judge = |mv: Move| {
            if judged.iter().all(|&(known, _)| known != mv) {
                judged.push((
                    mv,
                    engine.search(&game, &deeper.clone().with_search_moves([mv])).score(),
                ));
            }
            judged.iter().find(|&&(known, _)| known == mv).map_or(best.score, |&(_, score)| score)
        };
        for ((threshold, result), tally) in THRESHOLDS.into_iter().zip(results).zip(&mut tallies) {
            let good = |score| u32::from(is_good_enough(threshold, score, best.score));
            tally.nodes += result.nodes;
            if let Some(mv) = result.found {
                (tally.found, tally.moves_tried) =
                    (tally.found + 1, tally.moves_tried + result.moves_tried);
                tally.good += good(judge(mv));
                tally.full_good += good(judge(full_move));
            } else {
                tally.missed += good(best.score);
            }
        }
    }
    println!("{positions} positions, {full_nodes} nodes in full");
    for (threshold, tally) in THRESHOLDS.into_iter().zip(tallies) {
        let per_found = |count: f64| count / f64::from(tally.found);
        println!(
            "{threshold:?}: {:.0}% of the nodes saved; {} found after {:.2} moves, {:.1}% good enough (full search {:.1}%); {} missed",
            100.0 - 100.0 * tally.nodes as f64 / full_nodes as f64,
            tally.found,
            per_found(tally.moves_tried as f64),
            100.0 * per_found(tally.good.into()),
            100.0 * per_found(tally.full_good.into()),
            tally.missed,
        );
    }
    Ok(())
}
