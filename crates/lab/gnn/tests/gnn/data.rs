use std::{fs, path::Path};

use kibitzer_gnn::{
    Scaling,
    data::{DataSet, Format, Sample, Split},
};

use crate::support::{assert_says, self_play, varied};

fn labels(samples: &[Sample]) -> Vec<(u64, i16)> {
    samples.iter().map(|it| (it.position.key(), it.centipawns)).collect()
}

fn saved(format: Format) -> (DataSet, tempfile::TempDir) {
    let (mut data, folder) = (self_play(12), tempfile::tempdir().unwrap());
    for (moves, position) in (0..).zip(varied()) {
        data.insert(Split::Training, Sample::new(position, kibitzer_eval::Score::Mated(moves)));
    }
    data.save(&folder, format).unwrap();
    (data, folder)
}

fn error_after(folder: &Path, file: &str, edit: impl Fn(Vec<u8>) -> Vec<u8>) -> String {
    let path = folder.join(file);
    let before = fs::read(&path).unwrap();
    fs::write(&path, edit(before.clone())).unwrap();
    let error = DataSet::open([folder]).unwrap_err().to_string();
    fs::write(path, before).unwrap();
    error
}

#[test]
fn every_format_gives_back_its_samples() {
    for format in [Format::Epd, Format::Hdf5(Scaling::Log), Format::Hdf5(Scaling::Linear)] {
        let (data, folder) = saved(format);
        let read = DataSet::open([&folder]).unwrap();
        assert!(!data.validation().is_empty());
        assert_eq!(labels(read.training()), labels(data.training()), "{format:?}");
        assert_eq!(labels(read.validation()), labels(data.validation()), "{format:?}");
        assert_says(data.save(&folder, format).unwrap_err(), "already");
    }
}

#[test]
fn more_games_leave_both_sets_intact_and_apart() {
    let (small, large) = (self_play(20), self_play(40));
    assert!(large.training().starts_with(small.training()));
    assert!(large.validation().starts_with(small.validation()));
    let is_trained = |key| large.training().iter().any(|it| it.position.key() == key);
    assert!(!large.validation().iter().any(|it| is_trained(it.position.key())));
}

#[test]
fn damaged_data_says_where() {
    let (_, folder) = saved(Format::Epd);
    let cut = |bytes: Vec<u8>| bytes[..bytes.len() - 3].to_vec();
    assert_says(error_after(folder.path(), "training.epd", cut), "may be cut short");
    let first = |bytes| [b"8/8 w - - ce 1;\n".to_vec(), bytes].concat();
    assert_says(error_after(folder.path(), "validation.epd", first), "validation.epd: line 1: ");

    let (_, folder) = saved(Format::Hdf5(Scaling::Log));
    let half = |bytes: Vec<u8>| bytes[..bytes.len() / 2].to_vec();
    assert_says(error_after(folder.path(), "training/graphs-00000.h5", half), "graphs-00000.h5: ");
    let one = |_| b"Total positions: 1\n1 graphs-00000.h5\n".to_vec();
    assert_says(error_after(folder.path(), "training/inventory.txt", one), "the inventory says 1");
}
