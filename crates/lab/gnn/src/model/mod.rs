//! The model on candle, for batches and gradients.

mod batch;

use std::fmt;

use batch::Batch;
use candle_core::{DType, Device, Result as Computed, Tensor, Var};
use kibitzer_board::Position;
use kibitzer_data::Sample;
use rayon::prelude::*;

use crate::{
    Error, Graph, Scaling, Weights,
    weights::layout::{Affine, Layer, NORM_EPSILON, Parts},
};

/// The graphs that a core takes at a time: few enough for a small model to stay in its cache.
const CPU_BATCH: usize = 64;
const GPU_BATCH: usize = 2048;

/// The model on one of candle's devices, for many positions at once. On the CPU it uses rayon's
/// current pool.
///
/// Its last bits depend on the processor, unlike a [`GraphEvaluator`](crate::GraphEvaluator)'s.
///
/// ```
/// use kibitzer_board::Position;
/// use kibitzer_gnn::{Device, GraphEvaluator, Model, Weights};
///
/// let outputs = Model::new(&Weights::default(), &Device::Cpu)?.outputs(&[Position::start(); 3])?;
/// assert!((outputs[2] - GraphEvaluator::default().run(&Position::start()).output()).abs() < 1e-4);
/// # Ok::<(), kibitzer_gnn::Error>(())
/// ```
pub struct Model {
    variables: Vec<Var>,
    scaling: Scaling,
    device: Device,
}

/// The summed squared error of some samples, and how it changes with each weight.
pub(crate) struct Gradient {
    pub error: f64,
    pub tensors: Vec<Vec<f32>>,
}

impl Model {
    /// Copies weights to a device.
    ///
    /// # Errors
    ///
    /// If the device fails.
    pub fn new(weights: &Weights, device: &Device) -> Result<Self, Error> {
        let variables = weights.named().map(|(slot, it)| Var::from_slice(it, slot.shape, device));
        let variables = variables.collect::<Computed<_>>()?;
        Ok(Self { variables, scaling: weights.scaling(), device: device.clone() })
    }

    /// The [output](crate::Assessment::output) for each position.
    ///
    /// # Errors
    ///
    /// If the device fails.
    pub fn outputs(&self, positions: &[Position]) -> Result<Vec<f32>, Error> {
        let parts = Parts::new(self.variables.iter().map(Var::as_detached_tensor));
        let batches = positions
            .par_chunks(self.batch_size())
            .map(|positions| parts.forward(&self.batch(positions.iter())?)?.to_vec1());
        Ok(batches.collect::<Computed<Vec<Vec<f32>>>>()?.concat())
    }

    pub(crate) fn gradient(&self, samples: &[Sample]) -> Result<Gradient, Error> {
        let batches = samples.par_chunks(self.batch_size()).map(|it| self.batch_gradient(it));
        // Added up in order, so that the number of threads changes nothing.
        let total = batches.collect::<Computed<Vec<_>>>()?.into_iter().reduce(|mut total, next| {
            total.error += next.error;
            for (sums, terms) in total.tensors.iter_mut().zip(&next.tensors) {
                sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
            }
            total
        });
        Ok(total.expect("a step has samples"))
    }

    fn batch_gradient(&self, samples: &[Sample]) -> Computed<Gradient> {
        let parts = Parts::new(self.variables.iter().map(|it| it.as_tensor().clone()));
        let outputs = parts.forward(&self.batch(samples.iter().map(|it| &it.position))?)?;
        let targets = samples.iter().map(|it| self.scaling.target(it.centipawns.into()));
        let error = (outputs - Tensor::from_iter(targets, &self.device)?)?.sqr()?.sum_all()?;
        let gradients = error.backward()?;
        let tensors = self.variables.iter().map(|variable| {
            gradients.get(variable).expect("the output uses every weight").flatten_all()?.to_vec1()
        });
        let tensors = tensors.collect::<Computed<_>>()?;
        Ok(Gradient { error: error.to_scalar::<f32>()?.into(), tensors })
    }

    fn batch_size(&self) -> usize {
        if self.device.is_cpu() { CPU_BATCH } else { GPU_BATCH }
    }

    fn batch<'a>(&self, positions: impl Iterator<Item = &'a Position>) -> Computed<Batch> {
        Batch::new(&positions.map(Graph::new).collect::<Vec<_>>(), &self.device)
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Model").field("device", &self.device).finish_non_exhaustive()
    }
}

