use std::{env, fs, path::PathBuf, process::Command};

use kibitzer_board::Position;
use kibitzer_data::spearman;
use kibitzer_eval::{Classical, Evaluator, Score};
use kibitzer_gnn::{
    GraphEvaluator, Material, Scaling,
    data::{DataSet, Format, Sample, Split},
};

use crate::support::{self_play, varied};

fn path(variable: &str) -> PathBuf {
    env::var_os(variable).unwrap_or_else(|| panic!("{variable} is not set")).into()
}

/// The positions of the deep reference, with their scores.
fn reference() -> (Vec<Position>, Vec<f64>) {
    let folder = path("KIBITZER_SHARED").join("data/games");
    let pgn = fs::File::open(folder.join("lichess-2025-05.pgn")).unwrap();
    let games: Vec<_> = kibitzer_pgn::Reader::new(pgn).map(Result::unwrap).collect();
    let row = |row: &str| {
        let words: Vec<&str> = row.split_whitespace().collect();
        let [game, ply, amount] = [0, 1, 3].map(|column| words[column].parse::<i32>().unwrap());
        let position = games[game as usize - 1].history().positions()[ply as usize];
        let score =
            if words[2] == "cp" { Score::Cp(amount) } else { Score::from_signed_mate(amount) };
        (position, f64::from(Sample::new(position, score).centipawns))
    };
    fs::read_to_string(folder.join("reference.tsv")).unwrap().lines().skip(1).map(row).unzip()
}

#[test]
#[ignore = "needs the real games, in KIBITZER_SHARED"]
fn the_built_in_model_ranks_real_positions_well() {
    let (positions, scores) = reference();
    let correlation = |name: &str, evaluator: &mut dyn Evaluator| {
        let values: Vec<f64> = positions.iter().map(|it| evaluator.centipawns(it).into()).collect();
        let found = spearman(&values, &scores).unwrap();
        println!("{name}: {found:.3} over {} positions", positions.len());
        found
    };
    correlation("material", &mut Material);
    correlation("classical", &mut Classical);
    correlation("default network", &mut kibitzer::Evaluation::default().evaluator());
    assert!(correlation("graph network", &mut GraphEvaluator::default()) >= 0.86);
}

#[test]
#[ignore = "needs h5py and python-chess, in KIBITZER_PYTHON"]
fn h5py_finds_the_graphs_that_python_chess_gives_and_its_own_files_are_read() {
    let (mut data, folder) = (self_play(30), tempfile::tempdir().unwrap());
    for index in [0, 1, 2, 4] {
        data.insert(Split::Training, Sample::new(varied()[index], Score::Cp(-77)));
    }
    let [ours, theirs] = ["ours", "theirs"].map(|name| folder.path().join(name));
    data.save(&ours, Format::Hdf5(Scaling::Log)).unwrap();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/gnn/with_h5py.py");
    let status = Command::new(path("KIBITZER_PYTHON")).arg(script).args([&ours, &theirs]).status();
    assert!(status.unwrap().success());
    let [ours, theirs] = [ours, theirs].map(|path| DataSet::open([path]).unwrap());
    assert_eq!(ours.training().len(), data.training().len());
    assert_eq!((ours.training(), ours.validation()), (theirs.training(), theirs.validation()));
}
