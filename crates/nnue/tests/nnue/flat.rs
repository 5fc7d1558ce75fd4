//! Flat networks against their definitions, computed densely from the bytes of the file.

use kibitzer_board::Square;
use kibitzer_nnue::{Color, Loader, Position};

use crate::support::{Random, bytes, random_weights};

fn words(file: &[u8]) -> Vec<i64> {
    file.chunks(2).map(|pair| i16::from_le_bytes([pair[0], pair[1]]).into()).collect()
}

fn piece_bits(position: &Position, side: Color) -> Vec<bool> {
    let mut bits = vec![false; 768];
    for (square, piece) in position.pieces().iter() {
        let theirs = usize::from(piece.color() != side);
        bits[384 * theirs + 64 * piece.role().index() + square.relative_to(side).index()] = true;
    }
    bits
}

fn hidden(words: &[i64], bits: &[bool], width: usize) -> Vec<i64> {
    let column = |i| {
        bits.iter()
            .enumerate()
            .map(|(row, &bit)| i64::from(bit) * words[row * width + i])
            .sum::<i64>()
    };
    (0..width).map(|i| (column(i) + words[bits.len() * width + i]).clamp(0, 255)).collect()
}

#[test]
fn a_bullet_file_means_what_the_trainer_means() {
    let file = bytes(&random_weights("bullet-128").build());
    assert_eq!(file.len(), 197_440);
    assert!(file[1542 * 128 + 2..].starts_with(b"bulletbullet"));
    let (words, loader) = (words(&file), Loader::new().with_layout("bullet-128".parse().unwrap()));
    let mut evaluator = loader.from_bytes(&file).unwrap().evaluator();
    for position in &Random(1).game(60) {
        let sides = [position.turn(), !position.turn()]
            .map(|side| hidden(&words, &piece_bits(position, side), 128));
        let sum: i64 = sides.concat().iter().zip(&words[769 * 128..]).map(|(a, w)| a * a * w).sum();
        assert_eq!(
            i64::from(evaluator.value(position)),
            (sum / 255 + words[771 * 128]) * 400 / (255 * 64)
        );
    }

    assert!(loader.from_bytes(&file[..1542 * 128 + 2]).is_ok(), "padding is optional");
    assert!(loader.from_bytes(&file[..file.len() - 1]).is_err());
    assert!(loader.from_bytes(&[&file[..], &[0]].concat()).is_err());
}

#[test]
fn the_773_inputs_include_the_turn_and_the_castling_rights() {
    let network = random_weights("flat773-48,crelu").build();
    let (words, mut evaluator) = (words(&bytes(&network)), network.evaluator());
    for position in &Random(2).game(120) {
        let mut bits = piece_bits(position, Color::White);
        bits.push(position.turn() == Color::Black);
        bits.extend(
            [Square::H1, Square::A1, Square::H8, Square::A8]
                .map(|rook| position.castling_rooks().contains(rook)),
        );
        let sum: i64 =
            hidden(&words, &bits, 48).iter().zip(&words[774 * 48..]).map(|(a, w)| a * w).sum();
        let for_white = (sum + words[775 * 48]) * 400 / (255 * 64);
        assert_eq!(
            i64::from(evaluator.value(position)),
            for_white * [1, -1][position.turn().index()]
        );
    }
}
