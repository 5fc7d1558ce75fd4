//! Each format, on analyses that are written out here.

mod advice;
mod keeping;

use kibitzer_analysis::{GameAnalysis, PositionAnalysis, Settings};
use kibitzer_board::{Game, History, Position, commands};
use kibitzer_eval::{
    Line,
    Score::{self, Cp, Mated, Mating},
    Wdl,
};
use kibitzer_report::{Mismatch, Provenance, Report, Style, html};

fn played(start: &Position, moves: &str) -> History {
    let mut history = History::new(*start);
    for text in moves.split_whitespace() {
        history.play(history.position().parse_san(text).unwrap()).unwrap();
    }
    history
}

/// `lines` has the scores and moves of each position.
fn analysis(game: &Game, lines: &[&[(Score, &str)]]) -> GameAnalysis {
    let positions = game.history().positions().iter().zip(lines).map(|(position, lines)| {
        let wdl = Wdl { win: 40, draw: 950, loss: 10 };
        let mut lines = lines
            .iter()
            .map(|&(score, pv)| Line::new(score, wdl, played(position, pv).moves().to_vec()));
        PositionAnalysis::new(lines.next().unwrap(), lines.collect())
    });
    GameAnalysis::new(positions.collect(), 3000)
}

fn fools_game() -> Game {
    played(&Position::start(), "f3 e5 g4 Qh4").into()
}

fn fools_report(game: Game) -> Report {
    let lines: [&[_]; 5] = [
        &[(Cp(25), "e4 e5")],
        &[(Cp(70), "e5")],
        &[(Cp(-100), "Nc3")],
        &[(Mating(1), "Qh4")],
        &[(Mated(0), "")],
    ];
    let analysis = analysis(&game, &lines);
    Report::new(7, game, analysis).unwrap()
}

fn one_move_report(fen: &str, mv: &str, lines: &[&[(Score, &str)]]) -> Report {
    let game = Game::from(played(&fen.parse().unwrap(), mv));
    Report::new(1, game.clone(), analysis(&game, lines)).unwrap()
}

/// Without the marks.
fn movetext(game: &Game) -> String {
    let mut game = game.clone();
    commands::set(&mut game.main_line.introduction, "kibitzer", None);
    for index in 0..game.moves().len() {
        commands::set(&mut game.main_line.notes_mut(index).unwrap().comments, "kibitzer", None);
    }
    format!("{game:#}").split_once("\n\n").unwrap().1.trim().replace('\n', " ")
}

#[test]
fn the_table_is_from_whites_side_and_safe_to_print() {
    let mut game = fools_game();
    game.tags.extend([
        ("White", "A\x1b[2J"),
        ("Site", "?"),
        ("Event", "E"),
        ("Date", "1858.??.??"),
    ]);
    let expected = "\
Game 7: A\u{fffd}[2J - ?
E, 1858

Played           Score  Verdict       Best  Line
1. f3?!          -0.70  inaccuracy   +0.25  1. e4 e5
1... e5          -1.00  excellent    -0.70  1... e5
2. g4??            #-1  blunder      -1.00  2. Nc3
    Allows mate by Qh4#.
2... Qh4#         mate  excellent      #-1  2... Qh4#

       Accuracy  ACPL  Excellent  Good    ?!     ?    ??
White       29%   498          0     0     1     0     1
Black      100%     0          2     0     0     0     0

Result: 0-1 (checkmate). Nodes: 3000.

";
    let [plain, colored] = [Style::Plain, Style::Colored]
        .map(|style| fools_report(game.clone()).text(style).to_string());
    assert_eq!(plain, expected);
    assert!(colored.contains("\x1b[1;31m2. g4??"), "{colored}");
    let pieces = colored.split('\x1b').skip(1).map(|piece| piece.split_once('m').unwrap().1);
    assert_eq!(colored.split('\x1b').take(1).chain(pieces).collect::<String>(), plain);
}

#[test]
fn evals_go_ahead_of_any_others_and_the_rest_stays() {
    let mut game = fools_game();
    let comments = [
        vec!["Why?", "[%clk 0:01:00]"],
        vec!["a [%eval\n0.3,20] b [%eval 9] [%evaluation x]", "[%eval #2]"],
        vec!["} [%eval 1]"],
        vec!["[%eval #-1] [%clk 0:00:59]"],
    ];
    for (index, comments) in comments.into_iter().enumerate() {
        let notes = game.main_line.notes_mut(index).unwrap();
        notes.comments = comments.into_iter().map(String::from).collect();
    }
    let annotated = fools_report(game).annotated();
    assert_eq!(
        movetext(&annotated),
        "1. f3?! { Why? } { (0.25 → -0.70) Inaccuracy. e4 was best. } { [%eval -0.7] [%clk 0:01:00] } \
         (1. e4 e5) 1... e5 { [%eval -1.0] } { a [%eval 0.3,20] b [%eval 9] [%evaluation x] } \
         { [%eval #2] } 2. g4?? \
         { (-1.00 → Mate in 1) Checkmate is now unavoidable. Nc3 was best. } { [%eval #-1] } { ｝ [%eval 1] } \
         { Why: Allows mate by Qh4#. } (2. Nc3) 2... Qh4# { [%eval #-1] [%clk 0:00:59] } 0-1"
    );
    assert_eq!(fools_report(annotated.clone()).annotated(), annotated);
}

