//! What several targets share.

use kibitzer_board::Position;
use kibitzer_eval::Random;
use kibitzer_nnue::Builder;

/// Castling of both kinds, promotions, en passant and like pieces are all close at hand.
const STARTS: [&str; 5] = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "r3k2r/1P1p2P1/8/2P1Pp2/1p4p1/8/p1P2P1p/R3K2R w KQkq f6 0 1",
    "1r3k1r/pppppppp/8/8/8/8/PPPPPPPP/1R3K1R w HBhb - 0 1",
    "1qrn3q/2b1qqq1/8/5q2/K7/8/1q2b1qk/4qnr1 b - - 0 1",
    "k7/8/2N1N3/1N3N2/8/1N3N2/2N1N3/7K w - - 98 200",
];

/// A layout of each family, narrow enough to be quick.
pub const LAYOUTS: [&str; 12] = [
    "bullet-3",
    "flat773-2,crelu",
    "KP-1",
    "KA-2",
    "HM-2a",
    "HM-2b",
    "HM-18",
    "KZ-2",
    "KT-2",
    "KM-2",
    "T18-2",
    "T19-2",
];

/// The position that a byte picks to start from.
pub fn start(byte: u8) -> Position {
    STARTS[usize::from(byte) % STARTS.len()].parse().unwrap()
}

/// Seeded weights.
pub fn weights(layout: &str) -> Builder {
    let (mut builder, mut random) = (Builder::new(layout.parse().unwrap()), Random::new(7));
    let mut small = || random.below(41) as i8 - 20;
    builder.bias_mut().fill(40);
    builder.piece_weights_mut().fill_with(|| small().into());
    builder.threat_weights_mut().fill_with(&mut small);
    builder.piece_psqt_mut().as_flattened_mut().fill_with(|| i32::from(small()) * 99);
    builder.threat_psqt_mut().as_flattened_mut().fill_with(|| i32::from(small()) * 99);
    builder.output_weights_mut().fill_with(|| small().into());
    if builder.output_bias_mut().is_none() {
        for stack in 0..builder.layout().stacks() {
            (0..3).for_each(|layer| builder.layer_mut(stack, layer).weights.fill_with(&mut small));
        }
    }
    builder
}
