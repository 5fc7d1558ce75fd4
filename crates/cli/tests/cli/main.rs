//! Tests of the real program.

mod basics;
mod net;
mod support;