#[test]
fn further_lines_become_variations_once() {
    let lines: [&[_]; 2] = [
        &[(Mating(1), "Rb8"), (Mating(3), "Rb7 h6"), (Cp(500), "Kf2")],
        &[(Cp(-505), "h6"), (Cp(-510), "g6")],
    ];
    let report = one_move_report("6k1/5ppp/8/8/8/8/8/1R4K1 w - - 0 1", "Kf2", &lines);
    let annotated = report.annotated();
    let expected = "1. Kf2?? { (Mate in 1 → 5.05) Lost forced checkmate sequence. Rb8# was best. } \
        { [%eval 5.05] } { Why: Misses mate by Rb8#. } (1. Rb8#) \
        (1. Rb7 { [%eval #2] [%multipv 2] } 1... h6) *";
    assert_eq!(movetext(&annotated), expected);
    let again = Report::new(1, annotated.clone(), report.analysis().clone()).unwrap();
    assert_eq!(again.annotated(), annotated);
    assert_eq!(Report::from_json(&report.to_json()).unwrap().analysis(), report.analysis());
}

#[test]
fn a_game_without_moves_still_shows_its_score() {
    let report = one_move_report("4k3/8/8/8/8/8/4P3/4K2R b K - 12 40", "", &[&[(Cp(0), "Kd7")]]);
    assert_eq!(movetext(&report.annotated()), "{ [%eval 0.0] } *");
    assert!(report.text(Style::Plain).to_string().contains("0.00  40... Kd7"));
}

#[test]
fn json_has_the_documented_form() {
    let fen = "6k1/5ppp/8/8/8/8/8/1R4K1 w - - 99 120";
    let report = one_move_report(fen, "Rb8", &[&[(Mating(1), "Rb8")], &[(Mated(0), "")]]);
    let expected = [
        r#"{"version":2,"game":1,"tags":{"Result":"1-0","SetUp":"1","FEN":"$"},"moves":["b1b8"],"#,
        r#""san":["Rb8#"],"#,
        r#""nodes":3000,"positions":[{"ply":0,"fen":"$","score":{"mate":1},"wdl":[40,950,10],"#,
        r#""best":"b1b8","pv":["b1b8"]},{"ply":1,"fen":"1R4k1/5ppp/8/8/8/8/8/6K1 b - - 100 120","#,
        r#""score":{"mate":0},"wdl":[40,950,10],"best":null,"pv":[]}],"review":{"#,
        r#""white":{"accuracy":null,"acpl":null,"excellent":1,"good":0,"inaccuracy":0,"#,
        r#""mistake":0,"blunder":0},"black":{"accuracy":null,"acpl":null,"excellent":0,"good":0,"#,
        r#""inaccuracy":0,"mistake":0,"blunder":0},"#,
        r#""moves":[{"judgement":"excellent","accuracy":null,"loss":null}]}}"#,
    ];
    assert_eq!(report.to_json(), expected.concat().replace('$', fen));
}

