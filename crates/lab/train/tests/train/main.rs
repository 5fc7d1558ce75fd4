//! Tests of the public API.

mod calibration;
mod support;
mod training;
