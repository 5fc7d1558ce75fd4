//! How features are numbered, as plain tables. It is public for `kibitzer-train` alone.

use kibitzer_board::Piece;

use crate::features::marks;
use crate::features::threats::ThreatFeatures;
use crate::{Backend, Family};

/// By set and content, both relative to the perspective: the row that a mark on a1 would have.
pub fn mark_starts() -> &'static [[u32; 16]; 32] {
    &marks::STARTS.0
}

/// By attacker, its square, target and its square: a threat's row for White, whose king is on
/// files a to d. It means nothing for an attack that no position has.
pub fn threat_rows(family: Family) -> Vec<Option<usize>> {
    let Some(features) = ThreatFeatures::new(family, Backend::SCALAR) else { return Vec::new() };
    let codes = 0..Piece::ALL.len() as u32 * 64;
    let attacks = codes.clone().flat_map(|from| codes.clone().map(move |to| from << 16 | to));
    let row = |attack| {
        let (row, counts) = features.row(attack);
        counts.then_some(row as usize)
    };
    attacks.map(row).collect()
}
