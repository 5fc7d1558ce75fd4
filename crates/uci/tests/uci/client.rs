//! The client against scripted engines, well and badly behaved, and against Stockfish.

use std::{fs, thread, time::Duration};

use kibitzer_board::{History, Position};
use kibitzer_eval::*;
use kibitzer_uci::{ClientError, OptionError, Program, Timeouts};

const OPTIONS: &str = "
    echo 'option name Hash type spin default 16 min 2 max 64'
    echo 'option name MultiPV type spin default 1 min 1 max 9'
    echo 'option name Book File type string default'
    echo 'option name UCI_Chess960 type check default false'";

/// An engine that runs `on_go` for each search, and logs its input to its first argument, if any.
fn scripted(options: &str, on_go: &str) -> Program {
    let script = format!(
        r#"echo 'Mock says: no bestmove yet'
        while read -r line; do
            echo "$line" >> "${{1:-/dev/null}}"
            case "$line" in
                uci) printf 'id name Mock\033 1\r\n'; {options}
                    echo uciok;;
                isready) echo readyok;;
                go*) {on_go};;
                quit) exit;;
            esac
        done"#
    );
    Program::new("sh").with_argument("-c").with_argument(script).with_argument("mock")
}

fn saying(lines: &[&str]) -> Program {
    scripted(OPTIONS, &format!("printf '%s\\n' '{}'", lines.join("' '")))
}

fn search(program: Program, limits: &Limits) -> Result<SearchResult, AnalyserError> {
    program.start()?.open(16)?.search(&History::default(), limits)
}

fn fault(program: Program, limits: &Limits) -> ClientError {
    match search(program, limits) {
        Err(AnalyserError::Other(error)) => *error.downcast().unwrap(),
        other => panic!("{other:?}"),
    }
}

fn summary(result: &SearchResult) -> Vec<String> {
    let moves = |line: &Line| line.pv.iter().map(|mv| format!(" {mv}")).collect::<String>();
    result.lines().map(|line| format!("{}{}", line.score, moves(line))).collect()
}

fn impatient(program: Program) -> Program {
    let short = Duration::from_millis(50);
    let mut timeouts = Timeouts::default();
    (timeouts.grace, timeouts.search) = (short, short);
    program.with_timeouts(timeouts)
}

fn chess960() -> History {
    "1r3k1r/8/8/8/8/8/8/1R3K1R w HBhb - 0 1".parse::<Position>().unwrap().into()
}

#[test]
fn sends_just_what_is_needed() {
    let log = tempfile::NamedTempFile::new().unwrap();
    let program = saying(&["info score cp 1", "bestmove b1b2"]).with_argument(log.path());
    let engine = program.with_option("book file", "my book.bin").start().unwrap();
    assert_eq!(engine.name(), "Mock\u{fffd} 1");
    let mut searcher = engine.open(1000).unwrap();
    for _ in 0..2 {
        searcher.search(&chess960(), &Limits::nodes(5).with_multipv(2)).unwrap();
    }
    drop(searcher);
    let search = "position fen 1r3k1r/8/8/8/8/8/8/1R3K1R w HBhb - 0 1\ngo nodes 5\n";
    let expected = format!(
        "uci\nsetoption name Book File value my book.bin\nisready\nsetoption name Hash value 64\n\
         ucinewgame\nisready\nsetoption name UCI_Chess960 value true\n\
         setoption name MultiPV value 2\nisready\n{search}{search}"
    );
    assert_eq!(fs::read_to_string(log.path()).unwrap().trim_end_matches("quit\n"), expected);
}

#[test]
fn options_must_be_declared_and_fit() {
    for (name, value) in [("Threads", "2"), ("Hash", "65"), ("Book File", "a\nquit")] {
        let error = saying(&[]).with_option(name, value).start().unwrap_err();
        assert!(matches!(error, ClientError::Option(_)) && error.to_string().contains(name));
    }
    let error = fault(scripted("", ":"), &Limits::depth(1).with_multipv(2));
    assert!(matches!(error, ClientError::Option(OptionError::Undeclared(_))));
    let mut searcher = scripted("", ":").start().unwrap().open(1).unwrap();
    let error = searcher.search(&chess960(), &Limits::depth(1)).unwrap_err();
    assert!(error.to_string().contains("UCI_Chess960"));
}

