//! Which back ends are offered. The other tests pass with any, so these guard against too few.

use kibitzer_simd::{Backend, BackendError, InstructionSet};

/// Whether the standard library finds what `set` needs.
fn should_run(set: InstructionSet) -> bool {
    #[cfg(target_arch = "x86_64")]
    macro_rules! has {
        ($($feature:tt)*) => { $(std::is_x86_feature_detected!($feature))&&* };
    }
    match set {
        InstructionSet::Scalar => true,
        InstructionSet::Sse2 => cfg!(target_arch = "x86_64"),
        #[cfg(target_arch = "x86_64")]
        InstructionSet::Ssse3 => has!("ssse3"),
        #[cfg(target_arch = "x86_64")]
        InstructionSet::Avx2 => has!("avx2" "popcnt" "lzcnt" "bmi1" "bmi2"),
        #[cfg(target_arch = "x86_64")]
        InstructionSet::AvxVnni => has!("avxvnni"),
        #[cfg(target_arch = "x86_64")]
        InstructionSet::Avx512 => has!("avx512bw" "avx512dq" "avx512vl"),
        #[cfg(target_arch = "x86_64")]
        InstructionSet::Avx512Vnni | InstructionSet::Avx512Vnni256 => has!("avx512vnni" "avx512vl"),
        InstructionSet::Neon => cfg!(all(target_arch = "aarch64", target_endian = "little")),
        #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
        InstructionSet::NeonDot => std::arch::is_aarch64_feature_detected!("dotprod"),
        // Not `target_feature`: a WebAssembly run that forgot the flag would compare nothing.
        InstructionSet::Simd128 => cfg!(target_arch = "wasm32"),
        _ => false,
    }
}

/// An emulator may leave a feature off without a word, so whoever starts one says what it must
/// offer: `KIBITZER_EXPECT_SIMD=scalar,sse2,auto=sse2`.
#[test]
fn every_expected_back_end_is_offered() {
    let offered: Vec<_> = Backend::available().map(Backend::instruction_set).collect();
    let expected: Vec<_> = InstructionSet::ALL.iter().copied().filter(|&s| should_run(s)).collect();
    assert_eq!(offered, expected);

    if let Some(expected) = std::env::var_os("KIBITZER_EXPECT_SIMD") {
        let names: Vec<_> = offered.iter().map(|set| set.name()).collect();
        assert_eq!(expected, *format!("{},auto={}", names.join(","), Backend::auto()));
    }
}

#[test]
fn a_missing_back_end_is_an_error_that_lists_the_others() {
    for &set in InstructionSet::ALL {
        let parsed = set.name().parse::<Backend>();
        if should_run(set) {
            assert_eq!(parsed.map(Backend::instruction_set), Ok(set));
        } else {
            assert_eq!(parsed, Err(BackendError::Unsupported(set)));
            let message = parsed.unwrap_err().to_string();
            assert!(message.contains(set.name()) && message.contains("auto, scalar"), "{message}");
        }
    }
    assert_eq!("mmx".parse::<Backend>(), Err(BackendError::Unknown("mmx".into())));
}
