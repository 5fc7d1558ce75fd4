//! Ranking the root's moves, so that the search chooses only among those that keep the result.

use kibitzer_board::{Ending, History, Move, Position, Role};
use kibitzer_eval::TableWdl::{self, BlessedLoss, CursedWin, Draw, Loss, Win};

use super::Prober;

/// Above every distance, so that ranks of different classes never meet.
const CLASS: i32 = 1 << 16;

/// What the tables say of a move.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ranking {
    /// Higher is better.
    pub rank: i32,
    pub result: TableWdl,
}

impl Prober {
    /// One for each move, if the tables know them all. Also decides whether the tree is probed.
    pub fn rank(&mut self, game: &History, moves: &[Move]) -> Option<Vec<Ranking>> {
        let position = game.position();
        self.covering(position).filter(|_| position.castling_rooks().is_empty())?;
        let mut line = game.clone();
        let outcomes = moves.iter().map(|&mv| self.outcome(&mut line, mv));
        let outcomes: Vec<_> = outcomes.collect::<Option<_>>()?;
        self.hits += moves.len() as u64;

        // Distances may be slow to come by, and no move of a drawn position needs one.
        let best = *outcomes.iter().max()?;
        let pairs = moves.iter().zip(&outcomes);
        let by_distance: Option<Vec<_>> = (best != Draw)
            .then(|| pairs.map(|(&mv, &outcome)| self.by_distance(game, mv, outcome)).collect())
            .flatten();
        // With results alone, a winner needs the tables in the tree to find a way forward.
        if by_distance.is_some() || best <= Draw {
            self.pieces_in_tree = 0;
        }
        let by_result = |&outcome: &TableWdl| {
            let result = self.by_rule(outcome);
            Ranking { rank: result as i32 * CLASS, result }
        };
        Some(by_distance.unwrap_or_else(|| outcomes.iter().map(by_result).collect()))
    }

    /// The result of a move for its mover, were the clock at 0 after it.
    fn outcome(&mut self, line: &mut History, mv: Move) -> Option<TableWdl> {
        line.play(mv).ok()?;
        let (child, ending) = (*line.position(), line.ending());
        line.undo();
        match ending {
            Some(Ending::Checkmate { .. }) => Some(Win),
            Some(Ending::FiftyMoves) if !self.settings.fifty_move_rule => self.wdl_before(&child),
            Some(_) => Some(Draw),
            None => self.wdl_before(&child),
        }
    }

    fn wdl_before(&mut self, child: &Position) -> Option<TableWdl> {
        self.ask(child, |tables| tables.wdl(child)).map(|wdl| -wdl)
    }

    fn by_distance(&mut self, game: &History, mv: Move, outcome: TableWdl) -> Option<Ranking> {
        let (position, child) = (game.position(), game.position().play_unchecked(mv));
        let plies = match outcome {
            Draw => return Some(Ranking { rank: 0, result: Draw }),
            CursedWin | BlessedLoss if child.halfmove_clock() == 0 => 101,
            _ if child.halfmove_clock() == 0 || child.is_checkmate() => 1,
            _ => 1 + self.dtz(&child)?.abs(),
        };
        let clock = position.halfmove_clock().min(100) as i32;
        let in_time = plies == 1 || plies + clock <= 100 || !self.settings.fifty_move_rule;
        let by_mate = distance_is_to_mate(position);
        Some(if outcome > Draw {
            // The last ply is left for tables that round.
            let is_safe = plies + clock <= 99 && !has_repeated(game) && !by_mate;
            let rank = if is_safe { 3 * CLASS } else { 2 * CLASS - plies };
            Ranking { rank, result: if in_time { Win } else { CursedWin } }
        } else {
            let has_hope = 2 * plies + clock >= 100 || by_mate;
            let rank = if has_hope { plies - 2 * CLASS } else { -3 * CLASS };
            Ranking { rank, result: if in_time { Loss } else { BlessedLoss } }
        })
    }
}

/// Whether no capture can keep a win, so that the nearest zeroing move is the mate.
fn distance_is_to_mate(position: &Position) -> bool {
    let pieces = position.pieces();
    pieces.by_role(Role::Pawn).is_empty()
        && match pieces.occupied().count() {
            3 => true,
            4 => pieces.straight_sliders().is_empty(),
            _ => false,
        }
}

/// Whether some position has stood twice since the clock was last zeroed.
fn has_repeated(game: &History) -> bool {
    let reversible = (game.position().halfmove_clock() as usize).min(100) + 1;
    let mut keys: Vec<_> =
        game.positions().iter().rev().take(reversible).map(Position::key).collect();
    keys.sort_unstable();
    keys.windows(2).any(|pair| pair[0] == pair[1])
}
