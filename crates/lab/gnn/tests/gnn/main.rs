//! The library and the program, as users meet them.

mod data;
mod graphs;
mod model;
mod outside;
mod play;
mod program;
mod support;
mod training;
mod weights;
