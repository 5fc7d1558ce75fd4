//! Seeded networks and games.

use kibitzer_nnue::{Builder, Network, Position};

/// Every family, at widths that are quick to fill and awkward for vectors.
pub const LAYOUTS: [&str; 13] = [
    "KP-9",
    "KA-12",
    "HM-16a",
    "HM-20b",
    "HM-128",
    "KZ-22",
    "KT-26",
    "KM-14",
    "T18-18",
    "T19-34",
    "bullet-64",
    "bullet-33,qa=181,crelu",
    "flat773-40,crelu",
];

pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }

    /// Fills `values` with numbers from `-limit` to `limit`.
    pub fn fill<T: TryFrom<i64>>(&mut self, values: &mut [T], limit: usize) {
        for value in values {
            *value = T::try_from(self.below(2 * limit + 1) as i64 - limit as i64).ok().unwrap();
        }
    }

    /// The positions of a game of random moves, the start included.
    pub fn game(&mut self, plies: usize) -> Vec<Position> {
        let next = |position: &Position| {
            let moves = position.legal_moves();
            (!moves.is_empty()).then(|| position.play_unchecked(moves[self.below(moves.len())]))
        };
        std::iter::successors(Some(Position::start()), next).take(plies).collect()
    }
}

/// Weights small enough that the activations are neither all zero nor all at their ceiling.
pub fn random_weights(layout: &str) -> Builder {
    let (mut builder, mut random) = (Builder::new(layout.parse().unwrap()), Random(7));
    let layout = builder.layout();
    builder.bias_mut().fill(40);
    random.fill(builder.piece_weights_mut(), 20);
    random.fill(builder.threat_weights_mut(), 12);
    random.fill(builder.piece_psqt_mut().as_flattened_mut(), 5000);
    random.fill(builder.threat_psqt_mut().as_flattened_mut(), 500);
    random.fill(builder.output_weights_mut(), 127);
    if let Some(bias) = builder.output_bias_mut() {
        *bias = -1234;
        return builder;
    }
    for stack in 0..layout.stacks() {
        for (number, limit) in [20, 30, 127].into_iter().enumerate() {
            let layer = builder.layer_mut(stack, number);
            random.fill(layer.bias, 4000);
            random.fill(layer.weights, limit);
        }
    }
    builder
}

pub fn bytes(network: &Network) -> Vec<u8> {
    let mut file = Vec::new();
    network.export().write(&mut file).unwrap();
    file
}

pub fn outside(variable: &str) -> std::path::PathBuf {
    std::env::var_os(variable).unwrap_or_else(|| panic!("{variable} is not set")).into()
}
