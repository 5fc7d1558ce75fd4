use kibitzer_board::{Position, Square};
use kibitzer_gnn::{Device, Graph, GraphEvaluator, Model, Scaling, Sizes, Weights};

use crate::support::{Tensors, load, tensors, varied};

/// The model as it is defined, with a matrix for each edge: the output and the attention.
fn plain(tensors: &Tensors, position: &Position) -> (f32, Vec<f32>) {
    let get = |name: &str, part: &str| &tensors[&format!("{name}.{part}")].1;
    let affine = |weight: &[f32], bias: &[f32], inputs: &[f32]| -> Vec<f32> {
        let dot = |row: &[f32]| row.iter().zip(inputs).map(|(a, b)| a * b).sum::<f32>();
        weight.chunks(inputs.len()).zip(bias).map(|(row, bias)| dot(row) + bias).collect()
    };
    let linear =
        |name: &str, inputs: &[f32]| affine(get(name, "weight"), get(name, "bias"), inputs);
    let relu = |values: Vec<f32>| values.into_iter().map(|it| it.max(0.0)).collect::<Vec<_>>();
    let norm = |name: &str, values: Vec<f32>| -> Vec<f32> {
        let mean = values.iter().sum::<f32>() / values.len() as f32;
        let variance =
            values.iter().map(|it| (it - mean).powi(2)).sum::<f32>() / values.len() as f32;
        let scaled = values.iter().zip(get(name, "weight")).zip(get(name, "bias"));
        scaled
            .map(|((it, gain), bias)| (it - mean) / (variance + 1e-5).sqrt() * gain + bias)
            .collect()
    };
    let graph = Graph::new(position);
    let mut state =
        Square::ALL.map(|it| norm("encoder.2", relu(linear("encoder.0", &graph.node(it)))));
    let width = get("conv1", "bias").len();
    let mut total = vec![vec![0.0; width]; 64];
    for layer in ["conv1", "conv2", "conv3"] {
        let mut next =
            state.each_ref().map(|it| affine(get(layer, "lin.weight"), get(layer, "bias"), it));
        for edge in graph.edges() {
            let matrix = relu(linear(&format!("{layer}.nn.0"), &edge.kind.features()));
            for (index, entry) in matrix.iter().enumerate() {
                next[edge.to.index()][index % width] +=
                    state[edge.from.index()][index / width] * entry;
            }
        }
        state = next.map(relu);
        total.iter_mut().flatten().zip(state.iter().flatten()).for_each(|(sum, it)| *sum += it);
    }
    let gate =
        |node: &Vec<f32>| linear("pool.gate_nn.2", &relu(linear("pool.gate_nn.0", node)))[0].exp();
    let sum: f32 = total.iter().map(gate).sum();
    let attention: Vec<f32> = total.iter().map(|node| gate(node) / sum).collect();
    let pool = |column: usize| {
        total.iter().zip(&attention).map(|(node, share)| node[column] * share).sum()
    };
    let pooled: Vec<f32> = (0..width).map(pool).collect();
    (linear("head.3", &norm("head.2", relu(linear("head.0", &pooled))))[0], attention)
}

#[track_caller]
fn assert_outputs(weights: &Weights, positions: &[Position], expected: &[f32]) {
    let batched = Model::new(weights, &Device::Cpu).unwrap().outputs(positions).unwrap();
    let evaluator = GraphEvaluator::new(weights);
    assert!(expected.len() >= 5 && batched.len() == expected.len());
    for ((position, batched), expected) in positions.iter().zip(batched).zip(expected) {
        for found in [batched, evaluator.run(position).output()] {
            assert!((found - expected).abs() < 1e-4, "{position}: {found}, not {expected}");
        }
    }
}

#[test]
fn a_matrix_for_each_kind_equals_one_for_each_edge() {
    for weights in
        [Weights::random("9,49,5,7".parse().unwrap(), Scaling::Log, 2), Weights::default()]
    {
        let (tensors, positions) = (tensors(&weights), varied());
        let (outputs, attention): (Vec<_>, Vec<_>) =
            positions.iter().map(|it| plain(&tensors, it)).unzip();
        assert_outputs(&weights, &positions, &outputs);
        let assessment = GraphEvaluator::new(&weights).run(&positions[0]);
        assert!(
            Square::ALL
                .iter()
                .all(|&it| (assessment.attention(it) - attention[0][it.index()]).abs() < 1e-5)
        );
    }
}

/// `benches/tools/pyg_model.py` wrote the fixture, from weights by the same formula.
#[test]
fn the_reference_sizes_give_the_values_of_pytorch_geometric() {
    let mut tensors = tensors(&Weights::random(Sizes::REFERENCE, Scaling::Log, 0));
    for (number, (name, (shape, values))) in (0_i64..).zip(&mut tensors) {
        let is_small = name.ends_with("bias") || name.contains(".nn.");
        let scale = if is_small { 1.0 / 64.0 } else { 1.0 / shape.len().pow(3) as f32 };
        for (index, value) in (0_i64..).zip(values) {
            let pattern = (index * index * 7919 + index * 104_729 + number * 1_299_709) % 2003;
            *value = (pattern - 1001) as f32 / 1001.0 * scale;
        }
    }
    let rows = include_str!("pyg.tsv").lines().map(|row| row.split_once('\t').unwrap());
    let parse = |(fen, value): (&str, &str)| {
        (fen.parse::<Position>().unwrap(), value.parse::<f32>().unwrap())
    };
    let (positions, expected): (Vec<_>, Vec<_>) = rows.map(parse).unzip();
    assert_outputs(&load(&tensors).unwrap(), &positions, &expected);
}

#[test]
fn the_evaluator_gives_the_same_bits_on_every_machine() {
    let evaluator = GraphEvaluator::new(&Weights::random(Sizes::SMALL, Scaling::Log, 1));
    assert_eq!(evaluator.run(&varied()[0]).output().to_bits(), 1_043_988_630);
}