#[test]
fn a_table_win_is_never_a_number_of_pawns() {
    let fen = "8/8/8/4k3/8/8/8/R3K3 w - - 0 1";
    let lines: [&[_]; 2] = [&[(Score::TableWin(0), "Ra5")], &[(Score::TableLoss(2), "Kd4")]];
    let report = one_move_report(fen, "Ra5", &lines);
    let (json, csv) = (report.to_json(), report.to_csv());
    assert!(json.contains(r#"{"table":1}"#) && json.contains(r#"{"table":-3}"#), "{json}");
    assert!(csv.contains(",,,,,Ra5+,") && csv.trim_end().ends_with(",2,win,win"), "{csv}");
    assert!(report.text(Style::Plain).to_string().contains("table win"));

    let first_version = json
        .replace(r#""version":2"#, r#""version":1"#)
        .replace(r#""table":1"#, r#""cp":20000"#)
        .replace(r#""table":-3"#, r#""cp":-19998"#);
    assert_eq!(Report::from_json(&first_version).unwrap().to_json(), json);
}

#[test]
fn options_that_version_1_stored_are_not_shown() {
    let provenance = Provenance::new("Other", Settings::default());
    let lines: [&[_]; 2] = [&[(Cp(0), "Ra5")], &[(Cp(0), "Kd4")]];
    let report = one_move_report("8/8/8/4k3/8/8/8/R3K3 w - - 0 1", "Ra5", &lines);
    let json = report.with_provenance(provenance.clone()).to_json();
    let old = json.replace(r#""version":2"#, r#""version":1"#);
    let old = old.replace(r#""Other""#, r#""Other","options":"Hash=4, Password=open, sesame""#);
    let given = [("Hash", "4"), ("Password", "open, sesame")].map(|(a, b)| (a.into(), b.into()));
    let report = Report::from_json(&old).unwrap();
    assert_eq!(report.provenance(), Some(&provenance.with_options(&given, &[])));
    assert!(!report.to_pgn().contains("sesame"));
}

#[test]
fn serde_has_the_scores_of_reports_and_reads_what_it_stored() {
    for (score, written, stored) in [
        (Cp(-25), r#"{"cp":-25}"#, r#"{"cp":-25}"#),
        (Mating(1), r#"{"mate":1}"#, r#"{"mating":1}"#),
        (Mated(2), r#"{"mate":-2}"#, r#"{"mated":2}"#),
        (Mated(0), r#"{"mate":0}"#, r#"{"mated":0}"#),
        (Mating(0), r#"{"mating":0}"#, r#"{"mating":0}"#),
        (Score::TableWin(3), r#"{"table":4}"#, r#"{"cp":19997}"#),
    ] {
        assert_eq!(serde_json::to_string(&score).unwrap(), written);
        for text in [written, stored] {
            assert_eq!(serde_json::from_str::<Score>(text).unwrap(), score);
        }
    }
}

#[test]
fn castling_and_null_moves_read_back_in_both_variants() {
    for (rights, mv, uci) in [("K", "O-O", "e1g1"), ("H", "O-O", "e1h1"), ("K", "--", "0000")] {
        let fen = format!("4k3/8/8/8/8/8/8/4K2R w {rights} - 0 1");
        let report = one_move_report(&fen, mv, &[&[(Cp(9), "O-O")], &[(Mated(9), "Kd7")]]);
        let json = report.to_json();
        assert!(json.contains(&format!(r#""moves":["{uci}"]"#)), "{json}");
        let read = Report::from_json(&json).unwrap();
        assert_eq!((read.game().history(), read.to_json()), (report.game().history(), json));
    }
}

#[test]
fn damaged_json_is_refused_with_the_reason() {
    let json = fools_report(fools_game()).to_json();
    for (old, new, reason) in [
        (r#""version":2"#, r#""version":3"#, "version 3"),
        (r#""nodes""#, r#""knots""#, "missing field `nodes`"),
        (r#","d8h4"],"san""#, r#"],"san""#, "4 positions"),
        ("g2g4", "g2g5", r#""moves" is wrong at ply 2"#),
        ("g2g4", "g2g3", r#""fen" is wrong at ply 3"#),
        (r#""ply":1"#, r#""ply":2"#, r#""ply" is wrong at ply 1"#),
        (r#"["b1c3"]"#, r#"["b1b3"]"#, r#""pv" is wrong at ply 2"#),
        (r#""best":"b1c3""#, r#""best":null"#, r#""best" is wrong at ply 2"#),
        ("950", "951", r#""wdl" is wrong at ply 0"#),
    ] {
        let message = Report::from_json(&json.replace(old, new)).unwrap_err().to_string();
        assert!(message.contains(reason), "{message}");
    }
    assert!((0..json.len()).all(|end| Report::from_json(&json[..end]).is_err()));
}

#[test]
fn the_analysis_of_another_game_is_refused() {
    let analysis = fools_report(fools_game()).analysis().clone();
    let report = |moves| Report::new(1, played(&Position::start(), moves).into(), analysis.clone());
    assert_eq!(report("f3"), Err(Mismatch::Length { game: 2, analysis: 5 }));
    assert_eq!(report("f3 d5 g4 e5"), Err(Mismatch::Line { ply: 3 }));
}

#[test]
fn json_escapes_every_control_code() {
    let (mut game, name) = (fools_game(), "\u{9b}2J\x7f\x1b");
    game.tags.set("White", name);
    let json = fools_report(game).to_json();
    assert!(!json.contains(char::is_control), "{json:?}");
    assert_eq!(Report::from_json(&json).unwrap().game().tags.get("White"), Some(name));
}

#[test]
fn no_text_of_a_game_can_leave_its_block_in_the_page() {
    let (mut game, text) = (fools_game(), "</script><!--<script>\u{1b}");
    game.tags.extend([("White", text), (text, text)]);
    game.main_line.notes_mut(0).unwrap().comments.push(text.into());
    let block = html::game(&fools_report(game));
    // White's name is there once more as the player's key.
    assert_eq!((block.matches('<').count(), block.matches("u003c/script>").count()), (4, 5));
    assert!(block.lines().count() == 2 && !block.replace('\n', "").contains(char::is_control));
    assert!(!html::start().contains("\nimport "));
}
