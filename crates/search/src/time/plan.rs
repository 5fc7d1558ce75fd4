//! A move's share of the clock.

use std::time::Duration;

use crate::params::Params;

/// Time that is hardly touched, because a busy machine may pause us for nearly this long.
const RESERVE: Duration = Duration::from_millis(100);

/// The clock of the side to move.
#[derive(Clone, Copy)]
pub struct Means {
    pub remaining: Duration,
    pub increment: Duration,
    /// What each move costs outside the search.
    pub overhead: Duration,
    pub moves_to_go: Option<u32>,
}

fn percent(time: Duration, percent: i32) -> Duration {
    (time / 100).saturating_mul(percent as u32)
}

/// The target and the limit for one move.
pub fn plan(means: Means, params: &Params) -> (Duration, Duration) {
    let Means { remaining, increment, overhead, moves_to_go } = means;
    let horizon = params.time_moves() as u32;
    let moves = moves_to_go.map_or(horizon, |moves| moves.clamp(1, horizon));
    let usable = remaining.saturating_sub(overhead);
    // Every later move pays the overhead too: out of its increment, or else out of the reserve.
    let income = increment.saturating_sub(overhead);
    let debt = overhead.saturating_sub(increment).saturating_mul(moves - 1);
    let spare = usable.saturating_sub(RESERVE.saturating_add(debt)).max(usable / 12);
    let share = (spare / moves).saturating_add(percent(income, params.time_increment()));
    // Near the reserve a move takes less than its income, so the clock recovers.
    let most = if moves == 1 {
        spare
    } else {
        percent(spare, params.time_most()).saturating_add(income / 2)
    };
    let limit = percent(share, params.time_limit()).min(most).min(usable / 5 * 4);
    (percent(share, params.time_target()).min(limit), limit)
}

#[cfg(test)]
mod tests {
    use super::*;

    const OVERHEAD: Duration = Duration::from_millis(10);

    fn plan(
        remaining: Duration,
        increment: Duration,
        overhead: Duration,
        moves_to_go: Option<u32>,
    ) -> (Duration, Duration) {
        let means = Means { remaining, increment, overhead, moves_to_go };
        super::plan(means, &Params::DEFAULT)
    }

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
