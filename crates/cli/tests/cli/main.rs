//! Tests of the real program.

mod analyse;
mod basics;
#[cfg(target_os = "linux")]
mod endgames;
mod games;
mod limits;
mod match_files;
mod matches;
mod net;
mod sprt;
mod study;
mod support;
mod tournaments;
mod train;
mod uci;
#[cfg(target_os = "linux")]
mod writing;
