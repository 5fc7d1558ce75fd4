//! The scale that a network carries in its own file.

use std::fmt;
use std::ops::RangeInclusive;

use kibitzer_eval::{PhaseMeasure, Scale, WinModel};

/// What a network's values mean, for a network that did not come with a Stockfish release.
///
/// The chance to win is `1 / (1 + exp((midpoint − value) / spread))`, and the midpoint is reported
/// as 100 centipawns, unless the network has a [curve](crate::Network::curve). Both follow the material on the board, along a parabola through their values
/// at [`MATERIAL`](Self::MATERIAL).
///
/// ```
/// use kibitzer_nnue::{Builder, Calibration, Network, Position};
///
/// let mut builder = Builder::new("HM-16".parse()?);
/// builder.set_calibration(Calibration::new(300, [450, 400, 350], [80, 90, 100]).unwrap());
/// let mut file = Vec::new();
/// builder.build().export().write(&mut file)?;
/// let scale = Network::from_bytes(&file)?.scale();
/// assert_eq!(scale.centipawns(350, &Position::start()), 100);
/// assert_eq!(scale.wdl(350, &Position::start()).win, 500);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Calibration {
    units_per_pawn: u16,
    midpoints: [u16; 3],
    spreads: [u16; 3],
}

impl Calibration {
    /// Where the midpoint and the spread are given: both sides' material in pawns. With less than
    /// the first or more than the last, they stay as they are there.
    pub const MATERIAL: [i32; 3] = [17, 48, 78];

    /// `units_per_pawn` sizes the margins of a search. `None` unless it is positive, and both
    /// curves stay at 1 or more.
    pub fn new(units_per_pawn: u16, midpoints: [u16; 3], spreads: [u16; 3]) -> Option<Self> {
        let calibration = Self { units_per_pawn, midpoints, spreads };
        let is_sound = |material| calibration.at(material).iter().all(|&value| value > 0.999);
        (units_per_pawn > 0 && Self::range().all(is_sound)).then_some(calibration)
    }

    /// How many units typically make a pawn.
    pub fn units_per_pawn(&self) -> u16 {
        self.units_per_pawn
    }

    /// The value that wins half its games, at each of [`MATERIAL`](Self::MATERIAL).
    pub fn midpoints(&self) -> [u16; 3] {
        self.midpoints
    }

    /// How slowly the chance rises, at each of [`MATERIAL`](Self::MATERIAL).
    pub fn spreads(&self) -> [u16; 3] {
        self.spreads
    }

    /// The midpoint and the spread with so much material.
    pub fn at(&self, material: i32) -> [f64; 2] {
        let x = variable(material.clamp(*Self::range().start(), *Self::range().end()));
        [self.midpoints, self.spreads]
            .map(|values| parabola(values).into_iter().fold(0.0, |sum, next| sum * x + next))
    }

    /// The same as a [`Scale`].
    pub fn scale(&self) -> Scale {
        Scale::normalized(self.units_per_pawn.into(), self.model())
    }

    pub(crate) fn model(&self) -> WinModel {
        WinModel {
            measure: PhaseMeasure::Material,
            midpoint: parabola(self.midpoints),
            spread: parabola(self.spreads),
            input_factor: 1.0,
            input_limit: f64::INFINITY,
        }
    }

    fn range() -> RangeInclusive<i32> {
        Self::MATERIAL[0]..=Self::MATERIAL[2]
    }
}

impl fmt::Display for Calibration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { midpoints, spreads, .. } = self;
        write!(
            f,
            "midpoints {midpoints:?} and spreads {spreads:?} at material {:?}",
            Self::MATERIAL
        )
    }
}

/// As [`PhaseMeasure::Material`] has it.
fn variable(material: i32) -> f64 {
    f64::from(material) / 58.0
}

/// The coefficients of a cubic with no cubic term, by Newton's divided differences.
fn parabola(values: [u16; 3]) -> [f64; 4] {
    let ([x0, x1, x2], [y0, y1, y2]) = (Calibration::MATERIAL.map(variable), values.map(f64::from));
    let slope = (y1 - y0) / (x1 - x0);
    let bend = ((y2 - y1) / (x2 - x1) - slope) / (x2 - x0);
    [0.0, bend, slope - bend * (x0 + x1), y0 - slope * x0 + bend * x0 * x1]
}