impl Parts<Tensor> {
    fn forward(&self, batch: &Batch) -> Computed<Tensor> {
        let encoded = self.encoder_norm.normalise(&self.encoder.apply(&batch.distinct)?.relu()?)?;
        let [first, later @ ..] = &self.layers;
        let roots = first.root.apply(&encoded)?.index_select(&batch.rows, 0)?;
        let mut state = first.pass_messages(batch, &encoded, &batch.sender_rows, &roots)?;
        let mut total = state.clone();
        for layer in later {
            state =
                layer.pass_messages(batch, &state, &batch.senders, &layer.root.apply(&state)?)?;
            total = (total + &state)?;
        }
        let gates = self.gate[1].apply(&self.gate[0].apply(&total)?.relu()?)?;
        let attention = softmax(&gates.reshape((batch.graphs, 64))?)?.unsqueeze(1)?;
        let pooled = attention.matmul(&total.reshape((batch.graphs, 64, ()))?)?.squeeze(1)?;
        let hidden = self.head_norm.normalise(&self.head.apply(&pooled)?.relu()?)?;
        self.output.apply(&hidden)?.squeeze(1)
    }
}

impl Layer<Tensor> {
    /// One matrix serves all the edges of a kind, and one product all of those from one node.
    fn pass_messages(
        &self,
        batch: &Batch,
        inputs: &Tensor,
        senders: &[Tensor],
        roots: &Tensor,
    ) -> Computed<Tensor> {
        let matrices = self.edges.apply(&batch.kinds)?.relu()?;
        let messages = senders.iter().enumerate().map(|(kind, senders)| {
            let matrix = matrices.get(kind)?.reshape((inputs.dim(1)?, ()))?;
            inputs.index_select(senders, 0)?.matmul(&matrix)
        });
        let messages = Tensor::cat(&messages.collect::<Computed<Vec<_>>>()?, 0)?;
        roots.index_add(&batch.targets, &messages.index_select(&batch.messages, 0)?, 0)?.relu()
    }
}

impl Affine<Tensor> {
    fn apply(&self, inputs: &Tensor) -> Computed<Tensor> {
        inputs.matmul(&self.weight.t()?)? + repeat_rows(&self.bias, inputs)?
    }

    fn normalise(&self, values: &Tensor) -> Computed<Tensor> {
        let width = values.dim(1)?;
        let ones = Tensor::ones((1, width), DType::F32, values.device())?;
        let mean = |rows: &Tensor| rows.matmul(&ones.t()?)? / width as f64;
        let centred = (values - mean(values)?.matmul(&ones)?)?;
        let factor = (mean(&centred.sqr()?)? + f64::from(NORM_EPSILON))?.sqrt()?.recip()?;
        (centred * factor.matmul(&self.weight.unsqueeze(0)?)?)? + repeat_rows(&self.bias, values)?
    }
}

/// A copy of `row` for each row of `like`. On the CPU, candle's gradient of a product is many times
/// as fast as that of a broadcast.
fn repeat_rows(row: &Tensor, like: &Tensor) -> Computed<Tensor> {
    Tensor::ones((like.dim(0)?, 1), DType::F32, like.device())?.matmul(&row.unsqueeze(0)?)
}

fn softmax(rows: &Tensor) -> Computed<Tensor> {
    let powers = rows.broadcast_sub(&rows.max_keepdim(1)?.detach())?.exp()?;
    powers.broadcast_div(&powers.sum_keepdim(1)?)
}

#[cfg(test)]
mod tests {
    use kibitzer_eval::Score;

    use super::*;
    use crate::GraphEvaluator;

    #[test]
    fn gradients_match_finite_differences() {
        let position = "r3k2r/p1pp1pb1/bn2Qnp1/2qPN3/1p2P3/2N4p/PPPBBPPP/R3K2R b KQkq - 0 1";
        let sample = Sample::new(position.parse().unwrap(), Score::Cp(-40));
        let weights = Weights::random("6,5,4,8".parse().unwrap(), Scaling::Log, 3);
        let gradient = Model::new(&weights, &Device::Cpu).unwrap().gradient(&[sample]).unwrap();
        for (tensor, slopes) in gradient.tensors.iter().enumerate() {
            let steepest = |a: &usize, b: &usize| slopes[*a].abs().total_cmp(&slopes[*b].abs());
            let index = (0..slopes.len()).max_by(steepest).unwrap();
            let error = |nudge: f32| {
                let mut weights = weights.clone();
                weights.tensors[tensor][index] += nudge;
                let output = GraphEvaluator::new(&weights).run(&sample.position).output();
                (output - Scaling::Log.target(-40.0)).powi(2)
            };
            let (found, expected) = (slopes[index], (error(1e-3) - error(-1e-3)) / 2e-3);
            assert!(
                (found - expected).abs() < 0.02 + 0.05 * expected.abs(),
                "{tensor}: {found}, {expected}"
            );
        }
    }
}
