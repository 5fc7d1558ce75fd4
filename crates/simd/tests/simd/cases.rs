//! Seeded sizes and values that favour the edges, and the comparison with scalar.
//!
//! A failure names its case, which is also the seed. Shrinking would gain nothing here, and a
//! generator without dependencies builds for every emulated target.

use std::fmt::Debug;

use fastrand::Rng;
use kibitzer_simd::{Activation, Backend, Rectifier};

pub const ACTIVATIONS: [Activation; 3] =
    [Activation::Clipped, Activation::Pairwise127, Activation::Pairwise255];
pub const RECTIFIERS: [Rectifier; 2] = [Rectifier::Clipped, Rectifier::Squared];

/// The random source of one case.
pub struct Case {
    number: u64,
    rng: Rng,
}

pub fn cases(count: u64) -> impl Iterator<Item = Case> {
    (0..count).map(|number| Case { number, rng: Rng::with_seed(number) })
}

impl Case {
    pub fn between(&mut self, low: usize, high: usize) -> usize {
        self.rng.u32(low as u32..=high as u32) as usize
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.between(0, choices.len() - 1)]
    }

    /// A length up to `most`: tiny, whole vectors and tiles, one off those, or any.
    pub fn size(&mut self, most: usize) -> usize {
        let unit = self.pick(&[8, 32, 64, 128, 512]);
        let whole = unit * self.between(1, most.div_ceil(unit));
        let (tiny, any) = (self.between(0, 17), self.between(0, most));
        self.pick(&[tiny, whole, whole, whole - 1, whole + 1, any]).min(most)
    }

    /// Values from `low` to `high`: uniform, all at one limit, at both, or around the points where
    /// kernels clamp and narrow. Runs of one extreme are what makes a narrow sum saturate.
    pub fn values<T: TryFrom<i32, Error: Debug>>(
        &mut self,
        len: usize,
        low: i32,
        high: i32,
    ) -> Vec<T> {
        let edges = [low, -32768, -256, -128, -1, 0, 1, 127, 128, 255, 256, 32767, 32768, high];
        let style = self.between(0, 7);
        let mut next = || match style {
            0 => low,
            1 => high,
            2 => self.pick(&[low, high]),
            3 => self.pick(&edges).clamp(low, high),
            _ => self.rng.i32(low..=high),
        };
        (0..len).map(|_| T::try_from(next()).unwrap()).collect()
    }

    /// Sums over the whole range, or over the part where activations are not flat.
    pub fn sums(&mut self, len: usize) -> Unaligned<i16> {
        let (low, high) = self.pick(&[(-32768, 32767), (-50, 300), (-900, 300)]);
        let values = self.values(len, low, high);
        self.unaligned(values)
    }

    /// `values`, starting anywhere within a cache line.
    pub fn unaligned<T: Copy + Default>(&mut self, mut values: Vec<T>) -> Unaligned<T> {
        let start = self.between(0, 63);
        values.splice(..0, vec![T::default(); start]);
        Unaligned { values, start }
    }

    /// Fails unless `run` gives on every back end what it gives on the scalar one, and returns that.
    #[track_caller]
    pub fn agree<T: PartialEq + Debug>(
        &self,
        shape: impl Debug,
        run: impl Fn(Backend) -> Vec<T>,
    ) -> Vec<T> {
        let expected = run(Backend::SCALAR);
        for backend in Backend::available().filter(|&backend| backend != Backend::SCALAR) {
            let (found, case) = (run(backend), self.number);
            assert_eq!(found.len(), expected.len());
            for (i, (found, expected)) in found.iter().zip(&expected).enumerate() {
                assert_eq!(found, expected, "{backend}, case {case}, {shape:?}, value {i}");
            }
        }
        expected
    }
}

/// A slice that does not start where its allocation does.
pub struct Unaligned<T> {
    values: Vec<T>,
    start: usize,
}

impl<T> std::ops::Deref for Unaligned<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.values[self.start..]
    }
}

/// Lets `write` fill `len` values, and returns them with their neighbours so that a stray store
/// shows as a difference.
pub fn guarded<T: Copy + From<u8>>(len: usize, write: impl FnOnce(&mut [T])) -> Vec<T> {
    const MARGIN: usize = 65;
    let mut buffer = vec![T::from(0xA5); len + 2 * MARGIN];
    write(&mut buffer[MARGIN..][..len]);
    buffer
}
