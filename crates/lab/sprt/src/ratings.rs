//! Ratings fitted to all the games of a tournament.

use std::f64::consts::LN_10;

use crate::{Pentanomial, estimate::Z_95, pentanomial::SCORES};

/// Each pairing counts as having this much of a drawn pair besides, so that a clean sweep has a finite rating.
const PRIOR_PAIRS: f64 = 0.25;
const ELO_PER_LOGIT: f64 = 400.0 / LN_10;

/// A player's strength, relative to the mean of all the players.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Rating {
    /// Logistic Elo.
    pub elo: f64,
    /// Half the width of its 95% interval.
    pub error: f64,
}

type Matrix = Vec<Vec<f64>>;

/// The ratings under which each player's expected score is the score that they made.
///
/// Each result names two players, by numbers below `players`, and has the first one's pairs. The
/// intervals come from the spread of those pairs, so they allow for draws and for lopsided openings.
/// `None` if a result names no two players, or if some players are not linked to the others by any games.
///
/// ```
/// use kibitzer_sprt::{Pentanomial, fit_ratings};
///
/// let ahead = Pentanomial::new([5, 15, 30, 30, 20]);
/// let ratings = fit_ratings(3, &[([0, 1], ahead), ([1, 2], ahead)]).unwrap();
/// assert_eq!(format!("{:.0}", ratings[0].elo - ratings[2].elo), "159");
/// ```
pub fn fit_ratings(players: usize, results: &[([usize; 2], Pentanomial)]) -> Option<Vec<Rating>> {
    let results = Vec::from_iter(results.iter().filter(|(_, pairs)| pairs.counts() != [0; 5]));
    if results.is_empty() || results.iter().any(|([a, b], _)| a == b || *a.max(b) >= players) {
        return None;
    }
    let mut logits = vec![0.0; players];
    let expected =
        |logits: &[f64], [a, b]: [usize; 2]| 1.0 / (1.0 + libm::exp(logits[b] - logits[a]));
    let sum_over = |pairs: &Pentanomial, value: &dyn Fn(f64) -> f64| -> f64 {
        pairs
            .counts()
            .into_iter()
            .zip(SCORES)
            .map(|(count, score)| count as f64 * value(score))
            .sum()
    };
    // The constant fixes the ratings' mean, which the games leave open.
    let inverse_slope = |logits: &[f64]| {
        let weights = results.iter().map(|&&(sides, pairs)| {
            let score = expected(logits, sides);
            (sides, (sum_over(&pairs, &|_| 1.0) + PRIOR_PAIRS) * score * (1.0 - score))
        });
        inverse(laplacian(players, weights, 1.0))
    };

    // Newton's method, in steps that are short enough not to overshoot.
    for _ in 0..100 {
        let mut surplus = vec![0.0; players];
        for &&(sides, pairs) in &results {
            let score = expected(&logits, sides);
            let points = sum_over(&pairs, &|made| made - score) + PRIOR_PAIRS * (0.5 - score);
            (surplus[sides[0]], surplus[sides[1]]) =
                (surplus[sides[0]] + points, surplus[sides[1]] - points);
        }
        let steps = Vec::from_iter(inverse_slope(&logits)?.iter().map(|row| dot(row, &surplus)));
        let longest = steps.iter().fold(0.0, |most: f64, step| most.max(step.abs()));
        logits.iter_mut().zip(steps).for_each(|(logit, step)| *logit += step / longest.max(1.0));
        if longest < 1e-10 {
            break;
        }
    }

    // The fit hides some of the spread: one pair's worth for each rating.
    let hidden_pairs = (players - 1) as f64 / results.len() as f64;
    let spreads = results.iter().map(|&&(sides, pairs)| {
        let score = expected(&logits, sides);
        let square = |made: f64| (made - score) * (made - score);
        (
            sides,
            sum_over(&pairs, &square)
                + PRIOR_PAIRS * square(0.5)
                + hidden_pairs * score * (1.0 - score),
        )
    });
    let spread = laplacian(players, spreads, 0.0);
    let rating = |(row, logit): (&Vec<f64>, &f64)| {
        let variance = dot(row, &Vec::from_iter(spread.iter().map(|other| dot(other, row))));
        Rating {
            elo: ELO_PER_LOGIT * logit,
            error: Z_95 * ELO_PER_LOGIT * variance.max(0.0).sqrt(),
        }
    };
    Some(inverse_slope(&logits)?.iter().zip(&logits).map(rating).collect())
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The Laplacian of the graph of pairings, with `constant` added to every entry.
fn laplacian(
    size: usize,
    weights: impl Iterator<Item = ([usize; 2], f64)>,
    constant: f64,
) -> Matrix {
    let mut matrix = vec![vec![constant; size]; size];
    for ([a, b], weight) in weights {
        for (row, column, sign) in [(a, a, 1.0), (b, b, 1.0), (a, b, -1.0), (b, a, -1.0)] {
            matrix[row][column] += sign * weight;
        }
    }
    matrix
}

/// Of a symmetric matrix, if it is positive definite. A library's would round differently on other processors.
fn inverse(mut matrix: Matrix) -> Option<Matrix> {
    let largest = matrix.iter().flatten().fold(0.0, |most: f64, it| most.max(*it));
    for at in 0..matrix.len() {
        let pivot = Some(matrix[at][at]).filter(|&pivot| pivot > 1e-12 * largest)?;
        matrix[at][at] = 1.0;
        let pivot_row = Vec::from_iter(matrix[at].iter().map(|it| it / pivot));
        for row in &mut matrix {
            let factor = std::mem::take(&mut row[at]);
            row.iter_mut().zip(&pivot_row).for_each(|(it, other)| *it -= factor * other);
        }
        matrix[at] = pivot_row;
    }
    Some(matrix)
}
