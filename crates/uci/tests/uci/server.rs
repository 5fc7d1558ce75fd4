//! The server with an engine of the test's own.

use std::io::{self, ErrorKind};

use kibitzer_board::History;
use kibitzer_eval::{Limits, Line, Score, SearchResult, Wdl};
use kibitzer_uci::{Engine, EngineError, OptionSpec, Reporter, serve};

/// Moves its knights to and fro, far past a threefold repetition. It refuses to look for mates, and
/// in a search by depth reports until it is stopped.
struct Shuffler;

impl Engine for Shuffler {
    fn name(&self) -> String {
        "Shuffler\nuciok".into()
    }

    fn author(&self) -> String {
        "a test".into()
    }

    fn options(&self) -> Vec<OptionSpec> {
        vec![OptionSpec::check("UCI_ShowWDL", true)]
    }

    fn search(
        &mut self,
        history: &History,
        limits: &Limits,
        reporter: &mut Reporter<'_>,
    ) -> Result<SearchResult, EngineError> {
        if limits.mate.is_some() {
            return Err("no mates".into());
        }
        let mut game = history.clone();
        for text in ["g1f3", "g8f6", "f3g1", "f6g8"].repeat(5) {
            game.play(game.position().parse_uci(text)?)?;
        }
        let pv = game.moves()[history.moves().len()..].to_vec();
        let result = SearchResult::new(Line::new(Score::DRAW, Wdl::DRAW, pv));
        while limits.depth.is_some() && !limits.stop.as_ref().unwrap().is_stopped() {
            reporter.progress(&result);
        }
        Ok(result)
    }
}

fn output(input: &'static str) -> String {
    let (reader, writer) = io::pipe().unwrap();
    serve(&mut Shuffler, input.as_bytes(), writer).unwrap();
    io::read_to_string(reader).unwrap()
}

#[test]
fn names_stay_on_their_lines() {
    assert!(output("uci").starts_with("id name Shuffler\u{fffd}uciok\nid author a test\noption "));
}

#[test]
fn lines_end_at_a_repetition_and_follow_declared_defaults() {
    let output = output("position startpos moves b1c3 b8c6 c3b1 c6b8\ngo nodes 1");
    assert!(output.contains(" wdl 0 1000 0 "), "{output}");
    assert!(output.ends_with(" pv g1f3 g8f6 f3g1 f6g8\nbestmove g1f3 ponder g8f6\n"), "{output}");
}

#[test]
fn a_failed_search_is_still_answered() {
    assert_eq!(output("go mate 1"), "info string error: no mates\nbestmove (none)\n");
}

#[test]
fn a_closed_output_ends_the_search_and_the_session() {
    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    let error = serve(&mut Shuffler, "go depth 9".as_bytes(), writer).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::BrokenPipe);
}
