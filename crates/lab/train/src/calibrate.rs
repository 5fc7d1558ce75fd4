//! Fitting a win/draw/loss model to the results of games.

use std::collections::BTreeMap;

use kibitzer_eval::Scale;
use kibitzer_nnue::Calibration;

use crate::data::{GameResult, Record};

/// Larger scores say little about the curve's middle, and an odd result among them would bend it.
const LARGEST_CENTIPAWNS: i16 = 400;
const FEWEST_OF_EACH_RESULT: u32 = 100;

/// Why no model was fitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CalibrateError {
    /// The records hold too few wins, draws or losses.
    #[error(
        "a fit needs {FEWEST_OF_EACH_RESULT} positions each from lost, drawn and won games, scored \
         within {LARGEST_CENTIPAWNS} centipawns; there are {0:?}"
    )]
    TooFewResults([u32; 3]),
    /// The scale's unit does not fit a [`Calibration`].
    #[error("a scale of {0} units to the pawn cannot be calibrated")]
    Unit(i32),
}

/// Losses, draws and wins, by material and value.
type Tally = BTreeMap<(i32, i32), [u32; 3]>;

/// The calibration under which the games' results are most likely.
///
/// `records` are positions of games between equals, labelled by a search that reported its scores
/// on `scale`.
pub fn calibrate(scale: &Scale, records: &[Record]) -> Result<Calibration, CalibrateError> {
    let unit = CalibrateError::Unit(scale.units_per_pawn());
    let pawn = u16::try_from(scale.units_per_pawn()).map_err(|_| unit)?;
    let (mut tally, mut totals) = (Tally::new(), [0; 3]);
    for record in records.iter().filter(|it| it.centipawns().saturating_abs() <= LARGEST_CENTIPAWNS)
    {
        let phase = record.snapshot().phase(0);
        let value = scale.value(record.centipawns().into(), phase).round() as i32;
        tally.entry((phase.material(), value)).or_default()[record.result() as usize] += 1;
        totals[record.result() as usize] += 1;
    }
    if totals.iter().any(|&total| total < FEWEST_OF_EACH_RESULT) {
        return Err(CalibrateError::TooFewResults(totals));
    }

    // Six whole numbers and a smooth likelihood: stepping along each axis in turn is enough.
    let build = |[a, b, c, d, e, f]: [u16; 6]| Calibration::new(pawn, [a, b, c], [d, e, f]);
    let cost =
        |point| build(point).map_or(f64::INFINITY, |it| negative_log_likelihood(&it, &tally));
    let spread = pawn.div_ceil(2);
    let mut point = [pawn, pawn, pawn, spread, spread, spread];
    let (mut lowest, mut step) = (cost(point), (spread / 2).min(1 << 12) as i16);
    while step > 0 {
        let before = lowest;
        for (axis, change) in (0..6).flat_map(|axis| [(axis, step), (axis, -step)]) {
            let mut moved = point;
            moved[axis] = moved[axis].saturating_add_signed(change);
            let found = cost(moved);
            if found < lowest {
                (point, lowest) = (moved, found);
            }
        }
        if lowest == before {
            step /= 2;
        }
    }
    build(point).ok_or(unit)
}

fn negative_log_likelihood(calibration: &Calibration, tally: &Tally) -> f64 {
    let mut sum = 0.0;
    for (&(material, value), counts) in tally {
        let [midpoint, spread] = calibration.at(material);
        let win = |value: i32| 1.0 / (1.0 + libm::exp((midpoint - f64::from(value)) / spread));
        let (win, loss) = (win(value), win(-value));
        let chances = [
            (GameResult::Loss, loss),
            (GameResult::Draw, 1.0 - win - loss),
            (GameResult::Win, win),
        ];
        for (result, chance) in chances {
            sum -= f64::from(counts[result as usize]) * libm::log(chance.max(1e-9));
        }
    }
    sum
}