#[test]
fn a_hidden_option_is_sent_undeclared_and_in_order() {
    let log = tempfile::NamedTempFile::new().unwrap();
    let program = saying(&[]).with_argument(log.path()).with_hidden_option("Secret Key", "a b");
    program.with_option("Hash", "8").with_hidden_option("Reset", "").start().unwrap();
    let expected = "uci\nsetoption name Secret Key value a b\nsetoption name Hash value 8\n\
                    setoption name Reset\nisready\n";
    assert_eq!(fs::read_to_string(log.path()).unwrap().trim_end_matches("quit\n"), expected);
    for (name, value) in [("Secret", "a\nquit"), ("Hash", "65")] {
        let result = saying(&[]).with_hidden_option(name, value).start();
        assert!(matches!(result, Err(ClientError::Option(_))), "{name}");
    }
}

#[test]
fn a_bound_counts_only_if_nothing_else_backs_the_move() {
    let exact = "info depth 5 score cp 20 nodes 50 pv e2e4 e7e5 e4e5 g8f6";
    for (bound, best, line, depth) in [
        ("info depth 6 score cp 90 lowerbound nodes 80 pv e2e4", "e2e4", "+0.20 e2e4 e7e5", 5),
        ("info depth 6 score cp 90 lowerbound nodes 80 pv d2d4", "d2d4", "+0.90 d2d4", 6),
        ("info depth 6 score cp -9 upperbound nodes 80 pv e2e4", "a2a3", "+0.20 a2a3", 5),
    ] {
        let program = saying(&[exact, bound, &format!("bestmove {best}")]);
        let result = search(program, &Limits::nodes(80)).unwrap();
        assert_eq!((summary(&result), result.depth, result.nodes), (vec![line.into()], depth, 80));
        assert_eq!(
            result.best.wdl,
            Scale::CENTIPAWNS.wdl_of_score(result.score(), &Position::start())
        );
    }
}

#[test]
fn each_move_has_one_line() {
    let program = saying(&[
        "info depth 1 multipv 1 score cp 30 pv e2e4",
        "info depth 1 multipv 2 score cp 20 pv d2d4",
        "info depth 1 multipv 3 score cp 10 pv c2c4",
        "info depth 2 multipv 1 score cp 40 wdl 100 850 50 pv d2d4 d7d5",
        "info depth 2 multipv 4000000000 score cp 0 pv a2a3",
        "bestmove d2d4",
    ]);
    let result = search(program, &Limits::depth(2).with_multipv(3)).unwrap();
    assert_eq!(summary(&result), ["+0.40 d2d4 d7d5", "+0.10 c2c4"]);
    assert_eq!(result.best.wdl, Wdl { win: 100, draw: 850, loss: 50 });
}

#[test]
fn a_move_needs_a_score_unless_told_otherwise() {
    let program = saying(&["bestmove e2e4"]);
    assert!(matches!(fault(program.clone(), &Limits::depth(1)), ClientError::NoScore));
    let result = search(program.allow_missing_scores(), &Limits::depth(1)).unwrap();
    assert_eq!(summary(&result), ["0.00 e2e4"]);
}

#[test]
fn illegal_moves_are_named() {
    for text in ["e2e5", "0000", "(none)", "Nf3", ""] {
        let result = search(saying(&[&format!("bestmove {text}")]), &Limits::depth(1));
        assert!(matches!(result, Err(AnalyserError::IllegalMove(found)) if found == text));
    }
}

