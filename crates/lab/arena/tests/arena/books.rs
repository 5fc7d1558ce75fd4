//! Reading, drawing and using up openings.

use std::{collections::HashSet, error::Error};

use kibitzer_arena::{BookError, Conclusion, MatchError, sprt::Sprt};

use crate::*;

const EPD: &str = "\u{feff}rnbqkbnr/pp1p1ppp/8/2pPp3/8/8/PPP1PPPP/RNBQKBNR w KQkq c6\r\n\
    4k3/8/8/8/8/8/4P3/4K2R b K - hmvc 12; fmvn 40;\r\n\
    4k3/8/8/8/8/8/4P3/4K2R b K - 12 40\r\n\r\n";

fn fens(book: &Book, count: usize) -> Vec<String> {
    book.openings().take(count).map(|opening| opening.history().position().to_string()).collect()
}

#[test]
fn epd_loads_with_any_form_of_counters() {
    let book = Book::from_epd(EPD.as_bytes()).unwrap();
    let ending = "4k3/8/8/8/8/8/4P3/4K2R b K - 12 40";
    assert_eq!(
        fens(&book, 9),
        ["rnbqkbnr/pp1p1ppp/8/2pPp3/8/8/PPP1PPPP/RNBQKBNR w KQkq c6 0 1", ending, ending]
    );
    assert_eq!(book.duplicates(), 1);
    let first = *book.openings().next().unwrap().history().position();
    assert!(first.count_moves() == 30 && first.parse_uci("d5c6").is_ok());
}

#[test]
fn a_bad_line_is_named() {
    for (line, reason) in [
        ("8/8/8/3k4/8/8/8/R7 w - -", "no king"),
        ("R5k1/5ppp/8/8/8/8/8/6K1 b - -", "over by checkmate"),
    ] {
        let error = Book::from_epd(format!("{EPD}{line}").as_bytes()).unwrap_err();
        assert_eq!(error.to_string(), "line 5");
        assert!(error.source().unwrap().to_string().contains(reason), "{error:?}");
    }
    assert!(matches!(Book::from_epd("# nothing\n".as_bytes()), Err(BookError::Empty)));
}

#[test]
fn random_openings_are_seeded_and_distinct() {
    let openings = fens(&Book::random(4, 1), 500);
    assert_eq!(openings.iter().collect::<HashSet<_>>().len(), 500);
    assert_eq!(openings, fens(&Book::random(4, 1), 500));
    assert_ne!(openings, fens(&Book::random(4, 2), 500));
    assert_eq!(Book::random(1, 0).openings().count(), 20);
}

#[test]
fn shuffling_keeps_every_opening() {
    let book = Book::new(Book::random(2, 0).openings().take(50).collect()).unwrap();
    let (plain, shuffled) = (fens(&book, 99), fens(&book.shuffled(1), 99));
    assert_ne!(plain, shuffled);
    assert_eq!(plain.iter().collect::<HashSet<_>>(), shuffled.iter().collect());
}

#[test]
fn only_timed_games_use_an_opening_again() {
    let book = Book::from_epd(EPD.as_bytes()).unwrap();
    let contest = |stage| Match::new([greedy(), random()], [stage]);
    let too_long = contest(Stage::fixed(book.clone(), Control::nodes(1), 4));
    assert!(matches!(too_long, Err(MatchError::BookTooSmall { pairs: 4, openings: 3, .. })));

    let test =
        Stage::sequential(book.clone(), Control::nodes(1), Sprt::normalized(0.0, 5.0).unwrap());
    let (pairs, standings) = play(&contest(test).unwrap());
    assert_eq!((pairs.len(), standings[0].conclusion), (3, Some(Conclusion::Undecided)));

    let timed = Stage::fixed(book, Control::clock("1000".parse().unwrap()), 4);
    let (pairs, _) = play(&contest(timed).unwrap());
    assert_eq!(pairs[3].games[0].history.start(), pairs[0].games[0].history.start());
}

#[test]
#[ignore = "needs the test data in KIBITZER_SHARED"]
fn published_books_load_and_play() {
    let folder = std::path::PathBuf::from(
        std::env::var_os("KIBITZER_SHARED").expect("KIBITZER_SHARED is set"),
    );
    for (name, size) in [("balanced_8moves", 5000), ("unbalanced_uho", 20_000), ("dfrc", 1000)] {
        let text = std::fs::read(folder.join(format!("data/openings/{name}.epd"))).unwrap();
        let book = Book::from_epd(text.as_slice()).unwrap();
        assert_eq!((book.size(), book.duplicates()), (Some(size), 0), "{name}");
        let stage = Stage::fixed(book, Control::nodes(1), 5);
        let (pairs, _) = play(&Match::new([greedy(), random()], [stage]).unwrap());
        assert!(
            pairs.iter().flat_map(|pair| &pair.games).all(|game| game.history.ending().is_some())
        );
    }
}

#[test]
fn thousands_of_entries_under_one_key_count_by_their_moves() {
    use kibitzer_book::{Entry, polyglot_key};
    let key = polyglot_key(&kibitzer_board::Position::start());
    let openings = |raw_moves: [u16; 3]| {
        let entry = |raw_move| Entry { key, raw_move, weight: 1, learn: 0 };
        let book = raw_moves.into_iter().cycle().take(3000).map(entry).collect();
        Book::from_polyglot(&book, 8, 1).ok()?.size()
    };
    let [d4, e4, illegal] = [0x02db, 0x031c, 0x0324];
    assert_eq!([openings([illegal; 3]), openings([d4, illegal, e4])], [None, Some(2)]);
}
