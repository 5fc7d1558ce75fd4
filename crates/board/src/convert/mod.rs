//! Conversions to and from the types of other chess crates.

/// Converts enums both ways, where both sides' `ALL` have the same order.
macro_rules! same_order {
    ($($ours:ty = $theirs:ty),*) => {$(
        impl From<$ours> for $theirs {
            fn from(value: $ours) -> Self {
                Self::ALL[value.index()]
            }
        }

        impl From<$theirs> for $ours {
            fn from(value: $theirs) -> Self {
                // Their numbers may start from 1, or count down.
                Self::ALL[(value as usize).abs_diff(<$theirs>::ALL[0] as usize)]
            }
        }
    )*};
}

#[cfg(feature = "cozy-chess")]
mod cozy;
#[cfg(feature = "shakmaty")]
mod shakmaty;

use alloc::string::{String, ToString};
use core::fmt::Display;

/// A position that the other crate does not accept. It is stricter about those that no game can
/// reach, such as a triple check or nine pawns.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{name} does not accept the position: {reason}")]
pub struct UnsupportedPosition {
    name: &'static str,
    reason: String,
}

impl UnsupportedPosition {
    fn new(name: &'static str, reason: impl Display) -> Self {
        Self { name, reason: reason.to_string() }
    }
}
