use kibitzer_board::Position;
use kibitzer_endgame::{
    TableWdl::{self, *},
    Tablebase, Tables, built_in_files,
};

use crate::{position, positions};

fn children(position: &Position) -> impl Iterator<Item = Position> {
    position.legal_moves().into_iter().map(|mv| position.play_unchecked(mv))
}

fn wdl(tables: &Tables, position: &Position) -> TableWdl {
    tables.wdl(position).unwrap().unwrap()
}

#[test]
fn well_known_results() {
    let tables = Tables::new();
    for (fen, expected) in [
        ("8/8/4k3/8/8/4K3/8/8 w - - 0 1", Some(Draw)),
        ("8/8/3k4/8/8/2N5/3B4/4K3 w - - 0 1", Some(Win)),
        ("8/8/3k4/8/8/2N5/3N4/4K3 w - - 0 1", Some(Draw)),
        ("7k/8/8/7P/5K2/3B4/8/8 w - - 0 1", Some(Draw)),
        // The studies of Réti and Saavedra.
        ("7K/8/k1P5/7p/8/8/8/8 w - - 0 1", Some(Draw)),
        ("8/8/1KP5/3r4/8/8/8/k7 w - - 0 1", Some(Win)),
        ("8/1K6/7k/4pP2/8/8/8/8 w - e6 0 1", Some(Win)),
        ("8/1K6/7k/4pP2/8/8/8/8 w - - 0 1", Some(Loss)),
        ("4k3/8/8/8/8/8/8/4K2R w K - 0 1", None),
        ("R7/6k1/P4r2/8/2K5/8/8/8 w - - 0 1", None),
    ] {
        assert_eq!(tables.wdl(&position(fen)), Ok(expected), "{fen}");
    }
    assert_eq!((tables.name().as_str(), tables.max_pieces()), ("built-in 2", 4));
}

#[test]
fn each_result_is_that_of_the_best_move() {
    let tables = Tables::new();
    for (name, _) in built_in_files() {
        // The second ply brings en passant rights.
        let roots: Vec<_> = positions(&name).take(40).collect();
        for position in roots.iter().flat_map(children) {
            let ended = if position.is_check() { Loss } else { Draw };
            let best = children(&position).map(|child| -wdl(&tables, &child)).max();
            assert_eq!(wdl(&tables, &position), best.unwrap_or(ended), "{position}");
        }
    }
}

#[test]
fn each_distance_is_that_of_the_best_move() {
    let tables = Tables::new();
    let dtz = |position: &Position| tables.dtz(position).unwrap().unwrap();
    let roots = built_in_files().flat_map(|(name, _)| Vec::from_iter(positions(&name).take(40)));
    // The second ply brings en passant rights.
    for position in roots.flat_map(|root| Vec::from_iter(children(&root))) {
        let result = wdl(&tables, &position);
        let keeping = children(&position).filter(|child| -wdl(&tables, child) == result);
        let plies =
            keeping.map(|child| match child.halfmove_clock() == 0 || child.is_checkmate() {
                true => 1,
                false => 1 + dtz(&child).abs(),
            });
        let best = if result == Win { plies.min() } else { plies.max() }.unwrap_or(1);
        let slack = u32::from(!tables.is_dtz_exact(&position));
        assert!(dtz(&position).abs_diff(result.signum() * best) <= slack, "{position}");
        assert!(dtz(&position).unsigned_abs() <= tables.longest_dtz(&position).unwrap_or(0));
    }
}

#[test]
fn the_longest_mates_are_the_known_ones() {
    let longest = |name| Tables::new().longest_dtz(&positions(name).next().unwrap());
    assert_eq!(["KQvK", "KRvK", "KBBvK", "KBNvK"].map(longest), [20, 32, 38, 66].map(Some));
}

#[test]
fn the_clock_curses_a_win_that_comes_too_late() {
    let result = |fen| Tables::new().result(&position(fen)).unwrap().unwrap();
    assert_eq!(result("7k/8/5K2/8/8/8/8/R7 b - - 96 90"), Loss);
    assert_eq!(result("7k/8/5K2/8/8/8/8/R7 b - - 97 90"), BlessedLoss);
    assert_eq!(result("6k1/8/5K2/8/8/8/8/R7 w - - 97 90"), Win);
    assert_eq!(result("6k1/8/5K2/8/8/8/8/R7 w - - 98 90"), CursedWin);
    assert_eq!(result("R6k/8/6K1/8/8/8/8/8 b - - 100 90"), Loss);
}
