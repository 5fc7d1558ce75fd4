//! Editing the tree of a game.

use kibitzer_board::{Game, History, Variation, VariationError, VariationMut};
use proptest::{collection::vec, prelude::*};

use crate::{
    line, movetext, nested, played,
    random::{config, trees},
};

fn branch<'a>(parent: &'a mut VariationMut, index: usize, moves: &str) -> VariationMut<'a> {
    let history = History::from(line(&parent.history().positions()[index], moves));
    parent.branch(index, history.moves()).unwrap()
}

fn tree() -> Game {
    let mut game = played("e4 e5 Nf3");
    let mut main = game.edit();
    branch(&mut main, 1, "e6");
    branch(&mut branch(&mut main, 1, "c5 Nf3"), 1, "c3 d5");
    branch(&mut main, 2, "f4");
    game
}

fn edited(edit: impl FnOnce(&mut VariationMut)) -> String {
    let mut game = tree();
    edit(&mut game.edit());
    movetext(&game).trim_end_matches(" *").replace('\n', " ")
}

#[test]
fn each_edit_does_what_it_says() {
    assert_eq!(edited(|_| {}), "1. e4 e5 (1... e6) (1... c5 2. Nf3 (2. c3 d5)) 2. Nf3 (2. f4)");
    assert_eq!(
        edited(|main| main.promote(1, 1).unwrap()),
        "1. e4 c5 (1... e5 2. Nf3 (2. f4)) (1... e6) 2. Nf3 (2. c3 d5)"
    );
    assert_eq!(
        edited(|main| main.promote_descendant(&[(1, 1), (1, 0)]).unwrap()),
        "1. e4 c5 (1... e5 2. Nf3 (2. f4)) (1... e6) 2. c3 (2. Nf3) 2... d5"
    );
    assert_eq!(
        edited(|main| main.move_alternative(1, 1, 0).unwrap()),
        "1. e4 e5 (1... c5 2. Nf3 (2. c3 d5)) (1... e6) 2. Nf3 (2. f4)"
    );
    assert_eq!(
        edited(|main| drop(main.remove_alternative(1, 1).unwrap())),
        "1. e4 e5 (1... e6) 2. Nf3 (2. f4)"
    );
    assert_eq!(
        edited(|main| drop(main.alternative_mut(1, 1).unwrap().cut(1))),
        "1. e4 e5 (1... e6) (1... c5) 2. Nf3 (2. f4)"
    );
    assert_eq!(edited(|main| assert_eq!(main.cut(1).alternatives(0).len(), 2)), "1. e4");
    assert_eq!(edited(|main| main.clear_alternatives()), "1. e4 e5 2. Nf3");
}

#[test]
fn promoting_keeps_introductions_in_front_of_their_moves() {
    let mut game = played("e4 e5");
    let mut main = game.edit();
    let mut french = branch(&mut main, 1, "e6");
    french.introduction_mut().push("French".into());
    branch(&mut french, 0, "c6").introduction_mut().push("Caro".into());
    french.promote(0, 0).unwrap();
    assert_eq!(movetext(&game), "1. e4 e5 ({ Caro } 1... c6 ({ French } 1... e6)) *");
    game.edit().promote(1, 0).unwrap();
    assert_eq!(movetext(&game), "1. e4 { Caro } 1... c6 (1... e5) ({ French } 1... e6) *");
}

#[test]
fn an_edit_that_fails_changes_nothing() {
    use VariationError::*;

    let mut game = tree();
    branch(&mut game.edit(), 0, "");
    let (before, e4) = (game.clone(), game.moves()[0]);
    let mut main = game.edit();
    assert!(matches!(main.branch(0, &[e4, e4]), Err(Illegal)));
    assert!(matches!(main.branch(3, &[]), Err(NoSuchMove)));
    assert_eq!(main.promote(0, 0), Err(Empty));
    assert_eq!(main.promote(1, 2), Err(NoSuchVariation));
    assert_eq!(main.promote_descendant(&[(1, 0), (1, 0)]), Err(NoSuchVariation));
    assert_eq!(main.move_alternative(1, 0, 2), Err(NoSuchVariation));
    assert!(main.remove_alternative(1, 2).is_none() && main.cut(9).history().moves().is_empty());
    assert_eq!(game, before);
}

#[test]
fn no_edit_nests_too_deep() {
    let mut deepest = nested(Variation::MAX_DEPTH);
    let (mut root, path) = (deepest.edit(), [(0, 0); Variation::MAX_DEPTH]);
    let mut leaf = root.descendant_mut(&path).unwrap();
    assert!(matches!(leaf.branch(0, &[]), Err(VariationError::TooDeep)));
    assert_eq!(root.promote_descendant(&path), Ok(()));

    let mut game = played("Nf3 Nf6");
    let after_nf3 = game.history().positions()[1];
    let chain = (1..Variation::MAX_DEPTH).fold(line(&after_nf3, "d5"), |inner, _| {
        let mut outer = line(&after_nf3, "c5");
        outer.add_alternative(0, inner).unwrap();
        outer
    });
    let mut main = game.edit();
    main.add_alternative(1, chain).unwrap();
    branch(&mut main, 0, "e4");
    assert_eq!(main.promote(0, 0), Err(VariationError::TooDeep));
}

/// Checks that every move is legal and every variation in place, and lists what is in the tree.
fn contents(line: &Variation, out: &mut Vec<String>) {
    out.extend(line.introduction.iter().cloned());
    for (index, (before, mv, notes)) in line.iter().enumerate() {
        assert_eq!(before.play(mv), Ok(line.history().positions()[index + 1]));
        out.push(format!("{before} {mv} {:?}", notes.nags));
        out.extend(notes.comments.iter().cloned());
        for other in line.alternatives(index) {
            assert_eq!(other.history().start(), before);
            contents(other, out);
        }
    }
    out.sort();
}

proptest! {
    #![proptest_config(config(64))]

    #[test]
    fn promotions_lose_nothing(mut game in trees(), walks in vec(vec(any::<usize>(), 1..4), 4)) {
        let (mut before, mut after) = (Vec::new(), Vec::new());
        contents(&game.main_line, &mut before);
        for walk in walks {
            let mut path = Vec::new();
            for choice in walk {
                let line = game.main_line.descendant(&path).unwrap();
                let steps: Vec<_> = (0..line.iter().len())
                    .flat_map(|index| (0..line.alternatives(index).len()).map(move |which| (index, which)))
                    .filter(|&step| line.descendant(&[step]).unwrap().iter().len() > 0)
                    .collect();
                path.extend(steps.get(choice % steps.len().max(1)));
            }
            let end = *game.main_line.descendant(&path).unwrap().history().position();
            game.edit().promote_descendant(&path).unwrap();
            prop_assert_eq!(game.position(), &end);
        }
        contents(&game.main_line, &mut after);
        prop_assert_eq!(before, after);
    }
}
