//! The sets against their plain definitions, a square at a time.

use std::collections::HashMap;

use kibitzer_board::{Bitboard, Color, Piece, Portable, Position, Role, Square, attacks, with_isa};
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

/// The kinds from [`FEW`] on.
fn is_marked_further(pieces: &Pieces, kind: usize, us: Color, square: Square) -> bool {
    use Role::{Bishop, King, Knight, Pawn, Queen, Rook};
    let (content, occupied) = (pieces.piece_at(square), pieces.occupied());
    let holds =
        |side, roles: &[Role]| roles.iter().any(|&it| content == Some(Piece::new(side, it)));
    let seen = |role, from| attacks::piece(Piece::new(us, role), from, occupied);
    let attacks_with = |side, role, to, occupied| {
        let from = |from| attacks::piece(Piece::new(side, role), from, occupied).contains(to);
        pieces.of(side, role).into_iter().any(from)
    };
    let reaches = |role, to| attacks_with(us, role, to, occupied);
    let roles_on = |side, to| {
        Role::ALL.into_iter().filter(|&role| attacks_with(side, role, to, occupied)).count()
    };
    let is_free = |to| !pieces.by_color(us).contains(to);
    let is_tenable = |to| {
        let is_held = roles_on(us, to) >= 2 && !attacks_with(!us, Pawn, to, occupied);
        is_free(to) && (roles_on(!us, to) == 0 || is_held)
    };
    let is_next =
        |role| seen(role, square).into_iter().any(|to| reaches(role, to) && is_tenable(to));
    let is_behind = |role| {
        let is_screen = |it: &Square| {
            pieces.role_at(*it) != Some(Pawn) && (reaches(Bishop, *it) || reaches(Rook, *it))
        };
        let screens = occupied.into_iter().filter(is_screen).fold(occupied, |all, it| all ^ it);
        holds(!us, &Role::ALL) && !reaches(role, square) && attacks_with(us, role, square, screens)
    };
    let place = |it: Square| (it.file().index(), it.relative_to(us).rank().index());
    let steps = |from, (file, rank): (usize, usize)| {
        place(from).0.abs_diff(file).max(place(from).1.abs_diff(rank))
    };
    let (file, rank) = place(square);
    let king = |side| pieces.of(side, King).first().unwrap();
    let officers = [Knight, Bishop, Rook, Queen].map(|role| pieces.of(!us, role));
    let officers = officers.into_iter().fold(Bitboard::EMPTY, |all, it| all | it);
    let is_man = holds(!us, &Role::ALL[..5]);
    let is_loose = is_man && roles_on(!us, square) == 0;
    let is_passed = holds(us, &[Pawn]) && {
        let stops = |it| place(it).0.abs_diff(file) <= 1 && place(it).1 > rank;
        !pieces.of(!us, Pawn).into_iter().any(stops)
    };
    let is_leap = content.is_none() && reaches(Knight, square) && is_tenable(square);
    match kind {
        10 => {
            let is_open =
                |to: &Square| reaches(Queen, *to) && is_free(*to) && roles_on(!us, *to) == 0;
            is_behind(Bishop)
                || [Knight, Bishop, Rook].iter().any(|&role| holds(us, &[role]) && !is_next(role))
                || holds(us, &[Queen]) && Square::ALL.into_iter().filter(is_open).count() < 4
                || is_passed && steps(king(!us), (file, 7)) > 7 - rank
        }
        11 => {
            let mut path =
                Square::ALL.into_iter().filter(|&it| place(it).0 == file && place(it).1 > rank);
            let aims = seen(Knight, square);
            is_behind(Rook)
                || is_passed && path.all(|it| !occupied.contains(it) && roles_on(!us, it) == 0)
                || is_leap && aims.contains(king(!us)) && (aims & officers).any()
        }
        12 => {
            let has_pawn =
                |file, rank| pieces.of(us, Pawn).into_iter().any(|it| place(it) == (file, rank));
            let is_step = |to| {
                let (file, rank) = place(to);
                let is_clear = occupied.into_iter().all(|it| place(it) != (file, 2));
                !occupied.contains(to)
                    && (rank > 0 && has_pawn(file, rank - 1)
                        || rank == 3 && is_clear && has_pawn(file, 1))
                    && (roles_on(us, to) > 0 || roles_on(!us, to) == 0)
            };
            let is_dark = |it| Bitboard::DARK.contains(it);
            let has_bishop =
                |side| pieces.of(side, Bishop).into_iter().any(|it| is_dark(it) == is_dark(square));
            let contests = |it| place(it).0.abs_diff(file) == 1 && place(it).1 > rank;
            officers.contains(square) && attacks::pawn(!us, square).into_iter().any(is_step)
                || pieces.role_at(square) == Some(Pawn) && has_bishop(!us) && !has_bishop(us)
                || is_leap && rank >= 4 && !pieces.of(!us, Pawn).into_iter().any(contests)
        }
        13 => {
            (is_loose || holds(!us, &[Bishop, Rook, Queen])) && is_next(Knight)
                || holds(us, &[Pawn, King])
                    && pieces.of(!us, Queen).is_empty()
                    && officers.count() <= 2
        }
        14 => {
            (is_loose || holds(!us, &[Rook, Queen])) && is_next(Bishop)
                || (is_loose || holds(!us, &[Queen])) && is_next(Rook)
                || is_passed && steps(king(us), (file, rank)) <= 2
        }
        _ => {
            let checks =
                |&role: &Role| reaches(role, square) && seen(role, square).contains(king(!us));
            (content.is_none() || is_man)
                && [Knight, Bishop, Rook, Queen].iter().any(checks)
                && roles_on(!us, square) == 1
                && roles_on(us, square) >= 2
        }
    }
}

