//! Prints the review's `adaptive/model.txt`, fitted to games with Lichess's scores.
//!
//! Every position is searched at several levels. The model then sees mixtures of levels, as in a
//! review. It learns its weights from Lichess's scores, and its spread from what the next level changes.

use std::{error::Error, fs::File, path::PathBuf};

use clap::Parser;
use kibitzer::{
    Engine, History, Limits, SearchResult,
    analysis::{
        adaptive::{Estimate, Evidence, Model, View},
        review::win_percent,
    },
    eval::Random,
    pgn::Reader,
};
use kibitzer_study::{Reference, fit_curve};

#[derive(Parser)]
struct Cli {
    /// PGN with [%eval] comments. Each file may have a scale of its own
    #[arg(required = true)]
    judged: Vec<PathBuf>,
    /// The nodes that a position has had at each level
    #[arg(long, value_delimiter = ',', default_value = "100,400,1600,6400,25600")]
    levels: Vec<u64>,
}

/// How often each game is seen, with other levels.
const MIXTURES: usize = 12;
const STEPS: usize = 6000;
const BATCH: usize = 256;
const DECAY: f32 = 0.03;
/// What the error of a score counts, beside that of a loss.
const SCORE_WEIGHT: f32 = 0.25;
/// An error beyond so many points pulls no harder: it is mostly a tactic that nothing foretold.
const LARGEST_ERROR: f32 = 10.0;

/// One position in one mixture.
struct Sample {
    view: View,
    /// With every position a level further.
    later: View,
    level: usize,
    truth: Option<f32>,
    ends_game: bool,
    spread: Option<f32>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let (cli, mut random, mut samples) = (Cli::parse(), Random::new(0), Vec::new());
    let mut engine = Engine::new();
    for path in &cli.judged {
        let reference = Reference::of_judged(Reader::new(File::open(path)?), usize::MAX)?;
        let games = reference.games().iter().map(|game| &game.history);
        let mut searches =
            Vec::from_iter(games.clone().map(|game| climb(&mut engine, game, &cli.levels)));
        rescale(&mut searches, &reference);
        for (index, (game, searches)) in games.zip(&searches).enumerate() {
            let truths = Vec::from_iter(
                reference.scores(index).map(|(_, score)| Some((win_percent(score?) - 50.0) as f32)),
            );
            (0..MIXTURES)
                .for_each(|_| samples.extend(mixture(game, searches, &truths, &mut random)));
        }
    }

    let mut small = || (random.below(2001) as f32 - 1000.0) / 8000.0;
    let rows = (0..=Model::INPUTS + Model::OPINIONS).map(|_| std::array::from_fn(|_| small()));
    let mut model = Model { rows: rows.collect() };
    train(&mut model, &samples, &mut random);
    label_spreads(&model, &mut samples, cli.levels.len());
    train(&mut model, &samples, &mut random);
    model.rows.iter().for_each(|row| println!("{}", row.map(|it| format!("{it:.4}")).join(" ")));
    Ok(())
}

/// For each position, its search at each level.
fn climb(engine: &mut Engine, game: &History, levels: &[u64]) -> Vec<Vec<SearchResult>> {
    let mut searches = vec![Vec::<SearchResult>::new(); game.positions().len()];
    engine.clear();
    for &level in levels {
        let mut history = game.clone();
        for (ply, own) in searches.iter_mut().enumerate().rev() {
            history.truncate(ply);
            let nodes = level.saturating_sub(own.iter().map(|it| it.nodes).sum()).max(level / 4);
            let mut limits = Limits::nodes(nodes);
            (limits.is_incremental, limits.is_raw) = (true, true);
            let mut result = engine.search(history.clone(), &limits);
            result.nodes = result.nodes.max(nodes / 2);
            own.push(result);
        }
    }
    searches
}

/// Puts the scores on the reference's scale.
fn rescale(searches: &mut [Vec<Vec<SearchResult>>], reference: &Reference) {
    let truths = || (0..reference.games().len()).flat_map(|game| reference.scores(game));
    let pairs = truths().zip(searches.iter().flatten());
    let curve =
        fit_curve(pairs.filter_map(|((at, truth), own)| Some((at, own.last()?.score(), truth?))));
    for ((position, _), own) in truths().zip(searches.iter_mut().flatten()) {
        own.iter_mut().for_each(|result| result.best.score = curve.apply(result.score(), position));
    }
}

