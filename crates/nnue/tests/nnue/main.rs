//! The crate through its public API.

mod boards;
mod damage;
mod files;
mod flat;
mod incremental;
mod real;
mod scales;
mod support;
