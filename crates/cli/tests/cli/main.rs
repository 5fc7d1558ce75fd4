//! Tests of the real program.

mod analyse;
mod basics;
mod net;
mod support;
