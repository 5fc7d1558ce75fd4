//! Two 64-bit words in a vector. Left to itself, the compiler makes slow code of them.

#[cfg(not(target_arch = "x86_64"))]
pub use plain::{Lanes, nonzero};
#[cfg(target_arch = "x86_64")]
pub use sse2::{Lanes, nonzero};

#[cfg(any(test, not(target_arch = "x86_64")))]
mod plain {
    #[derive(Clone, Copy)]
    pub struct Lanes([u64; 2]);

    impl Lanes {
        #[inline(always)]
        pub fn new(words: [u64; 2]) -> Self {
            Self(words)
        }

        #[inline(always)]
        pub fn to_array(self) -> [u64; 2] {
            self.0
        }

        #[inline(always)]
        pub fn and(self, other: Self) -> Self {
            Self([self.0[0] & other.0[0], self.0[1] & other.0[1]])
        }

        #[inline(always)]
        pub fn or(self, other: Self) -> Self {
            Self([self.0[0] | other.0[0], self.0[1] | other.0[1]])
        }

        #[inline(always)]
        pub fn not(self) -> Self {
            Self([!self.0[0], !self.0[1]])
        }

        #[inline(always)]
        pub fn left<const BITS: i32>(self) -> Self {
            Self([self.0[0] << BITS, self.0[1] << BITS])
        }

        #[inline(always)]
        pub fn right<const BITS: i32>(self) -> Self {
            Self([self.0[0] >> BITS, self.0[1] >> BITS])
        }

        /// All ones for a word that is zero, and zero for any other.
        #[inline(always)]
        pub fn if_zero(self) -> Self {
            Self(self.0.map(|word| u64::from(word == 0).wrapping_neg()))
        }

        /// Reverses all 16 bytes.
        #[inline(always)]
        pub fn reverse_bytes(self) -> Self {
            Self([self.0[1].swap_bytes(), self.0[0].swap_bytes()])
        }

        #[inline(always)]
        pub fn first_of_each(self, other: Self) -> Self {
            Self([self.0[0], other.0[0]])
        }
    }

    /// A bit for each word that is not zero.
    #[inline(always)]
    pub fn nonzero(words: &[Lanes; 8]) -> u32 {
        let bits = |Lanes([a, b]): &Lanes| u32::from(*a != 0) | u32::from(*b != 0) << 1;
        words.iter().rev().fold(0, |all, two| all << 2 | bits(two))
    }
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod sse2 {
    use std::arch::x86_64::*;

    #[derive(Clone, Copy)]
    pub struct Lanes(__m128i);

    macro_rules! sse2 {
        ($work:expr) => {
            // SAFETY: every x86-64 processor has SSE2, and nothing here touches memory.
            unsafe { $work }
        };
    }

    impl Lanes {
        #[inline(always)]
        pub fn new(words: [u64; 2]) -> Self {
            Self(bytemuck::cast(words))
        }

        #[inline(always)]
        pub fn to_array(self) -> [u64; 2] {
            bytemuck::cast(self.0)
        }

        #[inline(always)]
        pub fn and(self, other: Self) -> Self {
            Self(sse2!(_mm_and_si128(self.0, other.0)))
        }

        #[inline(always)]
        pub fn or(self, other: Self) -> Self {
            Self(sse2!(_mm_or_si128(self.0, other.0)))
        }

        #[inline(always)]
        pub fn not(self) -> Self {
            Self(sse2!(_mm_xor_si128(self.0, _mm_set1_epi8(-1))))
        }

        #[inline(always)]
        pub fn left<const BITS: i32>(self) -> Self {
            Self(sse2!(_mm_slli_epi64::<BITS>(self.0)))
        }

        #[inline(always)]
        pub fn right<const BITS: i32>(self) -> Self {
            Self(sse2!(_mm_srli_epi64::<BITS>(self.0)))
        }

        #[inline(always)]
        pub fn if_zero(self) -> Self {
            let halves = sse2!(_mm_cmpeq_epi32(self.0, _mm_setzero_si128()));
            Self(halves).and(Self(sse2!(_mm_shuffle_epi32::<0b10_11_00_01>(halves))))
        }

        /// With SSSE3, the compiler makes one shuffle of this.
        #[inline(always)]
        pub fn reverse_bytes(self) -> Self {
            let pairs = sse2!(_mm_shufflehi_epi16::<0x1B>(_mm_shufflelo_epi16::<0x1B>(
                _mm_shuffle_epi32::<0x4E>(self.0)
            )));
            Self(sse2!(_mm_or_si128(_mm_slli_epi16::<8>(pairs), _mm_srli_epi16::<8>(pairs))))
        }

        #[inline(always)]
        pub fn first_of_each(self, other: Self) -> Self {
            Self(sse2!(_mm_unpacklo_epi64(self.0, other.0)))
        }
    }

    /// Packing saturates, so it never turns a word into zero.
    #[inline(always)]
    pub fn nonzero(words: &[Lanes; 8]) -> u32 {
        let two = |at: usize| sse2!(_mm_packs_epi32(words[at].0, words[at + 1].0));
        let four = |at: usize| sse2!(_mm_packs_epi32(two(at), two(at + 2)));
        let bytes = sse2!(_mm_packs_epi16(four(0), four(4)));
        sse2!(_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_setzero_si128()))) as u32 ^ 0xFFFF
    }
}

#[cfg(test)]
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
