//! An earlier analysis gives way to a new one, and a person's notes do not.

use kibitzer_board::{Game, Nag, Position, Variation};
use kibitzer_eval::Score::Cp;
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
    assert!(text.starts_with("1. f3?! $2 $17 { Mistake. e4 was best. } { (0.25 → "), "{text}");
    assert!(text.contains("(1. e4 e5) (1. e4 c5)"), "{text}");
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
         2. g4 { Oh (no). [%eval 0.0] Really. } 2... Qh4# { [%eval 0.0] } 0-1"
    );
}
