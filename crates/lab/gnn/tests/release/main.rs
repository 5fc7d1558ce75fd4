//! What the release accepted is still accepted, and what it stored still opens whole.
//!
//! `write-fixtures` in `crates/cli/tests/release` made the folder `stored`.

#[path = "../../../../cli/tests/release/interface.rs"]
mod interface;

use std::{
    fs,
    path::{Path, PathBuf},
};

use kibitzer_board::Epd;
use kibitzer_gnn::{
    Device, GraphEvaluator, Scaling, Weights,
    data::{DataSet, Format},
    training::{Settings, Trainer},
};

const PROGRAM: &str = env!("CARGO_BIN_EXE_kibitzer-gnn");

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/release/stored").join(name)
}

fn text(name: &str) -> String {
    fs::read_to_string(path(name)).unwrap()
}

/// The model's output for each training position.
fn outputs(weights: &Weights) -> Vec<f32> {
    let (model, data) = (GraphEvaluator::new(weights), DataSet::open([path("epd")]).unwrap());
    data.training().iter().map(|sample| model.run(&sample.position).output()).collect()
}

fn released_outputs() -> Vec<f32> {
    text("outputs.txt").lines().map(|line| line.parse().unwrap()).collect()
}

#[test]
fn every_flag_is_accepted() {
    interface::check_flags(PROGRAM, &text("flags.txt"));
}

#[test]
fn every_uci_option_takes_its_values() {
    interface::check_options(PROGRAM, &text("options.txt"));
}

#[test]
fn both_forms_of_data_give_every_position_and_score() {
    for folder in ["epd", "hdf5"] {
        let data = DataSet::open([path(folder)]).unwrap();
        for (name, samples) in [("training", data.training()), ("validation", data.validation())] {
            let lines = text(&format!("epd/{name}.epd"));
            assert!(!samples.is_empty() && samples.len() == lines.lines().count());
            for (sample, line) in samples.iter().zip(lines.lines()) {
                assert_eq!(sample.position, line.parse::<Epd>().unwrap().position().unwrap());
                assert!(line.ends_with(&format!(" ce {};", sample.centipawns)), "{line}");
            }
        }
    }
}

/// Other programs read the graphs, which our own reader passes over.
#[test]
fn hdf5_is_written_with_the_same_graphs() {
    let folder = tempfile::tempdir().unwrap();
    let data = DataSet::open([path("hdf5")]).unwrap();
    data.save(&folder, Format::Hdf5(Scaling::Linear)).unwrap();
    let inventory = fs::read_to_string(folder.path().join("training/inventory.txt")).unwrap();
    assert_eq!(inventory, text("hdf5/training/inventory.txt"));
    let [today, released] = [folder.path(), &path("hdf5")].map(|folder| {
        let file = hdf5_pure::File::open(folder.join("training/graphs-00000.h5")).unwrap();
        let graph = |index| {
            let group = file.group(&format!("data_{index}")).unwrap();
            let floats = ["x", "edge_attr", "y"].map(|name| {
                let set = group.dataset(name).unwrap();
                (set.shape().unwrap(), set.read_f32().unwrap())
            });
            (floats, group.dataset("edge_index").unwrap().read_i64().unwrap())
        };
        (0..data.training().len()).map(graph).collect::<Vec<_>>()
    });
    assert!(today == released);
}

#[test]
fn weights_give_the_same_outputs_and_are_written_back() {
    let weights = Weights::open(path("weights.safetensors")).unwrap();
    assert_eq!((weights.sizes(), weights.scaling()), ("8,8,4,4".parse().unwrap(), Scaling::Linear));
    assert_eq!(outputs(&weights), released_outputs());
    assert!(weights.to_bytes() == fs::read(path("weights.safetensors")).unwrap());
}

#[test]
fn a_checkpoint_is_written_back_and_resumes() {
    let mut settings = Settings::default();
    (settings.sizes, settings.scaling) = ("8,8,4,4".parse().unwrap(), Scaling::Linear);
    (settings.positions, settings.batch, settings.first_positions) = (600, 3, 2);
    (settings.validation_interval, settings.learning_rate, settings.seed) = (200, 0.002, 5);
    let (checkpoint, data) = (path("stopped.safetensors.checkpoint"), DataSet::open([path("epd")]));
    let trainer = Trainer::new(settings, data.unwrap(), Device::Cpu).unwrap();
    let mut trainer = trainer.resume(&checkpoint).unwrap();
    assert_eq!(trainer.positions(), 201);

    let folder = tempfile::tempdir().unwrap();
    trainer.save(folder.path().join("copy")).unwrap();
    assert!(fs::read(folder.path().join("copy")).unwrap() == fs::read(checkpoint).unwrap());

    while !trainer.is_finished() {
        trainer.step().unwrap();
    }
    // candle rounds differently on other kinds of processor.
    for (today, released) in outputs(trainer.weights()).into_iter().zip(released_outputs()) {
        assert!((today - released).abs() < 0.01, "{today} is not {released}");
    }
}
