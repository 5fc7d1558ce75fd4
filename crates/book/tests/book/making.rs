//! Making books.

use kibitzer_book::{
    Book, BookBuilder, Weighting,
    board::{Color, Game, Outcome, Position},
};
use kibitzer_eval::Random;

use crate::{game, game_from, listed};

fn games() -> [Game; 5] {
    [("e4 e5", "1-0"), ("e4 c5", "1/2-1/2"), ("d4 d5", "0-1"), ("c4 e5", "*"), ("e4 c5", "0-1")]
        .map(|(moves, result)| game_from(Position::start(), moves, result))
}

fn built(mut builder: BookBuilder, games: &[Game]) -> Book {
    games.iter().for_each(|game| builder.add_game(game));
    builder.build()
}

#[test]
fn settings_choose_the_moves_and_their_weights() {
    let new = BookBuilder::new;
    for (builder, first, reply) in [
        (new(), "e2e4:3 c2c4:1", "c7c5:3"),
        (new().with_weighting(Weighting::Games), "e2e4:3 c2c4:1 d2d4:1", "c7c5:2 e7e5:1"),
        (new().with_min_games(3), "e2e4:3", ""),
        (new().with_max_plies(1), "e2e4:3 c2c4:1", ""),
        (new().with_side(Color::Black), "", "c7c5:3"),
    ] {
        let book = built(builder, &games());
        assert_eq!([listed(&book, &game("")), listed(&book, &game("e4"))], [first, reply]);
    }
}

#[test]
fn the_bytes_do_not_depend_on_how_games_arrive() {
    let mut halves = [BookBuilder::new(), BookBuilder::new()];
    for (index, game) in games().iter().rev().enumerate() {
        halves[index % 2].add_game(game);
    }
    let [mut all, other] = halves;
    all.merge(other);
    let book = built(BookBuilder::new(), &games());
    assert_eq!(Book::from_bytes(all.build().as_bytes().to_vec()).unwrap(), book);
}

#[test]
fn a_game_counts_once_and_null_moves_not_at_all() {
    let book = built(BookBuilder::new(), &[game("Nf3 Nf6 Ng1 Ng8 Nf3 -- e4")]);
    assert_eq!((book.len(), listed(&book, &game(""))), (5, "g1f3:1".into()));
}

#[test]
fn a_main_line_counts_as_it_does_in_a_tree() {
    let mut random = Random::new(1);
    // These have castling, promotions and en passant, also by a pawn that is pinned.
    let fens = [
        "r3k2r/1Ppp2P1/8/4P3/3p4/8/1p2P1p1/R3K2R w KQkq - 0 1",
        "7k/2p5/8/KP2p2r/3P4/8/8/8 b - - 0 1",
        "4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1",
        "5kr1/1P4p1/8/8/8/8/1p4P1/5KR1 w Gg - 0 1",
    ];
    let starts = fens.into_iter().map(|fen| fen.parse().unwrap()).chain([Position::start()]);
    let games = Vec::from_iter(starts.cycle().take(1000).map(|start| {
        let mut game = game_from(start, "", "1-0");
        while game.moves().len() < 110
            && let Some(mv) = random.legal_move(game.position())
        {
            game.play(mv).unwrap();
        }
        game
    }));
    let builder = || BookBuilder::new().with_max_plies(100).with_weighting(Weighting::Games);
    assert_eq!(built(builder(), &games), built(builder().with_variations(true), &games));
}

#[test]
fn variations_are_taken_if_asked_for() {
    let mut repertoire = game_from(Position::start(), "e4 e5", "1-0");
    let after_e4 = *game("e4").position();
    let mut sicilian = game_from(after_e4, "c5 Nf3 d6", "*").main_line;
    let alapin = game_from(*game("e4 c5").position(), "c3", "*").main_line;
    sicilian.add_alternative(1, alapin).unwrap();
    repertoire.main_line.add_alternative(1, sicilian).unwrap();
    repertoire.main_line.add_alternative(0, game("e4").main_line).unwrap();

    let games = [repertoire];
    assert_eq!(built(BookBuilder::new(), &games).len(), 1);
    let book = built(BookBuilder::new().with_variations(true).with_max_plies(3), &games);
    let found = ["", "e4", "e4 c5", "e4 c5 Nf3"].map(|moves| listed(&book, &game(moves)));
    assert_eq!(found, ["e2e4:2", "c7c5:1", "g1f3:1 c2c3:1", ""]);
}

#[test]
fn large_weights_are_scaled_and_rare_moves_stay() {
    let mut builder = BookBuilder::new();
    for (moves, times) in [("e4", 100_000), ("d4", 20_000), ("b4", 1)] {
        let mut game = game(moves);
        game.result = Outcome::Draw;
        (0..times).for_each(|_| builder.add_game(&game));
    }
    assert_eq!(listed(&builder.build(), &game("")), "e2e4:65535 d2d4:13107 b2b4:1");
}

#[test]
fn chess960_castles_with_the_outer_rook_only() {
    let book = |fen: &str| {
        let game = game_from(fen.parse().unwrap(), "O-O-O", "*");
        listed(&built(BookBuilder::new(), std::slice::from_ref(&game)), game.start())
    };
    assert_eq!(book("6k1/8/8/8/8/8/8/1R3K2 w B -"), "f1b1:1");
    assert_eq!(book("6k1/8/8/8/8/8/8/RR3K2 w B -"), "");
}
