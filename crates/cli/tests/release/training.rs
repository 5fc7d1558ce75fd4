//! Training data, a checkpoint and a `KZ` network.

use std::fs;

use kibitzer::{
    Network, Position,
    eval::Evaluator,
    nnue::{Backend, Loader},
    train::data::{DataSet, Folder, GameResult, Recipe, Split},
};

use crate::support::{Copies, json, path, stored, stored_bytes};

#[test]
fn data_gives_every_record_and_count() {
    let copies = Copies::new();
    let data = DataSet::open([copies.path("more-data")]).unwrap();
    for (split, name) in [(Split::Training, "training"), (Split::Validation, "validation")] {
        let bytes = stored_bytes(&format!("more-data/{name}.bin"));
        let records = data.sample(split, usize::MAX).unwrap();
        assert!(!records.is_empty() && records.len() * 32 == bytes.len());
        for (record, bytes) in records.iter().zip(bytes.as_chunks::<32>().0) {
            assert_eq!(&record.to_bytes(), bytes);
            assert_eq!(record.centipawns(), i16::from_le_bytes([bytes[24], bytes[25]]));
            let results = [GameResult::Loss, GameResult::Draw, GameResult::Win];
            assert_eq!(record.result(), results[usize::from(bytes[26])]);
        }
    }

    let manifest = json(&stored("more-data/manifest.json"));
    let settings = manifest["recipe"].as_object().unwrap().iter();
    let recipe = settings.fold(Recipe::default(), |recipe, (name, value)| {
        recipe.with(name, value.as_str().unwrap())
    });
    let counts = Folder::open(copies.path("more-data"), recipe).unwrap().counts();
    assert_eq!(
        [counts.games, counts.training, counts.validation, counts.duplicates].map(Some),
        ["games", "training", "validation", "duplicates"]
            .map(|name| manifest["counts"][name].as_u64())
    );
}

#[test]
fn data_grows_as_it_did() {
    let copies = Copies::new();
    copies.run(
        "data -o data --games 9 --rate 0.02 --validation 0.4 --classical --duplicate-filter 1 --resume",
    );
    for name in ["training.bin", "validation.bin"] {
        let today = fs::read(copies.path("data").join(name)).unwrap();
        assert!(today == stored_bytes(&format!("more-data/{name}")), "{name}");
    }
}

/// The checkpoint is from the middle of the run, so the end depends on all that it holds.
#[test]
fn a_checkpoint_resumes_to_the_same_network() {
    let copies = Copies::new();
    let checkpoint = stored_bytes("stopped.nnue.checkpoint.zst");
    fs::write(copies.path("stopped.nnue.checkpoint"), checkpoint).unwrap();
    let losses = copies.run(
        "train data --width 32 --positions 2020 --batch 2 --result-weight 0.25 --seed 5 \
         -o stopped.nnue --resume -j1",
    );
    assert_eq!(losses, stored("training.txt"));
    assert!(fs::read(copies.path("stopped.nnue")).unwrap() == stored_bytes("network.nnue.zst"));
}

#[test]
fn a_network_gives_the_same_values_and_is_written_back() {
    let bytes = stored_bytes("network.nnue.zst");
    let network = Network::from_bytes(&bytes).unwrap();
    assert_eq!(network.layout().to_string(), "KZ-32");
    assert_eq!(network.description(), b"Trained by Kibitzer on 2020 positions");
    let scale = network.calibration().unwrap();
    assert_eq!(
        (scale.units_per_pawn(), scale.midpoints(), scale.spreads()),
        (360, [360; 3], [90; 3])
    );
    let mut written = Vec::new();
    network.export().write(&mut written).unwrap();
    assert!(written == bytes);

    let positions = fs::read_to_string(path("inputs/positions.epd")).unwrap();
    for backend in Backend::available() {
        let network = Loader::new().with_backend(backend).from_bytes(&bytes).unwrap();
        let value = |fen: &str| network.evaluator().centipawns(&fen.parse::<Position>().unwrap());
        let values: String = positions.lines().map(|fen| format!("{}\n", value(fen))).collect();
        assert_eq!(values, stored("values.txt"), "{backend}");
    }
}
