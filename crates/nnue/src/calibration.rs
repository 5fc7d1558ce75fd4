//! The scale that a network carries in its own file, as the last line of its description.

use std::fmt;
use std::ops::RangeInclusive;

use kibitzer_eval::{PhaseMeasure, Scale, WinModel};

use crate::Cause;

const MARK: &str = "\nkibitzer-scale ";
const VERSION: &str = "1";

/// What a network's values mean, for a network that did not come with a Stockfish release.
///
/// The chance to win is `1 / (1 + exp((midpoint − value) / spread))`, and the midpoint is reported
/// as 100 centipawns. Both follow the material on the board, along a parabola through their values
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
        let model = WinModel {
            measure: PhaseMeasure::Material,
            midpoint: parabola(self.midpoints),
            spread: parabola(self.spreads),
            input_factor: 1.0,
            input_limit: f64::INFINITY,
        };
        Scale::normalized(self.units_per_pawn.into(), model)
    }

    fn range() -> RangeInclusive<i32> {
        Self::MATERIAL[0]..=Self::MATERIAL[2]
    }

    /// Parts a stored description into its free text and its calibration.
    pub(crate) fn split_off(stored: &[u8]) -> Result<(&[u8], Option<Self>), Cause> {
        let last_line = stored.iter().rposition(|&byte| byte == b'\n').unwrap_or(stored.len());
        let (text, line) = stored.split_at(last_line);
        let Some(fields) = line.strip_prefix(MARK.as_bytes()) else { return Ok((stored, None)) };
        let fields = String::from_utf8_lossy(fields);
        let (version, numbers) = fields.split_once(' ').unwrap_or((&fields, ""));
        if version != VERSION {
            return Err(Cause::CalibrationVersion(version.chars().take(20).collect()));
        }
        let numbers: Vec<u16> = numbers.split(' ').map_while(|word| word.parse().ok()).collect();
        let parsed = match numbers[..] {
            [pawn, a, b, c, d, e, f] => Self::new(pawn, [a, b, c], [d, e, f]),
            _ => None,
        };
        // Any other spelling would not be written back as it was.
        let exact = parsed.filter(|parsed| parsed.line().as_bytes() == line);
        Ok((text, Some(exact.ok_or(Cause::Calibration)?)))
    }

    /// What follows the free text in a file.
    pub(crate) fn line(&self) -> String {
        let Self { units_per_pawn, midpoints: [a, b, c], spreads: [d, e, f] } = self;
        format!("{MARK}{VERSION} {units_per_pawn} {a} {b} {c} {d} {e} {f}")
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_sound_last_line_is_a_calibration() {
        let calibration = Calibration::new(300, [450, 400, 350], [80, 90, 100]).unwrap();
        let stored = format!("two\nlines{}", calibration.line());
        let split = |text: &str| Calibration::split_off(text.as_bytes()).map(|(a, b)| (a.len(), b));
        assert_eq!(split(&stored).unwrap(), (9, Some(calibration)));
        assert_eq!(split("two\nlines").unwrap(), (9, None));
        for (from, to) in
            [(" 300", " 0"), (" 80", " 080"), (" 90", " 1"), (" 100", ""), ("45", "x")]
        {
            let damaged = stored.replace(from, to).replace(" 1 100", " 1 9000");
            assert!(matches!(split(&damaged), Err(Cause::Calibration)), "{damaged}");
        }
        let later = split(&stored.replace("scale 1", "scale 2"));
        assert!(matches!(later, Err(Cause::CalibrationVersion(version)) if version == "2"));
    }
}
