//! An earlier analysis gives way to a new one, and a person's notes do not.

use kibitzer_board::{Game, Nag, Position, Variation};
use kibitzer_eval::Score::Cp;
use kibitzer_pgn::Reader;
use kibitzer_report::Report;

use crate::{analysis, fools_game, fools_report, movetext, played};

/// An analysis that finds no fault.
fn mild(game: Game) -> Game {
    let level = ["f3", "e5", "g4", "Qh4", ""].map(|pv| [(Cp(0), pv)]);
    let analysis = analysis(&game, &level.each_ref().map(|lines| &lines[..]));
    Report::new(1, game, analysis).unwrap().annotated()
}

#[test]
fn a_persons_notes_outlast_the_advice_that_was_put_among_them() {
    let mut game = fools_game();
    game.tags.extend([("Annotator", "A. Person"), ("KibitzerName", "Another")]);
    let notes = game.main_line.notes_mut(0).unwrap();
    notes.nags = vec![Nag::MISTAKE, Nag(17)];
    notes.comments.push("Mistake. e4 was best.".into());
    let own = Variation::from(played(&Position::start(), "e4 c5"));
    game.main_line.add_alternative(0, own).unwrap();

    let harsh = fools_report(game.clone()).annotated();
    let text = movetext(&harsh);
    assert!(text.starts_with("1. f3? $17 { Mistake. e4 was best. } { (0.25 → "), "{text}");
    assert!(text.contains("} (1. e4 c5) 1... e5"), "{text}");
    assert_eq!(fools_report(harsh.clone()).annotated(), harsh);
    let after = mild(harsh);
    assert_eq!(after, mild(game));
    assert_eq!(
        ["Annotator", "KibitzerName"].map(|name| after.tags.get(name).unwrap()),
        ["A. Person", "Another"]
    );
}

#[test]
fn advice_is_found_after_another_program_has_rewritten_it() {
    let mut game = fools_report(fools_game()).annotated();
    let comments = &mut game.main_line.notes_mut(2).unwrap().comments;
    *comments = vec![format!("Oh (no). {} Really.", comments.join(" ").replace(' ', "\n"))];
    let mut line = game.main_line.take_alternatives(0).remove(0);
    line.notes_mut(1).unwrap().comments.push("mine now".into());
    game.main_line.add_alternative(0, line).unwrap();
    assert_eq!(
        movetext(&mild(game)),
        "1. f3 { [%eval 0.0] } (1. e4 e5 { mine now }) 1... e5 { [%eval 0.0] } \
         2. g4 { Oh (no). Really. } { [%eval 0.0] } 2... Qh4# { [%eval 0.0] } 0-1"
    );
}

fn read(pgn: &str) -> Game {
    Reader::new(pgn.as_bytes()).next().unwrap().unwrap()
}

#[test]
fn what_only_looks_like_ours_is_kept() {
    let game = read(
        "1. f3?! { (0.25 → -0.70) Inaccuracy. e4 was best. } { [%eval -0.7] } (1. e4 e5) e5 \
         2. g4?? { Why: Allows mate by Qh4#. } { Why: Misses it, as he was tired. } Qh4# 0-1",
    );
    let harsh = fools_report(game.clone());
    assert_eq!(harsh.game(), &game);
    let text = harsh.to_pgn();
    assert_eq!([text.matches("e4").count(), text.matches("Allows").count()], [2, 1], "{text}");
    assert!(text.contains("1... e5 { [%eval -1.0] [%kibitzer -1.0] }"), "{text}");
    assert_eq!(fools_report(read(&text)).game().main_line, game.main_line);
}

#[test]
fn the_first_formats_additions_are_known_without_marks() {
    let released = "1. f3?! $17 { (0.25 → -0.70) Inaccuracy. e4 was best. } { [%eval -0.7] [%clk 0:01:00] } \
        (1. e4 e5) (1. d4) (1. c4 { [%eval 0.1] [%multipv 2] } e5) e5 { [%eval 0.31,42] } \
        2. g4?? { Why: Misses the threat, as he was tired. Talk. } \
        { (-1.00 → Mate in 1) Checkmate is now unavoidable. Nc3 was best. } { [%eval #-1] } \
        { Why: Allows mate by Qh4#. } (2. Nc3) Qh4# 0-1";
    let own = "1. f3 $17 { [%clk 0:01:00] } (1. d4) 1... e5 { [%eval 0.31,42] } \
        2. g4 { Why: Misses the threat, as he was tired. Talk. } 2... Qh4# 0-1";
    for tag in ["[KibitzerFormat \"1\"]", "[KibitzerWhite \"accuracy=29 acpl=498\"]"] {
        assert_eq!(movetext(fools_report(read(&format!("{tag} {released}"))).game()), own);
    }
    assert_eq!(fools_report(read(released)).game(), &read(released));
}
