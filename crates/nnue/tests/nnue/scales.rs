//! Each release's centipawns and win/draw/loss.

use kibitzer_nnue::{Builder, Loader, Output, Position, Release};

#[test]
fn releases_scale_as_stockfish_does_in_the_starting_position() {
    for (release, name, value, centipawns, chances) in [
        (Release::Sf12, "12", -7, -3, [101, 789, 110]),
        (Release::Sf15_1, "15.1", 69, 19, [23, 973, 4]),
        (Release::Sf16, "16", 85, 25, [29, 969, 2]),
        (Release::Sf17_1, "17.1", 251, 66, [232, 765, 3]),
        (Release::Sf18, "18", 44, 12, [32, 954, 14]),
    ] {
        let start = Position::start();
        assert_eq!(release.to_string(), name);
        assert_eq!(release.scale().centipawns(value, &start), centipawns, "{name}");
        let wdl = release.scale().wdl(value, &start);
        assert_eq!([wdl.win, wdl.draw, wdl.loss], chances, "{name}");
    }
}

#[test]
fn the_two_outputs_are_rounded_apart_from_release_17_on() {
    let value = |release| {
        let network =
            Loader::new().with_release(release).build(Builder::new("HM-2".parse().unwrap()));
        network.value(Output { psqt: 24, positional: 24 })
    };
    assert_eq!([Release::Sf16_1, Release::Sf17].map(value), [3, 2]);
}
