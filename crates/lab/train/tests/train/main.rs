//! Tests of the public API.

mod calibration;
mod released;
mod support;
mod training;
