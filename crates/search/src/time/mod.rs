//! How long to think.

mod plan;
mod trend;

use std::time::Duration;

use kibitzer_board::Color;
use kibitzer_eval::Limits;
use kibitzer_eval::time::{HAS_CLOCK, Instant};

use self::plan::{Means, plan};
pub use self::trend::{Iteration, Trend};
use crate::params::Params;

/// Times a search for its result. Bare WebAssembly has no clock, and there it stays at zero.
pub struct Stopwatch(Option<Instant>);

impl Stopwatch {
    pub fn start() -> Self {
        Self(HAS_CLOCK.then(Instant::now))
    }

    pub fn elapsed(&self) -> Duration {
        self.0.map_or(Duration::ZERO, |start| start.elapsed())
    }
}

/// What the searches of one game know of their clock.
pub struct Timekeeper {
    /// What each move costs outside the search.
    pub overhead: Duration,
    /// The clock of a game in which time is [counted in nodes](Params::time_of_node).
    node_clock: Option<Duration>,
}

impl Timekeeper {
    pub fn new(overhead: Duration) -> Self {
        Self { overhead, node_clock: None }
    }

    /// `None` if time plays no part.
    pub fn deadlines(&self, limits: &Limits, turn: Color, params: &Params) -> Option<Deadlines> {
        let planned = self.means(limits, turn).map(|means| plan(means, params));
        let limit = limits.move_time.into_iter().chain(planned.map(|(_, limit)| limit)).min()?;
        let (target, time_of_node) =
            (planned.map(|(target, _)| target), params.time_of_node() as u64);
        Some(Deadlines { start: Instant::now(), time_of_node, target, limit })
    }

    fn means(&self, limits: &Limits, turn: Color) -> Option<Means> {
        let clock = limits.clock?;
        let (remaining, increment) = clock.of(turn);
        Some(Means {
            remaining: self.node_clock.unwrap_or(remaining),
            increment,
            overhead: self.overhead,
            moves_to_go: clock.moves_to_go,
        })
    }

    /// Takes a search off the clock, if time is counted in nodes.
    pub fn charge(&mut self, limits: &Limits, turn: Color, nodes: u64, params: &Params) {
        let means = self.means(limits, turn).filter(|_| params.time_of_node() > 0);
        let spent = Duration::from_nanos(nodes * params.time_of_node() as u64);
        self.node_clock = means.map(|it| it.remaining.saturating_sub(spent) + it.increment);
    }
}

pub struct Deadlines {
    start: Instant,
    time_of_node: u64,
    /// When a typical search should start no further iteration. Only a clock gives one.
    target: Option<Duration>,
    limit: Duration,
}

impl Deadlines {
    fn elapsed(&self, nodes: u64) -> Duration {
        match self.time_of_node {
            0 => self.start.elapsed(),
            nanoseconds => Duration::from_nanos(nodes * nanoseconds),
        }
    }

    pub fn must_stop(&self, nodes: u64) -> bool {
        self.elapsed(nodes) >= self.limit
    }

    /// Whether another iteration is not worth its time, given the search's [need](Trend::need_after).
    pub fn should_stop(&self, nodes: u64, need: f64) -> bool {
        let is_past =
            |target: Duration| self.elapsed(nodes).as_secs_f64() >= target.as_secs_f64() * need;
        self.must_stop(nodes) || self.target.is_some_and(is_past)
    }
}

#[cfg(all(test, feature = "tune"))]
mod tests {
    use kibitzer_board::History;
    use kibitzer_eval::{Classical, Clock};

    use super::*;
    use crate::Search;

    #[test]
    fn a_clock_of_nodes_runs_down_alike_in_every_game() {
        let mut params = Params::DEFAULT;
        params.set("time_of_node", 100_000).unwrap();
        let mut search = Search::new(Classical, 1).unwrap();
        search.set_params(&params);
        let limits = Limits::clock(Clock::new(Duration::from_secs(5), Duration::ZERO));
        let mut play = || {
            search.clear();
            let mut game = History::default();
            let mut spent = Vec::new();
            for _ in 0..30 {
                let result = search.run(&game, &limits);
                game.play(result.best_move().unwrap()).unwrap();
                spent.push(result.nodes);
            }
            spent
        };
        let spent = play();
        assert!((25_000..50_000).contains(&spent.iter().sum::<u64>()), "{spent:?}");
        assert_eq!(spent, play());
    }
}
