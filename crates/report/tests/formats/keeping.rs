//! Whatever a game's notes are, annotating keeps them, and annotating again piles nothing up.

use kibitzer_analysis::{GameAnalysis, PositionAnalysis, Settings};
use kibitzer_board::{Game, Move, Nag, Position, Variation};
use kibitzer_eval::{Line, Random, Score, Wdl};
use kibitzer_pgn::Reader;
use kibitzer_report::{Provenance, Report};
use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};

/// Most are what we write ourselves, or parts of it.
const WORDS: [&str; 16] = [
    "Why: Allows mate by Qh4#.",
    "Why: Misses the threat.",
    "Why:",
    "(0.00 → -3.00) Blunder. a3 was best.",
    "[%eval 0.0]",
    "[%eval 3.00]",
    "[%eval 0.31,42]",
    "[%eval",
    "[%clk 0:01:00]",
    "[%multipv 2]",
    "[%line 1 0.0 1. a3]",
    "]",
    "é  (",
    "a\nb",
    "; $2 1-0",
    "",
];

fn pick<T: Copy>(random: &mut Random, items: &[T]) -> T {
    items[random.below(items.len())]
}

fn comments(random: &mut Random) -> Vec<String> {
    let comment =
        |random: &mut Random| [(); 2].map(|()| pick(random, &WORDS)).join(" ").trim().into();
    (0..pick(random, &[0, 0, 1, 2])).map(|_| comment(random)).collect()
}

/// One of so few that the user and the analysis often choose the same.
fn some_move(random: &mut Random, position: &Position) -> Option<Move> {
    let moves = position.legal_moves();
    moves.get(random.below(3).min(moves.len().checked_sub(1)?)).copied()
}

fn line(random: &mut Random, start: Position, depth: usize) -> Variation {
    let mut line = Variation::new(start);
    line.introduction = comments(random);
    for index in 0..random.below(10 >> depth) {
        let before = *line.history().position();
        let Some(mv) = some_move(random, &before) else { break };
        let notes = line.play(mv).unwrap();
        notes.comments = comments(random);
        notes.nags =
            (0..random.below(3)).map(|_| Nag(pick(random, &[1, 2, 4, 6, 14, 146]))).collect();
        for _ in 0..random.below(3 - depth) {
            line.add_alternative(index, self::line(random, before, depth + 1)).unwrap();
        }
    }
    line
}

/// A report with any scores and lines, and the text that is written for it.
fn annotate(game: Game, seed: u64) -> (Report, String) {
    let random = &mut Random::new(seed);
    let positions = game.history().positions().iter().map(|position| {
        let [best, second] = [(); 2].map(|()| {
            let score =
                pick(random, &[Score::Cp(0), Score::Cp(-90), Score::Cp(300), Score::Mating(2)]);
            let pv = Vec::from_iter(some_move(random, position));
            Line::new(score, Wdl { win: 0, draw: 1000, loss: 0 }, pv)
        });
        PositionAnalysis::new(best, Vec::from_iter(seed.is_multiple_of(2).then_some(second)))
    });
    let analysis = GameAnalysis::new(positions.collect(), 1);
    let provenance = Provenance::new("An engine", Settings::default());
    let report = Report::new(1, game, analysis).unwrap().with_provenance(provenance);
    let text = report.to_pgn();
    (report, text)
}

fn read(text: &str) -> Game {
    Reader::new(text.as_bytes()).next().unwrap().unwrap()
}

/// Whether all of `own` is there, in order, judged without the marks.
fn holds(annotated: &Variation, own: &Variation) -> bool {
    let has_texts = |all: &[String], own: &[String]| {
        let mut all = all.iter();
        own.iter().all(|text| all.any(|other| other.contains(text)))
    };
    let has_move = |index| {
        let [all, mine] = [annotated, own].map(|line| line.notes(index).unwrap());
        let glyphs = |nags: &[Nag]| nags.iter().filter(|nag| nag.suffix().is_some()).count();
        has_texts(&all.comments, &mine.comments)
            && all.nags.ends_with(&mine.nags)
            && glyphs(&all.nags) <= glyphs(&mine.nags).max(1)
            && own
                .alternatives(index)
                .iter()
                .all(|line| annotated.alternatives(index).contains(line))
    };
    has_texts(&annotated.introduction, &own.introduction)
        && (0..own.history().moves().len()).all(has_move)
}

proptest! {
    #![proptest_config(Config {
        cases: 500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn annotating_once_or_twice_keeps_every_character(seed: u64, first: u64, second: u64) {
        let random = &mut Random::new(seed);
        let mut game = Game { main_line: line(random, Position::start(), 0), ..Game::default() };
        game.preface.extend(comments(random).iter().map(|text| format!("{{ {text} }}")));
        game.preface.extend((0..random.below(3)).map(|_| pick(random, &["% a", "; b }"]).into()));
        game.tags.set("Event", pick(random, &WORDS[..13]));

        let (report, once) = annotate(game.clone(), first);
        let (again, twice) = annotate(read(&once), second);
        for written in [read(&once), read(&twice)] {
            prop_assert!(holds(&written.main_line, &game.main_line), "{game}{written}");
            prop_assert_eq!(&written.preface, &game.preface);
            prop_assert_eq!(written.tags.get("Event"), game.tags.get("Event"));
        }
        prop_assert_eq!(&again.game().main_line, &game.main_line);
        prop_assert_eq!(twice, annotate(game, second).1);
        prop_assert_eq!(Report::from_json(&report.to_json()).unwrap().to_pgn(), once);
    }
}
