//! The sets against their plain definitions, a square at a time.

use std::collections::HashMap;

use kibitzer_board::{Piece, Portable, Position, Square, with_isa};
use kibitzer_eval::Random;

use super::*;

fn is_marked(pieces: &Pieces, kind: usize, us: Color, square: Square) -> bool {
    let (content, occupied) = (pieces.piece_at(square), pieces.occupied());
    let reaches = |piece, from, to| attacks::piece(piece, from, occupied).contains(to);
    let is_attacked = |by: &dyn Fn(Piece) -> bool| {
        pieces.iter().any(|(from, piece)| by(piece) && reaches(piece, from, square))
    };
    let is_attacked_by = |side| is_attacked(&|piece| piece.color() == side);
    let holds = |side, role| content == Some(Piece::new(side, role));
    // Each pawn of a side, as how many files aside and how many ranks ahead of the square it is.
    let pawns = |side| {
        let rank = move |it: Square| it.relative_to(us).rank().index() as i32;
        let aside = move |it: Square| it.file().index().abs_diff(square.file().index());
        let all = pieces.of(side, Role::Pawn).into_iter();
        all.map(move |it| (aside(it), rank(it) - rank(square)))
    };
    let their_king = pieces.of(!us, Role::King).first().unwrap();
    match kind {
        0..=5 => {
            let piece = Piece::new(us, Role::ALL[kind]);
            match content {
                Some(it) => it.role() != Role::King && is_attacked(&|it| it == piece),
                None if kind == 0 => false,
                None if kind == 5 => {
                    attacks::king(their_king).contains(square) && is_attacked_by(us)
                }
                None => {
                    is_attacked(&|it| it == piece)
                        && reaches(piece, square, their_king)
                        && !is_attacked_by(!us)
                }
            }
        }
        6 => {
            let is_king = content.is_some_and(|it| it.role() == Role::King);
            (holds(us, Role::Rook) || is_king || holds(!us, Role::Pawn))
                && pawns(us).all(|(aside, _)| aside > 0)
        }
        7 if holds(us, Role::Pawn) => pawns(us).all(|(aside, _)| aside != 1),
        7 => {
            (holds(us, Role::Knight) || holds(us, Role::Bishop))
                && pawns(!us).all(|(aside, ahead)| aside != 1 || ahead <= 0)
        }
        8 => {
            let is_passed = |at| pawns(!us).all(|(aside, ahead)| aside > 1 || ahead <= at);
            let is_behind = pawns(us).any(|it| it == (0, -1)) && is_passed(-1);
            holds(us, Role::Pawn) && is_passed(0)
                || is_behind && (content.is_some() || is_attacked_by(!us))
        }
        _ if holds(us, Role::Pawn) => pawns(us).any(|it| it == (1, 0)),
        _ => content.is_some_and(|it| it.color() != us) && pawns(us).any(|it| it == (0, -1)),
    }
}

fn placements() -> Vec<Pieces> {
    let (mut random, mut position) = (Random::new(1), Position::start());
    let next = |_| {
        for _ in 0..5 {
            position = match random.legal_move(&position).filter(|_| position.game_ply() < 200) {
                Some(mv) => position.play_unchecked(mv),
                None => Position::start(),
            };
        }
        *position.pieces()
    };
    (0..600).map(next).collect()
}

#[test]
fn each_set_is_what_its_definition_says() {
    for pieces in placements() {
        let marks = Marks::of(Portable, &pieces);
        assert_eq!(with_isa!(|isa| Marks::of(isa, &pieces)), marks);
        for (set, square) in (0..SETS).flat_map(|set| Square::ALL.map(|square| (set, square))) {
            let plain = is_marked(&pieces, set / 2, Color::ALL[set % 2], square);
            assert_eq!(
                Bitboard(marks.sets[set]).contains(square),
                plain,
                "{set} {square} {pieces:?}"
            );
        }
    }
}

#[test]
fn a_row_stands_for_one_set_word_and_square() {
    let mut meanings = HashMap::new();
    for pieces in placements() {
        let (marks, mut changes) = (Marks::of(Portable, &pieces), [RelationChanges::NONE]);
        marks.list_from(&Marks::NONE, 0, [Orientation::new(Color::White, 0)], &mut changes);
        let marked = (0..SETS)
            .flat_map(|set| Bitboard(marks.sets[set]).into_iter().map(move |it| (set, it)));
        for ((set, square), &row) in marked.zip(changes[0].add.as_slice()) {
            let letter = LETTERS[pieces.piece_at(square).map_or(12, Piece::index) ^ (set % 2)];
            let mut words = CONTENTS[set / 2].split(|&it| it == b' ');
            let meaning = (set, words.position(|word| word.contains(&letter)).unwrap(), square);
            assert!((row as usize) < ROWS);
            assert_eq!(*meanings.entry(row).or_insert(meaning), meaning);
        }
    }
    // Files depend on this number.
    assert_eq!(ROWS, 8416);
    assert!(meanings.len() > ROWS / 4);
}
