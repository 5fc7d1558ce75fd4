//! Trading a little precision for a smaller file.

use crate::Builder;

impl Builder {
    /// Moves each piece weight by up to `reach` if LEB128 then needs one byte for it, not two.
    pub fn squeeze(&mut self, reach: u8) {
        for weight in self.piece_weights_mut() {
            let in_one_byte = (*weight).clamp(-64, 63);
            if weight.abs_diff(in_one_byte) <= reach.into() {
                *weight = in_one_byte;
            }
        }
    }
}
