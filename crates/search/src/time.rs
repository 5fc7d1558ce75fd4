//! How long to think.

use std::time::Duration;

use kibitzer_board::Color;
use kibitzer_eval::Limits;
use kibitzer_eval::time::{HAS_CLOCK, Instant};

/// The moves that the remaining time is spread over when no time control is ahead.
const HORIZON: u32 = 22;
/// How many times its usual share one move may take.
const STRETCH: u32 = 5;
/// Time that is hardly touched, because a busy machine may pause us for nearly this long.
const RESERVE: Duration = Duration::from_millis(100);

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

pub struct Deadlines {
    start: Instant,
    /// When a typical search should start no further iteration. Only a clock gives one.
    target: Option<Duration>,
    pub limit: Duration,
}

/// How settled a search looks after an iteration.
pub struct Confidence {
    /// The iterations for which the best move has stood.
    pub stable_iterations: u32,
    /// The share of the nodes that went into the best move.
    pub best_move_effort: f64,
    /// How far the value has fallen below its recent average, in pawns.
    pub fall: f64,
    pub only_move: bool,
}

impl Deadlines {
    /// `None` if time plays no part.
    pub fn new(limits: &Limits, turn: Color, overhead: Duration) -> Option<Self> {
        let planned = limits.clock.map(|clock| {
            let (remaining, increment) = clock.of(turn);
            plan(remaining, increment, overhead, clock.moves_to_go)
        });
        let limit = limits.move_time.into_iter().chain(planned.map(|(_, limit)| limit)).min()?;
        Some(Self { start: Instant::now(), target: planned.map(|(target, _)| target), limit })
    }

    pub fn must_stop(&self) -> bool {
        self.start.elapsed() >= self.limit
    }

    /// Whether another iteration is not worth its time.
    pub fn should_stop(&self, confidence: &Confidence) -> bool {
        let Some(target) = self.target else { return self.must_stop() };
        let stability = 1.35 - 0.07 * f64::from(confidence.stable_iterations.min(8));
        let effort = 2.1 - 1.5 * confidence.best_move_effort;
        let falling = (1.0 + 2.5 * confidence.fall).clamp(0.85, 1.6);
        let factor = if confidence.only_move { 0.05 } else { stability * effort * falling };
        self.must_stop() || self.start.elapsed().as_secs_f64() >= target.as_secs_f64() * factor
    }
}

/// The target and the limit for one move.
fn plan(
    remaining: Duration,
    increment: Duration,
    overhead: Duration,
    moves_to_go: Option<u32>,
) -> (Duration, Duration) {
    let moves = moves_to_go.map_or(HORIZON, |moves| moves.clamp(1, HORIZON));
    let usable = remaining.saturating_sub(overhead);
    // Every later move pays the overhead too: out of its increment, or else out of the reserve.
    let income = increment.saturating_sub(overhead);
    let debt = overhead.saturating_sub(increment).saturating_mul(moves - 1);
    let spare = usable.saturating_sub(RESERVE.saturating_add(debt)).max(usable / 10);
    let share = (spare / moves).saturating_add(income / 4 * 3);
    // Near the reserve a move takes less than its income, so the clock recovers.
    let most = if moves == 1 { spare } else { (spare / 2).saturating_add(income / 2) };
    let limit = share.saturating_mul(STRETCH).min(most).min(usable / 5 * 4);
    ((share / 4 * 3).min(limit), limit)
}

#[cfg(test)]
mod tests {
    use super::*;

    const OVERHEAD: Duration = Duration::from_millis(10);

    #[test]
    fn taking_the_limit_and_the_overhead_on_every_move_leaves_the_reserve() {
        let (mut clock, increment) = (Duration::from_secs(2), Duration::from_millis(20));
        for _ in 0..500 {
            clock = clock - plan(clock, increment, OVERHEAD, None).1 - OVERHEAD + increment;
            assert!(clock >= RESERVE);
        }
    }

    #[test]
    fn an_increment_that_the_overhead_uses_up_is_not_spent() {
        let mut clock = Duration::from_secs(1);
        for _ in 0..150 {
            clock -= plan(clock, OVERHEAD, OVERHEAD, None).0;
        }
        assert!(clock >= RESERVE / 2, "{clock:?}");
    }

    #[test]
    fn with_no_increment_the_clock_pays_for_the_lag_of_a_long_game() {
        let (mut clock, lag) = (Duration::from_secs(60), Duration::from_millis(100));
        for _ in 0..100 {
            clock = clock.saturating_sub(plan(clock, Duration::ZERO, lag, None).0 + lag);
        }
        assert!(clock >= RESERVE, "{clock:?}");
    }

    #[test]
    fn a_move_never_takes_all_the_time() {
        let times = [0, 1, 10, 1000, 3_600_000, u64::MAX].map(Duration::from_millis);
        for (clock, increment) in times.into_iter().flat_map(|a| times.map(|b| (a, b))) {
            for (moves_to_go, overhead) in [None, Some(0), Some(1), Some(2), Some(40)]
                .into_iter()
                .flat_map(|moves| times.map(|overhead| (moves, overhead)))
            {
                let (target, limit) = plan(clock, increment, overhead, moves_to_go);
                let usable = clock.saturating_sub(overhead);
                assert!(target <= limit && limit <= usable / 5 * 4);
                assert_eq!(target.is_zero(), usable.is_zero());
            }
        }
    }
}