#[test]
fn crashes_and_floods_are_told_apart() {
    let limits = Limits::depth(1);
    let crash = fault(scripted("", "echo 'info string no net'; exit 3"), &limits);
    assert!(matches!(crash, ClientError::Exited { last_words, .. } if last_words == "no net"));
    for flood in ["yes", "yes info depth 1 score cp 0 pv e2e4", "cat /dev/zero"] {
        assert!(matches!(fault(scripted("", flood), &limits), ClientError::Flood), "{flood}");
    }
    assert!(matches!(Program::new("./no such engine").start(), Err(ClientError::Spawn { .. })));
    assert!(matches!(Program::new("true").start(), Err(ClientError::Exited { .. })));
}

#[test]
fn a_crash_is_explained_by_the_last_lines_of_both_streams() {
    let crash = "echo 'info string ERROR: no net'; echo 'info string ERROR: goodbye'
        seq 100000 >&2; printf 'cut off'; exit 1";
    let error = fault(scripted("", crash), &Limits::depth(1)).to_string();
    let start = "ERROR: no net | ERROR: goodbye | cut off | 99993 | 99994";
    assert!(error.contains(start) && error.ends_with("100000\""), "{error}");
}

#[test]
fn an_error_with_no_answer_is_reported_without_the_long_wait() {
    let mut timeouts = Timeouts::default();
    (timeouts.search, timeouts.ready) = (Duration::MAX, Duration::MAX);
    timeouts.after_error = Duration::from_millis(50);
    let complain = r"printf 'error No weights.\nSee the manual.\n'";
    let in_search = fault(scripted("", complain).with_timeouts(timeouts), &Limits::nodes(1));
    let script = format!("echo uciok; {complain}; sleep 600");
    let program = Program::new("sh").with_argument("-c").with_argument(script);
    for error in [in_search, program.with_timeouts(timeouts).start().unwrap_err()] {
        assert!(error.to_string().ends_with(r#""error No weights. | See the manual.""#), "{error}");
    }
}

#[test]
fn an_engine_may_go_on_after_an_error() {
    let mut timeouts = Timeouts::default();
    timeouts.after_error = Duration::from_millis(50);
    let complaint = r"printf 'Error: no book\ninfo depth 1 score cp 5 pv e2e4\n'";
    let program = scripted("", &format!("{complaint}; sleep 0.2; echo bestmove e2e4"));
    let result = search(program.with_timeouts(timeouts), &Limits::depth(2)).unwrap();
    assert_eq!(summary(&result), ["+0.05 e2e4"]);
    assert!(result.elapsed >= Duration::from_millis(200));

    let program = scripted("", "echo error no book; sleep 0.2; echo bestmove e2e4");
    let limits = Limits::move_time(Duration::from_secs(600));
    assert!(search(program.allow_missing_scores().with_timeouts(timeouts), &limits).is_ok());
}

#[test]
fn hangs_time_out_and_the_searcher_stays_failed() {
    let stopped = StopHandle::new();
    stopped.stop();
    let clock = Limits::clock(Clock::new(Duration::from_millis(10), Duration::ZERO));
    for limits in [Limits::nodes(1), clock, Limits::none().with_stop(&stopped)] {
        for hang in [":", "while :; do echo info string thinking; sleep 0.01; done"] {
            let mut searcher = impatient(scripted("", hang)).start().unwrap().open(1).unwrap();
            let result = searcher.search(&History::default(), &limits);
            assert!(matches!(result, Err(AnalyserError::TimedOut(_))), "{result:?}");
            assert!(searcher.reset().is_err());
        }
    }
    let mut timeouts = Timeouts::default();
    timeouts.start = Duration::from_millis(50);
    let mute = Program::new("cat").with_timeouts(timeouts).start();
    assert!(matches!(mute, Err(ClientError::TimedOut("uciok"))));
}

#[test]
fn an_engine_that_ignores_its_limit_is_stopped() {
    let overrun = "echo info depth 9 nodes 900000 score cp 5 pv e2e4";
    let obedient = format!(r#"{overrun}; read -r line; [ "$line" = stop ] && echo bestmove e2e4"#);
    let counting = "n=0; while :; do n=$((n + 1)); echo info nodes $n; sleep 0.01; done";
    for limits in [Limits::nodes(3), Limits::depth(3)] {
        assert_eq!(summary(&search(scripted("", &obedient), &limits).unwrap()), ["+0.05 e2e4"]);
        for deaf in [&format!("{overrun}; {counting}"), counting] {
            let result = search(impatient(scripted("", deaf)), &limits);
            assert!(matches!(result, Err(AnalyserError::TimedOut(_))), "{result:?}");
        }
    }
}

#[test]
fn rounded_chances_are_made_to_add_up() {
    for (said, [win, draw, loss]) in [("333 333 333", [333, 334, 333]), ("1000 0 1", [999, 0, 1])] {
        let program = saying(&[&format!("info score cp 0 wdl {said} pv e2e4"), "bestmove e2e4"]);
        assert_eq!(search(program, &Limits::depth(1)).unwrap().best.wdl, Wdl { win, draw, loss });
    }
}

#[test]
fn an_engine_that_stops_reading_cannot_block_the_client() {
    let script = "echo uciok; echo readyok; echo readyok; sleep 600";
    let engine =
        impatient(Program::new("sh").with_argument("-c").with_argument(script)).start().unwrap();
    let mut history = History::default();
    for text in ["g1f3", "g8f6", "f3g1", "f6g8"].repeat(10_000) {
        history.play(history.position().parse_uci(text).unwrap()).unwrap();
    }
    let result = engine.open(1).unwrap().search(&history, &Limits::depth(1));
    assert!(matches!(result, Err(AnalyserError::TimedOut(what)) if what.contains("read")));
}

#[cfg(target_os = "linux")]
#[test]
fn the_children_of_a_wrapper_script_end_too() {
    let program = scripted("", r#"sleep 600 & echo "info score cp $!"; echo bestmove e2e4"#);
    let pid = search(program, &Limits::depth(1)).unwrap().score().uci_centipawns().unwrap();
    let runs = || fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|s| !s.contains(") Z"));
    let ended = (0..2000).any(|_| {
        thread::sleep(Duration::from_millis(5));
        !runs()
    });
    assert!(ended, "process {pid} outlived its engine");
}

#[test]
#[ignore = "needs Stockfish in KIBITZER_STOCKFISH"]
fn drives_stockfish() {
    let engine = Program::new(std::env::var("KIBITZER_STOCKFISH").unwrap()).start().unwrap();
    assert!(engine.name().starts_with("Stockfish"));
    let mut searcher = engine.open(1).unwrap();

    let castle = chess960().position().parse_uci("f1h1").unwrap();
    let result = searcher.search(&chess960(), &Limits::depth(4).with_search_moves([castle]));
    assert_eq!(result.unwrap().best_move(), Some(castle));

    let mut history = History::default();
    for text in "e2e4 0000 f1c4 0000 d1h5 a7a6".split(' ') {
        history.play(history.position().parse_uci(text).unwrap()).unwrap();
    }
    let result = searcher.search(&history, &Limits::depth(5).with_multipv(3)).unwrap();
    assert_eq!((result.score(), result.alternatives.len()), (Score::Mating(1), 2));
    history.play(result.best_move().unwrap()).unwrap();
    assert_eq!(searcher.search(&history, &Limits::depth(5)).unwrap().score(), Score::Mated(0));

    for (handle, limits, signal) in [
        (StopHandle::new(), Limits::none(), StopHandle::stop as fn(&StopHandle)),
        (StopHandle::pondering(), Limits::depth(3), StopHandle::ponder_hit),
    ] {
        let limits = limits.with_stop(&handle);
        thread::scope(|scope| {
            let search = scope.spawn(|| searcher.search(&History::default(), &limits));
            thread::sleep(Duration::from_millis(100));
            signal(&handle);
            assert!(search.join().unwrap().unwrap().best_move().is_some());
        });
    }
}
