//! `kibitzer verify`.

use std::fs;

use super::{AWKWARD, OPERA, analyse, assert_refused, clean};
use crate::support::{Ran, run};

fn analysed(format: &str, flags: &[&str]) -> String {
    let games = fs::read_to_string(OPERA).unwrap() + AWKWARD;
    clean(analyse(
        &[&["-", "--classical", "--nodes", "60", "--format", format], flags].concat(),
        &games,
    ))
}

fn verify(text: &str, flags: &[&str]) -> Ran {
    run(&[&["verify", "-"], flags].concat(), text)
}

#[test]
fn honest_work_passes_with_the_settings_that_it_names() {
    for format in ["pgn", "jsonl"] {
        for (flags, games) in
            [(&[][..], 6), (&["--chunk", "3", "--multipv", "2", "--shard", "1/2"], 3)]
        {
            let verdict = clean(verify(&analysed(format, flags), &["--sample", "all"]));
            assert!(verdict.starts_with(&format!("Games analysed again: {games}. Different: 0.")));
        }
    }
}

#[test]
fn one_altered_figure_is_caught() {
    let [pgn, jsonl] = ["pgn", "jsonl"].map(|format| analysed(format, &[]));
    for (text, old, new, reason) in [
        (&pgn, "[%eval #-1]", "[%eval #-2]", "game 2 differs at ply 3: it says"),
        (&pgn, "2. g4??", "2. g4?", "game 2 differs at ply 3"),
        (&pgn, "acpl=", "acpl=1", "game 1 differs in its totals"),
        (&pgn, "1. e4", "1. e9", "game 1 is damaged"),
        (&jsonl, r#"{"mate":1}"#, r#"{"mate":2}"#, "the score is #2, not #1"),
        (&jsonl, r#""nodes":"#, r#""nodes":1"#, "game 1 differs in its totals"),
        (&jsonl, r#""blunder","#, r#""good","#, "differs in its totals or its review"),
        (&jsonl, "position=60", "position=61", "unlike the first game"),
        (&jsonl, r#""engine":"Kibitzer"#, r#""engine":"Other"#, r#"engine "Other"#),
    ] {
        assert_refused(verify(&text.replacen(old, new, 1), &[]), reason);
    }
    let lazy = jsonl.replace("position=60", "position=600");
    assert_refused(verify(&lazy, &[]), "game 1 differs");
}

#[test]
fn a_sample_follows_its_seed_and_can_reach_every_game() {
    let text = analysed("jsonl", &[]).replace(r#""nodes":"#, r#""nodes":1"#);
    let sample = |seed: u32| verify(&text, &["--sample", "2", "--seed", &seed.to_string()]).stderr;
    let samples: Vec<_> = (0..12).map(sample).collect();
    assert!(samples.iter().all(|sample| sample.lines().count() == 2));
    assert!((1..=6).all(|game| samples.concat().contains(&format!("game {game} "))));
    assert_eq!(sample(0), samples[0]);
}

#[test]
fn what_is_not_a_finished_analysis_never_passes() {
    let (pgn, shard) = (analysed("pgn", &[]), analysed("jsonl", &["--shard", "1/2"]));
    for (text, reason) in [
        ("", "no games"),
        ("1. e4 *\n", "not Kibitzer's analysis"),
        (&pgn[..pgn.len() - 1], "ends in the middle"),
        (shard.rsplit_once("{\"shard_").unwrap().0, "shard 1/2 is not complete"),
    ] {
        assert_refused(verify(text, &[]), reason);
    }
}
