//! Matches between scripted players in this process.

mod adjudication;
mod books;
mod forfeits;
mod order;
mod resume;
mod tournaments;

use std::{ops::ControlFlow, sync::Arc};

use kibitzer_arena::{Book, Control, Journal, Match, Pair, Player, RandomMover, Stage, Standing};
use kibitzer_board::{History, PieceValues};
use kibitzer_eval::{Analyser, AnalyserError, Limits, Line, Score, SearchResult, Searcher, Wdl};

type Answer = Result<SearchResult, AnalyserError>;
type Search = dyn Fn(&History, &Limits) -> Answer + Send + Sync;

/// A player whose search is a closure.
#[derive(Clone)]
struct Script(Arc<Search>);

impl Analyser for Script {
    fn name(&self) -> String {
        "Script".into()
    }

    fn open(&self, _: usize) -> Result<Box<dyn Searcher>, AnalyserError> {
        Ok(Box::new(self.clone()))
    }
}

impl Searcher for Script {
    fn reset(&mut self) -> Result<(), AnalyserError> {
        Ok(())
    }

    fn search(&mut self, history: &History, limits: &Limits) -> Answer {
        (self.0)(history, limits)
    }
}

fn script(search: impl Fn(&History, &Limits) -> Answer + Send + Sync + 'static) -> Player {
    Player::new(Script(Arc::new(search)))
}

fn random() -> Player {
    Player::new(RandomMover::new(1))
}

fn random_move(history: &History, score: Score) -> Answer {
    let mut result = RandomMover::new(2).search(history, &Limits::none())?;
    result.best.score = score;
    Ok(result)
}

/// Mates in one if it can, else wins material if it can. It beats a random mover.
fn greedy_move(history: &History) -> Answer {
    let position = history.position();
    let moves = position.legal_moves();
    let gain = |mv| position.exchange(mv, &PieceValues::CLASSIC);
    let mate = moves.iter().find(|&&mv| position.play_unchecked(mv).is_checkmate());
    let capture = moves.iter().filter(|&&mv| gain(mv) > 0).max_by_key(|&&mv| gain(mv));
    let (score, mv) = match (mate, capture) {
        (Some(&mv), _) => (Score::Mating(1), mv),
        (None, Some(&mv)) => (Score::Cp(gain(mv)), mv),
        (None, None) => return random_move(history, Score::DRAW),
    };
    Ok(SearchResult::new(Line::new(score, Wdl::DRAW, vec![mv])))
}

fn greedy() -> Player {
    script(|history, _| greedy_move(history))
}

fn fixed(pairs: u64) -> Stage {
    Stage::fixed(Book::random(4, 0), Control::nodes(1), pairs)
}

fn controlled(pairs: u64, controls: [Control; 2]) -> Stage {
    Stage::new(Book::random(4, 0), controls).with_max_pairs(pairs)
}

/// Plays until the match ends or `limit` pairs have been counted.
fn play_some(
    contest: &Match,
    journal: Option<&mut Journal>,
    limit: usize,
) -> (Vec<Pair>, Vec<Standing>) {
    let mut pairs = Vec::new();
    let standings = contest.run_observed(journal, |pair, _| {
        pairs.push(pair.clone());
        if pairs.len() < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    (pairs, standings.unwrap())
}

fn play(contest: &Match) -> (Vec<Pair>, Vec<Standing>) {
    play_some(contest, None, usize::MAX)
}
