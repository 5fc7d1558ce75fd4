//! Tests of the real program.

mod analyse;
mod basics;
mod matches;
mod net;
mod sprt;
mod study;
mod support;
mod uci;
