//! Awkward inputs that have tripped other engines.

use std::{fs, process::Command};

use kibitzer::{Position, Score};

use super::session::{Session, write_network};
use crate::support::PROGRAM;

#[test]
fn impossible_castling_rights_are_dropped() {
    let output =
        Session::start().ask("position fen r3k3/8/8/8/8/8/8/4K2R w KQkq - 0 1\ngo perft 3");
    assert!(output.contains("e1g1: ") && output.ends_with("Nodes searched: 3616"));
    let moved_rook =
        Session::start().ask("position fen 4k3/8/8/8/8/8/8/4K1R1 w K - 0 1\ngo perft 1");
    assert!(moved_rook.ends_with("Nodes searched: 14"));
}

#[test]
fn an_impossible_position_leaves_none() {
    let mut engine = Session::start();
    for (fen, reason) in [
        ("4k3/8/8/8/8/8/8/K3R3 w - - 0 1", "check"),
        ("8/8/8/3k4/8/8/8/R7 w - - 0 1", "king"),
        ("8/8 w - - 0 1", "ranks"),
    ] {
        assert_ne!(engine.search("position startpos\ngo depth 2").best, "(none)");
        let output = engine.ask(&format!("position fen {fen}"));
        assert!(output.starts_with("info string error: ") && output.contains(reason), "{output}");
        assert_eq!(engine.search("go depth 2").best, "(none)");
    }
}

#[test]
fn mate_on_the_hundredth_half_move_stands() {
    let mut engine = Session::start();
    let answer = engine.search("position fen 6k1/5ppp/8/8/8/8/8/1R4K1 w - - 99 120\ngo depth 6");
    assert_eq!((answer.best.as_str(), answer.score()), ("b1b8", Score::Mating(1)));
    let answer = engine.search("go depth 6 searchmoves b1b7");
    assert_eq!((answer.score(), answer.last().pv.len()), (Score::DRAW, 1));
}

#[test]
fn a_finished_game_has_a_score_and_no_move() {
    let mut engine = Session::start();
    for (fen, score) in [
        ("R5k1/5ppp/8/8/8/8/8/6K1 b - - 1 1", "mate 0"),
        ("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", "cp 0"),
    ] {
        engine.search("position startpos\ngo depth 5");
        let lines = engine.send(&format!("position fen {fen}\ngo depth 5")).until("bestmove");
        assert!(lines[0].starts_with(&format!("info depth 0 score {score} nodes 0 ")), "{lines:?}");
        assert!(!lines[0].contains("pv") && lines[1..] == ["bestmove (none)"], "{lines:?}");
        engine.send("go ponder wtime 10 btime 10").assert_waiting();
        assert_eq!(engine.search("stop").best, "(none)");
    }
}

#[test]
fn chess960_tells_castling_from_a_king_step() {
    let mut engine = Session::start();
    engine.send("setoption name UCI_Chess960 value true");
    for rights in ["HBhb", "KQkq"] {
        let position = format!("position fen 1r3k1r/8/8/8/8/8/8/1R3K1R w {rights} - 0 1");
        let perft = engine.send(&position).ask("go perft 3");
        assert!(perft.ends_with("Nodes searched: 12937") && perft.lines().count() == 26 + 2);
        for (mv, rank) in [("f1h1", "1R3RK1"), ("f1g1", "1R4KR"), ("f1b1", "2KR3R")] {
            assert_eq!(
                engine.send(&position).search(&format!("go depth 2 searchmoves {mv}")).best,
                mv
            );
            let fen = engine.ask(&format!("{position} moves {mv}\nd"));
            assert_eq!(fen, format!("Fen: 1r3k1r/8/8/8/8/8/8/{rank} b hb - 1 1"));
        }
    }
    for (on, castle) in [(true, "e1h1"), (false, "e1g1")] {
        engine.send(&format!("setoption name UCI_Chess960 value {on}"));
        engine.send("position startpos moves e2e4 e7e5 g1f3 b8c6 f1c4 f8c5");
        assert_eq!(engine.search(&format!("go depth 2 searchmoves {castle}")).best, castle);
    }
}

#[test]
fn limits_of_nothing_still_give_a_move() {
    let mut engine = Session::start();
    for limit in
        ["movetime 0", "wtime 0 btime 0", "wtime -20 btime 5000", "nodes 1", "nodes 0", "depth 0"]
    {
        let answer = engine.search(&format!("go {limit}"));
        assert!(answer.last().score.is_some() && answer.nodes() < 2000, "{limit}: {answer:?}");
        assert!(Position::start().parse_uci(&answer.best).is_ok());
    }
}

#[test]
fn a_bad_network_is_refused_and_a_good_one_loads_and_exports() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("nets/my net.bin");
    fs::create_dir(path.parent().unwrap()).unwrap();
    write_network(&path);
    let good = fs::read(&path).unwrap();
    fs::remove_file(&path).unwrap();
    let mut unknown = good.clone();
    unknown[5] ^= 0x55;

    let mut engine = Session::of(Command::new(PROGRAM).current_dir(&folder));
    let load = "setoption name EvalFile value nets/my net.bin";
    let (built_in, score) = (engine.ask("eval"), engine.search("go depth 4").score());
    for (bytes, reason) in [
        (None, "os error 2"),
        (Some(Vec::new()), "empty"),
        (Some(good[..good.len() - 1].to_vec()), "truncated"),
        (Some([&good[..], &[0]].concat()), "extra byte"),
        (Some(unknown), "unknown layout"),
    ] {
        bytes.into_iter().for_each(|bytes| fs::write(&path, bytes).unwrap());
        let error = engine.ask(load);
        assert!(error.starts_with("info string error: FILE ERROR: nets/my net.bin: "), "{error}");
        assert!(error.contains(reason), "{error}");
        let answer = engine.search("ucinewgame\ngo depth 4");
        let reminder = answer.infos[0].string.as_ref().unwrap();
        assert!(reminder.contains("ERROR") && reminder.ends_with("layout KM-256"));
        assert_eq!(answer.score(), score);
    }

    fs::write(&path, &good).unwrap();
    assert_eq!(engine.ask(load), "");
    let neural = engine.ask("eval");
    assert!(neural.contains("HM-4") && engine.search("go depth 4").infos[0].string.is_none());
    for command in ["export_net", "export_net go here.nnue"] {
        let output = engine.ask(command);
        let file = output.strip_prefix("info string network saved to ").unwrap();
        assert!(command.ends_with(file) || file.starts_with("nn-"));
        assert!(fs::read(folder.path().join(file)).unwrap() == good);
    }
    fs::write(&path, "mine").unwrap();
    assert!(engine.ask("export_net nets/my net.bin").contains("error: nets/my net.bin exists"));
    assert_eq!(fs::read(&path).unwrap(), b"mine");
    assert!(engine.ask("export_net no/folder").contains("error: cannot write to no/folder: "));
    assert!(engine.ask("setoption name Use NNUE value false\neval").contains("classical"));
    assert_eq!(engine.ask("setoption name Use NNUE value true\neval"), neural);
    assert_eq!(engine.ask("setoption name EvalFile value <empty>\neval"), built_in);
}
