//! `kibitzer analyse`.

#[cfg(unix)]
mod files;
mod real_games;
mod results;

use serde_json::Value;

use crate::support::{Ran, run};

const OPERA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/games/opera.pgn");

/// Analyses `input`, and the files among the flags, at a few nodes unless the flags say more.
fn analyse(flags: &[&str], input: &str) -> Ran {
    let nodes: &[&str] = if flags.contains(&"--nodes") { &[] } else { &["--nodes", "300"] };
    run(&[&["analyse"], nodes, flags].concat(), input)
}

/// The output of a run that must go well.
fn clean(ran: Ran) -> String {
    assert_eq!((ran.status, ran.stderr.as_str()), (0, ""));
    ran.stdout
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
