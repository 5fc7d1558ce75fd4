//! Reordering the transformer's columns, so that the first dense layer has less to do.
//!
//! That layer skips blocks of four inputs that are all zero. In older files, inputs that are often
//! active lie scattered; sorting them by how often leaves more blocks empty. Any order gives the
//! same values, so the sample below affects nothing but speed.

use kibitzer_board::{Color, MoveKind, PieceValues, Position, Role};
use kibitzer_simd::{Activation, Dense};

use crate::model::Model;
use crate::{Builder, Family, Release, Snapshot};

const POSITIONS: usize = 320;

/// For each place among one accumulator's activated values, the value that goes there.
#[derive(Debug)]
pub(crate) struct Order(Vec<u16>);

impl Order {
    /// A better order than the file's, or `None` if there is none to be expected.
    pub fn choose(model: &Model) -> Option<Self> {
        let layout = model.weights.layout;
        // From Stockfish 16 on, files come sorted, and by better samples than ours.
        Release::usual_for(layout).filter(|&release| release < Release::Sf16)?;
        // Our own layout is made to load fast, and sorting would be a fifth of that.
        if matches!(layout.family(), Family::Kz | Family::Kt | Family::Km) {
            return None;
        }
        let activity = activity(model, layout.stack()?.activation);
        let mut order: Vec<u16> = (0..activity.len() as u16).collect();
        order.sort_by_key(|&value| activity[usize::from(value)]);
        Some(Self(order))
    }

    pub fn inverse(&self) -> Self {
        let mut inverse = vec![0; self.0.len()];
        for (place, &value) in self.0.iter().enumerate() {
            inverse[usize::from(value)] = place as u16;
        }
        Self(inverse)
    }

    /// Moves the transformer's columns, and those of each first layer to match.
    pub fn apply(&self, weights: &mut Builder) {
        // Both halves of a pairwise product move alike, so every table is a series of such runs.
        debug_assert!(weights.relations.is_empty(), "networks with threats come sorted");
        self.apply_to_runs(&mut weights.bias);
        self.apply_to_runs(&mut weights.pieces);
        let inputs = 2 * self.0.len();
        for [first, ..] in &mut weights.stacks {
            for row in first.weights.chunks_mut(inputs.next_multiple_of(32)) {
                self.apply_to_runs(&mut row[..inputs]);
            }
        }
    }

    fn apply_to_runs<T: Copy + Default>(&self, table: &mut [T]) {
        // With a length that is a power of two, a mask replaces the bounds check.
        let mut copy = [T::default(); Dense::MAX_INPUTS];
        for run in table.chunks_exact_mut(self.0.len()) {
            copy[..run.len()].copy_from_slice(run);
            for (weight, &source) in run.iter_mut().zip(&self.0) {
                *weight = copy[usize::from(source) % Dense::MAX_INPUTS];
            }
        }
    }
}

/// For each activated value, in how many of the sample's accumulators it is not zero.
fn activity(model: &Model, activation: Activation) -> Vec<u32> {
    let (mut sums, mut values) = (vec![0; model.width], vec![0; activation.outputs(model.width)]);
    let mut counts = vec![0; values.len()];
    for position in &sample() {
        for side in Color::ALL {
            model.accumulate(position, side, &mut sums);
            model.backend.activate(activation, &sums, &mut values);
            for (count, &value) in counts.iter_mut().zip(&values) {
                *count += u32::from(value != 0);
            }
        }
    }
    counts
}

/// Positions from games of random moves by players who mind their material and their king.
fn sample() -> Vec<Snapshot> {
    let mut state = 1u64;
    let mut random = || {
        state = state.wrapping_mul(0x5851_F42D_4C95_7F2D).wrapping_add(1);
        (state >> 56) as i32
    };
    let (mut position, mut positions) = (Position::start(), Vec::with_capacity(POSITIONS));
    while positions.len() < POSITIONS {
        let crowded = position.pieces().occupied().count() > 16;
        let best = position.legal_moves().iter().copied().max_by_key(|&mv| {
            let king_step =
                position.piece_at(mv.from()).is_some_and(|piece| piece.role() == Role::King);
            let habit = match mv.kind() {
                MoveKind::Castle => 200,
                _ if king_step && crowded => -100,
                _ if position.captured(mv).is_some() => 40,
                _ => 0,
            };
            position.exchange(mv, &PieceValues::CLASSIC) + habit + random()
        });
        position = match best {
            Some(mv) if position.game_ply() < 120 => position.play_unchecked(mv),
            _ => Position::start(),
        };
        if position.game_ply() % 3 == 2 {
            positions.push((&position).into());
        }
    }
    positions
}
