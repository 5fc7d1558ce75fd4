//! The model on one graph, without candle.
//!
//! No sum's order depends on the width of a vector, and no multiply-add is fused, so every
//! processor gives the same bits. Candle's products do not.

use std::sync::OnceLock;

use crate::{
    EdgeKind, Graph, Sizes, Weights,
    graph::Node,
    weights::layout::{Affine, Layer, NORM_EPSILON, Parts},
};

type Numbers = Vec<f32>;

/// Weights laid out for one graph at a time, with what follows from them alone kept once computed.
pub struct Forward {
    sizes: Sizes,
    /// The weight of each linear map is turned, to have a row for each input.
    parts: Parts<Numbers>,
    /// For each node that can occur: its encoding, and then the first layer's root term.
    encoded: Vec<OnceLock<Numbers>>,
    matrices: [[OnceLock<Numbers>; EdgeKind::COUNT]; 3],
}

impl Forward {
    pub fn new(weights: &Weights) -> Self {
        let turned = weights.named().map(|(slot, values)| {
            let columns = slot.shape.get(1).copied().unwrap_or(1);
            (0..columns)
                .flat_map(|column| values[column..].iter().step_by(columns))
                .copied()
                .collect()
        });
        Self {
            sizes: weights.sizes(),
            parts: Parts::new(turned),
            encoded: vec![OnceLock::new(); Node::COUNT],
            matrices: Default::default(),
        }
    }

    /// The output, and each square's share of the attention.
    #[inline(always)]
    pub fn run(&self, graph: &Graph) -> (f32, [f32; 64]) {
        let Sizes { node, layer: width, .. } = self.sizes;
        let encoded = graph.nodes.map(|it| self.encode(it).split_at(node));
        let mut state = Numbers::with_capacity(64 * width);
        encoded.iter().for_each(|(_, root)| state.extend_from_slice(root));
        self.pass_messages(0, graph, |square| encoded[square].0, &mut state);
        let (mut total, mut before) = (state.clone(), state.clone());
        for layer in 1..3 {
            std::mem::swap(&mut state, &mut before);
            for (after, before) in state.chunks_exact_mut(width).zip(before.chunks_exact(width)) {
                self.parts.layers[layer].root.apply(before, after);
            }
            self.pass_messages(
                layer,
                graph,
                |square| &before[square * width..][..width],
                &mut state,
            );
            add(&mut total, &state);
        }
        let attention = self.attend(&total);
        let mut pooled = vec![0.0; width];
        multiply_add(&attention, &total, &mut pooled);
        let (mut hidden, mut output) = (vec![0.0; self.sizes.head], [0.0]);
        self.parts.head.apply(&pooled, &mut hidden);
        rectify(&mut hidden);
        self.parts.head_norm.normalise(&mut hidden);
        self.parts.output.apply(&hidden, &mut output);
        (output[0], attention)
    }

    fn encode(&self, node: Node) -> &[f32] {
        self.encoded[node.index()].get_or_init(|| {
            let mut both = vec![0.0; self.sizes.node + self.sizes.layer];
            let (encoding, root) = both.split_at_mut(self.sizes.node);
            self.parts.encoder.apply(&node.features(), encoding);
            rectify(encoding);
            self.parts.encoder_norm.normalise(encoding);
            self.parts.layers[0].root.apply(encoding, root);
            both
        })
    }

    /// Finishes a layer, whose root terms are in `state`.
    #[inline(always)]
    fn pass_messages<'a>(
        &self,
        layer: usize,
        graph: &Graph,
        input: impl Fn(usize) -> &'a [f32],
        state: &mut [f32],
    ) {
        let width = self.sizes.layer;
        let mut message = vec![0.0; width];
        for fan in &graph.fans {
            let matrix = &self.matrices[layer][fan.kind.index()];
            let matrix = matrix.get_or_init(|| self.parts.layers[layer].matrix(fan.kind));
            message.fill(0.0);
            multiply_add(input(fan.from.index()), matrix, &mut message);
            for target in fan.targets {
                add(&mut state[target.index() * width..][..width], &message);
            }
        }
        rectify(state);
    }

    #[inline(always)]
    fn attend(&self, nodes: &[f32]) -> [f32; 64] {
        let (mut shares, mut hidden) = ([0.0; 64], vec![0.0; self.sizes.gate]);
        for (share, node) in shares.chunks_exact_mut(1).zip(nodes.chunks_exact(self.sizes.layer)) {
            self.parts.gate[0].apply(node, &mut hidden);
            rectify(&mut hidden);
            self.parts.gate[1].apply(&hidden, share);
        }
        let highest = shares.into_iter().fold(f32::MIN, f32::max);
        let shares = shares.map(|share| libm::expf(share - highest));
        let sum: f32 = shares.iter().sum();
        shares.map(|share| share / sum)
    }
}

impl Layer<Numbers> {
    fn matrix(&self, kind: EdgeKind) -> Numbers {
        let mut matrix = vec![0.0; self.edges.bias.len()];
        self.edges.apply(&kind.features(), &mut matrix);
        rectify(&mut matrix);
        matrix
    }
}

impl Affine<Numbers> {
    #[inline(always)]
    fn apply(&self, inputs: &[f32], outputs: &mut [f32]) {
        outputs.copy_from_slice(&self.bias);
        multiply_add(inputs, &self.weight, outputs);
    }

    fn normalise(&self, values: &mut [f32]) {
        let count = values.len() as f32;
        let mean = values.iter().sum::<f32>() / count;
        let variance = values.iter().map(|it| (it - mean) * (it - mean)).sum::<f32>() / count;
        let deviation = (variance + NORM_EPSILON).sqrt();
        for ((value, gain), bias) in values.iter_mut().zip(&self.weight).zip(&self.bias) {
            *value = (*value - mean) / deviation * gain + bias;
        }
    }
}

/// Adds the product of a vector and a matrix with a row for each input.
#[inline(always)]
fn multiply_add(inputs: &[f32], matrix: &[f32], outputs: &mut [f32]) {
    let done = multiply_add_blocks::<128>(inputs, matrix, outputs, 0);
    let done = multiply_add_blocks::<32>(inputs, matrix, outputs, done);
    let done = multiply_add_blocks::<16>(inputs, matrix, outputs, done);
    multiply_add_blocks::<1>(inputs, matrix, outputs, done);
}

/// Does the outputs from `first` on, `N` at a time so that their sums stay in registers.
#[inline(always)]
fn multiply_add_blocks<const N: usize>(
    inputs: &[f32],
    matrix: &[f32],
    outputs: &mut [f32],
    mut first: usize,
) -> usize {
    let width = outputs.len();
    for block in outputs[first..].as_chunks_mut::<N>().0 {
        let mut sums = *block;
        for (row, input) in inputs.iter().enumerate() {
            let weights = &matrix[row * width + first..][..N];
            for lane in 0..N {
                sums[lane] += input * weights[lane];
            }
        }
        (*block, first) = (sums, first + N);
    }
    first
}

#[inline(always)]
fn add(sums: &mut [f32], terms: &[f32]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term;
    }
}

#[inline(always)]
fn rectify(values: &mut [f32]) {
    for value in values {
        *value = if *value > 0.0 { *value } else { 0.0 };
    }
}
