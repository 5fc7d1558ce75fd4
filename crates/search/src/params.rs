//! Every margin and weight of the search.
//!
//! Values are in 256ths of a pawn, reductions in 1024ths of a ply, exchanges in centipawns,
//! and odds in 1024ths of a bit.

macro_rules! params {
    ($($name:ident = $default:literal, $min:literal..=$max:literal;)*) => {
        /// The margins and weights of the search, by name.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct Params {
            $(#[cfg(feature = "tune")] $name: i32,)*
        }

        impl Params {
            pub(crate) const DEFAULT: Self = Self { $(#[cfg(feature = "tune")] $name: $default,)* };

            $(
                #[inline(always)]
                pub(crate) const fn $name(&self) -> i32 {
                    #[cfg(feature = "tune")]
                    return self.$name;
                    #[cfg(not(feature = "tune"))]
                    $default
                }
            )*
        }

        #[cfg(feature = "tune")]
        impl Params {
            /// Every parameter with its present value.
            pub fn list(&self) -> Vec<ParamInfo> {
                vec![$(ParamInfo { name: stringify!($name), value: self.$name, range: $min..=$max },)*]
            }

            /// Sets a parameter to the nearest value in its range.
            ///
            /// # Errors
            ///
            /// If no parameter has that name.
            pub fn set(&mut self, name: &str, value: i32) -> Result<(), UnknownParam> {
                match name {
                    $(stringify!($name) => self.$name = value.clamp($min, $max),)*
                    _ => return Err(UnknownParam(name.to_owned())),
                }
                Ok(())
            }
        }
    };
}

impl Default for Params {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// One parameter of the search.
#[cfg(feature = "tune")]
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParamInfo {
    /// Its name. Names may change with any version.
    pub name: &'static str,
    /// Its value.
    pub value: i32,
    /// The values that make sense for it.
    pub range: std::ops::RangeInclusive<i32>,
}

/// A name that no parameter has.
#[cfg(feature = "tune")]
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the search has no parameter {0:?}")]
pub struct UnknownParam(String);

params! {
    aspiration_window = 37, 4..=60;
    aspiration_growth = 52, 15..=120;

    material_weight_base = 1009, 700..=1250;
    material_weight_per_phase = 13, 0..=24;
    fifty_move_horizon = 200, 120..=400;

    pawn_correction = 33, 0..=100;
    piece_correction = 57, 0..=100;
    move_correction = 30, 0..=100;
    correction_rate = 37, 8..=120;

    razor_base = 293, 50..=600;
    razor_per_depth_squared = 290, 50..=450;
    reverse_futility_per_depth = 56, 25..=150;
    reverse_futility_per_depth_squared = 3, 0..=10;
    reverse_futility_unseen = 11, 0..=25;
    reverse_futility_table_capture = 40, 0..=120;
    reverse_futility_improving = 66, 0..=140;
    reverse_futility_after_slip = 42, 0..=120;
    reverse_futility_base = 99, -40..=160;
    reverse_futility_uncertainty = 35, 0..=128;
    null_margin_base = 35, 0..=320;
    null_margin_per_depth = 16, 0..=32;
    null_reduction_base = 4450, 2400..=6500;
    null_reduction_per_depth = 336, 120..=560;
    null_reduction_per_surplus = 3, 0..=14;
    probcut_margin = 194, 80..=360;
    probcut_improving = 64, 0..=120;
    hindsight_margin = 150, 0..=300;

    odds_base = 2650, 500..=4500;
    odds_per_depth = 1000, 500..=1600;
    odds_of_share = 48, 25..=75;
    odds_of_lateness = 32, 10..=60;
    odds_of_lead = 112, 50..=180;
    odds_of_small_lead = 164, 0..=300;
    odds_of_table_value = 55, 0..=160;
    odds_of_cut_node = 760, 0..=1800;
    odds_of_check = 46, 0..=90;
    lead_in_check = -70, -400..=100;
    futility_base = 102, 0..=300;
    futility_per_depth = 63, 35..=200;
    material_worth = 49, 24..=76;
    capture_futility_base = 175, 40..=450;
    capture_futility_per_depth = 214, 60..=380;
    capture_exchange_per_depth = 109, 30..=180;
    capture_exchange_history = 19, 0..=48;
    quiescence_futility = 118, 40..=380;
    quiescence_exchange = 60, 0..=140;

    singular_min_depth = 6, 3..=9;
    singular_margin_per_depth = 16, 5..=44;
    double_extension_margin = 20, 0..=70;
    triple_extension_margin = 85, 20..=260;
    shallow_extension_margin = 75, 0..=400;

    reduction_base = 1020, -200..=1800;
    reduction_growth = 378, 220..=680;
    reduction_capture = 1050, 0..=2000;
    reduction_pv = 711, 0..=1800;
    reduction_was_pv = 930, 0..=1800;
    reduction_cut_node = 1120, 300..=2800;
    reduction_not_improving = 488, 0..=1500;
    reduction_check = 900, 0..=1900;
    reduction_table_capture = 550, 0..=1800;
    reduction_child_cutoffs = 480, 0..=1600;
    reduction_uncertainty = 7, 0..=20;
    reduction_share = 6, 0..=24;
    reduction_quiet_history = 36, 0..=240;
    reduction_capture_history = 85, 0..=260;
    deeper_margin = 44, 5..=120;
    shallower_margin = 4, 0..=30;

    bonus_per_depth = 290, 80..=520;
    bonus_offset = 91, -100..=240;
    bonus_per_failed_move = 60, 0..=160;
    bonus_surprise = 15, 0..=30;
    bonus_max = 2200, 900..=4200;
    malus_per_depth = 344, 80..=620;
    malus_offset = 56, -100..=240;
    malus_max = 1896, 700..=4200;
    continuation_rate = 95, 24..=130;
    fail_low_bonus = 48, 0..=120;
    table_cutoff_bonus = 41, 0..=96;
    eval_swing_bonus = 5, 0..=18;
    tempo = 32, 0..=120;

    order_victim = 23, 5..=36;
    good_capture_slack = 16, 0..=70;
}
