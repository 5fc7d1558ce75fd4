//! The HTML page, in a browser.

use std::process::Command;

use super::{Folder, OPERA, analyse, clean};
use crate::support::{outside, run};

/// `page.py` knows these games.
const GAMES: &str = r#"
[White "</script><img src=x onerror=alert(1)>"]
[Black "<!--<script> &amp; WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW"]
[Site "javascript:alert(2)"]

1. f3 { <b>bold</b> [%clk 0:01:00] } e5 2. g4 Qh4# 0-1

[FEN "1r3k1r/P7/8/8/3p4/8/4P3/1R3K1R b HBhb - 0 7"]

7... O-O+ 8. Kg2 -- 9. e4 dxe3 10. axb8=N *

[White "Nobody"]

*
"#;

/// Games 50 to 52 of `page.mjs`: holes in variations, an error that recurs, and a brilliant move.
const LESSONS: &str = r#"
[Black "Repeater"]

1. e4 e5 2. Nf3 (2. Bc4 Nc6 3. Qh5 g6 (3... Nf6 4. Qxf7#) 4. Qf3) 2... Qh4 *

[Black "Repeater"]

1. e4 e5 2. Nf3 Qh4 *

[FEN "2r3k1/5ppp/1q6/8/8/r7/4QPPP/4R1K1 w - - 0 1"]

1. Qe8+ Rxe8 2. Rxe8# 1-0
"#;

#[test]
#[ignore = "needs chromium on the PATH, and Playwright in KIBITZER_PYTHON"]
fn the_page_works_in_chromium() {
    let folder = Folder::new();
    let (games, page) = (folder.write("games.pgn", GAMES), folder.path("page.html"));
    clean(analyse(&[OPERA, &games, "--classical", "--multipv", "2", "-o", &page], ""));
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/analyse/page.py");
    let mut command = Command::new(outside("KIBITZER_PYTHON"));
    let output = command.args([script, &page, OPERA, &games]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
#[ignore = "needs chromium, firefox-esr and node on the PATH, and puppeteer-core in NODE_PATH"]
fn every_view_works_by_mouse_touch_and_keyboard_in_two_browsers() {
    let folder = Folder::new();
    let talk = format!("1. e4 {{ {}}} *\n\n", "A remark that goes on. ".repeat(60));
    let others = (0..40).map(|number| format!("[White \"Player {number}\"]\n\n{talk}"));
    let games = [include_str!("page-games.pgn"), &String::from_iter(others), LESSONS].join("\n");
    let flags = [OPERA, "-", "--nodes", "3000", "--multipv=3", "--variations", "--format=jsonl"];
    let (reviews, page) = (clean(analyse(&flags, &games)), folder.path("page.html"));
    clean(run(&["exercises", "-", "--nodes", "20k", "-o", &page], &reviews));
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/analyse/page.mjs");
    let output = Command::new("node").args([script, &page]).output().unwrap();
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(output.status.success() && stdout.contains("fail 0"), "{stdout}{stderr}");
}
