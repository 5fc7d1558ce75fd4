use std::path::{Path, PathBuf};

use kibitzer_eval::Classical;
use kibitzer_train::data::{Amount, Folder, Generator, Recipe, Sampling, SelfPlay};

/// A folder of so many games, a quarter of them for validation.
pub fn store(parent: &Path, name: &str, games: u64) -> PathBuf {
    let (path, mut sampling) = (parent.join(name), Sampling::default());
    sampling.validation_share = 0.25;
    let generator = Generator::new(Classical).with_sampling(sampling);
    let mut folder = Folder::open(&path, Recipe::default().with_duplicate_filter(1)).unwrap();
    let amount = Amount::new(Some(games), None);
    generator.play_into(&mut folder, &SelfPlay::default(), 0.., amount, drop).unwrap();
    path
}

pub fn edit(path: &Path, change: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = std::fs::read(path).unwrap();
    change(&mut bytes);
    std::fs::write(path, bytes).unwrap();
}

#[track_caller]
pub fn assert_says(error: impl ToString, words: &str) {
    assert!(error.to_string().contains(words), "{:?} lacks {words:?}", error.to_string());
}
