//! A network arranged for evaluation.

use kibitzer_board::{Color, Pieces, Portable};
use kibitzer_simd::{Backend, InstructionSet, Layer, Readout, Rectifier, Rows, Stack, prefetch};

use crate::features::pieces::{self, PieceFeatures};
use crate::features::survey;
use crate::features::threats::{self, Attacks, Orientation, ThreatFeatures};
use crate::features::{PieceChanges, RelationChanges, pairs};
use crate::order::Order;
use crate::{Builder, Family, Output, Quantisation, Snapshot};

/// One perspective's PSQT sum in each bucket.
pub(crate) type Psqt = [i32; 8];

#[derive(Debug)]
pub(crate) struct Model {
    /// With their columns moved by `order`.
    pub weights: Builder,
    order: Option<Order>,
    pub backend: Backend,
    pub width: usize,
    /// The perspectives that have an accumulator.
    pub sides: &'static [Color],
    pub piece_features: PieceFeatures,
    pub threat_features: Option<ThreatFeatures>,
    /// How many kinds of marks there are, if any.
    pub mark_kinds: Option<usize>,
    /// The row of the first pawn pair, if there are any besides threats.
    pub first_pair: Option<u32>,
    /// The PSQT row of the first piece feature.
    first_piece: usize,
    /// Whether updates take 512 sums at a time.
    has_long_tiles: bool,
    head: Head,
}

#[derive(Debug)]
enum Head {
    Stacks(Vec<Stack>),
    /// One neuron for each perspective, the side to move's first.
    Flat {
        neurons: Vec<Readout>,
        bias: i64,
        quantisation: Quantisation,
    },
}

impl Model {
    pub fn new(weights: Builder, backend: Backend) -> Self {
        let layout = weights.layout;
        let mut model = Self {
            order: None,
            backend,
            width: layout.width(),
            sides: &Color::ALL[..layout.perspectives()],
            piece_features: PieceFeatures::new(layout.family()),
            threat_features: ThreatFeatures::new(layout.family(), backend),
            mark_kinds: survey::kinds(layout.family()),
            first_pair: (layout.family() == Family::T19).then_some(layout.threat_features() as u32),
            first_piece: layout.relation_psqt_rows(),
            has_long_tiles: layout.width() >= 512
                && matches!(
                    backend.instruction_set(),
                    InstructionSet::Avx512 | InstructionSet::Avx512Vnni
                ),
            head: Head::new(&weights, backend),
            weights,
        };
        // The scalar back end skips nothing, and stays the plain twin.
        if let Some(order) = (backend != Backend::SCALAR).then(|| Order::choose(&model)).flatten() {
            order.apply(&mut model.weights);
            model.head = Head::new(&model.weights, backend);
            model.order = Some(order);
        }
        model
    }

    /// The weights in the order of a file.
    pub fn plain_weights(&self) -> Builder {
        let mut weights = self.weights.clone();
        if let Some(order) = &self.order {
            order.inverse().apply(&mut weights);
        }
        weights
    }

    /// Whether the side to move and the castling rights are inputs.
    #[inline(always)]
    pub fn has_state(&self) -> bool {
        self.sides.len() == 1
    }

    /// Whether there are threats, pawn pairs or marks.
    #[inline(always)]
    pub fn has_relations(&self) -> bool {
        self.threat_features.is_some() || self.mark_kinds.is_some()
    }

    #[inline(always)]
    pub fn piece_rows<'a>(&'a self, changes: &'a PieceChanges) -> Rows<'a, i16> {
        Rows::new(&self.weights.pieces, changes.add.as_slice(), changes.sub.as_slice())
    }

    #[inline(always)]
    pub fn relation_rows<'a>(&'a self, changes: &'a RelationChanges) -> Rows<'a, i8> {
        Rows::new(&self.weights.relations, changes.add.as_slice(), changes.sub.as_slice())
    }

    #[inline(always)]
    pub fn piece_psqt(&self, psqt: Psqt, changes: &PieceChanges) -> Psqt {
        update_psqt(
            psqt,
            &self.weights.psqt[self.first_piece..],
            changes.add.as_slice(),
            changes.sub.as_slice(),
        )
    }

    #[inline(always)]
    pub fn relation_psqt(&self, psqt: Psqt, changes: &RelationChanges) -> Psqt {
        update_psqt(
            psqt,
            &self.weights.psqt[..self.first_piece],
            changes.add.as_slice(),
            changes.sub.as_slice(),
        )
    }

    #[inline(always)]
    pub fn prefetch_pieces(&self, changes: &PieceChanges) {
        for list in [&changes.add, &changes.sub] {
            for &row in list.as_slice() {
                self.prefetch_piece(row);
            }
        }
    }

    #[inline(always)]
    pub fn prefetch_relation(&self, row: u32) {
        self.prefetch_row(&self.weights.relations, &self.weights.psqt, row);
    }

    /// Asks for a row of marks. It holds on to what a loop would otherwise load again and again.
    #[inline(always)]
    pub fn mark_prefetcher(&self) -> impl Fn(u32) + Copy {
        let (table, width) = (&self.weights.relations[..], self.width);
        move |row| (0..4).for_each(|line| prefetch(table, row as usize * width + 64 * line))
    }

