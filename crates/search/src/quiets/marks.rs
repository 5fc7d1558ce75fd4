//! Asking in which of eight sets a square is, all at once.

use kibitzer_board::{Bitboard, Square};

const LAYERS: usize = 8;

/// Layers of eight sets each. For each rank and layer, a word holds that rank of all eight sets.
pub struct Marks([[u64; LAYERS]; 8]);

impl Marks {
    #[inline(always)]
    pub fn new(layers: [[Bitboard; 8]; LAYERS]) -> Self {
        let mut words = [[0; LAYERS]; 8];
        for (layer, sets) in layers.iter().enumerate() {
            for (word, set) in words.iter_mut().zip(sets) {
                word[layer] = set.0;
            }
        }
        // Transposes the bytes. With the layers innermost, the compiler uses vectors.
        let mut marks = Self(words);
        marks.swap_blocks::<4>(0x0000_0000_FFFF_FFFF);
        marks.swap_blocks::<2>(0x0000_FFFF_0000_FFFF);
        marks.swap_blocks::<1>(0x00FF_00FF_00FF_00FF);
        marks
    }

    #[inline(always)]
    fn swap_blocks<const BYTES: usize>(&mut self, low_blocks: u64) {
        for pair in 0..4 {
            let low = pair / BYTES * 2 * BYTES + pair % BYTES;
            for layer in 0..LAYERS {
                let (first, second) = (self.0[low][layer], self.0[low + BYTES][layer]);
                let difference = (first >> (8 * BYTES) ^ second) & low_blocks;
                self.0[low][layer] = first ^ difference << (8 * BYTES);
                self.0[low + BYTES][layer] = second ^ difference;
            }
        }
    }

    /// Bit `n` says whether the layer's set `n` holds the square.
    #[inline(always)]
    pub fn of(&self, layer: usize, square: Square) -> usize {
        let rank = self.0[square.index() / 8][layer];
        let bits = (rank >> (square.index() % 8)) & 0x0101_0101_0101_0101;
        (bits.wrapping_mul(0x0102_0408_1020_4080) >> 56) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_say_which_sets_hold_a_square() {
        let mut bits = 1_u64;
        let layers = [[(); 8]; LAYERS].map(|layer| {
            layer.map(|()| {
                bits = bits.wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29);
                Bitboard(bits)
            })
        });
        let marks = Marks::new(layers);
        for (layer, sets) in layers.iter().enumerate() {
            for square in Square::ALL {
                let plain = (0..8).map(|n| usize::from(sets[n].contains(square)) << n).sum();
                assert_eq!(marks.of(layer, square), plain);
            }
        }
    }
}
