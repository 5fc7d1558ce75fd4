//! Making one position's accumulators from another's, or from the refresh cache.

use kibitzer_board::{Color, Isa, Pieces, Role};
use kibitzer_simd::Rows;

use super::accumulators::Accumulators;
use super::refresh::{Entry, Placement, RefreshCache};
use crate::features::marks::{ALL, FEW};
use crate::features::survey::Survey;
use crate::features::threats::{Attacks, Orientation, ThreatFeatures};
use crate::features::{PieceChanges, RelationChanges, changed_squares, pairs};
use crate::model::{Model, update_psqt};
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
    cache: RefreshCache,
    /// The rows to change, by perspective.
    pieces: [PieceChanges; 2],
    relations: [RelationChanges; 2],
    attacks: Attacks,
    /// One for each slot, if the network has marks.
    surveys: Vec<Survey>,
}

/// What a perspective's rows are applied to.
#[derive(Clone, Copy)]
enum Source {
    /// An earlier position's accumulator.
    Slot(usize),
    /// An entry of the refresh cache, to which all relations are then added.
    Cache(Entry),
    /// An earlier position's accumulator, whose pieces are exchanged by taking away one entry of the
    /// refresh cache and adding another. Its relations stay.
    Exchange { slot: usize, old: usize, new: Entry },
}

impl Source {
    #[inline(always)]
    fn has_relations(self) -> bool {
        !matches!(self, Self::Cache(_))
    }
}

