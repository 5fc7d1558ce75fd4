//! Making one position's accumulators from another's, or from the refresh cache.

use kibitzer_board::{Color, Isa, Pieces};
use kibitzer_simd::Rows;

use super::accumulators::Accumulators;
use crate::features::threats::{self, Attacks, Orientation};
use crate::features::{PieceChanges, RelationChanges, changed_squares, pairs, pieces};
use crate::model::Model;
use crate::{Output, Snapshot};

/// With more changed squares than this, the refresh cache is likely to be nearer.
const NEAR: u32 = 8;

/// A position whose accumulators are in a slot.
#[derive(Clone, Copy)]
pub(super) struct Known<'a> {
    pub snapshot: &'a Snapshot,
    pub slot: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Updater {
    /// Two for each slot, White's first.
    slots: Accumulators,
    /// For each perspective and square of its king, the piece features of the last position that
    /// was refreshed there. Threats are left out: they differ too much between visits.
    cache: Accumulators,
    cached: [Option<CachedPosition>; 128],
    pieces: PieceChanges,
    relations: RelationChanges,
    attacks: Attacks,
}

#[derive(Clone, Copy, Debug)]
struct CachedPosition {
    pieces: Pieces,
    state: u64,
}

impl Updater {
    pub fn new(model: &Model) -> Self {
        Self {
            slots: Accumulators::new(model.width, 2 * 32),
            cache: Accumulators::new(model.width, 128),
            cached: [None; 128],
            pieces: PieceChanges::NONE,
            relations: RelationChanges::NONE,
            attacks: Attacks::NONE,
        }
    }

    #[inline(always)]
    pub fn output(&self, model: &Model, Known { snapshot, slot }: Known) -> Output {
        let (white, black) = (2 * slot, 2 * slot + model.sides.len() - 1);
        let sums = [self.slots.sums(white), self.slots.sums(black)];
        model.output(snapshot, sums, [&self.slots.psqt[white], &self.slots.psqt[black]])
    }

    /// Computes the accumulators of `new` into `slot`, which is not before that of `old`. Returns
    /// where they are, which is the old slot if no feature changed.
    #[inline(always)]
    pub fn advance(
        &mut self,
        isa: impl Isa,
        model: &Model,
        old: Option<Known>,
        new: &Snapshot,
        slot: usize,
    ) -> usize {
        let changed = old.map_or(!0, |old| changed_squares(&old.snapshot.pieces, &new.pieces));
        let old = old.filter(|_| changed.count_ones() <= NEAR);
        if let Some(old) = old {
            if changed == 0 && !model.has_state() {
                return old.slot;
            }
            if model.threat_features.is_some() {
                threats::find_changes(
                    isa,
                    &old.snapshot.pieces,
                    &new.pieces,
                    changed,
                    &mut self.attacks,
                );
            }
        }
        self.slots.make_room_for(2 * slot + 2);

        let mut stale = [false; 2];
        for &side in model.sides {
            let view = |snapshot: &Snapshot| model.piece_features.view(side, snapshot.king(side));
            match old {
                Some(old) if view(old.snapshot) == view(new) => {
                    self.update(model, side, old, new, changed, slot)
                }
                _ => stale[side.index()] = true,
            }
        }
        if stale != [false; 2] {
            isa.run(
                #[inline(always)]
                || self.refresh(isa, model, stale, new, slot),
            );
        }
        slot
    }

    #[inline(always)]
    fn update(
        &mut self,
        model: &Model,
        side: Color,
        old: Known,
        new: &Snapshot,
        changed: u64,
        slot: usize,
    ) {
        let (source, target) = (2 * old.slot + side.index(), 2 * slot + side.index());
        let (king, before) = (new.king(side), &old.snapshot.pieces);
        let view = model.piece_features.view(side, king);
        model.piece_features.difference(view, before, &new.pieces, changed, &mut self.pieces);
        if model.has_state() {
            pieces::state_difference(old.snapshot.state_bits(), new.state_bits(), &mut self.pieces);
        }
        let mut psqt = model.piece_psqt(self.slots.psqt[source], &self.pieces);
        let mut narrow = Rows::NONE;
        if self.number_relations(model, Orientation::new(side, king), before, &new.pieces, changed)
        {
            psqt = model.relation_psqt(psqt, &self.relations);
            narrow = model.relation_rows(&self.relations);
        }
        self.slots.psqt[target] = psqt;

        let wide = model.piece_rows(&self.pieces);
        if source == target {
            model.backend.update_in_place(self.slots.sums_mut(target), wide, narrow);
        } else {
            let (source, target) = self.slots.source_and_target(source, target);
            model.backend.update(target, source, wide, narrow);
        }
    }

    /// Lists the threats among `self.attacks`, and the changed pawn pairs, if the model has them.
    #[inline(always)]
    fn number_relations(
        &mut self,
        model: &Model,
        orientation: Orientation,
        old: &Pieces,
        new: &Pieces,
        changed: u64,
    ) -> bool {
        let Some(features) = &model.threat_features else { return false };
        features.number(orientation, &self.attacks, &mut self.relations);
        if let Some(first) = model.first_pair {
            pairs::difference(orientation, first, old, new, changed, &mut self.relations);
        }
        true
    }

    #[inline(always)]
    fn refresh(
        &mut self,
        isa: impl Isa,
        model: &Model,
        stale: [bool; 2],
        new: &Snapshot,
        slot: usize,
    ) {
        let (empty, occupied) = (&Pieces::EMPTY, new.pieces.occupied().0);
        if model.threat_features.is_some() {
            threats::find_changes(isa, empty, &new.pieces, occupied, &mut self.attacks);
        }
        for side in Color::ALL {
            if !stale[side.index()] {
                continue;
            }
            let (entry, target) = (self.update_cache(model, side, new), 2 * slot + side.index());
            let mut psqt = self.cache.psqt[entry];
            if self.number_relations(
                model,
                Orientation::new(side, new.king(side)),
                empty,
                &new.pieces,
                occupied,
            ) {
                psqt = model.relation_psqt(psqt, &self.relations);
                let narrow = model.relation_rows(&self.relations);
                model.backend.update(
                    self.slots.sums_mut(target),
                    self.cache.sums(entry),
                    Rows::NONE,
                    narrow,
                );
            } else {
                self.slots.sums_mut(target).copy_from_slice(self.cache.sums(entry));
            }
            self.slots.psqt[target] = psqt;
        }
    }

    /// Brings the entry for this king up to date and returns its number.
    #[inline(always)]
    fn update_cache(&mut self, model: &Model, side: Color, new: &Snapshot) -> usize {
        let king = new.king(side);
        let entry = 64 * side.index() + king as usize;
        let state = if model.has_state() { new.state_bits() } else { 0 };
        let old = self.cached[entry].replace(CachedPosition { pieces: new.pieces, state });
        let old = old.unwrap_or_else(|| {
            self.cache.sums_mut(entry).copy_from_slice(&model.weights.bias);
            CachedPosition { pieces: Pieces::EMPTY, state: 0 }
        });
        let (view, changed) =
            (model.piece_features.view(side, king), changed_squares(&old.pieces, &new.pieces));
        model.piece_features.difference(view, &old.pieces, &new.pieces, changed, &mut self.pieces);
        if model.has_state() {
            pieces::state_difference(old.state, state, &mut self.pieces);
        }
        self.cache.psqt[entry] = model.piece_psqt(self.cache.psqt[entry], &self.pieces);
        model.backend.update_in_place(
            self.cache.sums_mut(entry),
            model.piece_rows(&self.pieces),
            Rows::NONE,
        );
        entry
    }
}
