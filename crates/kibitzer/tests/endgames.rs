//! The engine with its built-in tables, and with Syzygy files.

#![cfg(feature = "endgames")]

use std::{env, fs, path::PathBuf, time::Duration};

use kibitzer::{
    Analyser, Engine, History, Limits, Move, Position, Score, SearchResult, Threshold, Wdl,
    board::{Color, Ending, Piece, Role, Setup, Square},
    endgame::{TableWdl, Tablebase, Tables, built_in_files},
    eval::Random,
};

fn position(fen: &str) -> Position {
    fen.parse().unwrap()
}

fn search(fen: &str, nodes: u64) -> SearchResult {
    Engine::new().search(position(fen), &Limits::nodes(nodes))
}

fn shared_tables() -> PathBuf {
    PathBuf::from(env::var_os("KIBITZER_SHARED").expect("KIBITZER_SHARED is not set"))
        .join("endgames/tables")
}

/// The move that puts the next capture, pawn move or mate off longest, or escapes the loss.
fn best_defence(tables: &Tables, position: &Position) -> Move {
    let resistance = |&mv: &Move| {
        let child = position.play_unchecked(mv);
        let distance =
            if child.halfmove_clock() == 0 { 0 } else { tables.dtz(&child).unwrap().unwrap() };
        (-tables.result(&child).unwrap().unwrap(), distance)
    };
    position.legal_moves().into_iter().max_by_key(resistance).unwrap()
}

fn assert_wins(engine: &mut Engine, defender: &Tables, start: Position, nodes: u64) {
    let mut game = History::new(start);
    engine.clear();
    while game.ending().is_none() {
        let mv = match game.position().turn() == start.turn() {
            true => engine.search(&game, &Limits::nodes(nodes)).best_move().unwrap(),
            false => best_defence(defender, game.position()),
        };
        game.play(mv).unwrap();
    }
    assert_eq!(game.ending(), Some(Ending::Checkmate { winner: start.turn() }), "{start}");
}

#[test]
fn bishop_and_knight_mate_against_the_best_defence() {
    let start = position("8/8/3k4/8/8/2N5/3B4/4K3 w - - 0 1");
    assert_wins(&mut Engine::new(), &Tables::new(), start, 200);
}

/// Of each ending that has wins, the longest in a sample; and a longest one of all.
#[test]
#[ignore = "needs KIBITZER_SHARED"]
fn two_hundred_long_wins_end_in_mate_with_no_files() {
    let (mut defender, mut random, mut starts) = (Tables::empty(), Random::new(1), Vec::new());
    defender.add_folder(shared_tables()).unwrap();
    for (name, _) in built_in_files().filter(|(name, _)| name.len() == "KQvKR.rtbw".len()) {
        let (white, black) = name[..5].split_once('v').unwrap();
        let pieces = white
            .chars()
            .map(|it| (Color::White, it))
            .chain(black.chars().map(|it| (Color::Black, it)));
        let win = |_| {
            let (mut setup, mut squares) =
                (Setup { turn: Color::ALL[random.below(2)], ..Setup::EMPTY }, Square::ALL);
            random.shuffle(&mut squares);
            for ((color, letter), square) in pieces.clone().zip(squares) {
                setup.pieces.set(square, Some(Piece::new(color, Role::from_char(letter).unwrap())));
            }
            let position = Position::try_from(setup).ok()?;
            Some((defender.dtz(&position).unwrap().filter(|&it| it > 0)?, position))
        };
        let mut wins: Vec<_> = (0..30_000).filter_map(win).collect();
        wins.sort_by_key(|(plies, _)| -plies);
        starts.extend(wins.into_iter().take(8));
    }
    starts.push((64, position("8/8/7N/8/8/8/8/K1k1B3 w - - 0 1")));
    assert!(starts.len() >= 200);
    let nodes = env::var("KIBITZER_MATING_NODES").map_or(300, |text| text.parse().unwrap());
    let mut engine = Engine::new();
    starts.into_iter().for_each(|(_, start)| assert_wins(&mut engine, &defender, start, nodes));
}

#[test]
fn a_known_draw_is_certain() {
    for fen in [
        "8/8/4k3/8/8/4K3/8/8 w - - 0 1",
        "8/8/8/4k3/8/8/8/1NN1K3 w - - 0 1",
        "7k/8/8/7P/5K2/3B4/8/8 w - - 0 1",
        "7k/8/7P/7P/5K1P/3B4/8/8 b - - 0 1",
    ] {
        let best = search(fen, 5000).best;
        assert_eq!((best.score, best.wdl), (Score::DRAW, Wdl::DRAW), "{fen}");
    }
}

#[test]
fn every_line_keeps_its_result_and_the_results_are_in_order() {
    let (tables, start) = (Tables::new(), position("8/8/4k3/8/4K3/8/4P3/8 w - - 0 1"));
    let lines = Engine::new().score_moves(start, &Limits::nodes(5000));
    assert_eq!(lines.len(), start.count_moves());
    assert!(lines.is_sorted_by(|a, b| a.score >= b.score) && lines[0].score.is_table_win());
    for line in lines {
        let (mut at, mut for_white) = (start, Vec::new());
        for &mv in &line.pv {
            at = at.play(mv).unwrap();
            for_white.push(tables.wdl(&at).unwrap().unwrap().score().for_white(at.turn()));
        }
        assert!(line.pv.len() >= 4 && for_white.iter().all(|&it| it == line.score), "{line:?}");
    }
    let found =
        Engine::new().threshold(start, Threshold::AtLeast(Score::Cp(5000)), &Limits::depth(2));
    assert_eq!(tables.wdl(&start.play(found.found.unwrap()).unwrap()), Ok(Some(TableWdl::Loss)));
}

