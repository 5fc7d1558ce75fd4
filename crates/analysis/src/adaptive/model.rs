//! A small neural network that says which scores to trust, and how far the result may yet move.

use std::sync::LazyLock;

use super::View;

/// One hidden layer. It only adds and multiplies in a fixed order, so every machine agrees.
#[derive(Clone, Debug)]
pub struct Model {
    /// For each input and then for each output, a weight for each hidden unit.
    pub rows: Vec<[f32; Self::HIDDEN]>,
}

/// What the [`Model`] makes of a position.
#[derive(Clone, Debug)]
pub struct Estimate {
    /// The points of Win% over 50: a weighted mean of the [opinions](View::opinions).
    pub lead: f32,
    /// How far more nodes would move that and the losses beside it, as a multiple of what is usual.
    pub spread: f64,
    /// The weight of each opinion.
    pub shares: [f32; Model::OPINIONS],
    /// The hidden layer.
    pub hidden: [f32; Model::HIDDEN],
}

impl Model {
    /// The numbers that it reads.
    pub const INPUTS: usize = 56;
    /// The units of its hidden layer.
    pub const HIDDEN: usize = 32;
    /// The scores that it weighs. Each has an output, and the spread has one more.
    pub const OPINIONS: usize = 7;

    /// The model that reviews use.
    pub fn fitted() -> &'static Self {
        static FITTED: LazyLock<Model> = LazyLock::new(|| {
            let words = include_str!("model.txt").split_whitespace();
            let weights = Vec::from_iter(words.map(|word| word.parse().expect("a number")));
            Model { rows: weights.as_chunks().0.to_vec() }
        });
        &FITTED
    }

    /// Weighs what is known of a position.
    pub fn estimate(&self, view: &View) -> Estimate {
        let mut hidden = [0.0_f32; Self::HIDDEN];
        for (input, row) in view.inputs.iter().zip(&self.rows) {
            hidden.iter_mut().zip(row).for_each(|(sum, weight)| *sum += input * weight);
        }
        let hidden = hidden.map(|sum| sum.max(0.0));
        let output = |at: usize| {
            let terms = hidden.iter().zip(&self.rows[Self::INPUTS + at]).map(|(a, b)| a * b);
            libm::expf(terms.sum::<f32>().clamp(-20.0, 20.0))
        };
        let weights: [f32; Self::OPINIONS] =
            std::array::from_fn(|at| view.opinions[at].map_or(0.0, |_| output(at)));
        let shares = weights.map(|weight| weight / weights.iter().sum::<f32>());
        let parts =
            view.opinions.iter().zip(shares).filter_map(|(it, share)| Some(it.as_ref()?.0 * share));
        Estimate { lead: parts.sum(), spread: output(Self::OPINIONS).into(), shares, hidden }
    }
}
