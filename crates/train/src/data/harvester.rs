//! Sampling the positions that a player evaluates.

use std::sync::{Arc, Mutex};

use kibitzer_board::Position;
use kibitzer_eval::{Evaluator, Scale, Score};

use super::{Sample, Sampling};

/// An evaluator that keeps a sample of what it is asked. The labels cost nothing extra.
pub(super) struct Harvester<E> {
    evaluator: E,
    scale: Scale,
    sampling: Option<Sampling>,
    crop: Arc<Mutex<Vec<Sample>>>,
}

impl<E: Evaluator> Harvester<E> {
    /// With no sampling, it keeps nothing.
    pub fn new(evaluator: E, sampling: Option<Sampling>, crop: &Arc<Mutex<Vec<Sample>>>) -> Self {
        Self { scale: evaluator.scale(), evaluator, sampling, crop: Arc::clone(crop) }
    }
}

impl<E: Evaluator> Evaluator for Harvester<E> {
    #[inline(never)]
    fn evaluate(&mut self, position: &Position) -> i32 {
        let value = self.evaluator.evaluate(position);
        if self.sampling.is_some_and(|sampling| sampling.keeps(position))
            && let Ok(mut crop) = self.crop.lock()
        {
            crop.push(Sample::new(*position, Score::Cp(self.scale.centipawns(value, position))));
        }
        value
    }

    fn scale(&self) -> Scale {
        self.scale
    }

    fn reset(&mut self, root: &Position) {
        self.evaluator.reset(root);
    }

    #[inline]
    fn push(&mut self, position: &Position) {
        self.evaluator.push(position);
    }

    #[inline]
    fn pop(&mut self) {
        self.evaluator.pop();
    }
}
