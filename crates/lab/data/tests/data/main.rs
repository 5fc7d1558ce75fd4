//! Tests of the public API.

mod records;
mod sampling;
mod storing;
mod support;
