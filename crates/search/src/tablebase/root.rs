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
    /// `None` if it hangs on the one ply by which a distance may be short.
    pub result: Option<TableWdl>,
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

        // No move of a drawn position needs a distance.
        let best = *outcomes.iter().max()?;
        let (pairs, repeated) = (moves.iter().zip(&outcomes), has_repeated(game));
        let by_distance = |(&mv, &outcome)| self.by_distance(position, mv, outcome, repeated);
        let by_distance: Option<Vec<_>> =
            (best != Draw).then(|| pairs.map(by_distance).collect()).flatten();
        // With results alone, a winner needs the tables in the tree to find a way forward.
        if by_distance.is_some() || best <= Draw {
            self.pieces_in_tree = 0;
        }
        let by_result = |&outcome: &TableWdl| {
            let result = self.by_rule(outcome);
            Ranking { rank: result as i32 * CLASS, result: Some(result) }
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

    fn by_distance(
        &mut self,
        position: &Position,
        mv: Move,
        outcome: TableWdl,
        repeated: bool,
    ) -> Option<Ranking> {
        let (tables, child) = (self.covering(position)?, position.play_unchecked(mv));
        let (longest, is_exact) = (tables.longest_dtz(position), tables.is_dtz_exact(position));
        let (clock, by_mate) =
            (position.halfmove_clock().min(100) as i32, distance_is_to_mate(position));
        let distance_matters = |plies: i32| match outcome > Draw {
            // The last ply is left for tables that round.
            true => by_mate || repeated || plies + clock > 99,
            false => by_mate || 2 * plies + clock >= 100,
        };
        let plies = match (outcome, longest.map(|longest| 1 + longest as i32)) {
            (Draw, _) => return Some(Ranking { rank: 0, result: Some(Draw) }),
            (CursedWin | BlessedLoss, _) if child.halfmove_clock() == 0 => 101,
            _ if child.halfmove_clock() == 0 || child.is_checkmate() => 1,
            (_, Some(most)) if !distance_matters(most) => most,
            _ => 1 + self.ask(&child, |tables| tables.dtz(&child))?.abs(),
        };
        let (rank, in_time, too_late) = match (outcome > Draw, distance_matters(plies)) {
            (true, false) => (3 * CLASS, Win, CursedWin),
            (true, true) => (2 * CLASS - plies, Win, CursedWin),
            (false, true) => (plies - 2 * CLASS, Loss, BlessedLoss),
            (false, false) => (-3 * CLASS, Loss, BlessedLoss),
        };
        let result = match plies + clock {
            _ if plies == 1 || !self.settings.fifty_move_rule => Some(in_time),
            ..100 => Some(in_time),
            100 => is_exact.then_some(in_time),
            _ => Some(too_late),
        };
        Some(Ranking { rank, result })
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
