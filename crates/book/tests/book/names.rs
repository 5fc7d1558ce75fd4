//! The names of openings.

use kibitzer_book::{Opening, board::Move, is_known_move, is_known_position};

use crate::game;

#[test]
fn every_row_names_its_position() {
    let rows = include_str!("../../data/openings.tsv").lines().skip(1);
    assert_eq!(rows.clone().count(), Opening::all().len());
    for (row, opening) in rows.zip(Opening::all()) {
        assert_eq!([opening.eco(), opening.name(), opening.pgn()].join("\t"), row);
        let history = opening.history();
        assert_eq!(Opening::of_game(&history), Some(opening));
        assert!(history.positions().iter().all(is_known_position), "{row}");
    }
    assert!(Opening::all().map(Opening::eco).is_sorted());
}

#[test]
fn a_game_has_the_name_of_its_last_named_position() {
    let found = |moves| Opening::last_named(game(moves).history().positions());
    assert_eq!(found(""), None);
    let (ply, najdorf) = found("Nf3 d6 d4 Nf6 Nc3 c5 e4 cxd4 Nxd4 a6 Ke2 h6").unwrap();
    assert_eq!((ply, najdorf.to_string()), (10, "B90 Sicilian Defense: Najdorf Variation".into()));
    assert_eq!(najdorf.family(), "Sicilian Defense");
    assert_eq!(najdorf.variation(), Some("Najdorf Variation"));
    let (_, polish) = found("b4 d5").unwrap();
    assert_eq!((polish.family(), polish.variation()), ("Polish Opening", Some("with d5")));

    let late = format!("{} e4 e6", "Nf3 Nf6 Ng1 Ng8 ".repeat(12));
    let (ply, french) = found(&late).unwrap();
    assert_eq!((ply, french.family(), french.variation()), (50, "French Defense", None));
}

#[test]
fn castling_rights_tell_positions_apart() {
    let named = |moves| Opening::of_position(game(moves).position()).is_some();
    assert!(named("e4 e5") && !named("e4 e5 Ke2 Ke7 Ke1 Ke8"));
}

#[test]
fn moves_are_known_on_the_way_to_a_name() {
    let game = game("e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6");
    let position = game.position();
    let known = |text| is_known_move(position, position.parse_san(text).unwrap());
    assert!(known("Nc3") && !known("Ke2"));
    assert!(!is_known_move(position, Move::NULL) && !is_known_move(position, game.moves()[0]));
}