#[test]
fn the_tree_is_probed_and_the_clock_counts() {
    let trade = search("8/8/3k4/8/3r4/3K4/3P4/3R4 w - - 0 1", 2000);
    assert!(trade.score() >= Score::TableWin(1) && trade.tablebase_hits > 0, "{trade:?}");

    let late = position("8/8/8/4k3/8/8/8/R3K3 w - - 95 90");
    let mut engine = Engine::new();
    assert_eq!(engine.search(late, &Limits::nodes(500)).best.wdl, Wdl::DRAW);
    let mut settings = engine.probe_settings();
    settings.fifty_move_rule = false;
    engine.set_probe_settings(settings);
    assert!(engine.search(late, &Limits::nodes(500)).score().is_table_win());
    settings.max_pieces = 0;
    engine.set_probe_settings(settings);
    assert_eq!(engine.search(late, &Limits::nodes(500)).tablebase_hits, 0);
}

#[test]
fn a_search_that_is_short_of_time_still_takes_the_shortest_way() {
    let start = position("8/8/8/4k3/8/8/3K4/1R6 w - - 0 1");
    let result = Engine::new().search(start, &Limits::move_time(Duration::from_millis(1)));
    let after = start.play(result.best_move().unwrap()).unwrap();
    let dtz = |position| Tables::new().dtz(position).unwrap().unwrap();
    assert_eq!(dtz(&after), 1 - dtz(&start));
}

#[test]
fn no_score_lies_between_the_estimates_and_the_wins() {
    let mut engine = Engine::new();
    engine.set_tablebase(None);
    for fen in ["5k2/8/5K2/5PPP/8/8/8/8 b - - 0 57", "6k1/8/5K2/5PPP/8/8/8/8 w - - 1 58"].repeat(3)
    {
        engine.search_observed(position(fen), &Limits::nodes(60_000), |progress| {
            let score = progress.result.score();
            assert!(score.centipawns().is_none_or(|it| it.abs() < 4000), "{fen}: {score}");
        });
    }
}

#[test]
fn a_line_goes_on_however_the_search_ends() {
    for nodes in (5000..100_000).step_by(9500) {
        let pv = search("1K1k4/1P6/8/8/8/8/r7/2R5 w - - 0 1", nodes).best.pv;
        assert!(pv.len() >= 4, "{nodes}: {pv:?}");
    }
}

#[test]
fn a_damaged_table_is_named() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("KPvK.rtbw"), "not a table").unwrap();
    let (mut engine, start) = (Engine::new(), position("8/8/4k3/8/4K3/8/4P3/8 w - - 0 1"));
    assert_eq!(engine.set_syzygy_folders([&folder]), Ok(1));
    assert!(engine.search(start, &Limits::nodes(100)).best_move().is_some());
    assert!(engine.tablebase_error().unwrap().table().ends_with("KPvK.rtbw"));
    let error = engine.open(1).unwrap().search(&start.into(), &Limits::nodes(100)).unwrap_err();
    assert!(error.to_string().contains("KPvK.rtbw: the table is damaged"), "{error}");
}

#[test]
#[ignore = "needs KIBITZER_SHARED"]
fn files_of_five_pieces_are_used() {
    let (mut engine, start) = (Engine::new(), position("4k3/8/8/3r4/8/8/2B5/R3K3 w - - 0 1"));
    assert_ne!(engine.search(start, &Limits::nodes(2000)).best.wdl, Wdl::DRAW);
    assert_eq!(engine.set_syzygy_folders([shared_tables()]), Ok(78));
    assert_eq!(engine.search(start, &Limits::nodes(2000)).best.wdl, Wdl::DRAW);
}

#[test]
#[ignore = "needs KIBITZER_SHARED"]
fn files_that_round_do_not_turn_a_draw_into_a_win() {
    let start = position("8/3k1B2/N7/4K3/8/8/8/8 w - - 62 100");
    let slow = start.parse_san("Bb3").unwrap();
    let (mut engine, mut only_files) = (Engine::new(), Tables::empty());
    engine.set_syzygy_folders([shared_tables()]).unwrap();
    only_files.add_folder(shared_tables()).unwrap();
    let after = start.play(slow).unwrap();
    assert_eq!(engine.tablebase().unwrap().result(&after), Ok(Some(TableWdl::BlessedLoss)));
    assert_eq!(only_files.result(&after), Ok(None));

    let limits = Limits::nodes(500).with_search_moves([slow]);
    assert_eq!(engine.search(start, &limits).best.wdl, Wdl::DRAW);
    assert_eq!(engine.search(start, &Limits::nodes(500)).best.wdl, Wdl::WIN);
    engine.set_tablebase(Some(std::sync::Arc::new(only_files)));
    assert!(!engine.search(start, &limits).score().is_table_win());
}

#[test]
fn a_short_search_knows_the_distances_and_leaves_nothing_running() {
    let start = position("8/6p1/8/6kp/8/6K1/8/8 b - - 90 146");
    let tables = std::sync::Arc::new(Tables::new());
    let stopped = kibitzer::StopHandle::new();
    stopped.stop();
    let hurried = Limits::move_time(Duration::from_millis(5));
    for limits in [Limits::nodes(1), Limits::none().with_stop(&stopped), hurried] {
        let mut engine = Engine::new();
        engine.set_tablebase(Some(tables.clone()));
        let after = start.play(engine.search(start, &limits).best_move().unwrap()).unwrap();
        assert_eq!(tables.result(&after), Ok(Some(TableWdl::Loss)));
        drop(engine);
        assert_eq!(std::sync::Arc::strong_count(&tables), 1);
    }
}
