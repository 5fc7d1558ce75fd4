//! Tests of the real program.

mod basics;
mod support;
