//! The program as a UCI engine, and as a user of one.

mod cases;
mod open_bench;
mod outside;
mod protocol;
mod session;
mod tools;
