//! Choosing a move by looking one ply ahead at a few, for games that cost a tenth of the shortest searches.

use kibitzer_board::{Isa, Move, MoveList, PieceValues, Position, Selection, with_isa};
use kibitzer_eval::{Evaluator, Random};

/// Looking goes on while the best move is this many centipawns worse than standing still.
const ACCEPTED_LOSS: i32 = 60;
const LONGEST_EXCHANGE: usize = 8;

/// The best of some moves, and its value. The one that wins most material comes first, and then
/// random ones that lose none. `expected` is what the position was thought to be worth.
pub(crate) fn choose(
    evaluator: &mut impl Evaluator,
    position: &Position,
    (candidates, expected): (usize, i32),
    random: &mut Random,
) -> Option<(Move, i32)> {
    with_isa!(|isa| {
        let (mut moves, capture) = (position.legal_moves_with(isa), best_capture(isa, position));
        let enough = expected - ACCEPTED_LOSS * evaluator.scale().units_per_pawn() / 100;
        let (mut best, mut tried) = (None, 0);
        evaluator.reset(position);
        moves.retain(|mv| Some(*mv) != capture);
        let shuffled = std::iter::from_fn(|| moves.swap_pop(random.below(moves.len())));
        for mv in capture.into_iter().chain(shuffled) {
            if best.is_some() && !position.exchange_at_least_with(isa, mv, &PieceValues::CLASSIC, 0)
            {
                continue;
            }
            let value = value_after_captures(isa, evaluator, position, mv);
            let (_, value) =
                *best.insert(best.filter(|&(_, it)| it >= value).unwrap_or((mv, value)));
            tried += 1;
            if tried >= candidates && value >= enough {
                break;
            }
        }
        best
    })
}

/// The value of a move once each side has taken what it can win.
#[inline(always)]
fn value_after_captures(
    isa: impl Isa,
    evaluator: &mut impl Evaluator,
    start: &Position,
    mv: Move,
) -> i32 {
    let (mut position, mut next, mut plies) = (*start, Some(mv), 0);
    while let Some(mv) = next.filter(|_| plies < LONGEST_EXCHANGE) {
        position = position.play_unchecked_with(isa, mv);
        evaluator.push(&position);
        (next, plies) = (best_capture(isa, &position), plies + 1);
    }
    let value = evaluator.evaluate(&position);
    (0..plies).for_each(|_| evaluator.pop());
    if plies % 2 == 0 { value } else { value.saturating_neg() }
}

/// Of the captures and promotions that win material, one with the largest victim.
#[inline(always)]
pub(crate) fn best_capture(isa: impl Isa, position: &Position) -> Option<Move> {
    let (mut captures, mut best) = (MoveList::new(), None);
    position.board().generate_with(isa, Selection::Captures, &mut captures);
    let worth = |role: Option<_>| role.map_or(0, |role| PieceValues::CLASSIC.of(role));
    for mv in captures {
        let gain = worth(position.captured(mv)) + worth(mv.promotion());
        if best.is_none_or(|(_, most)| gain > most)
            && position.exchange_at_least_with(isa, mv, &PieceValues::CLASSIC, 1)
        {
            best = Some((mv, gain));
        }
    }
    best.map(|(mv, _)| mv)
}
