//! One module for each subcommand.

pub mod analyse;
pub mod bench;
pub mod eval;
pub mod matches;
pub mod merge;
pub mod net;
pub mod perft;
pub mod sprt;
pub mod study;
pub mod uci;
pub mod verify;
