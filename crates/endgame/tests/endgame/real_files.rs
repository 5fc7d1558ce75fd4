//! The standard Syzygy files, and results that another prober read from them.

use std::{env, fs, path::PathBuf};

use kibitzer_board::Position;
use kibitzer_endgame::{Tablebase, Tables, built_in_files};

use crate::{position, positions};

fn folder() -> PathBuf {
    PathBuf::from(env::var_os("KIBITZER_SHARED").expect("KIBITZER_SHARED is not set"))
        .join("endgames")
}

fn standard_tables() -> Tables {
    let mut tables = Tables::empty();
    assert_eq!(tables.add_folder(folder().join("tables")), Ok(78));
    tables
}

fn golden() -> Vec<(Position, i32, Option<i32>)> {
    let read = |line: &str| {
        let fields: Vec<_> = line.split('\t').collect();
        (position(fields[0]), fields[1].parse().unwrap(), fields[2].parse().ok())
    };
    let text = fs::read_to_string(folder().join("golden.tsv")).unwrap();
    let rows: Vec<_> = text.lines().skip(1).map(read).collect();
    assert_eq!(rows.len(), 3000);
    rows
}

/// The standard files may be a ply short, and so may those of ours that are not exact.
fn assert_same_distance(ours: &Tables, position: &Position, standard: i32) {
    let found = ours.dtz(position).unwrap().unwrap();
    let least = if ours.is_dtz_exact(position) { 0 } else { -1 };
    let agree = (least..=1).contains(&(found.abs() - standard.abs()));
    assert!(agree && found.signum() == standard.signum(), "{position}: {found}");
}

#[test]
#[ignore = "needs KIBITZER_SHARED"]
fn the_files_give_every_golden_row() {
    for memory_mib in [0, Tables::DEFAULT_MEMORY_MIB] {
        let mut tables = standard_tables();
        tables.set_memory_mib(memory_mib);
        for (position, wdl, dtz) in golden() {
            assert_eq!(tables.wdl(&position).unwrap().map(|it| it as i32), Some(wdl), "{position}");
            assert_eq!(tables.dtz(&position), Ok(dtz), "{position}");
        }
    }
}

#[test]
#[ignore = "needs KIBITZER_SHARED"]
fn no_files_are_needed_for_the_golden_rows_of_up_to_four_pieces() {
    let tables = Tables::new();
    for (position, wdl, dtz) in golden() {
        let known = position.pieces().occupied().count() <= 4;
        let found = tables.wdl(&position).unwrap().map(|it| it as i32);
        assert_eq!(found, known.then_some(wdl), "{position}");
        if let Some(dtz) = dtz.filter(|_| known) {
            assert_same_distance(&tables, &position, dtz);
        }
    }
}

#[test]
#[ignore = "needs KIBITZER_SHARED"]
fn the_built_in_tables_agree_with_the_standard_files() {
    let (ours, standard) = (Tables::new(), standard_tables());
    for (name, _) in built_in_files() {
        for position in positions(&name).take(10_000) {
            assert_eq!(ours.wdl(&position), standard.wdl(&position), "{position}");
            assert_same_distance(&ours, &position, standard.dtz(&position).unwrap().unwrap());
        }
    }
}
