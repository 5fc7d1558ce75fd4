//! The protocol itself, the limits and the options.

use std::{collections::HashSet, process::Command, time::Duration};

use kibitzer::{Position, Score};

use super::session::Session;
use crate::support::{PROGRAM, run};

#[test]
fn declares_its_options_and_takes_each_default() {
    let mut engine = Session::start();
    let lines = engine.send("uci").until("uciok");
    assert!(lines[0].starts_with("id name Kibitzer ") && lines[1].starts_with("id author "));
    let names = "Hash,Clear Hash,Threads,MultiPV,Ponder,Move Overhead,UCI_Chess960,UCI_ShowWDL,\
        UCI_AnalyseMode,EvalFile,Use NNUE,Skill Level";
    for name in names.split(',') {
        let prefix = format!("option name {name} type ");
        let line = lines.iter().find(|line| line.starts_with(&prefix)).expect(name);
        let default = line.split(' ').skip_while(|&word| word != "default").nth(1).unwrap_or("");
        let name = name.to_uppercase();
        assert_eq!(engine.ask(&format!("setoption name {name} value {default}")), "");
    }
}

#[test]
fn bad_input_is_named_and_the_session_goes_on() {
    let mut engine = Session::of(Command::new(PROGRAM).arg("--classical"));
    for (command, error) in [
        ("setoption name Hash value 0", "from 1 to"),
        ("setoption name NalimovPath value /tb", r#"no option "NalimovPath""#),
        ("setoption name Ponder value maybe", "true or false"),
        ("hello \x1b[2J", r#""hello \u{1b}[2J""#),
        ("go depth deep", "found \"deep\"\nbestmove (none)"),
        ("go perft 300", "at most"),
        ("export_net", "no network"),
        ("position startpos moves e2e4 e2e4", "move 2, e2e4, is not legal"),
        (&"x ".repeat(1 << 20), "longer than"),
    ] {
        let output = engine.ask(command);
        assert!(output.starts_with("info string error: ") && output.contains(error), "{output}");
    }
    let answer = engine.search("joho position startpos moves\r\n\n  xyzzy go fast depth 2\r");
    assert_eq!(answer.last().depth, Some(2));
}

#[test]
fn every_limit_ends_a_search() {
    let mut engine = Session::start();
    assert_eq!(engine.search("go depth 5 nodes 9999999 movetime 99999").last().depth, Some(5));
    assert!(engine.search("go movetime 30").last().time >= Some(Duration::from_millis(30)));
    assert!(engine.search("go wtime 50 btime 50 winc 1 binc 1 movestogo 2").nodes() > 0);
    assert!(engine.search("go btime 50").nodes() > 0);
    let best = engine.search("go depth 3 searchmoves a2a3 h2h4").best;
    assert!(best == "a2a3" || best == "h2h4");
    assert_ne!(engine.search("go depth 3 searchmoves 0000").best, "(none)");
    let answer = engine.search("position fen k7/8/2K5/8/8/8/8/7R w - - 0 1\ngo mate 2");
    assert_eq!(answer.score(), Score::Mating(2));
    let answer = engine.search("position fen k7/8/1K6/8/8/8/8/7R b - - 0 1\ngo depth 6");
    assert_eq!(answer.score(), Score::Mated(1));
}

#[test]
fn the_last_line_has_score_chances_and_nodes_within_one_percent() {
    let mut engine = Session::start();
    assert_eq!(engine.search("go depth 1").last().wdl, None);
    engine.send("setoption name UCI_ShowWDL value true");
    for (threads, lines) in [(1, 1), (1, 3), (3, 1)] {
        engine.send(&format!("setoption name Threads value {threads}"));
        engine.send(&format!("setoption name MultiPV value {lines}"));
        for nodes in [1, 99, 1000, 30_000] {
            let answer = engine.search(&format!("go nodes {nodes}"));
            assert!(answer.nodes() * 100 < nodes * 101, "{answer:?}");
            assert!(threads > 1 || answer.nodes() * 100 > nodes * 99, "{answer:?}");
            let wdl = answer.last().wdl.unwrap();
            assert_eq!(wdl.win + wdl.draw + wdl.loss, 1000);
            assert!(answer.score().centipawns().is_some());
        }
    }
}

#[test]
fn infinite_and_ponder_hold_the_answer_but_not_readyok() {
    let mut engine = Session::start();
    for (go, release) in [
        ("go infinite", "stop"),
        ("go infinite depth 1", "stop"),
        ("go ponder wtime 20 btime 20", "ponderhit"),
        ("go ponder depth 1", "ponderhit"),
        ("go ponder movetime 1", "stop"),
    ] {
        engine.send(go).assert_waiting();
        let answer = engine.search(release);
        assert!(answer.last().score.is_some() && Position::start().parse_uci(&answer.best).is_ok());
        assert_eq!(engine.ask("stop\nponderhit"), "");
    }
}

#[test]
fn each_go_gets_one_bestmove_however_commands_pile_up() {
    let burst = "go infinite\nisready\nstop\ngo ponder\ngo depth 2\nisready\n".repeat(200);
    let crowd = format!("go infinite\n{}", "position startpos\n".repeat(2000));
    for input in [burst, crowd, "go\nquit\ngo\n".into(), "go infinite".into(), "go ponder".into()] {
        let ran = run(&[], &input);
        let obeyed = input.split("quit").next().unwrap();
        assert_eq!((ran.status, ran.stderr.as_str()), (0, ""));
        assert_eq!(ran.stdout.matches("bestmove").count(), obeyed.matches("go").count());
        assert_eq!(ran.stdout.matches("readyok").count(), obeyed.matches("isready").count());
    }
}

#[test]
fn a_script_runs_its_searches_to_the_end() {
    assert!(run(&[], "go depth 8").stdout.contains("info depth 8 "));
    assert!(run(&["go depth 8", "quit"], "").stdout.contains("info depth 8 "));
    assert!(run(&["--classical"], "go perft 3\nquit").stdout.ends_with("\nNodes searched: 8902\n"));
    assert_eq!(run(&["analyze"], "").status, 2);
}

#[test]
fn a_subcommand_after_flags_is_a_mistake() {
    for name in ["eval", "analyse", "analyze"] {
        let ran = run(&["--classical", name, "x"], "");
        assert_eq!((ran.status, &*ran.stdout), (2, ""), "{name}");
    }
    assert!(run(&["--classical", "bench 1"], "").stdout.ends_with(" nps\n"));
    // The bad network shows that a bare `bench` got past the check, without running it.
    assert_eq!(run(&["--net", "missing.nnue", "bench"], "").status, 1);
    assert_eq!(run(&["uci", "--classical", "eval"], "").status, 0);
    assert_eq!(run(&["--classical", "position startpos", "eval"], "").status, 0);
}

#[test]
fn an_error_sets_the_status_only_for_commands_in_arguments() {
    for command in ["genfens 2 book missing.epd", "go depth deep", "position startpos moves e2e5"] {
        assert_eq!(run(&[command, "isready"], "").status, 1, "{command}");
        assert_eq!(run(&[], command).status, 0, "{command}");
    }
}

#[test]
fn clearing_makes_a_search_repeat() {
    let mut engine = Session::start();
    let first = engine.search("go depth 8").nodes();
    assert_ne!(engine.search("go depth 8").nodes(), first);
    for clear in ["ucinewgame", "setoption name Clear Hash"] {
        assert_eq!(engine.send(clear).search("go depth 8").nodes(), first);
    }
    let mut filled = |mib| {
        engine.send(&format!("setoption name Hash value {mib}\nucinewgame"));
        engine.search("go nodes 50000").last().hash_full.unwrap()
    };
    assert!(filled(1) > 4 * filled(64));
}

#[test]
fn move_overhead_is_kept_back_from_the_clock() {
    let mut engine = Session::start();
    engine.send("setoption name Move Overhead value 10000");
    assert!(engine.search("go wtime 10000 btime 10000").nodes() < 2000);
}

#[test]
fn low_skill_varies_with_its_seed_but_not_in_analysis() {
    let mut engine = Session::start();
    engine.send("setoption name Skill Level value 0");
    for (analysing, variety) in [(false, 3..=10), (true, 1..=1)] {
        engine.send(&format!("setoption name UCI_AnalyseMode value {analysing}"));
        let choose = |seed| {
            engine.send(&format!("ucinewgame\nsetoption name Skill Seed value {seed}"));
            engine.search("go depth 5").best
        };
        assert!(variety.contains(&(0..10).map(choose).collect::<HashSet<_>>().len()));
    }
}

#[test]
fn eval_speaks_for_white() {
    for turn in ["w", "b"] {
        let command = format!("position fen 4k3/pppp4/8/8/8/8/PPPP4/4K2R {turn} - - 0 1\neval");
        assert!(Session::start().ask(&command).contains("Final evaluation +"));
    }
}

#[test]
fn eval_gives_the_result_of_a_game_that_is_over() {
    let said = Session::start().ask("position startpos moves f2f3 e7e5 g2g4 d8h4\neval");
    assert!(said.ends_with("Final evaluation 0-1 (the game is over)"), "{said}");
}
