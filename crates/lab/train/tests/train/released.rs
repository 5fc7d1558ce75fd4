//! The deprecated names in `data`.

#![allow(deprecated)]

use kibitzer_train::data::Harvest::{Evaluated, Played};
use kibitzer_train::data::{Drought, Generator, Mover, SampledGame, Sampling, SelfPlay, Stop};
use kibitzer_train::eval::Classical;

#[test]
fn the_former_names_mean_what_they_did() {
    let SelfPlay { mover, harvest, .. } = SelfPlay::default();
    assert_eq!((mover, harvest), (Mover::Glance(5), Evaluated));
    let game = |mover| {
        let (mut rules, mut found) = (SelfPlay::default(), None);
        (rules.mover, rules.harvest) = (mover, Played);
        let generator = Generator::new(Classical).with_sampling(Sampling::default());
        let sink = |game: SampledGame| {
            found = Some(game);
            Err(Stop::Enough)
        };
        assert!(matches!(generator.play(&rules, 0.., sink), Err(Stop::Enough)));
        (found.unwrap(), generator.recipe(Some(&rules)))
    };
    assert_eq!(game(Mover::Glance(3)), game(Mover::OnePly(3)));

    let mut drought = Drought::default();
    assert!(matches!((0..10_000).try_for_each(|_| drought.note(false)), Err(Stop::Barren)));
    assert_eq!(Stop::Barren.to_string(), Stop::NoNewPositions.to_string());
    assert_eq!(kibitzer_train::spearman(&[1.0, 2.0], &[3.0, 4.0]), Some(1.0));
}
