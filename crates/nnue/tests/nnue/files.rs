//! Writing networks and reading them back.

use kibitzer_nnue::{
    Builder, Cause, Compression, Family, Layout, LayoutError, Loader, Network, Position, Snapshot,
};

use crate::support::{LAYOUTS, Random, bytes, random_weights};

fn assert_same_values(a: &Network, b: &Network) {
    for position in &Random(1).game(40) {
        assert_eq!(a.output(position), b.output(position), "{}", a.layout());
    }
}

#[test]
fn every_layout_survives_a_round_trip_by_every_way_in() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my net.bin");
    for name in LAYOUTS {
        let network = random_weights(name).build();
        let (file, layout) = (bytes(&network), network.layout());
        std::fs::write(&path, &file).unwrap();
        let detectable = layout.quantisation().is_none() && layout.family() != Family::HmB;
        let loader = if detectable { Loader::new() } else { Loader::new().with_layout(layout) };
        let unaligned = [&[0], &file[..]].concat();
        for loaded in
            [loader.open(&path), loader.from_bytes(&unaligned[1..]), loader.from_reader(&file[..])]
        {
            let loaded = loaded.unwrap();
            assert_eq!(loaded.layout(), layout);
            assert_same_values(&loaded, &network);
            assert!(bytes(&loaded) == file, "{name}");
        }
        assert_same_values(&network.to_builder().build(), &network);
    }
}

#[test]
fn export_changes_the_description_and_the_compression() {
    for name in ["KP-9", "HM-16", "T18-18", "T19-34"] {
        let network = random_weights(name).build();
        let files = [Compression::Raw, Compression::Leb128].map(|compression| {
            let mut file = Vec::new();
            network
                .export()
                .with_description(*b"caf\xE9")
                .with_compression(compression)
                .write(&mut file)
                .unwrap();
            let loaded = Network::from_bytes(&file).unwrap();
            assert_eq!(loaded.description(), b"caf\xE9");
            assert_same_values(&loaded, &network);
            assert!(bytes(&loaded) == file, "{name} {compression:?}");
            file
        });
        assert!(files[1].len() < files[0].len());
    }
}

#[test]
fn saving_replaces_a_file_only_with_a_whole_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("net.bin");
    let [flat, other] = ["bullet-8", "HM-16"].map(|name| random_weights(name).build());
    flat.export().save(&path).unwrap();
    flat.export().with_description("does not fit").save(&path).unwrap_err();
    assert!(std::fs::read(&path).unwrap() == bytes(&flat));
    other.export().save(&path).unwrap();
    assert!(std::fs::read(&path).unwrap() == bytes(&other));
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_snapshot_is_scaled_like_its_position() {
    let position: Position = "4k3/pp6/8/8/8/8/4P3/RN2K2R b K - 0 31".parse().unwrap();
    assert_eq!(Snapshot::from(&position).phase(61), (&position).into());
}

#[test]
fn a_flat_file_refuses_what_it_cannot_hold() {
    let (network, mut file) = (random_weights("bullet-8").build(), Vec::new());
    assert!(network.export().with_description("lost").write(&mut file).is_err());
    assert!(network.export().with_compression(Compression::Leb128).write(&mut file).is_err());
    assert!(file.is_empty());
}

#[test]
fn the_caller_can_choose_the_older_twin() {
    let [b, c]: [Layout; 2] = ["HM-8b", "HM-8c"].map(|name| name.parse().unwrap());
    let mut weights = Builder::new(b);
    weights.layer_mut(0, 1).weights[0] = 1;
    let file = bytes(&weights.build());
    assert_eq!(Network::from_bytes(&file).unwrap().layout(), c);
    assert_eq!(Loader::new().with_layout(b).from_bytes(&file).unwrap().layout(), b);
    let error = Loader::new().with_layout("T19".parse().unwrap()).from_bytes(&file).unwrap_err();
    assert!(matches!(error.cause(), Cause::WrongLayout { .. }), "{error}");
}

#[test]
fn layouts_are_text() {
    for name in LAYOUTS.into_iter().chain(["HM-1024c", "HM-2560", "t18", "T19"]) {
        let layout: Layout = name.parse().unwrap();
        assert_eq!(layout.to_string().parse(), Ok(layout));
    }
    for name in ["", "HM", "HM-é", "HM-16d", "KP-256,crelu", "bullet-8,qa=99999", "bullet-8,"] {
        assert_eq!(name.parse::<Layout>(), Err(LayoutError::Unknown(name.into())));
    }
    assert_eq!("HM-15".parse::<Layout>(), Err(LayoutError::OddWidth(15)));
    assert_eq!("KP-4097".parse::<Layout>(), Err(LayoutError::Width { width: 4097, most: 4096 }));
    assert_eq!("bullet-0".parse::<Layout>(), Err(LayoutError::Width { width: 0, most: 8192 }));
    assert_eq!("bullet-8,qb=0".parse::<Layout>(), Err(LayoutError::Quantisation));
}

#[test]
fn a_piece_row_is_the_one_that_evaluation_reads() {
    use kibitzer_board::{Color, Piece, Role, Square};

    let knight = Piece::new(Color::Black, Role::Knight);
    let position: kibitzer_nnue::Position = "k7/8/2n5/8/8/8/1K6/8 w - - 0 1".parse().unwrap();
    // Mirrored, the king is on g2 and the knight on f6.
    for (name, row) in [("KZ-2", 768 * 4 + 192 + 45), ("HM-2", 704 * 25 + 192 + 45)] {
        let layout: Layout = name.parse().unwrap();
        assert_eq!(layout.piece_row(Square::B2, knight, Square::C6), Some(row));
        let mut weights = kibitzer_nnue::Builder::new(layout);
        weights.piece_psqt_mut()[row] = [640; 8];
        assert_eq!(weights.build().output(&position).psqt, 320);
    }
    let (kp, king): (Layout, _) = ("KP-2".parse().unwrap(), Piece::new(Color::Black, Role::King));
    assert_eq!(kp.piece_row(Square::B2, king, Square::A8), None);
}

#[test]
#[allow(unsafe_code)]
fn a_mapped_file_gives_the_same_network() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut weights = kibitzer_nnue::Builder::new("HM-16".parse().unwrap());
    weights.piece_weights_mut()[7] = 300;
    weights.build().export().save(file.path()).unwrap();
    // SAFETY: only this test knows the file.
    let mapped = unsafe { Loader::new().open_mapped(file.path()) }.unwrap();
    let read = Network::open(file.path()).unwrap();
    assert_eq!(mapped.to_builder().piece_weights_mut()[7], 300);
    assert_eq!(read.to_builder().piece_weights_mut(), mapped.to_builder().piece_weights_mut());
}

#[test]
fn a_failure_to_read_is_the_source_of_the_error() {
    let error = Network::open("no such file.nnue").unwrap_err();
    let source = std::error::Error::source(&error).unwrap().downcast_ref::<std::io::Error>();
    assert_eq!(source.unwrap().kind(), std::io::ErrorKind::NotFound);
}
