//! Every margin and weight of the search.
//!
//! Values are in 256ths of a pawn, reductions in 1024ths of a ply, exchanges in centipawns.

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
    aspiration_window = 20, 4..=60;
    aspiration_growth = 50, 15..=120;

    material_weight_base = 960, 700..=1250;
    material_weight_per_phase = 11, 0..=24;
    fifty_move_horizon = 210, 120..=400;

    pawn_correction = 40, 0..=100;
    piece_correction = 32, 0..=100;
    move_correction = 32, 0..=100;
    correction_rate = 40, 8..=120;

    razor_base = 260, 50..=600;
    razor_per_depth_squared = 200, 50..=450;
    reverse_futility_per_depth = 70, 25..=150;
    reverse_futility_improving = 60, 0..=140;
    reverse_futility_base = 10, -60..=100;
    reverse_futility_uncertainty = 32, 0..=128;
    null_margin_base = 130, 0..=320;
    null_margin_per_depth = 12, 0..=32;
    null_reduction_base = 4400, 2400..=6500;
    null_reduction_per_depth = 320, 120..=560;
    null_reduction_per_surplus = 6, 0..=14;
    probcut_margin = 190, 80..=360;
    probcut_improving = 50, 0..=120;
    hindsight_margin = 90, 0..=300;

    late_move_base = 3400, 1200..=7000;
    late_move_per_depth_squared = 1000, 350..=2000;
    futility_base = 110, 0..=300;
    futility_per_depth = 95, 35..=200;
    futility_history = 8, 0..=24;
    material_worth = 46, 24..=76;
    capture_futility_base = 160, 40..=450;
    capture_futility_per_depth = 190, 60..=380;
    history_pruning_per_depth = 4000, 1000..=10000;
    quiet_exchange_per_depth_squared = 17, 5..=45;
    capture_exchange_per_depth = 85, 30..=180;
    capture_exchange_history = 16, 0..=48;
    quiescence_futility = 140, 40..=380;
    quiescence_exchange = 35, 0..=140;

    singular_min_depth = 5, 3..=9;
    singular_margin_per_depth = 16, 5..=44;
    double_extension_margin = 16, 0..=70;
    triple_extension_margin = 100, 20..=260;
    shallow_extension_margin = 120, 0..=400;

    reduction_base = 800, -200..=1800;
    reduction_growth = 430, 220..=680;
    reduction_capture = 900, 0..=2000;
    reduction_pv = 700, 0..=1800;
    reduction_was_pv = 800, 0..=1800;
    reduction_cut_node = 1500, 300..=2800;
    reduction_not_improving = 600, 0..=1500;
    reduction_check = 850, 0..=1900;
    reduction_table_capture = 800, 0..=1800;
    reduction_child_cutoffs = 700, 0..=1600;
    reduction_uncertainty = 6, 0..=20;
    reduction_quiet_history = 110, 30..=240;
    reduction_capture_history = 110, 0..=260;
    deeper_margin = 45, 5..=120;
    shallower_margin = 8, 0..=30;

    bonus_per_depth = 240, 80..=520;
    bonus_offset = 80, -100..=240;
    bonus_max = 2200, 900..=4200;
    malus_per_depth = 280, 80..=620;
    malus_offset = 80, -100..=240;
    malus_max = 1900, 700..=4200;
    continuation_rate = 64, 24..=130;
    fail_low_bonus = 40, 0..=120;
    table_cutoff_bonus = 32, 0..=96;
    eval_swing_bonus = 6, 0..=18;
    tempo = 40, 0..=120;

    order_victim = 16, 5..=36;
    order_check = 7000, 0..=18000;
    order_escape = 7000, 0..=18000;
    order_en_prise = 7000, 0..=18000;
    order_killer = 5000, 0..=18000;
    good_capture_slack = 24, 0..=70;
}
