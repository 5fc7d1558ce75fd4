//! Several graphs as the tensors that the model reads.

use std::collections::BTreeMap;

use candle_core::{Device, Result, Tensor};

use crate::{EdgeKind, Graph, graph::Node};

pub struct Batch {
    pub graphs: usize,
    /// The features of each distinct node.
    pub distinct: Tensor,
    /// For each node, its row in `distinct`.
    pub rows: Tensor,
    /// The flags of each kind of edge that occurs.
    pub kinds: Tensor,
    /// For each of those kinds, the nodes that send a message of it.
    pub senders: Vec<Tensor>,
    /// The same nodes, as rows of `distinct`.
    pub sender_rows: Vec<Tensor>,
    /// For each edge, its message, counted through all of `senders`.
    pub messages: Tensor,
    /// For each edge, the node that it leads to.
    pub targets: Tensor,
}

impl Batch {
    pub fn new(graphs: &[Graph], device: &Device) -> Result<Self> {
        let (mut features, mut row_of) = (Vec::new(), vec![None; Node::COUNT]);
        let row = |node: Node| {
            *row_of[node.index()].get_or_insert_with(|| {
                features.push(node.features());
                features.len() as u32 - 1
            })
        };
        let rows: Vec<u32> = graphs.iter().flat_map(|graph| graph.nodes).map(row).collect();
        let mut by_kind: BTreeMap<EdgeKind, Vec<_>> = BTreeMap::new();
        for (first, graph) in (0_u32..).step_by(64).zip(graphs) {
            graph
                .fans
                .iter()
                .for_each(|fan| by_kind.entry(fan.kind).or_default().push((first, fan)));
        }
        let (mut messages, mut targets) = (Vec::new(), Vec::new());
        for (message, (first, fan)) in (0_u32..).zip(by_kind.values().flatten()) {
            messages.extend(fan.targets.into_iter().map(|_| message));
            targets.extend(fan.targets.into_iter().map(|to| first + to.index() as u32));
        }
        let senders = |place: &dyn Fn(u32) -> u32| -> Result<Vec<Tensor>> {
            let of_kind = by_kind.values().map(|fans| {
                let nodes = fans.iter().map(|(first, fan)| place(first + fan.from.index() as u32));
                Tensor::from_iter(nodes, device)
            });
            of_kind.collect()
        };
        let flags: Vec<f32> = by_kind.keys().flat_map(|kind| kind.features()).collect();
        let shape = (features.len(), Graph::NODE_FEATURES);
        Ok(Self {
            graphs: graphs.len(),
            distinct: Tensor::from_vec(features.into_flattened(), shape, device)?,
            kinds: Tensor::from_vec(flags, (by_kind.len(), Graph::EDGE_FEATURES), device)?,
            senders: senders(&|node| node)?,
            sender_rows: senders(&|node| rows[node as usize])?,
            rows: Tensor::new(rows, device)?,
            messages: Tensor::new(messages, device)?,
            targets: Tensor::new(targets, device)?,
        })
    }
}
