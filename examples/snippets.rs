//! Runs the Rust snippets of the README and the docs as they are written.
//!
//! The test `docs` fails if a page that has some is not listed here.

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../crates/README.md")]
mod readme {}

#[cfg(doctest)]
#[doc = include_str!("../docs/guide.md")]
mod guide {}

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
mod library {}
