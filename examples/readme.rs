//! Runs the README's Rust example as it is written.
#![doc = include_str!("../README.md")]
