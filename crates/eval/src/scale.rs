//! What an evaluator's numbers mean.

use kibitzer_board::{PieceValues, Pieces, Position, Role};

use crate::{Score, Wdl};

/// Turns an evaluator's own units into centipawns and win/draw/loss, the same on every machine.
///
/// ```
/// use kibitzer_board::Position;
/// use kibitzer_eval::Scale;
///
/// let scale = Scale::linear(250);
/// assert_eq!(scale.centipawns(500, &Position::start()), 200);
/// assert_eq!(scale.wdl(250, &Position::start()).win, 500);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    units_per_pawn: i32,
    model: WinModel,
    pawn_is_midpoint: bool,
}

/// The chance to win as a logistic curve of a value, with a shape that follows the game's progress.
///
/// With `x` the value times `input_factor`, limited to `±input_limit`, the chance is
/// `1 / (1 + exp((midpoint − x) / spread))`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WinModel {
    /// The variable of the two polynomials.
    pub measure: PhaseMeasure,
    /// Where the chance is one half: a cubic's coefficients, the highest power first.
    pub midpoint: [f64; 4],
    /// How slowly the chance rises: likewise.
    pub spread: [f64; 4],
    /// What a value is multiplied by.
    pub input_factor: f64,
    /// The largest input that counts.
    pub input_limit: f64,
}

/// A measure of how far a game has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PhaseMeasure {
    /// The ply, at most 240, over 64.
    Ply,
    /// The move number, limited to 8..=120, over 32.
    MoveNumber,
    /// Both sides' material in pawns (1, 3, 3, 5, 9), limited to 17..=78, over 58.
    Material,
}

/// All that a [`Scale`] needs to know of a position. Any `&Position` converts to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Phase {
    ply: u32,
    material: i32,
}

impl Phase {
    /// The phase with these pieces, so many plies after the start of the game.
    pub fn new(pieces: &Pieces, game_ply: u32) -> Self {
        let worth = |role| pieces.by_role(role).count() as i32 * PieceValues::CLASSIC.of(role);
        Self { ply: game_ply, material: Role::ALL.into_iter().map(worth).sum::<i32>() / 100 }
    }

    /// Both sides' material in pawns: 1, 3, 3, 5 and 9.
    pub fn material(self) -> i32 {
        self.material
    }
}

impl From<&Position> for Phase {
    fn from(position: &Position) -> Self {
        Self::new(position.pieces(), position.game_ply())
    }
}

impl PhaseMeasure {
    fn of(self, phase: Phase) -> f64 {
        match self {
            Self::Ply => f64::from(phase.ply.min(240)) / 64.0,
            Self::MoveNumber => f64::from((phase.ply / 2 + 1).clamp(8, 120)) / 32.0,
            Self::Material => f64::from(phase.material.clamp(17, 78)) / 58.0,
        }
    }
}

impl WinModel {
    /// The midpoint and the spread in a position.
    fn shape(&self, phase: Phase) -> (f64, f64) {
        let progress = self.measure.of(phase);
        let at = |cubic: [f64; 4]| cubic.into_iter().fold(0.0, |sum, next| sum * progress + next);
        (at(self.midpoint), at(self.spread))
    }

    fn wdl(&self, value: f64, phase: Phase) -> Wdl {
        let (midpoint, spread) = self.shape(phase);
        let input = (value * self.input_factor).min(self.input_limit).max(-self.input_limit);
        let per_mille = |x: f64| (0.5 + 1000.0 / (1.0 + libm::exp((midpoint - x) / spread))) as u16;
        let win = per_mille(input);
        let loss = per_mille(-input).min(1000 - win);
        Wdl { win, draw: 1000 - win - loss, loss }
    }
}

impl Scale {
    /// For values that are centipawns already.
    pub const CENTIPAWNS: Self = Self::linear(100);

    /// So many units make 100 centipawns, and that advantage wins half its games at any stage.
    pub const fn linear(units_per_pawn: i32) -> Self {
        let pawn = units_per_pawn as f64;
        let model = WinModel {
            measure: PhaseMeasure::Ply,
            midpoint: [0.0, 0.0, 0.0, pawn],
            spread: [0.0, 0.0, 0.0, pawn / 4.0],
            input_factor: 1.0,
            input_limit: f64::INFINITY,
        };
        Self::with_model(units_per_pawn, model)
    }

    /// So many units make 100 centipawns (rounded towards zero), with a model for the chances.
    pub const fn with_model(units_per_pawn: i32, model: WinModel) -> Self {
        Self {
            units_per_pawn: if units_per_pawn < 1 { 1 } else { units_per_pawn },
            model,
            pawn_is_midpoint: false,
        }
    }

    /// The model's midpoint in each position makes 100 centipawns (rounded to the nearest).
    /// `typical_units_per_pawn` serves where no position is at hand, as in a search's margins.
    pub const fn normalized(typical_units_per_pawn: i32, model: WinModel) -> Self {
        Self { pawn_is_midpoint: true, ..Self::with_model(typical_units_per_pawn, model) }
    }

    /// How many units typically make 100 centipawns. At least 1.
    pub const fn units_per_pawn(&self) -> i32 {
        self.units_per_pawn
    }

    fn pawn(&self, phase: Phase) -> f64 {
        if self.pawn_is_midpoint { self.model.shape(phase).0 } else { self.units_per_pawn.into() }
    }

    /// A value in centipawns.
    pub fn centipawns(&self, value: i32, phase: impl Into<Phase>) -> i32 {
        let phase = phase.into();
        let exact = 100.0 * f64::from(value) / self.pawn(phase);
        (if self.pawn_is_midpoint { exact.round() } else { exact }) as i32
    }

    /// The value that so many centipawns stand for.
    pub fn value(&self, centipawns: i32, phase: impl Into<Phase>) -> f64 {
        f64::from(centipawns) * self.pawn(phase.into()) / 100.0
    }

    /// The chances that a value stands for.
    pub fn wdl(&self, value: i32, phase: impl Into<Phase>) -> Wdl {
        let phase = phase.into();
        self.model.wdl(value.into(), phase)
    }

    /// The chances that a score stands for, such as one from an outside engine.
    pub fn wdl_of_score(&self, score: Score, phase: impl Into<Phase>) -> Wdl {
        let phase = phase.into();
        match score {
            Score::Cp(cp) => self.model.wdl(self.value(cp, phase), phase),
            Score::Mating(_) | Score::TableWin(_) => Wdl::WIN,
            Score::Mated(_) | Score::TableLoss(_) => Wdl::LOSS,
        }
    }
}

impl Default for Scale {
    fn default() -> Self {
        Self::CENTIPAWNS
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chances_are_symmetric_and_rise_with_the_value() {
        let wdl = |value| Scale::linear(300).wdl(value, &Position::start());
        for value in (-3000..3000).step_by(37) {
            assert_eq!(wdl(-value), -wdl(value));
            assert!(wdl(value + 37).expectation() >= wdl(value).expectation());
        }
        assert_eq!((wdl(i32::MAX), wdl(i32::MIN)), (Wdl::WIN, Wdl::LOSS));
    }
}
