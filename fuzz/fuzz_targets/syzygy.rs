//! Syzygy files: an edited table is refused or probed, and never causes a panic.

#![no_main]

use kibitzer_board::{Color, Piece, Position, Role, Setup, Square};
use kibitzer_endgame::{Tablebase, Tables, built_in_files};
use kibitzer_eval::Random;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [choice, edits @ ..] = bytes else { return };
    let small: Vec<_> = built_in_files().filter(|(_, file)| file.len() < 10_000).collect();
    let (name, file) = &small[usize::from(choice / 2) % small.len()];
    let (material, mut file) = (name.trim_end_matches(".rtbw"), file.to_vec());
    // With one subtable for each column, the same bytes are nearly a DTZ file too.
    let extension = if choice % 2 == 0 { "rtbw" } else { "rtbz" };
    if extension == "rtbz" {
        file[..4].copy_from_slice(&[0xD7, 0x66, 0x0C, 0xA5]);
    }
    for &[high, low, value] in edits.as_chunks().0 {
        match usize::from(u16::from_be_bytes([high, low])) {
            at if at < file.len() => file[at] = value,
            _ => file.resize(64 * usize::from(value) + 16, 0),
        }
    }
    let mut tables = Tables::new();
    if tables.add_bytes(&format!("{material}.{extension}"), file).is_err() {
        return;
    }
    let ((white, black), mut random) = (material.split_once('v').unwrap(), Random::new(0));
    for _ in 0..50 {
        let (mut setup, mut squares) =
            (Setup { turn: Color::ALL[random.below(2)], ..Setup::EMPTY }, Square::ALL);
        random.shuffle(&mut squares);
        let pieces = white
            .chars()
            .map(|it| (Color::White, it))
            .chain(black.chars().map(|it| (Color::Black, it)));
        for ((color, letter), square) in pieces.zip(squares) {
            setup.pieces.set(square, Some(Piece::new(color, Role::from_char(letter).unwrap())));
        }
        if let Ok(position) = Position::try_from(setup) {
            let _ = if extension == "rtbw" {
                tables.wdl(&position).map(drop)
            } else {
                tables.dtz(&position).map(drop)
            };
        }
    }
});
