//! Every margin and weight of the search.
//!
//! Values are in 256ths of a pawn, reductions in 1024ths of a ply, exchanges in centipawns,
//! odds in 1024ths of a bit, and shares of time in percent.
//!
//! `time_of_node` is not to be tuned. Above zero, a node counts for so many nanoseconds, and the
//! search keeps its own clock from the first move of a game: on one thread, every run is then the same.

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
    aspiration_window = 34, 4..=60;
    aspiration_growth = 52, 15..=120;

    material_weight_base = 1009, 700..=1250;
    material_weight_per_phase = 13, 0..=24;
    fifty_move_horizon = 182, 120..=400;

    pawn_correction = 33, 0..=100;
    piece_correction = 57, 0..=100;
    move_correction = 44, 0..=100;
    earlier_move_correction = 22, 0..=60;
    correction_rate = 46, 8..=120;

    razor_base = 420, 50..=800;
    razor_per_depth_squared = 380, 50..=700;
    reverse_futility_per_depth = 58, 25..=150;
    reverse_futility_per_depth_squared = 5, 0..=16;
    reverse_futility_unseen = 11, 0..=25;
    reverse_futility_table_capture = 40, 0..=120;
    reverse_futility_improving = 66, 0..=140;
    reverse_futility_after_slip = 42, 0..=120;
    reverse_futility_base = 92, -40..=160;
    reverse_futility_uncertainty = 15, 0..=128;
    null_margin_base = 35, 0..=320;
    null_margin_per_depth = 16, 0..=32;
    null_reduction_base = 5100, 2400..=6500;
    null_reduction_per_depth = 336, 120..=560;
    null_reduction_per_surplus = 3, 0..=14;
    probcut_margin = 240, 80..=360;
    probcut_improving = 64, 0..=120;
    hindsight_margin = 150, 0..=300;

    odds_base = 2850, 500..=4500;
    odds_per_depth = 1080, 500..=1600;
    odds_of_share = 48, 25..=75;
    odds_of_lateness = 32, 10..=60;
    odds_of_history = 52, 0..=100;
    odds_of_improving = 800, 0..=2000;
    odds_of_table_move = 500, 0..=1400;
    odds_of_lag = 130, 0..=400;
    odds_of_lead = 88, 50..=180;
    odds_of_small_lead = 130, 0..=300;
    odds_of_table_value = 55, 0..=160;
    odds_of_cut_node = 1030, 0..=1800;
    odds_of_check = 46, 0..=90;
    lead_in_check = -70, -400..=100;
    futility_base = 102, 0..=300;
    futility_per_depth = 63, 35..=200;
    material_worth = 49, 24..=76;
    capture_futility_base = 175, 40..=450;
    capture_futility_per_depth = 214, 60..=380;
    capture_exchange_per_depth = 109, 30..=180;
    capture_exchange_history = 19, 0..=48;
    quiescence_futility = 160, 40..=380;
    quiescence_exchange = 30, 0..=140;

    singular_min_depth = 6, 3..=9;
    singular_margin_per_depth = 22, 5..=44;
    double_extension_margin = 20, 0..=70;
    triple_extension_margin = 85, 20..=260;

    reduction_base = 1200, -200..=1800;
    reduction_growth = 410, 220..=680;
    reduction_capture = 1050, 0..=2000;
    reduction_root = 850, 0..=2000;
    reduction_pv = 711, 0..=1800;
    reduction_was_pv = 1100, 0..=1800;
    reduction_cut_node = 1550, 300..=2800;
    reduction_no_table_move = 700, 0..=2000;
    reduction_failed_low = 750, 0..=1600;
    reduction_lag = 80, 0..=250;
    reduction_deficit = 3, 0..=10;
    reduction_in_check = 700, 0..=1800;
    reduction_not_improving = 488, 0..=1500;
    reduction_check = 1150, 0..=1900;
    reduction_table_capture = 750, 0..=1800;
    reduction_child_cutoffs = 1000, 0..=1600;
    reduction_uncertainty = 4, 0..=20;
    reduction_share = 12, 0..=24;
    reduction_quiet_history = 48, 0..=240;
    reduction_capture_history = 85, 0..=260;
    deeper_margin = 80, 5..=120;
    shallower_margin = 12, 0..=30;

    bonus_per_depth = 290, 80..=520;
    bonus_offset = 91, -100..=240;
    bonus_per_failed_move = 60, 0..=160;
    bonus_surprise = 15, 0..=30;
    bonus_max = 2200, 900..=4200;
    malus_per_depth = 540, 150..=1100;
    malus_offset = 56, -100..=240;
    malus_max = 1600, 700..=4200;
    refuted_malus = 9, 0..=24;
    quiet_rate = 35, 8..=80;
    likeness_rate = 105, 30..=220;
    capture_rate = 31, 8..=64;
    continuation_rate = 140, 40..=300;
    fail_low_bonus = 60, 0..=120;
    table_cutoff_bonus = 41, 0..=96;
    eval_swing_bonus = 3, 0..=18;
    tempo = 32, 0..=120;

    order_victim = 29, 5..=50;
    good_capture_slack = 16, 0..=70;

    time_moves = 22, 10..=50;
    time_increment = 90, 30..=100;
    time_target = 78, 30..=150;
    time_limit = 750, 200..=1200;
    time_most = 60, 25..=90;
    time_of_stability = 8, 0..=20;
    time_of_calm = 4, 0..=15;
    time_of_changes = 55, 0..=200;
    time_of_effort = 170, 0..=330;
    time_of_fall = 720, 0..=2000;
    time_of_rise_least = 75, 40..=100;
    time_of_fall_most = 200, 100..=350;
    time_of_node = 0, 0..=1_000_000;
}