fn marks_of(isa: impl Isa, pieces: &Pieces) -> Marks {
    let mut marks = Marks::NONE;
    marks.find::<ALL>(isa, pieces, &Marks::NONE, pieces.occupied().0);
    marks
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
        let marks = marks_of(Portable, &pieces);
        assert_eq!(with_isa!(|isa| marks_of(isa, &pieces)), marks);
        for (set, square) in (0..SETS).flat_map(|set| Square::ALL.map(|square| (set, square))) {
            let plain = if set / 2 < FEW { is_marked } else { is_marked_further };
            assert_eq!(
                Bitboard(marks.sets[set]).contains(square),
                plain(&pieces, set / 2, Color::ALL[set % 2], square),
                "{set} {square} {pieces:?}"
            );
        }
    }
}

#[test]
fn a_row_stands_for_one_set_word_and_square() {
    let mut meanings = HashMap::new();
    for pieces in placements() {
        let marks = marks_of(Portable, &pieces);
        for (set, squares) in marks.sets.into_iter().enumerate() {
            assert!(squares.count_ones() as usize <= most(set / 2 + 1) - most(set / 2));
            let (mut alone, mut changes) =
                (Marks { sets: [0; SETS], ..marks }, [RelationChanges::NONE]);
            alone.sets[set] = squares;
            alone.list_all::<ALL, 1>([Orientation::new(Color::White, 0)], &mut changes);
            assert_eq!(changes[0].add.as_slice().len(), squares.count_ones() as usize);
            for (square, &row) in Bitboard(squares).into_iter().zip(changes[0].add.as_slice()) {
                let letter = LETTERS[pieces.piece_at(square).map_or(12, Piece::index) ^ (set % 2)];
                let mut words = CONTENTS[set / 2].split(|&it| it == b' ');
                let meaning = (set, words.position(|word| word.contains(&letter)).unwrap(), square);
                assert!((rows(set / 2)..rows(set / 2 + 1)).contains(&(row as usize)));
                assert_eq!(*meanings.entry(row).or_insert(meaning), meaning);
            }
        }
    }
    // Files depend on these numbers.
    assert_eq!([rows(FEW), rows(ALL)], [8416, 13_440]);
    assert!(meanings.len() > rows(ALL) / 4);
}
