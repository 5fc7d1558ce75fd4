//! A study's reference, its kept runs and its CSV.

use std::{fs, path::PathBuf};

use crate::support::{Copies, FIRST, SECOND};

const STUDY: &str =
    "study games.pgn --reference reference.tsv --nodes 30 --strategy fishnet --classical --csv -";

fn cells(csv: &str) -> Vec<(&str, &str)> {
    let (headings, row) = csv.trim_end().split_once('\n').unwrap();
    headings.split(',').zip(row.split(',')).collect()
}

fn runs(copies: &Copies) -> Vec<PathBuf> {
    fs::read_dir(copies.path("study-runs")).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// A run is used again only by the engine that made it, so its games are filed under today's.
#[test]
fn kept_runs_and_the_reference_give_the_same_table() {
    [FIRST, SECOND].map(Copies::of).iter().for_each(assert_same_table);
}

fn assert_same_table(copies: &Copies) {
    let table = copies.read("study.csv");
    let study = || copies.run(&format!("{STUDY} -o table.txt"));
    let [released] = &runs(copies)[..] else { panic!("the release kept one run") };
    let kept = fs::read_to_string(released).unwrap();
    // The later version of the table counts moves, and has other measures in place of the first.
    let is_kept = |(name, _): &(&str, &str)| {
        !matches!(*name, "version" | "positions") && !name.starts_with("mse")
    };
    let is_same_table = |today: &str| {
        cells(&table).into_iter().filter(is_kept).all(|cell| cells(today).contains(&cell))
    };
    assert!(!is_same_table(&study()));
    assert_eq!(fs::read_to_string(released).unwrap(), kept);

    let own = runs(copies).into_iter().find(|path| path != released).unwrap();
    let heading = fs::read_to_string(&own).unwrap().lines().next().unwrap().to_owned();
    fs::write(own, format!("{heading}\n{}", kept.split_once('\n').unwrap().1)).unwrap();
    let today = study();
    assert!(is_same_table(&today), "{today}is not\n{table}");
}
