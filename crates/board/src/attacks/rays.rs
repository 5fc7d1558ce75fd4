//! Slider attacks the plain way, square by square. Every table is built from these.

/// Steps in files and ranks.
pub type Directions = [(i32, i32)];

pub const DIAGONAL: [(i32, i32); 4] = [(1, 1), (-1, -1), (1, -1), (-1, 1)];
pub const STRAIGHT: [(i32, i32); 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];

/// The squares reached in each direction, up to and including the first blocker.
pub const fn walk(square: usize, directions: &Directions, blockers: u64) -> u64 {
    let mut reached = 0;
    let mut index = 0;
    while index < directions.len() {
        let (across, up) = directions[index];
        let (mut file, mut rank) = (square as i32 % 8 + across, square as i32 / 8 + up);
        while file >= 0 && file < 8 && rank >= 0 && rank < 8 {
            let bit = 1 << (rank * 8 + file);
            reached |= bit;
            if blockers & bit != 0 {
                break;
            }
            file += across;
            rank += up;
        }
        index += 1;
    }
    reached
}

/// The squares on which a blocker changes the attacks: all but the last of each ray.
#[allow(dead_code, reason = "only PEXT needs it")]
pub const fn blocker_mask(square: usize, directions: &Directions) -> u64 {
    let edge_ranks = 0xFF00_0000_0000_00FF & !(0xFF << (square / 8 * 8));
    let edge_files = 0x8181_8181_8181_8181 & !(0x0101_0101_0101_0101 << (square % 8));
    walk(square, directions, 0) & !(edge_ranks | edge_files)
}
