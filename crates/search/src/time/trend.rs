//! How settled a search looks.

use kibitzer_board::Move;

use crate::params::Params;

/// In pawns.
const CALM: f64 = 0.025;

/// What an iteration showed of the best line.
pub struct Iteration {
    pub best: Move,
    /// How often one move overtook another.
    pub changes: u32,
    /// The share of all nodes so far that went into the best move.
    pub effort: f64,
    /// How far the value is below its recent average, in pawns.
    pub fall: f64,
    pub is_forced: bool,
}

/// How the best line has behaved from one iteration to the next.
#[derive(Default)]
pub struct Trend {
    best: Option<Move>,
    stable_iterations: u32,
    /// For how many iterations the value has stayed near its average.
    calm_iterations: u32,
    /// Halved at each iteration.
    changes: f64,
}

impl Trend {
    /// How many times the usual time the search needs.
    pub fn need_after(&mut self, iteration: &Iteration, params: &Params) -> f64 {
        let stands = self.best.replace(iteration.best) == Some(iteration.best);
        self.stable_iterations = if stands { (self.stable_iterations + 1).min(8) } else { 0 };
        let is_calm = iteration.fall.abs() <= CALM;
        self.calm_iterations = if is_calm { (self.calm_iterations + 1).min(5) } else { 0 };
        self.changes = self.changes / 2.0 + f64::from(iteration.changes);

        let percent = |weight: i32| f64::from(weight) / 100.0;
        let factor = |weight: i32, excess: f64| 1.0 + percent(weight) * excess;
        let doubt = factor(params.time_of_stability(), 5.0 - f64::from(self.stable_iterations))
            * factor(params.time_of_calm(), 2.0 - f64::from(self.calm_iterations))
            * factor(params.time_of_changes(), self.changes)
            * factor(params.time_of_effort(), 0.73 - iteration.effort);
        let trouble = factor(params.time_of_fall(), iteration.fall)
            .clamp(percent(params.time_of_rise_least()), percent(params.time_of_fall_most()));
        if iteration.is_forced { 0.05 } else { doubt * trouble }
    }
}

#[cfg(test)]
mod tests {
    use kibitzer_board::Square;

    use super::*;

    const SETTLED: Iteration =
        Iteration { best: Move::NULL, changes: 0, effort: 0.9, fall: 0.0, is_forced: false };

    fn need_after_a_settled_search(last: &Iteration) -> f64 {
        let mut trend = Trend::default();
        for _ in 0..10 {
            trend.need_after(&SETTLED, &Params::DEFAULT);
        }
        trend.need_after(last, &Params::DEFAULT)
    }

    #[test]
    fn each_sign_of_doubt_asks_for_more_time() {
        let settled = need_after_a_settled_search(&SETTLED);
        assert!(settled < 1.0);
        for doubtful in [
            Iteration { best: Move::normal(Square::E2, Square::E4), ..SETTLED },
            Iteration { changes: 2, ..SETTLED },
            Iteration { effort: 0.4, ..SETTLED },
            Iteration { fall: 0.2, ..SETTLED },
        ] {
            assert!(need_after_a_settled_search(&doubtful) > 1.3 * settled);
        }
        assert!(need_after_a_settled_search(&Iteration { is_forced: true, ..SETTLED }) < settled);
    }
}
