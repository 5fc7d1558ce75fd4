//! From stored values to results.
//!
//! To compress better, a table holds any convenient value wherever a capture is best, and it knows
//! nothing of en passant. A DTZ table also leaves out one side to move, and every position that a
//! capture or a pawn move wins. So each probe is a small search.

use arrayvec::ArrayVec;
use kibitzer_board::{Board, Isa, MAX_MOVES, Move, MoveKind, MoveSink, Role, Selection};
use kibitzer_eval::{
    TableWdl::{self, BlessedLoss, CursedWin, Draw, Loss, Win},
    TablebaseError,
};

use crate::{
    Tables,
    material::Material,
    syzygy::Fault,
    tables::{Ending, LazyTable},
};

/// Why a probe has no answer.
pub enum Unknown {
    Missing,
    Failed(TablebaseError),
}

impl From<TablebaseError> for Unknown {
    fn from(error: TablebaseError) -> Self {
        Self::Failed(error)
    }
}

/// Legal moves, each with the role that makes it.
struct Moves(ArrayVec<(Role, Move), MAX_MOVES>);

impl MoveSink for Moves {
    #[inline(always)]
    fn add(&mut self, role: Role, mv: Move) {
        self.0.push((role, mv));
    }
}

#[inline(always)]
fn is_capture(board: &Board, mv: Move) -> bool {
    board.pieces().occupied().contains(mv.to()) || mv.kind() == MoveKind::EnPassant
}

/// The DTZ of a position in which the next move zeroes the clock.
fn zeroing_dtz(wdl: TableWdl) -> i32 {
    match wdl {
        Win => 1,
        CursedWin => 101,
        Draw => 0,
        BlessedLoss => -101,
        Loss => -1,
    }
}

/// A position's result, and how captures bear on it.
#[derive(Clone, Copy)]
struct Searched {
    wdl: TableWdl,
    /// A capture is best, and the DTZ table need not hold a distance.
    by_capture: bool,
}

impl Tables {
    #[inline(always)]
    pub(crate) fn exact_wdl(&self, isa: impl Isa, board: &Board) -> Result<TableWdl, Unknown> {
        Ok(self.search(isa, board, Loss, Win)?.wdl)
    }

    /// Alpha-beta over the captures. A result at or beyond `alpha` or `beta` is only a bound.
    #[inline(never)]
    fn search(
        &self,
        isa: impl Isa,
        board: &Board,
        mut alpha: TableWdl,
        beta: TableWdl,
    ) -> Result<Searched, Unknown> {
        isa.run(
            #[inline(always)]
            move || {
                let Some((Ending { wdl: Some(table), .. }, swapped)) = self.ending(board.pieces())
                else {
                    let bare = Material::of(board.pieces()) == Material::BARE_KINGS;
                    let draw = Searched { wdl: Draw, by_capture: false };
                    return if bare { Ok(draw) } else { Err(Unknown::Missing) };
                };
                let mut moves = Moves(ArrayVec::new());
                board.generate_with(isa, Selection::Captures, &mut moves);
                let (mut best, mut captures, mut en_passant) = (Loss, 0, false);
                let mut best_is_en_passant = false;
                for &(role, mv) in moves.0.iter().filter(|(_, mv)| is_capture(board, *mv)) {
                    let child = board.play_unchecked_with(isa, role, mv);
                    let outcome = -self.search(isa, &child, -beta, -alpha)?.wdl;
                    if outcome >= beta {
                        return Ok(Searched { wdl: outcome, by_capture: true });
                    }
                    let special = mv.kind() == MoveKind::EnPassant;
                    if outcome > best || (outcome == best && !special) {
                        (best, best_is_en_passant) = (outcome, special);
                    }
                    (captures, en_passant) = (captures + 1, en_passant || special);
                    // Whether another capture is as good as en passant takes an exact result.
                    if !en_passant {
                        alpha = alpha.max(best);
                    }
                }
                // If en passant is the only move, the table describes a mate or a stalemate.
                if en_passant && captures == board.count_moves_with(isa) {
                    return Ok(Searched { wdl: best, by_capture: true });
                }
                let stored = self.open(table)?.wdl(board, swapped).map_err(|it| table.error(it))?;
                let by_capture =
                    (best > Draw && best >= stored) || (best_is_en_passant && best > stored);
                Ok(Searched { wdl: best.max(stored), by_capture })
            },
        )
    }

