//! Playing pairs in parallel and counting them in order.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::ControlFlow,
    sync::{Mutex, PoisonError, mpsc},
    thread,
};

use kibitzer_board::Color;
use kibitzer_eval::StopHandle;

use crate::{
    Conclusion, Conditions, Contest, Journal, MatchError, Opening, Pair, Player, Stage, Standing,
    game::GameRunner, player::PlayerSearcher,
};

/// Searches recurse, and need more than a thread's default.
const STACK_BYTES: usize = 16 << 20;

/// A candidate, its opponent and the stages that they play.
///
/// ```
/// use std::ops::ControlFlow;
///
/// use kibitzer_arena::{Book, Control, Match, Player, RandomMover, Stage, sprt::Sprt};
///
/// let players = [1, 2].map(|seed| Player::new(RandomMover::new(seed)));
/// let stage = Stage::sequential(Book::random(8, 0), Control::nodes(1), Sprt::normalized(0.0, 200.0)?);
/// let contest = Match::new(players, [stage.with_max_pairs(500)])?;
///
/// let mut pgn = String::new();
/// let standings = contest.run_observed(None, |pair, _standing| {
///     pgn.extend(contest.games(pair).map(|game| game.to_string()));
///     ControlFlow::Continue(())
/// })?;
/// assert_eq!(standings[0].conclusion.unwrap().to_string(), "failed");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Match {
    players: [Player; 2],
    stages: Vec<Stage>,
    pub(crate) conditions: Conditions,
    /// In a larger contest: what its parts are called, and the number of this one, from 0.
    pub(crate) part: Option<(&'static str, usize)>,
}

type Observer<'a> = dyn FnMut(&Pair, &Standing) -> ControlFlow<()> + 'a;

impl Match {
    /// A match of the first player against the second, one game at a time. Each stage is played
    /// only if the one before is completed or passed.
    ///
    /// # Errors
    ///
    /// If there is no stage, or one has no end or too few openings.
    pub fn new(
        players: [Player; 2],
        stages: impl IntoIterator<Item = Stage>,
    ) -> Result<Self, MatchError> {
        let stages: Vec<Stage> = stages.into_iter().collect();
        if stages.is_empty() {
            return Err(MatchError::NoStages);
        }
        (1..).zip(&stages).try_for_each(|(number, stage)| stage.check(number, &players))?;
        Ok(Self { players, stages, conditions: Conditions::default(), part: None })
    }

    /// Sets all the conditions at once.
    ///
    /// # Errors
    ///
    /// If the referee has no limit.
    pub fn with_conditions(self, conditions: Conditions) -> Result<Self, MatchError> {
        conditions.check().map(|()| Self { conditions, ..self })
    }

    /// Sets how many games are played at once. 0 counts as 1.
    #[must_use]
    pub fn with_jobs(self, jobs: usize) -> Self {
        Self { conditions: Conditions { jobs, ..self.conditions }, ..self }
    }

    /// The candidate and its opponent.
    pub fn players(&self) -> &[Player; 2] {
        &self.players
    }

    /// The stages, in order.
    pub fn stages(&self) -> &[Stage] {
        &self.stages
    }

    /// Plays the match and returns the standing of each stage that was reached.
    ///
    /// # Errors
    ///
    /// If a player cannot be started or the referee fails.
    pub fn run(&self) -> Result<Vec<Standing>, MatchError> {
        self.run_observed(None, |_, _| ControlFlow::Continue(()))
    }

    /// As [`run`](Self::run), showing each pair and the standing after it to `observer`, in order
    /// and on this thread. The observer can stop the match.
    ///
    /// With a journal, pairs are saved as they finish. Those that it already holds are not played
    /// again, but the observer sees them like any other.
    ///
    /// # Errors
    ///
    /// As [`run`](Self::run), or if the journal fails.
    pub fn run_observed(
        &self,
        mut journal: Option<&mut Journal>,
        mut observer: impl FnMut(&Pair, &Standing) -> ControlFlow<()>,
    ) -> Result<Vec<Standing>, MatchError> {
        let mut standings = Vec::new();
        for (index, stage) in self.stages.iter().enumerate() {
            let mut counter = PairCounter {
                index: index + self.part.map_or(0, |(_, number)| number),
                stage,
                standing: Standing::default(),
                waiting: BTreeMap::new(),
                journal: journal.as_deref_mut(),
                observer: &mut observer,
                is_stopped: false,
            };
            counter.count_ready_pairs()?;
            if counter.needs_more() {
                self.play_stage(&mut counter)?;
            }
            let goes_on = !counter.is_stopped
                && counter.standing.conclusion.is_some_and(Conclusion::lets_go_on);
            standings.push(counter.standing);
            if !goes_on {
                break;
            }
        }
        Ok(standings)
    }

