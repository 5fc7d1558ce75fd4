//! Compiling a caller's own loops for a back end's instruction set.

use crate::Backend;

impl Backend {
    /// Runs `work` with this back end's vectors open to the compiler. Only what is inlined gains,
    /// so mark the closure and what it calls `#[inline(always)]`.
    ///
    /// Its argument is a constant in each copy: whether there are 32 vectors of 512 bits, with a
    /// fused multiply-add.
    ///
    /// ```
    /// use kibitzer_simd::Backend;
    ///
    /// let mut values = [1.5_f32; 100];
    /// Backend::auto().vectorise(
    ///     #[inline(always)]
    ///     |_is_wide| values.iter_mut().for_each(|value| *value *= 2.0),
    /// );
    /// assert_eq!(values, [3.0; 100]);
    /// ```
    #[inline(always)]
    pub fn vectorise<R>(self, work: impl FnOnce(bool) -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        {
            use crate::InstructionSet::{Avx2, Avx512, Avx512Vnni, Avx512Vnni256, AvxVnni};

            #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx2")]
            fn with_avx2<R>(work: impl FnOnce(bool) -> R) -> R {
                work(false)
            }
            #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx512f,avx512bw,avx512dq,avx512vl")]
            fn with_avx512<R>(work: impl FnOnce(bool) -> R) -> R {
                work(true)
            }
            match self.instruction_set() {
                // SAFETY: each of these back ends proves all that `kibitzer_cpu::Avx2` does.
                Avx2 | AvxVnni | Avx512Vnni256 => return unsafe { with_avx2(work) },
                // SAFETY: and these all that `kibitzer_cpu::Avx512` does.
                Avx512 | Avx512Vnni => return unsafe { with_avx512(work) },
                _ => {}
            }
        }
        work(false)
    }
}
