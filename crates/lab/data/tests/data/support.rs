use std::path::{Path, PathBuf};

use kibitzer_data::{DataError, Folder, Generator, Recipe, SampledGame, Sampling, SelfPlay};
use kibitzer_eval::Classical;

pub fn sampling() -> Sampling {
    let mut sampling = Sampling::default();
    sampling.validation_share = 0.25;
    sampling
}

pub fn play(generator: &Generator, rules: &SelfPlay, games: u64) -> Vec<SampledGame> {
    let mut all = Vec::new();
    let sink = |game| {
        all.push(game);
        Ok::<_, DataError>(())
    };
    generator.play(rules, 0..games, sink).unwrap();
    all
}

pub fn games(count: u64) -> Vec<SampledGame> {
    play(&Generator::new(Classical).with_sampling(sampling()), &SelfPlay::default(), count)
}

pub fn recipe() -> Recipe {
    Recipe::default().with_duplicate_filter(1)
}

pub fn store(parent: &Path, name: &str, games: &[SampledGame]) -> PathBuf {
    let path = parent.join(name);
    let mut folder = Folder::open(&path, recipe()).unwrap();
    games.iter().for_each(|game| folder.add(game).unwrap());
    folder.commit().unwrap();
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
