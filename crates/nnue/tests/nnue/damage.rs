//! Damaged and foreign files.

use kibitzer_nnue::{Cause, Compression, Loader, Network};

use crate::support::{Random, bytes, random_weights};

fn small_files() -> Vec<Vec<u8>> {
    let forms = [
        ("KP-2", Compression::Raw),
        ("HM-2", Compression::Raw),
        ("HM-4", Compression::Leb128),
        ("T19-2", Compression::Leb128),
    ];
    let file = |(name, compression)| {
        let mut file = Vec::new();
        random_weights(name)
            .build()
            .export()
            .with_description("test")
            .with_compression(compression)
            .write(&mut file)
            .unwrap();
        file
    };
    forms.map(file).into()
}

#[test]
fn errors_name_the_file_the_offset_and_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my net.bin");
    let good = bytes(&random_weights("HM-2").build());
    let size = good.len();
    let mut unknown = good.clone();
    unknown[7] ^= 1;

    assert!(matches!(Network::open(&path).unwrap_err().cause(), Cause::Io(_)));
    assert!(matches!(Network::open(folder.path()).unwrap_err().cause(), Cause::Io(_)));
    for (file, offset, cause) in [
        (&[][..], 0, "the file is empty"),
        (
            &good[..size - 1],
            size - 1,
            "the file is truncated: the dense weights would need at least 1 more",
        ),
        (&[&good[..], &[0]].concat(), size, "1 extra byte(s)"),
        (&unknown, 4, "unknown layout"),
        (b"[Event \"a game\"]", 0, "not a Stockfish or KZ network"),
    ] {
        std::fs::write(&path, file).unwrap();
        let error = Network::open(&path).unwrap_err();
        assert_eq!((error.path(), error.offset()), (Some(path.as_path()), Some(offset)));
        let expected = format!("{}: at byte {offset}: {cause}", path.display());
        assert!(error.to_string().starts_with(&expected), "{error}");
    }
    std::fs::write(&path, good).unwrap();
    assert!(Network::open(&path).is_ok());
}

#[test]
fn a_cut_anywhere_is_an_error() {
    for file in small_files() {
        for length in (1..100).chain((100..file.len()).step_by(file.len() / 40)) {
            let error = Network::from_bytes(&file[..length]).unwrap_err();
            assert!(matches!(error.cause(), Cause::Truncated { .. }), "{length}: {error}");
            assert_eq!(error.offset(), Some(length));
        }
    }
}

#[test]
fn a_flipped_bit_is_an_error_or_another_network() {
    let (mut random, mut loaded, mut refused) = (Random(3), 0, 0);
    let game = random.game(12);
    for mut file in small_files() {
        let size = file.len();
        let places: Vec<_> =
            (0..50).flat_map(|i| [i, random.below(size), size - 1 - random.below(2000)]).collect();
        for place in places {
            let bit = 1 << random.below(8);
            file[place] ^= bit;
            match Network::from_bytes(&file) {
                Ok(network) => {
                    let mut evaluator = network.evaluator();
                    game.iter().for_each(|p| assert_eq!(evaluator.output(p), network.output(p)));
                    loaded += 1;
                }
                Err(error) => {
                    assert!(error.offset().is_some_and(|offset| offset <= size), "{error}");
                    refused += 1;
                }
            }
            file[place] ^= bit;
        }
    }
    assert!(loaded > 100 && refused > 50, "{loaded} loaded, {refused} refused");
}

#[test]
fn extreme_weights_evaluate_without_overflow() {
    for name in ["HM-128", "T19-2", "bullet-64,qa=32767,qb=1,scale=32767"] {
        for (word, long) in [(i16::MAX, i32::MAX), (i16::MIN, i32::MIN)] {
            let mut weights = random_weights(name);
            weights.bias_mut().fill(i16::MAX);
            weights.piece_psqt_mut().fill([long; 8]);
            weights.output_weights_mut().fill(word);
            for stack in (0..8).filter(|_| !name.starts_with("bullet")) {
                (0..3).for_each(|layer| weights.layer_mut(stack, layer).bias.fill(long));
            }
            let plain =
                Loader::new().with_backend(kibitzer_nnue::Backend::SCALAR).build(weights.clone());
            let mut evaluator = weights.build().evaluator();
            for position in &Random(4).game(60) {
                assert_eq!(evaluator.value(position), plain.value(plain.output(position)));
            }
        }
    }
}

#[test]
fn lengths_are_checked_against_the_file_before_anything_is_allocated() {
    let header = |words: [u32; 4]| words.map(u32::to_le_bytes).concat();
    // A description of 4 GiB, and the weights of HM-3072, each promised by 16 bytes.
    for (length, section) in [(u32::MAX, "description"), (0, "weights")] {
        let error = Network::from_bytes(&header([0x7AF3_2F20, 0x1C10_20F2, length, 0x7F23_54B8]))
            .unwrap_err();
        assert!(
            matches!(error.cause(), Cause::Truncated { section: s, .. } if *s == section),
            "{error}"
        );
    }
}

#[test]
fn an_endless_stream_is_given_up_on() {
    let error = Network::from_reader(std::io::repeat(0)).unwrap_err();
    assert!(matches!(error.cause(), Cause::UnknownVersion(0)));
    let version = 0x7AF3_2F20_u32.to_le_bytes();
    let error =
        Network::from_reader(std::io::Read::chain(&version[..], std::io::repeat(0))).unwrap_err();
    assert!(matches!(error.cause(), Cause::UnknownLayout { .. }));
    let error = Loader::new()
        .with_layout("bullet-8".parse().unwrap())
        .from_reader(std::io::repeat(0))
        .unwrap_err();
    assert!(matches!(error.cause(), Cause::WrongSize { expected: 12338, .. }));
}
