//! Tests of the public API.

mod calibration;
mod records;
mod sampling;
mod storing;
mod support;
mod training;
