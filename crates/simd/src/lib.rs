//! Integer kernels for small quantised networks, with the instruction set chosen at run time.
//!
//! ```
//! use kibitzer_simd::{Activation, Backend, Dense, Rows};
//!
//! let backend = Backend::auto();
//!
//! // An accumulator is a bias plus some rows of a table.
//! let table = [10, 20, 30, 40, /**/ 1, 2, 3, 4, /**/ 100, -100, 100, -100];
//! let mut sums = [0; 4];
//! backend.update(&mut sums, &[5; 4], Rows::new(&table, &[0, 2], &[1]), Rows::NONE);
//! assert_eq!(sums, [114, -77, 132, -59]);
//!
//! let mut hidden = [0; 4];
//! backend.activate(Activation::Clipped, &sums, &mut hidden);
//! assert_eq!(hidden, [114, 0, 127, 0]);
//!
//! let mut output = [0];
//! Dense::new(backend, &[1000], &[1, 2, -3, 4]).forward(&hidden, &mut output);
//! assert_eq!(output, [1000 + 114 - 3 * 127]);
//! ```
//!
//! - A [`Backend`] is proof that this processor has an instruction set. It updates accumulators
//!   and applies activations.
//! - [`Dense`] is one affine layer, [`Stack`] all the layers from two accumulators to one number,
//!   and [`Readout`] a single output neuron. Each arranges its weights for its back end when built.
//! - [`Aligned`] is storage that suits the kernels. They accept any slice, of any length.
//!
//! Every back end gives the same bits. Sums wrap around; nothing saturates silently. Slices of the
//! wrong length are a bug in the caller and panic. The crate is `no_std` and needs `alloc`.

#![no_std]
#![allow(unsafe_code)]
// A target with only the scalar back end has no use for the generic kernels.
#![cfg_attr(
    not(any(target_arch = "x86_64", target_feature = "neon", target_feature = "simd128")),
    allow(dead_code, unused_imports, unused_macros)
)]

extern crate alloc;

mod activation;
mod aligned;
mod backend;
mod dense;
mod isa;
mod kernel;
mod readout;
mod rows;
mod scalar;
mod stack;
mod target;
mod vector;

pub use activation::{Activation, Rectifier};
pub use aligned::{Aligned, prefetch};
pub use backend::{Backend, BackendError, InstructionSet};
pub use dense::Dense;
pub use readout::Readout;
pub use rows::Rows;
pub use stack::{Head, Layer, Stack};