impl Updater {
    pub fn new(model: &Model) -> Self {
        Self {
            slots: Accumulators::new(model.width, 2 * 32),
            cache: RefreshCache::new(model.width),
            pieces: [PieceChanges::NONE; 2],
            relations: [RelationChanges::NONE; 2],
            attacks: Attacks::NONE,
            surveys: Vec::new(),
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
        if let Some(old) = old.filter(|_| changed == 0 && !model.has_state()) {
            return old.slot;
        }

        // All rows are listed and asked for before any is used, so that their misses overlap.
        let sources = match old {
            Some(old) if self.list_step(model, old.snapshot, new, changed) => {
                [Source::Slot(2 * old.slot), Source::Slot(2 * old.slot + 1)]
            }
            _ => self.list_any(model, old, new, changed),
        };
        if let Some(features) = &model.threat_features {
            let old = old.map_or(&Pieces::EMPTY, |old| &old.snapshot.pieces);
            isa.run(
                #[inline(always)]
                || self.list_relations(model, features, sources, old, new),
            );
        }
        let step = old.map(|old| (old.slot, changed));
        match model.mark_kinds {
            Some(ALL) => self.list_marks::<ALL>(isa, model, sources, step, new, slot),
            Some(_) => self.list_marks::<FEW>(isa, model, sources, step, new, slot),
            None => {}
        }

        self.slots.make_room_for(2 * slot + 2);
        for &side in model.sides {
            self.apply(model, side, sources[side.index()], 2 * slot + side.index());
        }
        slot
    }

    /// Lists the piece features of an ordinary move that changes neither view, if it is one.
    #[inline(always)]
    fn list_step(&mut self, model: &Model, old: &Snapshot, new: &Snapshot, changed: u64) -> bool {
        let features = &model.piece_features;
        let views = features.views(new);
        let Some(step) = features.step(&old.pieces, &new.pieces, changed) else { return false };
        if model.has_state()
            || changed & new.pieces.by_role(Role::King).0 != 0 && features.views(old) != views
        {
            return false;
        }
        for (view, changes) in views.into_iter().zip(&mut self.pieces) {
            for row in features.step_difference(view, &step, changes) {
                model.prefetch_piece(row);
            }
        }
        true
    }

    /// Lists the piece features of any change.
    #[inline(always)]
    fn list_any(
        &mut self,
        model: &Model,
        old: Option<Known>,
        new: &Snapshot,
        changed: u64,
    ) -> [Source; 2] {
        let mut sources = [Source::Slot(0); 2];
        for &side in model.sides {
            let view = |snapshot: &Snapshot| model.piece_features.view(side, snapshot.king(side));
            let changes = &mut self.pieces[side.index()];
            sources[side.index()] = match old {
                Some(old) if view(old.snapshot) == view(new) => {
                    Placement::new(model, old.snapshot).list_to(model, side, new, changed, changes);
                    Source::Slot(2 * old.slot + side.index())
                }
                Some(Known { snapshot, slot }) if keeps_relations(model, side, snapshot, new) => {
                    let old = self.cache.list(model, side, snapshot, changes);
                    self.cache.apply(model, old, changes);
                    let new = self.cache.list(model, side, new, changes);
                    Source::Exchange { slot: 2 * slot + side.index(), old: old.number, new }
                }
                _ => Source::Cache(self.cache.list(model, side, new, changes)),
            };
            model.prefetch_pieces(changes);
        }
        sources
    }

    /// Lists threats and pawn pairs: the changes, or all of them if the source has none.
    #[inline(always)]
    fn list_relations(
        &mut self,
        model: &Model,
        features: &ThreatFeatures,
        sources: [Source; 2],
        old: &Pieces,
        new: &Snapshot,
    ) {
        let views = Color::ALL.map(|side| Orientation::new(side, new.king(side)));
        let (attacks, relations) = (&mut self.attacks, &mut self.relations);
        if sources[0].has_relations() && sources[1].has_relations() {
            return relation_changes(
                model,
                features,
                views,
                [old, &new.pieces],
                attacks,
                relations,
            );
        }
        for side in 0..2 {
            let old = if sources[side].has_relations() { old } else { &Pieces::EMPTY };
            let list = std::array::from_mut(&mut relations[side]);
            relation_changes(model, features, [views[side]], [old, &new.pieces], attacks, list);
        }
    }

    /// Lists marks likewise, and keeps those of `new` in `slot`. `old` is a slot, and the squares
    /// that have changed since.
    #[inline(always)]
    fn list_marks<const KINDS: usize>(
        &mut self,
        isa: impl Isa,
        model: &Model,
        sources: [Source; 2],
        old: Option<(usize, u64)>,
        new: &Snapshot,
        slot: usize,
    ) {
        if slot >= self.surveys.len() {
            self.surveys.resize(2 * slot + 1, Survey::NONE);
        }
        let (earlier, [survey, ..]) = self.surveys.split_at_mut(slot) else { return };
        // A new root takes the place of the old one.
        let replaced;
        let old = match old {
            Some((old, changed)) if old == slot => {
                replaced = *survey;
                Some((&replaced, changed))
            }
            _ => old.map(|(old, changed)| (&earlier[old], changed)),
        };
        let (before, changed) = old.unwrap_or((&Survey::NONE, new.pieces.occupied().0));
        survey.make::<KINDS>(isa, &new.pieces, before, changed);
        let views = Color::ALL.map(|side| Orientation::new(side, new.king(side)));
        if old.is_some() {
            let prefetch = model.mark_prefetcher();
            survey.list_from::<KINDS>(before, changed, views, &mut self.relations, prefetch);
        }
        for side in 0..2 {
            if !sources[side].has_relations() {
                let list = std::array::from_mut(&mut self.relations[side]);
                survey.list_all::<KINDS, 1>([views[side]], list);
            }
        }
    }

    #[inline(always)]
    fn apply(&mut self, model: &Model, side: Color, source: Source, target: usize) {
        if let Source::Cache(entry) | Source::Exchange { new: entry, .. } = source {
            self.cache.apply(model, entry, &self.pieces[side.index()]);
        }
        let (pieces, relations) = (&self.pieces[side.index()], &self.relations[side.index()]);
        let narrow = model.relation_rows(relations);
        let psqt = match source {
            Source::Slot(slot) => {
                self.slots.update(model.backend, slot, target, model.piece_rows(pieces), narrow);
                model.piece_psqt(self.slots.psqt[slot], pieces)
            }
            Source::Cache(Entry { number, .. }) => {
                let (source, target) =
                    (self.cache.entries.sums(number), self.slots.sums_mut(target));
                model.backend.update(target, source, Rows::NONE, narrow);
                self.cache.entries.psqt[number]
            }
            Source::Exchange { slot, old, new } => {
                let (add, sub) = (&[new.number as u32], &[old as u32]);
                self.slots.update(
                    model.backend,
                    slot,
                    target,
                    self.cache.entries.rows(add, sub),
                    narrow,
                );
                update_psqt(self.slots.psqt[slot], &self.cache.entries.psqt, add, sub)
            }
        };
        self.slots.psqt[target] = model.relation_psqt(psqt, relations);
    }
}

/// Lists the threats and pawn pairs that differ between two placements, and asks for their rows.
#[inline(always)]
fn relation_changes<const N: usize>(
    model: &Model,
    features: &ThreatFeatures,
    views: [Orientation; N],
    [old, new]: [&Pieces; 2],
    attacks: &mut Attacks,
    changes: &mut [RelationChanges; N],
) {
    let (changed, prefetch) = (changed_squares(old, new), |row| model.prefetch_relation(row));
    features.find_changes(old, new, changed, attacks);
    features.number(views, attacks, changes, prefetch);
    if let Some(first) = model.first_pair {
        pairs::difference(views, first, [old, new], changed, changes, prefetch);
    }
}

/// Whether a king's move leaves the numbers of the relations as they are.
#[inline(always)]
fn keeps_relations(model: &Model, side: Color, old: &Snapshot, new: &Snapshot) -> bool {
    model.has_relations()
        && Orientation::new(side, old.king(side)) == Orientation::new(side, new.king(side))
}
