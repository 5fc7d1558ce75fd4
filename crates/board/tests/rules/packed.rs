//! The compact forms read back, refuse damage, and keep their bytes.

use kibitzer_board::{Game, History, Position, UnpackError};

use crate::{annotated, nested, played};

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn everything_reads_back() {
    let special = played("e4 a6 e5 d5 exd6 -- dxc7 Nf6 cxb8=N Rxb8 Nf3 e5 Be2 e4 O-O");
    let deep = Game { main_line: nested(20), ..Game::default() };
    let shuffled = Game::new(Position::chess960(7).unwrap());
    let prefaced = Game { preface: vec!["% a".into(), "{ b }".into()], ..annotated() };
    for game in [special, annotated(), deep, shuffled, prefaced] {
        assert_eq!(Game::from_packed(&game.to_packed()).as_ref(), Ok(&game));
        assert_eq!(History::from_packed(&game.history().to_packed()).as_ref(), Ok(game.history()));
        for position in game.history().positions() {
            assert_eq!(
                Position::from_packed(&position.to_packed().unwrap()).as_ref(),
                Ok(position)
            );
        }
    }
}

#[test]
fn a_move_takes_a_byte() {
    let history = History::from(played(&"Nf3 Nf6 Ng1 Ng8 ".repeat(25)));
    assert_eq!(history.to_packed().len(), 100 + 5);
}

#[test]
fn any_changed_or_missing_byte_is_refused() {
    let bytes = annotated().to_packed();
    for index in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[index] ^= 0x24;
        assert!(
            Game::from_packed(&changed).is_err() && Game::from_packed(&bytes[..index]).is_err()
        );
    }
    assert_eq!(History::from_packed(&bytes), Err(UnpackError::Kind("history")));
    assert_eq!(Game::from_packed(&[0x33, 0, 0]), Err(UnpackError::Version(3)));
}

#[test]
fn version_1_keeps_its_bytes() {
    assert_eq!(
        hex(&Position::start().to_packed().unwrap()),
        "11ffff00000000ffff1642256100000000888888889ecaade9000000010043b1"
    );
    assert_eq!(
        hex(&annotated().to_packed()),
        "31000102050552c3a97469000448616c6c0142030e090e010248690201020102486d01010500000098f3"
    );
}
