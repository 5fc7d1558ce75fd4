//! Two 64-bit words in a vector. Left to itself, the compiler makes slow code of them.
//!
//! The tests of the npm package compare WebAssembly's results with native ones.

#[cfg_attr(target_arch = "x86_64", path = "sse2.rs")]
#[cfg_attr(target_feature = "simd128", path = "simd128.rs")]
#[cfg_attr(not(any(target_arch = "x86_64", target_feature = "simd128")), path = "plain.rs")]
mod native;
#[cfg(all(test, target_arch = "x86_64"))]
mod plain;

pub use native::{Lanes, nonzero};

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use kibitzer_eval::Random;

    use super::*;

    #[test]
    fn the_vectors_agree_with_plain_words() {
        let mut random = Random::new(1);
        for _ in 0..2000 {
            let mut word = || [0, 1 << random.below(64), random.bits()][random.below(3)];
            let words: [[u64; 2]; 8] = std::array::from_fn(|_| [word(), word()]);
            macro_rules! results {
                ($lanes:ty, $nonzero:path) => {{
                    let all @ [a, b, ..] = words.map(<$lanes>::new);
                    let single = [a.not(), a.left::<9>(), a.right::<7>(), a.if_zero()];
                    let others = [a.reverse_bytes(), a.and(b), a.or(b), a.first_of_each(b)];
                    ([single, others].map(|it| it.map(<$lanes>::to_array)), $nonzero(&all))
                }};
            }
            assert_eq!(results!(Lanes, nonzero), results!(plain::Lanes, plain::nonzero));
        }
    }
}
