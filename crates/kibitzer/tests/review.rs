//! The front door: every game is reviewed or reported.
#![cfg(feature = "review")]

use kibitzer::{
    Analyser, Analyst, Budget, Engine, Format, Game, History, Limits, Position, Problem, Report,
    SearchResult, Searcher, Settings, StopHandle,
    eval::AnalyserError,
    pgn::{Options, Reader},
    review, review_with,
};

const FOOLS_MATE: &str = "[White \"Réti\"]\n\n1. f3 e5 2. g4 { mine } Qh4# 0-1\n\n";

fn quick<'a>(engine: impl Analyser + 'a) -> Analyst<'a> {
    Analyst::new(engine, Settings::new(Budget::PerPosition(500))).unwrap()
}

fn numbers(reports: &[Report]) -> Vec<u64> {
    reports.iter().map(Report::number).collect()
}

#[test]
fn text_bytes_and_games_give_the_same_review() {
    let analyst = quick(Engine::new());
    let reports = review_with(&analyst, FOOLS_MATE).unwrap();
    let game: &Game = reports[0].game();
    let latin1: Vec<u8> = FOOLS_MATE.chars().map(|letter| letter as u8).collect();
    let german = FOOLS_MATE.replace("Qh4", "Dh4");
    let options = Options::default().with_language("de".parse().unwrap());

    assert_eq!(review_with(&analyst, game).unwrap(), reports);
    assert_eq!(review_with(&analyst, latin1).unwrap(), reports);
    let reader = Reader::with_options(german.as_bytes(), options);
    assert_eq!(review_with(&analyst, reader).unwrap(), reports);
}

#[test]
fn every_format_shows_the_blunder() {
    let reports = review(FOOLS_MATE).unwrap();
    for (name, shown) in [
        ("text", "2. g4??"),
        ("pgn", "2. g4??"),
        ("html", "\"blunder\""),
        ("jsonl", "\"judgement\":\"blunder\""),
        ("csv", ",blunder,"),
    ] {
        let written = name.parse::<Format>().unwrap().present(&reports);
        assert!(written.contains(shown) && written.contains("Réti"), "{name}");
    }
}

#[test]
fn annotated_pgn_keeps_the_text_that_is_in_no_game() {
    let bad = "[Variant \"Atomic\"]\n\n1. e4 *\n\n";
    let pgn = format!("{bad}{FOOLS_MATE}{bad}% the end\n");
    let error = review_with(&quick(Engine::new()), pgn).unwrap_err();
    let written = "pgn".parse::<Format>().unwrap().present(&error.reports);
    assert!(written.starts_with(bad) && written.trim_end().ends_with("% the end"), "{written}");
    assert_eq!(written.matches(bad).count(), 2);
}

#[test]
fn a_bad_game_is_reported_and_the_others_are_kept() {
    let pgn = format!("{FOOLS_MATE}[Variant \"Atomic\"]\n\n1. e4 *\n\n{FOOLS_MATE}");
    let error = review_with(&quick(Engine::new()), pgn).unwrap_err();
    assert_eq!(numbers(&error.reports), [1, 3]);
    assert!(matches!(error.problems[..], [Problem::Pgn(_)]));
    assert!(format!("{error:?}").starts_with("line 5: game 2: "), "{error:?}");
}

#[test]
fn a_slip_is_never_passed_over() {
    let analyst = quick(Engine::new());
    for pgn in ["1. e4 e5 2. Ke3 Nc6 *", "1. e4 e5 (1... Ke3) 2. Nf3 *"] {
        let error = review_with(&analyst, pgn).unwrap_err();
        assert!(error.to_string().contains("\"Ke3\""), "{error}");
    }
}

#[test]
fn input_without_games_is_an_error() {
    let analyst = quick(Engine::new());
    for text in ["", "\n", "games.pgn"] {
        let error = review_with(&analyst, text).unwrap_err();
        assert!(error.reports.is_empty() && error.problems.len() == 1, "{text:?}: {error}");
    }
}

#[test]
fn a_stop_counts_the_games_that_it_leaves() {
    let stop = StopHandle::new();
    stop.stop();
    let analyst = quick(Engine::new()).with_stop(&stop);
    let error = review_with(&analyst, FOOLS_MATE.repeat(3)).unwrap_err();
    assert!(matches!(error.problems[..], [Problem::Stopped { unfinished: 3 }]), "{error}");
}

/// An engine that fails in any game that starts with 1. d4.
struct Frail(Engine);

impl Analyser for Frail {
    fn name(&self) -> String {
        "Frail".into()
    }

    fn open(&self, _: usize) -> Result<Box<dyn Searcher>, AnalyserError> {
        Ok(Box::new(Self(Engine::new())))
    }
}

impl Searcher for Frail {
    fn reset(&mut self) -> Result<(), AnalyserError> {
        self.0.clear();
        Ok(())
    }

    fn search(&mut self, game: &History, limits: &Limits) -> Result<SearchResult, AnalyserError> {
        if game.moves().first() == game.start().parse_san("d4").ok().as_ref() {
            return Err(AnalyserError::other("it crashed"));
        }
        Ok(self.0.search(game, limits))
    }
}

#[test]
fn an_engine_that_fails_costs_one_game() {
    let pgn = format!("1. d4 d5 *\n\n{FOOLS_MATE}");
    let error = review_with(&quick(Frail(Engine::new())), pgn).unwrap_err();
    assert_eq!(numbers(&error.reports), [2]);
    let message = error.to_string();
    assert!(message.starts_with("game 1 ") && message.ends_with(": it crashed"), "{message}");
}

#[test]
fn a_review_ignores_the_engines_rating() {
    let mut weak = Engine::new();
    weak.set_rating(kibitzer::Rating::MIN);
    let [weak, full] = [weak, Engine::new()].map(|it| review_with(&quick(it), FOOLS_MATE).unwrap());
    assert_eq!(Format::Html.present(&weak), Format::Html.present(&full));
}

#[test]
fn a_search_and_a_review_share_a_scale_that_raw_scores_leave_out() {
    let queen_up: Position =
        "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1".parse().unwrap();
    let mut limits = Limits::nodes(500);
    let shown = Engine::new().search(queen_up, &limits);
    limits.is_raw = true;
    let raw = Engine::new().search(queen_up, &limits);
    let curve = Engine::new().evaluation().curve().unwrap();
    assert_eq!(
        (curve.apply(raw.score(), &queen_up), &raw.best.pv),
        (shown.score(), &shown.best.pv)
    );

    let reviewed =
        quick(Engine::new()).analyse(&History::new(queen_up)).unwrap().positions[0].score();
    let [reviewed, shown, raw] =
        [reviewed, shown.score(), raw.score()].map(|score| score.clamped(2000));
    assert!(reviewed.abs_diff(shown) < 80 && raw > shown + 200, "{reviewed} {shown} {raw}");
}
