use std::collections::HashSet;
use std::fs;

use kibitzer_board::{Game, Position};
use kibitzer_data::{Amount, DataSet, Folder, Generator, Mover, Record, Sampling, SelfPlay, Split};
use kibitzer_eval::Classical;

use crate::support::{assert_says, edit, games, recipe, store};

#[test]
fn a_resumed_folder_has_the_bytes_of_an_unbroken_one() {
    let (scratch, games) = (tempfile::tempdir().unwrap(), games(16));
    let (whole, broken) =
        (store(scratch.path(), "a", &games), store(scratch.path(), "b", &games[..9]));
    edit(&broken.join("training.bin"), |bytes| bytes.extend(b"written but never committed"));

    let mut folder = Folder::open(&broken, recipe()).unwrap();
    assert_says(Folder::open(&broken, recipe()).unwrap_err(), "another run is writing it");
    assert_eq!(folder.counts().games, 9);
    games[9..].iter().for_each(|game| folder.add(game).unwrap());
    folder.commit().unwrap();
    for name in ["training.bin", "validation.bin", "manifest.json"] {
        assert!(fs::read(whole.join(name)).unwrap() == fs::read(broken.join(name)).unwrap());
    }
}

#[test]
fn no_position_is_stored_twice_in_either_set() {
    let (scratch, games) = (tempfile::tempdir().unwrap(), games(16));
    let data =
        DataSet::open([store(scratch.path(), "twice", &[&games[..], &games].concat())]).unwrap();
    let records = Split::ALL.map(|split| data.sample(split, usize::MAX).unwrap()).concat();
    let samples = games.iter().flat_map(|game| &game.samples);
    let offered = samples.map(|it| Record::new(&it.position, 0, Default::default()).snapshot());
    let offered: HashSet<_> = offered.collect();
    assert_eq!(records.len(), offered.len());
    assert_eq!(records.iter().map(Record::snapshot).collect::<HashSet<_>>(), offered);
}

#[test]
fn other_data_is_left_alone() {
    let scratch = tempfile::tempdir().unwrap();
    let path = store(scratch.path(), "data", &games(2));
    assert_says(Folder::open(scratch.path(), recipe()).unwrap_err(), "is not empty");
    let error = Folder::open(&path, recipe().with("seed", 5)).unwrap_err();
    assert_says(error, r#"made with seed "none", not "5""#);
}

#[test]
fn a_kill_during_the_first_manifest_leaves_a_folder_that_opens() {
    let scratch = tempfile::tempdir().unwrap();
    let draft = kibitzer_files::hidden_beside(&scratch.path().join("manifest.json"), "part");
    fs::write(draft, "{").unwrap();
    assert_eq!(Folder::open(scratch.path(), recipe()).unwrap().counts().games, 0);
}

#[test]
fn a_secret_that_was_stored_as_it_was_still_matches() {
    let (old, new) = (recipe().with("key", "x"), |value| recipe().with_secret("key", value));
    assert_eq!(old.difference(&new("x")), None);
    assert!(old.difference(&new("y")).is_some());
}

#[test]
fn damage_is_reported_with_its_place() {
    let (scratch, games) = (tempfile::tempdir().unwrap(), games(6));
    let error = |name, file: &str, change: fn(&mut Vec<u8>), alone| {
        let folder = store(scratch.path(), name, &games);
        edit(&folder.join(file), change);
        let data = DataSet::open([if alone { folder.join(file) } else { folder }]);
        data.and_then(|data| data.sample(Split::Training, usize::MAX)).unwrap_err()
    };
    let (records, manifest) = ("training.bin", "manifest.json");
    let score = error("score", records, |bytes| bytes[32 * 4 + 24] ^= 1, false);
    assert_says(score, "training.bin: record 5 at byte 128: the checksum is wrong");
    let king = error("king", records, |bytes| bytes[32 + 27] ^= 1, true);
    assert_says(king, "record 2 at byte 32: the kings' squares");
    assert_says(error("short", records, |bytes| bytes.truncate(64), false), "ends at byte 64");
    assert_says(error("cut", records, |bytes| bytes.truncate(70), true), "byte 70, not at 96");
    assert_says(error("json", manifest, |bytes| bytes.truncate(30), false), "at line 3");
    let later = error("later", manifest, |bytes| *bytes = br#"{"version":2}"#.to_vec(), false);
    assert_says(later, "has version 2");
}

#[test]
fn only_searched_games_depend_on_the_release() {
    let (generator, mut rules) = (Generator::new(Classical), SelfPlay::default());
    assert_eq!(generator.recipe(Some(&rules)).get("generator"), Some("0.1.0"));
    rules.mover = Mover::Search(100);
    assert_eq!(generator.recipe(Some(&rules)).get("generator"), Some(env!("CARGO_PKG_VERSION")));
}

#[test]
fn filling_ends_when_games_give_nothing() {
    let (scratch, mut nothing) = (tempfile::tempdir().unwrap(), Sampling::default());
    nothing.rate = 0.0;
    let mut folder = Folder::open(scratch.path(), recipe()).unwrap();
    let games = std::iter::repeat(Game::new(Position::start()));
    let generator = Generator::new(Classical).with_sampling(nothing);
    let filled = generator.sample_into(&mut folder, games, Amount::new(None, Some(1)), drop);
    assert_says(filled.unwrap_err(), "10000 games in a row gave no new training position");
}
