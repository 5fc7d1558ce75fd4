//! One module for each subcommand.

pub mod analyse;
pub mod bench;
pub mod board;
pub mod completions;
pub mod data;
pub mod eval;
pub mod exercises;
pub mod games;
pub mod matches;
pub mod merge;
pub mod net;
pub mod perft;
pub mod probe;
pub mod report;
pub mod search;
pub mod sprt;
pub mod study;
pub mod train;
pub mod uci;
pub mod verify;
