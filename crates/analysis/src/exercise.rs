//! Exercises: positions in which a player went wrong, and exactly one move was good.

use std::collections::HashSet;

use kibitzer_board::{Color, History, Move};
use kibitzer_eval::{Line, Score, SearchResult};

use crate::{
    AnalysisError, Analyst, Budget, Request,
    review::{Judgement, Motif, MoveReview, Remark, Review, win_percent},
    session::Session,
    worker::Worker,
};

/// The next best move loses at least so many points of Win%: more than a blunder's 15, so that a
/// deeper search still agrees.
const GAP: f64 = 20.0;
/// A solution that leaves less than this is not worth finding.
const HOPELESS: Score = Score::Cp(-150);
/// A next best move that keeps this much is good too.
const WINNING: Score = Score::Cp(150);
const MOST_STEPS: usize = 4;
/// A first search with one part in so many of the nodes rules most positions out.
const TRIAL_SHARE: u64 = 16;

/// A position of a game in which exactly one move is good, at each step of a solution.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Exercise {
    /// The number of moves played before the position.
    pub ply: usize,
    /// The solver's moves, with the best replies between them.
    pub solution: Vec<Move>,
    /// What the solution is worth to the solver.
    pub score: Score,
    /// How it wins, if it mates or wins material.
    pub motif: Option<Motif>,
}

impl Analyst<'_> {
    /// Looks for exercises where one of `sides` made a mistake or a blunder, or missed a mate. Each step
    /// is searched with the budget's nodes, which should be well above those of the review.
    ///
    /// # Errors
    ///
    /// If the engine fails.
    pub fn exercises(
        &self,
        game: &impl AsRef<History>,
        review: &Review,
        sides: &[Color],
    ) -> Result<Vec<Exercise>, AnalysisError> {
        let (game, mut seen) = (game.as_ref(), HashSet::new());
        let went_wrong = |it: &MoveReview| {
            it.judgement >= Judgement::Mistake || it.remarks.contains(&Remark::MissedMate)
        };
        let plies = review.moves().iter().zip(game.positions()).enumerate();
        let plies = plies.filter(|(_, (it, at))| {
            sides.contains(&it.mover) && went_wrong(it) && seen.insert(at.key())
        });
        let plies: Vec<_> = plies.map(|(ply, _)| ply).collect();
        let nodes = self.settings().budget.nodes().unwrap_or(Budget::USUAL_NODES);
        let request = Request::new();
        let mut session = Session::new(self, game, game, &request, &self.stop)?;
        // A search that time cuts short proves no solution.
        session.deadline = None;
        // The solver is given the position alone, so the game's repetitions must not count.
        session.stand_ins = game.positions().iter().copied().map(Some).collect();
        let found = session.pass(&plies, |worker, &ply| solve(worker, game, ply, nodes))?;
        Ok(found.into_iter().flatten().collect())
    }
}

fn solve(
    worker: &mut Worker<'_>,
    game: &History,
    ply: usize,
    nodes: u64,
) -> Result<Option<Exercise>, AnalysisError> {
    let (mut solution, mut reply, mut first) = (Vec::new(), None, None::<Line>);
    for step in 0..MOST_STEPS {
        let so_far = Vec::from_iter(solution.iter().copied().chain(reply));
        let mut only_move = |nodes, gap| {
            let result = worker.search_after(ply, &so_far, nodes, 2)?;
            Ok(result.filter(|it| has_one_good_move(it, gap, step)).map(|it| it.best))
        };
        let Some(trial) = only_move(nodes.div_ceil(TRIAL_SHARE), GAP / 2.0)? else { break };
        // A move that changes with the depth is too hard to be sure of.
        let Some(best) = only_move(nodes, GAP)?.filter(|best| best.pv[0] == trial.pv[0]) else {
            break;
        };
        solution = [&so_far[..], &best.pv[..1]].concat();
        reply = best.pv.get(1).copied();
        first.get_or_insert(best);
        if reply.is_none() {
            break;
        }
    }
    let first = first.filter(|line| game.moves().get(ply) != line.pv.first());
    let motif = |line| Motif::of_line(&game.positions()[ply], line);
    Ok(first.as_ref().map(|line| Exercise { ply, solution, score: line.score, motif: motif(line) }))
}

fn has_one_good_move(result: &SearchResult, gap: f64, step: usize) -> bool {
    let Some(second) = result.alternatives.first().map(|line| line.score) else { return false };
    let best = result.score();
    // A mate that the solution has prepared is played out, even if other moves would win in the end.
    let finishes = step > 0 && best == Score::Mating(1) && !matches!(second, Score::Mating(_));
    finishes
        || (best > HOPELESS && second < WINNING && win_percent(best) - win_percent(second) >= gap)
}