fn mixture(
    game: &History,
    searches: &[Vec<SearchResult>],
    truths: &[Option<f32>],
    random: &mut Random,
) -> Vec<Sample> {
    let top = searches[0].len() - 1;
    let usual = random.below(top + 1);
    let levels = Vec::from_iter(
        searches
            .iter()
            .map(|_| (usual + [0, 1, 1, 1, 2][random.below(5)]).saturating_sub(1).min(top)),
    );
    let [now, later] = [1, 2].map(|more| {
        let mut evidence = Evidence::new(game, vec![false; searches.len()]);
        for (ply, own) in searches.iter().enumerate() {
            own.iter()
                .take(levels[ply] + more)
                .for_each(|result| evidence.add(ply, result.clone()));
        }
        evidence
    });
    let sample = |ply| Sample {
        view: now.view(ply),
        later: later.view(ply),
        level: levels[ply],
        truth: truths[ply],
        ends_game: ply + 1 == searches.len(),
        spread: None,
    };
    (0..searches.len()).map(sample).collect()
}

/// How far the next level moves each score and the losses beside it, over the mean of that level.
fn label_spreads(model: &Model, samples: &mut [Sample], levels: usize) {
    let leads = Vec::from_iter(
        samples.iter().map(|it| [&it.view, &it.later].map(|view| model.estimate(view).lead)),
    );
    let square = |[now, later]: [f32; 2]| (later - now) * (later - now);
    let (mut before, mut sums) = (0.0, vec![(0.0, 0.0); levels]);
    for (at, sample) in samples.iter_mut().enumerate() {
        let loss = |when: usize| (leads[at][when] + leads[at + 1][when]).max(0.0);
        let after = if sample.ends_game { 0.0 } else { square([loss(0), loss(1)]) };
        let spread = (square(leads[at]) + before + after).sqrt();
        sample.spread = (sample.level + 1 < levels).then_some(spread);
        let (sum, count) = &mut sums[sample.level];
        (*sum, *count, before) = (*sum + f64::from(spread), *count + 1.0, after);
    }
    for sample in samples {
        let (sum, count) = sums[sample.level];
        sample.spread = sample.spread.map(|spread| spread / (sum / count) as f32);
    }
}

/// Adam, on moves that are drawn at random.
fn train(model: &mut Model, samples: &[Sample], random: &mut Random) {
    let mut moments = vec![(0.0_f32, 0.0_f32); model.rows.len() * Model::HIDDEN];
    let limited = |error: f32| error.clamp(-LARGEST_ERROR, LARGEST_ERROR);
    for step in 0..STEPS {
        let mut slopes = vec![[0.0; Model::HIDDEN]; model.rows.len()];
        for _ in 0..BATCH {
            let [a, b] = &samples[random.below(samples.len() - 1)..][..2] else { continue };
            let (Some(before), Some(after), false) = (a.truth, b.truth, a.ends_game) else {
                continue;
            };
            let estimates = [a, b].map(|sample| model.estimate(&sample.view));
            let loss = estimates[0].lead + estimates[1].lead;
            let shared = if loss > 0.0 { limited(loss - (before + after).max(0.0)) } else { 0.0 };
            for ((sample, truth), estimate) in [(a, before), (b, after)].into_iter().zip(&estimates)
            {
                let pull = shared + SCORE_WEIGHT * limited(estimate.lead - truth);
                add_slopes(model, sample, estimate, pull, &mut slopes);
            }
        }
        let rate = 0.005 * (1.0 - step as f32 / STEPS as f32) * (step as f32 / 100.0).min(1.0);
        let weights = model.rows.as_flattened_mut().iter_mut().zip(slopes.as_flattened());
        for ((weight, slope), (mean, square)) in weights.zip(&mut moments) {
            *mean += 0.1 * (slope - *mean);
            *square += 0.01 * (slope * slope - *square);
            *weight -= rate * (*mean / (square.sqrt() + 1e-6) + DECAY * *weight);
        }
    }
}

/// `pull` is the slope of the cost by the estimate's lead.
fn add_slopes(
    model: &Model,
    sample: &Sample,
    estimate: &Estimate,
    pull: f32,
    slopes: &mut [[f32; Model::HIDDEN]],
) {
    let opinions = sample.view.opinions.iter().zip(estimate.shares);
    let by_opinion = opinions
        .map(|(it, share)| it.map_or(0.0, |(lead, _)| pull * share * (lead - estimate.lead)));
    let by_spread = sample.spread.map_or(0.0, |spread| estimate.spread.min(20.0) as f32 - spread);
    let mut by_hidden = [0.0; Model::HIDDEN];
    for (row, slope) in (Model::INPUTS..).zip(by_opinion.chain([by_spread])) {
        for (unit, &value) in estimate.hidden.iter().enumerate() {
            slopes[row][unit] += slope * value;
            by_hidden[unit] += slope * model.rows[row][unit] * f32::from(value > 0.0);
        }
    }
    for (row, input) in slopes.iter_mut().zip(sample.view.inputs) {
        row.iter_mut().zip(by_hidden).for_each(|(sum, slope)| *sum += input * slope);
    }
}
