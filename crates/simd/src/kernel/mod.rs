//! The kernels, each written once over [`Vector`](crate::vector::Vector).
//!
//! All are `#[inline(always)]` and keep vectors out of closures: code that is not inlined into an
//! entry point is compiled without that entry point's target features.
//!
//! # Safety
//! Every `unsafe fn` in these modules needs the instruction set of its `V`, besides what it says.

pub(crate) mod activation;
pub(crate) mod affine;
pub(crate) mod blocks;
pub(crate) mod readout;
pub(crate) mod stack;
pub(crate) mod update;

use crate::{Activation, Dense, Readout, Rectifier, Rows, Stack};

/// Without a source, the target is its own.
type Update = unsafe fn(&mut [i16], Option<&[i16]>, &Rows<i16>, &Rows<i8>);

/// The entry points of one back end. Their contracts are those of the generic kernels.
pub(crate) struct Kernels {
    /// `None` for the scalar back end.
    pub vector_bytes: Option<usize>,
    pub update: Update,
    pub activate: unsafe fn(Activation, &[i16], &mut [u8]),
    pub rectify: unsafe fn(Rectifier, u32, &[i32], &mut [u8]),
    pub affine: unsafe fn(&Dense, &[u8], &mut [i32], bool),
    pub stack: unsafe fn(&Stack, &[i16], &[i16]) -> i64,
    pub readout: unsafe fn(&Readout, &[i16]) -> i64,
}

/// The [`Kernels`] of a vector type, compiled with the given target features.
macro_rules! kernels {
    ($vector:ty, $features:literal) => {
        $crate::kernel::kernels! { @entries $vector, $features;
            update = update::update(target: &mut [i16], source: Option<&[i16]>, wide: &$crate::Rows<i16>, narrow: &$crate::Rows<i8>);
            activate = activation::activate(activation: $crate::Activation, sums: &[i16], output: &mut [u8]);
            rectify = activation::rectify(rectifier: $crate::Rectifier, shift: u32, sums: &[i32], output: &mut [u8]);
            affine = affine::affine(layer: &$crate::Dense, input: &[u8], output: &mut [i32], sparse: bool);
            stack = stack::forward(stack: &$crate::Stack, ours: &[i16], theirs: &[i16]) -> i64;
            readout = readout::forward(neuron: &$crate::Readout, sums: &[i16]) -> i64;
        }
    };
    (@entries $vector:ty, $features:literal;
        $($entry:ident = $module:ident::$kernel:ident($($name:ident: $kind:ty),*) $(-> $result:ty)?;)*
    ) => {{
        $(
            #[target_feature(enable = $features)]
            unsafe fn $entry($($name: $kind),*) $(-> $result)? {
                // SAFETY: the entry point has the kernel's own contract.
                unsafe { $crate::kernel::$module::$kernel::<$vector>($($name),*) }
            }
        )*
        $crate::kernel::Kernels {
            vector_bytes: Some(<$vector as $crate::vector::Vector>::BYTES),
            $($entry),*
        }
    }};
}
pub(crate) use kernels;
