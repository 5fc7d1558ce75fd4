//! Making one position's accumulators from another's, or from the refresh cache.

use kibitzer_board::{Color, Isa, Pieces, Role};
use kibitzer_simd::Rows;

use super::accumulators::Accumulators;
use crate::features::marks::Marks;
use crate::features::threats::{Attacks, Orientation, ThreatFeatures};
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
    cached: [Placement; 128],
    /// The rows to change, by perspective.
    pieces: [PieceChanges; 2],
    relations: [RelationChanges; 2],
    attacks: Attacks,
    /// One for each slot, if the network has marks.
    marks: Vec<Marks>,
}

/// What piece features depend on.
#[derive(Clone, Copy, Debug)]
struct Placement {
    pieces: Pieces,
    state: u64,
}

impl Placement {
    const EMPTY: Self = Self { pieces: Pieces::EMPTY, state: 0 };

    #[inline(always)]
    fn new(model: &Model, snapshot: &Snapshot) -> Self {
        Self {
            pieces: snapshot.pieces,
            state: if model.has_state() { snapshot.state_bits() } else { 0 },
        }
    }
}

/// What a perspective's rows are applied to.
#[derive(Clone, Copy)]
enum Source {
    /// An earlier position's accumulator.
    Slot(usize),
    /// An entry of the refresh cache.
    Cache(usize),
    /// The bias, as this entry of the refresh cache is further off than an empty board.
    Bias(usize),
}

impl Updater {
    pub fn new(model: &Model) -> Self {
        Self {
            slots: Accumulators::new(model.width, 2 * 32),
            cache: Accumulators::new(model.width, 128),
            cached: [Placement::EMPTY; 128],
            pieces: [PieceChanges::NONE; 2],
            relations: [RelationChanges::NONE; 2],
            attacks: Attacks::NONE,
            marks: Vec::new(),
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
        if model.has_marks {
            let old = old.map(|old| (old.slot, changed));
            isa.run(
                #[inline(always)]
                || self.list_marks(isa, sources, old, new, slot),
            );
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
            sources[side.index()] = match old {
                Some(old) if view(old.snapshot) == view(new) => {
                    self.list_pieces(
                        model,
                        side,
                        &Placement::new(model, old.snapshot),
                        new,
                        changed,
                    );
                    Source::Slot(2 * old.slot + side.index())
                }
                _ => self.list_refresh(model, side, new),
            };
            model.prefetch_pieces(&self.pieces[side.index()]);
        }
        sources
    }

    #[inline(always)]
    fn list_pieces(
        &mut self,
        model: &Model,
        side: Color,
        old: &Placement,
        new: &Snapshot,
        changed: u64,
    ) {
        let (view, changes) =
            (model.piece_features.view(side, new.king(side)), &mut self.pieces[side.index()]);
        model.piece_features.difference(view, &old.pieces, &new.pieces, changed, changes);
        if model.has_state() {
            pieces::state_difference(old.state, new.state_bits(), changes);
        }
    }

    /// Lists the rows that bring this king's entry up to date, and notes that it will be.
    #[inline(always)]
    fn list_refresh(&mut self, model: &Model, side: Color, new: &Snapshot) -> Source {
        let entry = 64 * side.index() + new.king(side) as usize;
        let old = std::mem::replace(&mut self.cached[entry], Placement::new(model, new));
        let changed = changed_squares(&old.pieces, &new.pieces);
        let kept = old.pieces.occupied().0 & !changed;
        if kept.count_ones() > (old.pieces.occupied().0 & changed).count_ones() {
            self.list_pieces(model, side, &old, new, changed);
            Source::Cache(entry)
        } else {
            self.list_pieces(model, side, &Placement::EMPTY, new, !0);
            Source::Bias(entry)
        }
    }

    /// Lists threats and pawn pairs: the changes for a slot, and all of them for a refresh.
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
        if let [Source::Slot(_), Source::Slot(_)] = sources {
            return relation_changes(model, features, views, [old, &new.pieces], attacks, relations);
        }
        for side in 0..2 {
            let old = if let Source::Slot(_) = sources[side] { old } else { &Pieces::EMPTY };
            let list = std::array::from_mut(&mut relations[side]);
            relation_changes(model, features, [views[side]], [old, &new.pieces], attacks, list);
        }
    }

    /// Lists marks likewise, and keeps those of `new` in `slot`. `old` is a slot, and the squares
    /// that have changed since.
    #[inline(always)]
    fn list_marks(
        &mut self,
        isa: impl Isa,
        sources: [Source; 2],
        old: Option<(usize, u64)>,
        new: &Snapshot,
        slot: usize,
    ) {
        let marks = Marks::of(isa, &new.pieces);
        let views = Color::ALL.map(|side| Orientation::new(side, new.king(side)));
        if let Some((old, changed)) = old {
            marks.list_from(&self.marks[old], changed, views, &mut self.relations);
        }
        for side in 0..2 {
            if !matches!(sources[side], Source::Slot(_)) {
                let list = std::array::from_mut(&mut self.relations[side]);
                marks.list_from(&Marks::NONE, 0, [views[side]], list);
            }
        }
        if slot >= self.marks.len() {
            self.marks.resize(2 * slot + 1, Marks::NONE);
        }
        self.marks[slot] = marks;
    }

    #[inline(always)]
    fn apply(&mut self, model: &Model, side: Color, source: Source, target: usize) {
        let (pieces, relations) = (&self.pieces[side.index()], &self.relations[side.index()]);
        let wide = model.piece_rows(pieces);
        let has_relations = model.threat_features.is_some() || model.has_marks;
        let narrow = if has_relations { model.relation_rows(relations) } else { Rows::NONE };
        let psqt = match source {
            Source::Slot(source) => {
                if source == target {
                    model.backend.update_in_place(self.slots.sums_mut(target), wide, narrow);
                } else {
                    let (source, target) = self.slots.source_and_target(source, target);
                    model.backend.update(target, source, wide, narrow);
                }
                model.piece_psqt(self.slots.psqt[source], pieces)
            }
            Source::Cache(entry) | Source::Bias(entry) => {
                let (sums, psqt) = self.cache.entry_mut(entry);
                if let Source::Cache(_) = source {
                    model.backend.update_in_place(sums, wide, Rows::NONE);
                } else {
                    model.backend.update(sums, &model.weights.bias, wide, Rows::NONE);
                    *psqt = [0; 8];
                }
                model.backend.update(self.slots.sums_mut(target), sums, Rows::NONE, narrow);
                *psqt = model.piece_psqt(*psqt, pieces);
                *psqt
            }
        };
        self.slots.psqt[target] =
            if has_relations { model.relation_psqt(psqt, relations) } else { psqt };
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
