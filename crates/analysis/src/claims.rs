//! Games that go on past a draw that could be claimed.
//!
//! An engine scores such a position 0, and every move around it would then be a blunder. So the
//! whole stretch between two captures or pawn moves is scored as though nobody will claim.

use std::collections::HashMap;

use kibitzer_board::{History, Position, Setup};

/// For each position, `Some` with what to search in place of the game so far, if a claim was passed.
pub fn stand_ins(game: &History) -> Vec<Option<Position>> {
    let mut stand_ins = Vec::with_capacity(game.positions().len());
    for stretch in game.positions().chunk_by(|_, next| next.halfmove_clock() > 0) {
        let ends_game = stand_ins.len() + stretch.len() == game.positions().len();
        let played_on = &stretch[..stretch.len() - usize::from(ends_game)];
        let past_fifty = played_on.iter().any(Position::is_fifty_move_draw);
        let is_passed = past_fifty || has_threefold(played_on);
        stand_ins.extend(stretch.iter().map(|position| match past_fifty {
            true => Setup { halfmove_clock: 0, ..position.into() }.try_into().ok(),
            false => is_passed.then_some(*position),
        }));
    }
    stand_ins
}

fn has_threefold(positions: &[Position]) -> bool {
    let mut counts = HashMap::new();
    positions.iter().any(|position| {
        *counts.entry(position.key()).and_modify(|count| *count += 1).or_insert(1) == 3
    })
}
