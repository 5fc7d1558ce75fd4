//! `kibitzer analyse`.

mod board;
#[cfg(unix)]
mod files;
#[cfg(unix)]
mod keeping;
mod lessons;
#[cfg(unix)]
mod outside;
mod page;
mod positions;
mod presenting;
mod provenance;
mod real_games;
mod results;
mod resume;
mod shards;
mod variations;
mod verdicts;
mod verify;

use std::fs;

use serde_json::Value;

use tempfile::TempDir;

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

/// Short games with all that makes a record hard to find the end of.
const AWKWARD: &str = r#"
[White "A \\\"B\""]

1. f3 { 1-0


[no]
%no } e5 2. g4 ; } {
Qh4# 0-1

[FEN "6k1/5ppp/8/8/8/8/8/1R4K1 w - - 99 120"]

*

[White "Réti"]

1. Nf3! (1. e4 { [%eval 0.3] }) d5 2. Ne5 f6 3. e4 *

1. d4 -- 2. Bh6 *

1. e4 e5 2. Qh5 Ke7? 3. a3 (3. Qxe5#) *
"#;

/// A temporary folder, whose files go by their paths as text.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).into_os_string().into_string().unwrap()
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        fs::write(self.path(name), content).unwrap();
        self.path(name)
    }
}

#[track_caller]
fn assert_refused(ran: Ran, reason: &str) {
    assert!(ran.status == 1 && ran.stderr.contains(reason), "{}: {}", ran.status, ran.stderr);
}