    fn play_stage(&self, counter: &mut PairCounter<'_>) -> Result<(), MatchError> {
        let (index, stage) = (counter.index, counter.stage);
        let saved: BTreeSet<u64> =
            counter.journal.iter().flat_map(|journal| journal.indices(index)).collect();
        let schedule = Mutex::new(stage.schedule().filter(|(pair, _)| !saved.contains(pair)));
        let next = || schedule.lock().unwrap_or_else(PoisonError::into_inner).next();
        let stop = StopHandle::new();

        thread::scope(|scope| {
            let _stop_on_return = StopOnDrop(&stop);
            // With no buffer, a job starts its next pair only when its last is being saved.
            let (sender, receiver) = mpsc::sync_channel(0);
            for _ in 0..stage.max_pairs.unwrap_or(u64::MAX).min(self.conditions.jobs.max(1) as u64)
            {
                let (sender, next, stop) = (sender.clone(), &next, &stop);
                let job = move || {
                    let mut runner =
                        GameRunner::new(&self.players, stage.controls, &self.conditions, stop);
                    while let Some((pair, opening)) = next()
                        && let Some(result) =
                            play_pair(&mut runner, index, pair, &opening).transpose()
                        && sender.send(result).is_ok()
                    {}
                };
                thread::Builder::new()
                    .stack_size(STACK_BYTES)
                    .spawn_scoped(scope, job)
                    .map_err(MatchError::Thread)?;
            }
            drop(sender);
            for pair in receiver {
                counter.accept(pair?)?;
                if !counter.needs_more() {
                    return Ok(());
                }
            }
            counter.standing.conclusion = Some(Conclusion::Undecided);
            Ok(())
        })
    }

    /// The stage that a pair belongs to.
    pub(crate) fn stage_of(&self, pair: &Pair) -> Option<&Stage> {
        self.stages.get(if self.part.is_some() { 0 } else { pair.stage })
    }
}

/// A match can be resumed with other lengths and jobs, and with further stages.
impl Contest for Match {
    fn try_players(&self) -> Result<(), MatchError> {
        let referee = self.conditions.adjudication.referee.as_ref().map(|referee| &referee.player);
        self.players.iter().chain(referee).try_for_each(|player| PlayerSearcher::new(player).open())
    }

    fn pgn(&self, pair: &Pair) -> Option<String> {
        let is_played = self.stage_of(pair)?.max_pairs.is_none_or(|cap| pair.index < cap);
        is_played.then(|| self.pgn(pair))
    }

    fn settings(&self) -> BTreeMap<String, String> {
        let mut settings = self.conditions.settings();
        settings.insert("the candidate".to_owned(), self.players[0].fingerprint());
        settings.insert("the opponent".to_owned(), self.players[1].fingerprint());
        for (number, Stage { book, controls: [own, other], sprt, .. }) in (1..).zip(&self.stages) {
            let test = sprt.map(|t| {
                format!("[{}, {}] {}, {}, {}", t.elo0(), t.elo1(), t.model(), t.alpha(), t.beta())
            });
            settings.insert(format!("the book of stage {number}"), book.fingerprint());
            settings
                .insert(format!("the control of stage {number}"), format!("{own} against {other}"));
            settings.insert(format!("the test of stage {number}"), test.unwrap_or_default());
        }
        settings
    }
}

fn play_pair(
    runner: &mut GameRunner<'_>,
    stage: usize,
    index: u64,
    opening: &Opening,
) -> Result<Option<Pair>, MatchError> {
    let Some(first) = runner.play(opening, Color::White)? else { return Ok(None) };
    Ok(runner.play(opening, Color::Black)?.map(|second| Pair {
        stage,
        index,
        games: [first, second],
    }))
}

/// Ends the games in progress however a stage ends, so that its threads can be joined.
struct StopOnDrop<'a>(&'a StopHandle);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.stop();
    }
}

/// Counts the pairs of one stage in the order of their openings. Counting them as they finish
/// would favour short games, and make the end of a test depend on timing.
struct PairCounter<'a> {
    index: usize,
    stage: &'a Stage,
    standing: Standing,
    /// Pairs that finished ahead of an earlier one.
    waiting: BTreeMap<u64, Pair>,
    journal: Option<&'a mut Journal>,
    observer: &'a mut Observer<'a>,
    is_stopped: bool,
}

impl PairCounter<'_> {
    fn needs_more(&self) -> bool {
        !self.is_stopped && self.standing.conclusion.is_none()
    }

    fn accept(&mut self, pair: Pair) -> Result<(), MatchError> {
        if let Some(journal) = &mut self.journal {
            journal.save(&pair)?;
        }
        self.waiting.insert(pair.index, pair);
        self.count_ready_pairs()
    }

    fn count_ready_pairs(&mut self) -> Result<(), MatchError> {
        while self.needs_more() {
            let next = self.standing.pairs.pairs();
            let pair = match (self.waiting.remove(&next), &mut self.journal) {
                (None, Some(journal)) => journal.pair(self.index, next)?,
                (pair, _) => pair,
            };
            let Some(pair) = pair else { break };
            self.standing.record(&pair);
            self.standing.conclusion = self.stage.conclusion(&self.standing.pairs);
            self.is_stopped = (self.observer)(&pair, &self.standing).is_break();
        }
        Ok(())
    }
}
