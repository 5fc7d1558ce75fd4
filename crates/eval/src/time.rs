//! The clock that searches read. It is public for the other Kibitzer crates alone.

#[cfg(not(feature = "web-time"))]
pub use std::time::Instant;

#[cfg(feature = "web-time")]
pub use web_time::Instant;

/// Whether [`Instant::now`] works. Bare WebAssembly has no clock.
pub const HAS_CLOCK: bool =
    cfg!(any(feature = "web-time", not(all(target_family = "wasm", target_os = "unknown"))));