    #[inline(always)]
    pub fn prefetch_piece(&self, row: u32) {
        self.prefetch_row(&self.weights.pieces, &self.weights.psqt[self.first_piece..], row);
    }

    /// Asks for the first cache lines of a row only: fetching all of it at once is slower.
    #[inline(always)]
    fn prefetch_row<T>(&self, table: &[T], psqt: &[Psqt], row: u32) {
        let ask =
            |line: usize| prefetch(table, row as usize * self.width + line * 64 / size_of::<T>());
        (0..4).for_each(ask);
        if self.has_long_tiles {
            (4..8).for_each(ask);
        }
        prefetch(psqt, row as usize);
    }

    /// Sums every active feature of one perspective: the plain twin of incremental updates.
    pub fn accumulate(&self, snapshot: &Snapshot, side: Color, sums: &mut [i16]) -> Psqt {
        let (king, empty, all) = (snapshot.king(side), &Pieces::EMPTY, &snapshot.pieces);
        let (mut pieces, mut relations) = (PieceChanges::NONE, RelationChanges::NONE);
        let view = self.piece_features.view(side, king);
        self.piece_features.difference(view, empty, all, !0, &mut pieces);
        if self.has_state() {
            pieces::state_difference(0, snapshot.state_bits(), &mut pieces);
        }
        if let Some(features) = &self.threat_features {
            let mut attacks = Attacks::NONE;
            threats::find_all(all, &mut attacks);
            let list = std::array::from_mut(&mut relations);
            features.number([Orientation::new(side, king)], &attacks, list, |_| ());
        }
        if let Some(kinds) = self.mark_kinds {
            let (view, list) = (Orientation::new(side, king), std::array::from_mut(&mut relations));
            survey::list(Portable, kinds, all, [view], list);
        }
        if let Some(first) = self.first_pair {
            let (view, list) = (Orientation::new(side, king), std::array::from_mut(&mut relations));
            pairs::difference([view], first, [empty, all], !0, list, |_| ());
        }
        self.backend.update(
            sums,
            &self.weights.bias,
            self.piece_rows(&pieces),
            self.relation_rows(&relations),
        );
        self.relation_psqt(self.piece_psqt([0; 8], &pieces), &relations)
    }

    /// Runs the head on White's and Black's accumulators. With one perspective, both are White's.
    #[inline(always)]
    pub fn output(&self, snapshot: &Snapshot, sums: [&[i16]; 2], psqt: [&Psqt; 2]) -> Output {
        let (us, them) = (snapshot.turn.index(), (!snapshot.turn).index());
        let bucket = (snapshot.pieces.occupied().count() as usize - 1) / 4;
        let positional = match &self.head {
            Head::Stacks(stacks) => {
                stacks[bucket.min(stacks.len() - 1)].forward(sums[us], sums[them])
            }
            Head::Flat { neurons, bias, quantisation } => {
                let mut sum = neurons[0].forward(sums[us]);
                sum += neurons.get(1).map_or(0, |neuron| neuron.forward(sums[them]));
                let value = dequantise(sum, *bias, *quantisation);
                if self.has_state() && snapshot.turn == Color::Black { -value } else { value }
            }
        };
        Output {
            psqt: ((i64::from(psqt[us][bucket]) - i64::from(psqt[them][bucket])) / 2) as i32,
            positional: positional.clamp(-i64::from(i32::MAX), i32::MAX.into()) as i32,
        }
    }
}

/// A network without PSQT has an empty table.
#[inline(always)]
pub(crate) fn update_psqt(mut psqt: Psqt, table: &[Psqt], add: &[u32], sub: &[u32]) -> Psqt {
    if table.is_empty() {
        return psqt;
    }
    for &row in add {
        for (sum, weight) in psqt.iter_mut().zip(&table[row as usize]) {
            *sum = sum.wrapping_add(*weight);
        }
    }
    for &row in sub {
        for (sum, weight) in psqt.iter_mut().zip(&table[row as usize]) {
            *sum = sum.wrapping_sub(*weight);
        }
    }
    psqt
}

#[inline]
fn dequantise(sum: i64, bias: i64, Quantisation { qa, qb, scale, rectifier }: Quantisation) -> i64 {
    let sum = if rectifier == Rectifier::Squared { sum / i64::from(qa) } else { sum };
    (sum + bias) * i64::from(scale) / (i64::from(qa) * i64::from(qb))
}

impl Head {
    fn new(weights: &Builder, backend: Backend) -> Self {
        let (layout, width) = (weights.layout, weights.layout.width());
        if let Some(quantisation) = layout.quantisation() {
            let neuron =
                |weights| Readout::new(backend, quantisation.rectifier, quantisation.qa, weights);
            let (neurons, bias) = weights.readout.split_at(layout.perspectives() * width);
            return Self::Flat {
                neurons: neurons.chunks(width).map(neuron).collect(),
                bias: bias[0].into(),
                quantisation,
            };
        }
        let stacks = weights.stacks.iter().filter_map(|layers| {
            let layers =
                layers.each_ref().map(|layer| Layer { bias: &layer.bias, weights: &layer.weights });
            layout
                .stack()
                .map(|shape| Stack::new(backend, width, shape.activation, shape.head, layers))
        });
        Self::Stacks(stacks.collect())
    }
}