    #[inline(always)]
    pub(crate) fn exact_dtz(&self, isa: impl Isa, board: &Board) -> Result<i32, Unknown> {
        let Some((ending, swapped)) = self.ending(board.pieces()) else {
            return self.exact_wdl(isa, board).map(zeroing_dtz);
        };
        if ending.distances().is_none() {
            return Err(Unknown::Missing);
        }
        let searched = self.search(isa, board, Loss, Win)?;
        if let Some(dtz) = self.direct_dtz(isa, board, searched, ending, swapped)? {
            return Ok(dtz);
        }

        // Only the other side is stored. No zeroing move wins here, and for the loser any other
        // move lasts longer.
        let wdl = searched.wdl;
        let mut best = if wdl > Draw { i32::MAX } else { zeroing_dtz(wdl) };
        let mut moves = Moves(ArrayVec::new());
        board.generate_with(isa, Selection::Quiets, &mut moves);
        for &(role, mv) in moves.0.iter().filter(|(role, _)| *role != Role::Pawn) {
            let child = board.play_unchecked_with(isa, role, mv);
            let searched = self.search(isa, &child, Loss, Win)?;
            if searched.wdl == Draw || (searched.wdl > Draw) == (wdl > Draw) {
                continue;
            }
            let dtz = self.direct_dtz(isa, &child, searched, ending, swapped)?;
            let dtz = dtz.ok_or_else(|| contradiction(ending))?;
            let mates = dtz == -1 && child.count_moves_with(isa) == 0;
            best = best.min(if mates { 1 } else { -dtz - dtz.signum() });
        }
        if best == i32::MAX { Err(contradiction(ending)) } else { Ok(best) }
    }

    /// The DTZ, unless it takes the distances of the other side to move.
    #[inline(always)]
    fn direct_dtz(
        &self,
        isa: impl Isa,
        board: &Board,
        Searched { wdl, by_capture }: Searched,
        ending: &Ending,
        swapped: bool,
    ) -> Result<Option<i32>, Unknown> {
        if wdl == Draw || by_capture || self.zeroes_at_once(isa, board, wdl)? {
            return Ok(Some(zeroing_dtz(wdl)));
        }
        let table = ending.distances().ok_or(Unknown::Missing)?;
        let distance =
            self.open(table)?.distance(board, swapped, wdl).map_err(|it| table.error(it))?;
        Ok(distance.map(|distance| if wdl > Draw { distance } else { -distance }))
    }

    /// Whether a pawn move keeps the win, or the loser has no move but captures.
    #[inline(always)]
    fn zeroes_at_once(&self, isa: impl Isa, board: &Board, wdl: TableWdl) -> Result<bool, Unknown> {
        if wdl > Draw && board.pieces().of(board.turn(), Role::Pawn).is_empty() {
            return Ok(false);
        }
        let mut moves = Moves(ArrayVec::new());
        board.generate_with(isa, Selection::All, &mut moves);
        let mut others = moves.0.iter().filter(|(_, mv)| !is_capture(board, *mv));
        if wdl < Draw {
            return Ok(others.next().is_none());
        }
        let next_best = if wdl == Win { CursedWin } else { Draw };
        for &(role, mv) in others.filter(|(role, _)| *role == Role::Pawn) {
            let child = board.play_unchecked_with(isa, role, mv);
            if self.search(isa, &child, -wdl, -next_best)?.wdl <= -wdl {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

#[cold]
fn contradiction(ending: &Ending) -> Unknown {
    let error = |table: &LazyTable| table.error(Fault::Damaged("no move keeps a result it gives"));
    ending.wdl.as_ref().map_or(Unknown::Missing, |table| error(table).into())
}
