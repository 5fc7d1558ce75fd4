//! Everything, besides the data, that decides a trained network.

use super::mark_table::SLICE;
use super::{Kings, TrainError};
use crate::data::Recipe;

const WARM_UP_STEPS: u64 = 50;

/// Everything, besides the data, that decides a trained network.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The sums in each accumulator: a multiple of 32, up to 2,048.
    pub width: usize,
    /// With the width, this decides the layout.
    pub kings: Kings,
    /// How many positions to learn from in all. The data is gone through as often as that takes.
    pub positions: u64,
    /// The positions of one step, up to 65,536.
    pub batch: usize,
    /// The highest learning rate. It is reached after a short warm-up, and then falls in a
    /// straight line to zero.
    pub learning_rate: f32,
    /// How strongly weights are drawn to zero. Without it, a long run saturates its neurons.
    pub weight_decay: f32,
    /// The share of the game's result in the target, from 0 to 1. The rest is the score.
    pub result_weight: f32,
    /// The weight of a second loss, with three times the centipawns to the logit. The first hardly
    /// tells three pawns from six.
    pub lopsided_weight: f32,
    /// An example whose expected result is off by less than about this may be left out of the way
    /// back, and counts for more if it is not. That saves time, and adds a little noise.
    pub skip_below: f32,
    /// A row of the first layer that less than about this share of positions use is exported in
    /// steps of 2, and of twice as much for each quarter of that, up to 32. The file then compresses
    /// better. Training does not depend on it, so a checkpoint may go on with another.
    pub rare_below: f32,
    /// With a [teacher](super::Trainer::with_teacher), the share of the records that give way to a
    /// new [`Variation`](crate::data::Variation) each time they are read.
    pub varied_share: f32,
    /// The mean number of edits in a variation, from 1 to 100.
    pub edits: usize,
    /// Decides the first weights and the order of the data.
    pub seed: u64,
}

impl Settings {
    /// The usual settings for a network of this width and a run of this length.
    pub fn new(width: usize, positions: u64) -> Self {
        Self {
            width,
            kings: Kings::default(),
            positions,
            batch: 16_384,
            learning_rate: 0.006,
            weight_decay: 0.04,
            result_weight: 0.0,
            lopsided_weight: 0.0,
            skip_below: 0.0,
            rare_below: 0.0,
            varied_share: 1.0,
            edits: crate::data::Variation::USUAL_EDITS,
            seed: 0,
        }
    }

    /// Finds a setting that is out of range, as making a trainer does.
    pub fn check(&self) -> Result<(), TrainError> {
        let rules = [
            (
                (32..=2048).contains(&self.width) && self.width.is_multiple_of(32),
                "the width must be a multiple of 32, up to 2048",
            ),
            ((1..1 << 56).contains(&self.positions), "the number of positions must be positive"),
            ((1..=1 << 16).contains(&self.batch), "the batch must be from 1 to 65536"),
            (
                self.learning_rate > 0.0 && self.learning_rate <= 1.0,
                "the learning rate must be above 0 and at most 1",
            ),
            ((0.0..=1.0).contains(&self.weight_decay), "the weight decay must be from 0 to 1"),
            ((0.0..=1.0).contains(&self.result_weight), "the result's weight must be from 0 to 1"),
            (
                (0.0..=10.0).contains(&self.lopsided_weight),
                "the lopsided weight must be from 0 to 10",
            ),
            ((0.0..=1.0).contains(&self.skip_below), "the error to skip below must be from 0 to 1"),
            ((0.0..=1.0).contains(&self.rare_below), "the share of a rare row must be from 0 to 1"),
            ((0.0..=1.0).contains(&self.varied_share), "the varied share must be from 0 to 1"),
            ((1..=100).contains(&self.edits), "the number of edits must be from 1 to 100"),
            (
                self.kings.mark_rows() == 0 || self.width.is_multiple_of(SLICE),
                "with threats, the width must be a multiple of 128",
            ),
        ];
        let broken = rules.into_iter().find(|(holds, _)| !holds);
        broken.map_or(Ok(()), |(_, rule)| Err(TrainError::Settings(rule)))
    }

    pub(super) fn steps(&self) -> u64 {
        self.positions.div_ceil(self.batch as u64)
    }

    /// The learning rate of a step, counted from 0.
    pub(super) fn rate_at(&self, step: u64) -> f32 {
        let warm_up = WARM_UP_STEPS.min(self.steps() / 10) + 1;
        let (rising, falling) =
            ((step + 1) as f64 / warm_up as f64, 1.0 - step as f64 / self.steps() as f64);
        self.learning_rate * rising.min(falling) as f32
    }

    pub(super) fn recipe(&self) -> Recipe {
        let recipe = Recipe::default()
            .with("width", self.width)
            .with("kings", self.kings)
            .with("positions", self.positions)
            .with("batch", self.batch)
            .with("learning rate", self.learning_rate)
            .with("weight decay", self.weight_decay)
            .with("result weight", self.result_weight)
            .with("seed", self.seed);
        // Checkpoints from before these settings do not name them.
        let later = [("lopsided weight", self.lopsided_weight), ("skip below", self.skip_below)];
        let used = later.into_iter().filter(|&(_, value)| value > 0.0);
        used.fold(recipe, |recipe, (name, value)| recipe.with(name, value))
    }
}
