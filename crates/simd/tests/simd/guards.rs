//! The checks that keep safe callers from making a kernel read or write past a slice.

use std::panic::{AssertUnwindSafe, catch_unwind};

use kibitzer_simd::{Activation, Backend, Dense, Head, Layer, Readout, Rectifier, Rows, Stack};

#[track_caller]
fn assert_refused<T>(call: impl FnOnce() -> T) {
    assert!(catch_unwind(AssertUnwindSafe(call)).is_err());
}

#[test]
fn a_row_outside_the_table_is_refused() {
    let (wide, narrow, source) = ([0_i16; 512], [0_i8; 512], [0; 256]);
    for backend in Backend::available() {
        // Few rows and many take different paths.
        for rows in [&[2][..], &[0, 1, 0, 1, 0, 1, 0, 1, 2]] {
            for (add, subtract) in [(rows, &[0][..]), (&[0], rows)] {
                let update = |wide, narrow| backend.update(&mut [0; 256], &source, wide, narrow);
                assert_refused(|| update(Rows::new(&wide, add, subtract), Rows::NONE));
                assert_refused(|| update(Rows::NONE, Rows::new(&narrow, add, subtract)));
            }
        }
    }
}

#[test]
fn a_slice_of_the_wrong_length_is_refused() {
    for backend in Backend::available() {
        assert_refused(|| backend.update(&mut [0; 64], &[0; 63], Rows::NONE, Rows::NONE));
        assert_refused(|| backend.activate(Activation::Clipped, &[0; 64], &mut [0; 63]));
        assert_refused(|| backend.rectify(Rectifier::Squared, 6, &[0; 64], &mut [0; 63]));

        let dense = Dense::new(backend, &[0; 16], &[0; 16 * 64]);
        assert_refused(|| dense.forward(&[0; 63], &mut [0; 16]));
        assert_refused(|| dense.forward_sparse(&[0; 64], &mut [0; 15]));

        let readout = Readout::new(backend, Rectifier::Squared, 255, &[0; 64]);
        assert_refused(|| readout.forward(&[0; 63]));

        let layer =
            |outputs| Layer { bias: &[0; 32][..outputs], weights: &[0; 1024][..outputs * 32] };
        let stack =
            Stack::new(backend, 16, Activation::Clipped, Head::Plain, [32, 32, 1].map(layer));
        assert_refused(|| stack.forward(&[0; 16], &[0; 15]));
    }
}
