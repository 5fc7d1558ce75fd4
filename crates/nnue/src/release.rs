//! What a network's values mean: the conventions of the Stockfish release that it came with.

use std::fmt;

use kibitzer_eval::{Curve, PhaseMeasure, Scale, WinModel};

use crate::{Family, Layout};

/// A Stockfish release, standing for its way to round a network's output and to turn it into
/// centipawns and win/draw/loss. It is displayed as the version: `12`, `14.1`, `17.1`.
///
/// A file does not name its release, so the default is the one that its layout first came with,
/// and 17.1 for the widths of 128 and 3072. Our own layouts came with none, and borrow 15.1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Release {
    /// 12 and 13.
    Sf12,
    /// 14 and 14.1.
    Sf14,
    /// 15.
    Sf15,
    /// 15.1.
    Sf15_1,
    /// 16.
    Sf16,
    /// 16.1.
    Sf16_1,
    /// 17.
    Sf17,
    /// 17.1.
    Sf17_1,
    /// 18.
    Sf18,
    /// 19.
    Sf19,
}

impl Release {
    /// `None` for a flat layout.
    pub(crate) fn usual_for(layout: Layout) -> Option<Self> {
        Some(match (layout.family(), layout.width()) {
            (Family::Kp, _) => Self::Sf12,
            (Family::Ka | Family::HmA, _) => Self::Sf14,
            (Family::HmB, _) => Self::Sf15,
            (Family::HmC, 128 | 3072..) => Self::Sf17_1,
            (Family::HmC, 2560..) => Self::Sf16_1,
            (Family::HmC, 1536..) => Self::Sf16,
            (Family::HmC | Family::Kz | Family::Kt | Family::Km, _) => Self::Sf15_1,
            (Family::T18, _) => Self::Sf18,
            (Family::T19, _) => Self::Sf19,
            (Family::Bullet(_) | Family::Flat773(_), _) => return None,
        })
    }

    /// As `kibitzer net fit` gives it for the release's own network.
    pub(crate) fn curve(self) -> Option<Curve> {
        const SF19: Curve = Curve::new([
            [890, 1086, 1308, 794, 936, 1564, 1138, 1004],
            [1016, 982, 634, 496, 522, 808, 886, 912],
        ])
        .unwrap();
        (self == Self::Sf19).then_some(SF19)
    }

    /// The release's centipawns and win/draw/loss.
    pub fn scale(self) -> Scale {
        let (midpoint, spread) = self.win_curve();
        let model = |measure, input_factor, input_limit| WinModel {
            measure,
            midpoint,
            spread,
            input_factor,
            input_limit,
        };
        match self {
            Self::Sf12 => Scale::with_model(208, model(PhaseMeasure::Ply, 100.0 / 208.0, 1000.0)),
            Self::Sf14 | Self::Sf15 => {
                Scale::with_model(208, model(PhaseMeasure::Ply, 100.0 / 208.0, 2000.0))
            }
            Self::Sf15_1 => Scale::with_model(361, model(PhaseMeasure::Ply, 1.0, 4000.0)),
            Self::Sf16 => Scale::with_model(328, model(PhaseMeasure::Ply, 1.0, 4000.0)),
            Self::Sf16_1 => {
                Scale::with_model(356, model(PhaseMeasure::MoveNumber, 1.0, f64::INFINITY))
            }
            Self::Sf17 | Self::Sf17_1 | Self::Sf18 | Self::Sf19 => {
                // The midpoint where the polynomial's variable is 1, which is in the middle game.
                let typical = midpoint.iter().sum::<f64>() as i32;
                Scale::normalized(typical, model(PhaseMeasure::Material, 1.0, f64::INFINITY))
            }
        }
    }

    /// The published coefficients of the midpoint and of the spread.
    fn win_curve(self) -> ([f64; 4], [f64; 4]) {
        match self {
            Self::Sf12 => (
                [-8.24404295, 64.23892342, -95.73056462, 153.86478679],
                [-3.37154371, 28.44489198, -56.67657741, 72.05858751],
            ),
            Self::Sf14 => (
                [-3.68389304, 30.07065921, -60.52878723, 149.53378557],
                [-2.0181857, 15.85685038, -29.83452023, 47.59078827],
            ),
            Self::Sf15 => (
                [-0.11720246, 0.594729104, 11.2065546, 122.606222],
                [-1.79066759, 11.30759193, -17.43677612, 36.47147479],
            ),
            Self::Sf15_1 => (
                [-0.58270499, 2.68512549, 15.24638015, 344.49745382],
                [-2.65734562, 15.96509799, -20.69040836, 73.61029937],
            ),
            Self::Sf16 => (
                [0.38036525, -2.82015070, 23.17882135, 307.36768407],
                [-2.29434733, 13.27689788, -14.26828904, 63.45318330],
            ),
            Self::Sf16_1 => (
                [-1.06249702, 7.42016937, 0.89425629, 348.60356174],
                [-5.33122190, 39.57831533, -90.84473771, 123.40620748],
            ),
            Self::Sf17 => (
                [-37.45051876, 121.19101539, -132.78783573, 420.70576692],
                [90.26261072, -137.26549898, 71.10130540, 51.35259597],
            ),
            Self::Sf17_1 => (
                [-13.50030198, 40.92780883, -36.82753545, 386.83004070],
                [96.53354896, -165.79058388, 90.89679019, 49.29561889],
            ),
            Self::Sf18 => (
                [-72.32565836, 185.93832038, -144.58862193, 416.44950446],
                [83.86794042, -136.06112997, 69.98820887, 47.62901433],
            ),
            Self::Sf19 => (
                [-142.72052667, 372.35176398, -340.71073572, 415.23490212],
                [5.93832785, 15.61267078, -30.57816876, 69.63866711],
            ),
        }
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}")["Sf".len()..].replace('_', "."))
    }
}
