//! The searches so far, and what the model sees of them.

use kibitzer_board::{History, Move, PieceValues, Role};
use kibitzer_eval::{Score, SearchResult, Wdl};

use super::Model;
use crate::review::win_percent;

/// The positions, by their distance in plies, whose scores bear on one.
const NEIGHBOURS: [isize; 4] = [1, -1, 2, -2];

/// Every search of each position of a game, the earliest first.
#[derive(Clone, Debug)]
pub struct Evidence<'a> {
    pub(super) game: &'a History,
    /// For each position, whether tables or the rules give its result.
    pub(super) settled: Vec<bool>,
    searches: Vec<Vec<SearchResult>>,
}

/// One position as the [`Model`] sees it.
#[derive(Clone, Debug)]
pub struct View {
    /// Numbers of about 1 in size.
    pub inputs: [f32; Model::INPUTS],
    /// The points of Win% over 50, and the chances, by its last three searches and by its
    /// neighbours' last. Where its score is proven or decisive, there is only the first.
    pub opinions: [Option<(f32, Wdl)>; Model::OPINIONS],
}

impl<'a> Evidence<'a> {
    /// No search yet. `settled` says of each position whether tables or the rules give its result.
    pub fn new(game: &'a History, settled: Vec<bool>) -> Self {
        Self { game, settled, searches: vec![Vec::new(); game.positions().len()] }
    }

    /// Adds a search of the position after `ply` moves.
    pub fn add(&mut self, ply: usize, mut result: SearchResult) {
        // A proof holds, whichever search found it, and a search that was cut short unlearns nothing.
        if let Some(last) = self.searches[ply].last()
            && (certainty(last.score()), last.depth / 2) > (certainty(result.score()), result.depth)
        {
            let nodes = result.nodes;
            result.clone_from(last);
            result.nodes = nodes;
        }
        self.searches[ply].push(result);
    }

    pub(super) fn searches(&self, ply: usize) -> &[SearchResult] {
        &self.searches[ply]
    }

    pub(super) fn latest(&self, ply: usize) -> &SearchResult {
        self.searches[ply].last().expect("every position has been searched")
    }

    pub(super) fn nodes(&self, ply: usize) -> f64 {
        self.searches[ply].iter().map(|result| result.nodes as f64).sum()
    }

    /// What is known of the position after `ply` moves.
    ///
    /// # Panics
    ///
    /// If it, or a position within two plies, has had no search.
    pub fn view(&self, ply: usize) -> View {
        let (position, moves) = (&self.game.positions()[ply], self.game.moves());
        let own = |ply: usize, age| self.searches[ply].iter().rev().nth(age);
        let lead = |result: &SearchResult| (win_percent(result.score()) - 50.0) as f32;
        let squashed = |gap: f32| libm::log1pf(gap.abs()).copysign(gap) / 2.0;
        // The model knows no effort beyond those that it was fitted at.
        let effort = |ply| libm::log(self.nodes(ply).clamp(64.0, 1e5)) as f32 / 2.0 - 4.0;
        let agreed = |ply: usize| {
            self.latest(ply).best.pv.iter().zip(&moves[ply..]).take_while(|(a, b)| a == b).count()
        };
        let (latest, value) = (self.latest(ply), lead(self.latest(ply)));

        let (mut inputs, mut opinions) =
            (Vec::with_capacity(Model::INPUTS), [None; Model::OPINIONS]);
        opinions[0] = Some((value, latest.best.wdl));
        for age in [1, 2] {
            opinions[age] = own(ply, age).map(|earlier| (lead(earlier), earlier.best.wdl));
            let gap = opinions[age].map_or(0.0, |(earlier, _)| squashed(earlier - value));
            let changed = own(ply, age).is_some_and(|it| it.best_move() != latest.best_move());
            inputs.extend([gap, gap.abs(), changed.into(), opinions[age].is_none().into()]);
        }
        for (opinion, distance) in opinions[3..].iter_mut().zip(NEIGHBOURS) {
            // Nothing carries over a pass, as no search tries one.
            let is_linked = |&other: &usize| {
                moves
                    .get(other.min(ply)..other.max(ply))
                    .is_some_and(|between| !between.contains(&Move::NULL))
            };
            let Some(other) = ply.checked_add_signed(distance).filter(is_linked) else {
                inputs.extend([0.0, 0.0, 0.0, 0.0, 0.0, 1.0]);
                continue;
            };
            let theirs = self.latest(other);
            let (same, wdl) = (lead(theirs), theirs.best.wdl);
            let (same, wdl) = if distance % 2 == 0 { (same, wdl) } else { (-same, -wdl) };
            *opinion = Some((same, wdl));
            let (gap, swing) = (
                squashed(same - value),
                own(other, 1).map_or(0.0, |it| squashed(lead(it) - lead(theirs))),
            );
            inputs.extend([
                gap,
                gap.abs(),
                swing.abs(),
                effort(other) - effort(ply),
                (agreed(other) > 0).into(),
                0.0,
            ]);
        }

        let (legal, pieces) = (position.legal_moves(), position.pieces());
        let count = |holds: &dyn Fn(Move) -> bool| {
            libm::log1pf(legal.iter().filter(|&&mv| holds(mv)).count() as f32)
        };
        for mv in [latest.best_move(), moves.get(ply).copied().filter(|&mv| mv != Move::NULL)] {
            inputs.extend(mv.map_or([0.0; 3], |mv| {
                let gain =
                    position.exchange(mv, &PieceValues::CLASSIC).clamp(-500, 500) as f32 / 300.0;
                [position.captured(mv).is_some().into(), position.gives_check(mv).into(), gain]
            }));
        }
        let size = latest.score().clamped(2000).abs();
        inputs.extend([
            value / 30.0,
            value.abs() / 25.0,
            value * value / 1200.0,
            size as f32 / 1000.0,
            (size < 3).into(),
            effort(ply),
            (agreed(ply) > 0).into(),
            agreed(ply).min(4) as f32 / 3.0,
            pieces.occupied().count() as f32 / 16.0 - 1.3,
            pieces.by_role(Role::Pawn).count() as f32 / 8.0 - 1.3,
            pieces.by_role(Role::Queen).count().min(2) as f32 / 2.0,
            position.is_check().into(),
            count(&|_| true) - 3.0,
            count(&|mv| position.captured(mv).is_some()),
            count(&|mv| position.gives_check(mv)),
            position.game_ply().min(24) as f32 / 12.0 - 1.0,
            position.halfmove_clock().min(40) as f32 / 20.0,
            1.0,
        ]);
        if size >= 1000 || self.settled[ply] || legal.is_empty() {
            opinions[1..].fill(None);
        }
        View { inputs: inputs.try_into().expect("the inputs are counted"), opinions }
    }
}

/// Mates before table wins, and those before estimates.
pub(super) fn certainty(score: Score) -> u8 {
    u8::from(score.centipawns().is_none()) + u8::from(score.signed_mate().is_some())
}
