//! What match runners, fishnet and python-chess rely on.

use std::{fs, process::Command};

use kibitzer::{
    Bench, History, Position, Score,
    board::Variant,
    uci::{self, Info},
};

use super::session::{Answer, Session};
use crate::support::{PROGRAM, outside};

/// What fastchess checks of each line of play.
fn check_line(game: &History, info: &Info) {
    let context = || format!("{}\n{info}", uci::Command::position(game, Variant::Standard));
    let mut end = game.clone();
    for mv in &info.pv {
        assert_eq!(end.ending(), None, "the line runs on: {}", context());
        end.play(mv.to_move(end.position()).unwrap_or_else(|_| panic!("{}", context()))).unwrap();
    }
    let plies = match info.score {
        Some(Score::Mating(moves)) => 2 * moves - 1,
        Some(Score::Mated(moves)) => 2 * moves,
        _ => return,
    };
    assert!(info.pv.len() == plies as usize && end.position().is_checkmate(), "{}", context());
}

fn checked_search(engine: &mut Session, game: &History, go: &str) -> Answer {
    let answer =
        engine.search(&format!("{}\n{go}", uci::Command::position(game, Variant::Standard)));
    answer.infos.iter().for_each(|info| check_line(game, info));
    let main = answer.infos.iter().rfind(|info| info.multipv == Some(1)).unwrap();
    assert_eq!(main.pv[0].to_string(), answer.best);
    assert_eq!(main.pv.get(1).map(ToString::to_string), answer.ponder);
    assert!(main.score.is_some() && main.time.is_some() && main.nodes_per_second.is_some());
    answer
}

fn play(game: &mut History, text: &str) {
    game.play(game.position().parse_uci(text).unwrap()).unwrap();
}

#[test]
fn passes_the_compliance_steps_of_fastchess() {
    let mut engine = Session::start();
    engine.send("uci").until("uciok");
    assert_eq!(engine.ask("ucinewgame"), "");
    let (mut game, mut black) = (History::default(), History::default());
    play(&mut black, "e2e4");
    checked_search(&mut engine, &game, "go wtime 100");
    checked_search(&mut engine, &black, "go btime 100");
    for go in
        ["go wtime 100 winc 100 btime 100 binc 100", "go btime 100 binc 100 wtime 100 winc 100"]
    {
        let answer = checked_search(&mut engine, &game, go);
        play(&mut game, &answer.best);
    }
    for _ in 0..2 {
        let answer = checked_search(&mut engine, &game, "go wtime 100 btime 100");
        play(&mut game, &answer.best);
    }
}

#[test]
fn lines_of_play_hold_through_whole_games() {
    let mut engine = Session::start();
    let endings = ["8/8/8/4k3/8/8/8/R3K3 w - - 0 1", "7r/8/3k4/8/8/8/2B5/R3K3 b - - 70 90"];
    let endings = endings.map(|fen| fen.parse::<Position>().unwrap());
    for (start, index) in Bench::positions().take(6).chain(endings).zip(0..) {
        let lines = 1 + index % 2;
        engine.send(&format!("ucinewgame\nsetoption name MultiPV value {lines}"));
        let mut game = History::new(start);
        while game.ending().is_none() {
            // Unequal sides, so that games end in mate.
            let nodes = [4000, 500][game.moves().len() % 2];
            let answer = checked_search(&mut engine, &game, &format!("go nodes {nodes}"));
            play(&mut game, &answer.best);
        }
    }
}

#[test]
fn serves_fishnet_without_a_handshake() {
    let mut engine = Session::start();
    let options = "setoption name UCI_Chess960 value true\nsetoption name Skill Level value 20";
    assert_eq!(engine.ask(options), "");
    // The en passant square is impossible, and the list of moves empty.
    let position = "position fen r3k2r/8/8/8/8/8/8/R3K2R w KQkq e6 0 1 moves";
    assert!(
        engine.search(&format!("ucinewgame\n{position} \ngo nodes 500")).last().score.is_some()
    );
    let output = engine.ask(&format!("{position} e1h1 e8a8\nd"));
    assert_eq!(output, "Fen: 2kr3r/8/8/8/8/8/8/R4RK1 w - - 2 2");
}

#[test]
#[ignore = "needs the puzzles in KIBITZER_SHARED"]
fn finds_every_short_mate_at_its_distance() {
    let path = outside("KIBITZER_SHARED").join("data/tactics/lichess_puzzles.tsv");
    let (mut engine, mut solved) = (Session::start(), 0);
    for row in fs::read_to_string(path).unwrap().lines().skip(1) {
        let columns: Vec<_> = row.split('\t').collect();
        let moves @ 1..=3 = columns[3].parse().unwrap() else { continue };
        let game = History::new(columns[1].parse().unwrap());
        let go = format!("go mate {moves} nodes 1000000");
        let answer = checked_search(engine.send("ucinewgame"), &game, &go);
        assert_eq!(answer.score(), Score::Mating(moves), "{row}");
        assert!(moves == 1 || columns[2].starts_with(&answer.best), "{row}");
        solved += 1;
    }
    assert_eq!(solved, 525 + 346 + 44);
}

#[test]
#[ignore = "needs python-chess in KIBITZER_PYTHON"]
fn works_with_python_chess() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/uci/with_python_chess.py");
    let output = Command::new(outside("KIBITZER_PYTHON")).args([script, PROGRAM]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
