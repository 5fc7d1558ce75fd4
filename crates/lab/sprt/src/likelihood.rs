//! The generalised log-likelihood ratio: each hypothesis is represented by the distribution of
//! pair scores that has its Elo and explains the observed pairs best.

use std::array;
use std::f64::consts::SQRT_2;

use crate::pentanomial::{Distribution, SCORES};
use crate::{Model, NELO_SCALE, Pentanomial};

pub(crate) fn log_ratio(pairs: &Pentanomial, model: Model, elo0: f64, elo1: f64) -> f64 {
    let (total, observed) = pairs.filled();
    let [null, alternative] = [elo0, elo1].map(|elo| match model {
        Model::Logistic => fit_logistic(&observed, elo),
        Model::Normalized => fit_normalized(&observed, elo),
    });
    total * (0..5).map(|i| observed.0[i] * libm::log(alternative.0[i] / null.0[i])).sum::<f64>()
}

fn fit_logistic(observed: &Distribution, elo: f64) -> Distribution {
    let target = 1.0 / (1.0 + libm::pow(10.0, -elo / 400.0));
    tilt(observed, SCORES.map(|score| score - target))
}

/// The condition `mean − ½ = ratio · deviation` is not linear in the probabilities, so it is
/// linearised at the last fit and solved again until the fit settles.
fn fit_normalized(observed: &Distribution, nelo: f64) -> Distribution {
    let ratio = SQRT_2 * nelo / NELO_SCALE;
    let linearised = |fit: &Distribution| {
        let (mean, deviation) = fit.mean_and_deviation();
        SCORES.map(|score| {
            let z = (score - mean) / deviation;
            score - 0.5 - ratio * deviation * (1.0 + z * z) / 2.0
        })
    };

    // Beyond ±231.6 nElo nothing meets the condition as linearised at the uniform distribution,
    // so the start moves towards the winning side. Later rounds keep it solvable by themselves.
    let mut fit = Distribution([0.2; 5]);
    while !changes_sign(linearised(&fit)) {
        fit.0 = fit.0.map(|share| share / 2.0);
        fit.0[if nelo > 0.0 { 4 } else { 0 }] += 0.5;
    }

    // Fishtest's ten rounds keep our figures equal to the published ones; wide bounds need more.
    let rounds = if nelo.abs() <= 100.0 { 10 } else { 500 };
    for _ in 0..rounds {
        let next = tilt(observed, linearised(&fit));
        let settled = (0..5).all(|i| (next.0[i] - fit.0[i]).abs() < 1e-9);
        fit = next;
        if settled {
            break;
        }
    }
    fit
}

fn changes_sign(values: [f64; 5]) -> bool {
    values.iter().any(|&value| value < 0.0) && values.iter().any(|&value| value > 0.0)
}

/// The likeliest distribution under which `values` have mean zero: `p / (1 + θ·value)`, with θ
/// found by Newton's method inside a shrinking bracket.
fn tilt(observed: &Distribution, values: [f64; 5]) -> Distribution {
    let p = observed.0;
    // No probability can pass 1. That bounds θ, and keeps rounding away from the poles.
    let divisors =
        |theta: f64| -> [f64; 5] { array::from_fn(|i| (1.0 + theta * values[i]).max(p[i])) };
    let (mut low, mut high) = (f64::MIN, f64::MAX);
    for (share, value) in p.into_iter().zip(values) {
        if value > 0.0 {
            low = low.max((share - 1.0) / value);
        } else if value < 0.0 {
            high = high.min((share - 1.0) / value);
        }
    }

    let mut theta = 0.0;
    for _ in 0..200 {
        let (mut mean, mut slope) = (0.0, 0.0);
        for (i, divisor) in divisors(theta).into_iter().enumerate() {
            let term = values[i] / divisor;
            mean += p[i] * term;
            slope += p[i] * term * term;
        }
        let newton = theta + mean / slope;
        if mean.abs() < 1e-16 || newton == theta {
            break;
        }
        *(if mean > 0.0 { &mut low } else { &mut high }) = theta;
        let next = if low < newton && newton < high { newton } else { low.midpoint(high) };
        if next == theta {
            break;
        }
        theta = next;
    }

    let divisors = divisors(theta);
    let fit: [f64; 5] = array::from_fn(|i| p[i] / divisors[i]);
    let total: f64 = fit.iter().sum();
    Distribution(fit.map(|share| share / total))
}
