//! Tests of the real program.

mod analyse;
mod basics;
mod matches;
mod net;
mod sprt;
mod support;
mod uci;
