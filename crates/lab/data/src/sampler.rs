//! Sampling the positions that a player evaluates.

use std::sync::{Arc, Mutex};

use kibitzer_board::Position;
use kibitzer_eval::{Evaluator, Scale, Score};

use crate::generator::Teacher;
use crate::memory::reserve;
use crate::{DataError, Sample, Sampling};

pub(crate) const SAMPLES_PURPOSE: &str = "the positions of one game";

/// What has been kept so far, or why it could not be. A search owns its evaluator, so this is shared.
pub(crate) type Samples = Arc<Mutex<Result<Vec<Sample>, DataError>>>;

/// An evaluator that keeps a sample of what it is asked. The labels cost nothing extra.
pub(crate) struct PositionSampler {
    evaluator: Teacher,
    scale: Scale,
    sampling: Option<Sampling>,
    samples: Samples,
}

impl PositionSampler {
    /// With no sampling, it keeps nothing.
    pub fn new(evaluator: Teacher, sampling: Option<Sampling>, samples: &Samples) -> Self {
        Self { scale: evaluator.scale(), evaluator, sampling, samples: Arc::clone(samples) }
    }
}

impl Evaluator for PositionSampler {
    #[inline(never)]
    fn evaluate(&mut self, position: &Position) -> i32 {
        let value = self.evaluator.evaluate(position);
        if self.sampling.is_some_and(|sampling| sampling.keeps(position))
            && let Ok(mut samples) = self.samples.lock()
            && let Ok(kept) = &mut *samples
        {
            let score = Score::Cp(self.scale.centipawns(value, position));
            match reserve(kept, 1, SAMPLES_PURPOSE) {
                Ok(()) => kept.push(Sample::new(*position, score)),
                Err(error) => *samples = Err(error),
            }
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
