//! `kibitzer board`, and judging one move.

use kibitzer::{
    Analyst, Budget, Engine, History, Move, Settings, analysis::review::Review, board::Square,
    pgn::Reader,
};
use serde_json::json;

use super::{assert_refused, clean, json_lines};
use crate::support::{Ran, outside, run};

fn board(flags: &[&str]) -> Ran {
    run(&[&["board", "--nodes", "5000"], flags].concat(), "")
}

#[test]
fn the_last_move_is_judged_and_the_threat_is_named() {
    let text = clean(board(&["e4 e5 Bc4 Nc6", "Qh5", "g8f6"]));
    assert!(text.starts_with("8  r  .  b  q  k  b [.] r\n"), "{text}");
    assert!(text.contains("\n3... Nf6??: blunder. Allows mate by Qxf7#.\nBetter: "), "{text}");
    assert!(text.contains("\nNow: #1  4. Qxf7#\n"), "{text}");

    let threat = |flags: &[&str]| {
        json_lines(&clean(board(&[&["--format", "jsonl"], flags].concat())))[0]["threat"]["text"]
            .clone()
    };
    assert_eq!(threat(&["e4 e5 Bc4 Nc6 Qh5"]), "Threatens mate by Qxf7#.");
    assert_eq!(
        threat(&["--fen", "r3k3/pp3pp1/8/3N4/8/8/PP3PP1/4K3 b - -"]),
        "Threatens Nc7+, which forks the king and the rook on a8."
    );
    // Nothing is to be won; a check cannot be passed; the game is over.
    for moves in ["e4", "e4 f5 Qh5+", "f3 e5 g4 Qh4#"] {
        assert_eq!(threat(&[moves]), json!(null), "{moves}");
    }
    assert_eq!(clean(board(&["1.", "e4 1...e5 2.Bc4 Nc6 3. Qh5?! 3... Nf6??"])), text);
    let lone_pass = board(&["e4", "--", "d4"]);
    assert!(lone_pass.status == 2 && lone_pass.stderr.contains("Z0"), "{}", lone_pass.stderr);
    assert_refused(board(&["e4", "Ke3"]), "move 2: Ke3 is not a legal move");
    assert_refused(board(&["--fen", "8/8"]), "\"8/8\"");
}

#[test]
fn the_picture_has_the_pieces_the_last_move_and_the_arrows() {
    let fen = "r5k1/5ppp/8/8/8/8/1Q6/4K2R w K -";
    let svg = clean(board(&["--format", "svg", "--flip", "--fen", fen, "O-O"]));
    assert_eq!(svg.matches("<use href=\"#piece-").count(), 8);
    assert!(svg.contains("<g id=\"piece-k\">") && !svg.contains("class="), "{svg}");
    // The king lands on g1, which Black sees at the top left.
    assert!(svg.contains(r##"<use href="#piece-k" x="100" y="0" fill="#fffdf7""##), "{svg}");
    let lit = svg.lines().filter(|line| line.contains("#f2d34c"));
    assert!(lit.map(|line| &line[6..19]).eq([r#"x="300" y="0""#, r#"x="100" y="0""#]));
    assert_eq!(svg.matches("#17803f").count(), 1);
}

#[test]
fn a_bare_board_has_only_what_is_drawn_on_it() {
    assert_eq!(clean(board(&["--bare", "e4"])).lines().count(), 9);
    let svg = clean(board(&["--bare", "--format=svg", "--draw=e2e4:red", "--draw=d5"]));
    let counts = ["#17803f", "#c42f2f", "#2f62c4", r#"cx="350" cy="350""#];
    assert_eq!(counts.map(|text| svg.matches(text).count()), [0, 1, 1, 1]);
    for wrong in ["e2e9", "é2", "e2e4:pink", ""] {
        assert_eq!(board(&["--format=svg", "--draw", wrong]).status, 2, "{wrong}");
    }
    assert_eq!(board(&["--draw=d5"]).status, 2);
}

#[test]
fn a_judged_move_knows_the_moves_before_it() {
    let analyst = Analyst::new(Engine::new(), Settings::new(Budget::PerPosition(2000))).unwrap();
    let mut game = History::new("6k1/5pp1/7p/8/8/8/5PPP/Q5K1 b - - 0 1".parse().unwrap());
    game.play_texts("Kf8 Qb1 Kg8 Qa1 Kf8 Qb1 Kg8".split(' ')).unwrap();
    let back = game.position().parse_san("Qa1").unwrap();
    let why = analyst.judge(&game, back).unwrap().explanation.unwrap();
    assert_eq!(why.text, "Ends the game in a draw by threefold repetition.");
    assert!(analyst.judge(game.position(), back).unwrap().after > kibitzer::Score::Cp(500));
    let error = analyst.judge(&game, Move::normal(Square::A1, Square::A8)).unwrap_err();
    assert!(error.to_string().contains("a1a8"), "{error}");
}

#[test]
#[ignore = "needs KIBITZER_SHARED"]
fn a_move_judged_alone_has_the_reviews_grade_or_its_neighbour() {
    let nodes = std::env::var("KIBITZER_REVIEW_NODES").map_or(10_000, |it| it.parse().unwrap());
    let analyst = Analyst::new(Engine::new(), Settings::new(Budget::PerPosition(nodes))).unwrap();
    let file =
        std::fs::File::open(outside("KIBITZER_SHARED").join("data/games/lichess-2025-05.pgn"));
    let gaps = Reader::new(file.unwrap()).map(Result::unwrap).flat_map(|game| {
        let review = Review::new(&game, &analyst.analyse(&game).unwrap());
        let mut so_far = History::new(*game.start());
        let gap = |(&mv, review): (&Move, &kibitzer::analysis::review::MoveReview)| {
            let alone = analyst.judge(&so_far, mv).unwrap();
            so_far.play(mv).unwrap();
            (alone.judgement as u8).abs_diff(review.judgement as u8)
        };
        Vec::from_iter(game.moves().iter().zip(review.moves()).map(gap))
    });
    let gaps = Vec::from_iter(gaps.take(500));
    let [same, near] = [0, 1].map(|most| gaps.iter().filter(|&&gap| gap <= most).count());
    println!("of 500 moves, {same} have the same grade, and {near} that or its neighbour");
    assert!(near >= 490, "{near}");
}
