//! `--engine`, with a script that answers after ten nodes whatever it is asked for.

use std::fs;

use super::{Folder, assert_refused, clean};
use crate::support::{Ran, run};

/// It copies what it is told to the file that its argument names, and knows the moves of one game.
const HASTY: &str = r#"
while read -r line; do
    echo "$line" >>"$1"
    case $line in
    uci) printf 'id name Hasty\nuciok\n' ;;
    isready) echo readyok ;;
    *e2e4) move=h7h6 ;;
    position*) move=g2g3 ;;
    go*) printf 'info depth 1 score cp 7 nodes 10 pv %s\nbestmove %s\n' "$move" "$move" ;;
    quit) exit ;;
    esac
done
"#;

fn analyse(folder: &Folder, flags: &[&str]) -> Ran {
    let (script, log) = (folder.write("hasty.sh", HASTY), folder.path("log"));
    let engine = ["--engine", "sh", "--engine-arg", &script, "--engine-arg", &log];
    run(&[&["analyse", "-"], &engine[..], flags].concat(), "1. e4 *")
}

#[test]
fn an_engine_that_ignores_nodes_is_refused_and_can_search_by_depth_or_time() {
    let folder = Folder::new();
    let output = folder.write("out.pgn", "precious");
    let reason =
        "ignores limits on nodes: asked for 20000, it searched 10; use --depth or --movetime";
    assert_refused(analyse(&folder, &["-o", &output]), reason);
    assert_eq!(fs::read(output).unwrap(), b"precious");

    for (flag, command) in [("--depth", "go depth 7\n"), ("--movetime", "go movetime 7\n")] {
        assert!(clean(analyse(&folder, &[flag, "7"])).contains("Hasty"));
        assert!(fs::read_to_string(folder.path("log")).unwrap().contains(command));
    }
}

#[test]
fn a_hidden_option_is_sent_and_only_its_digest_recorded() {
    let folder = Folder::new();
    assert_refused(analyse(&folder, &["--depth", "1", "--option", "Secret=5"]), "Secret");
    let text = clean(analyse(&folder, &["--depth", "1", "--hidden-option", "Secret=5"]));
    assert!(text.contains(", Secret, argument, ") && text.contains(", digest "), "{text}");
    assert!(!text.contains("Secret=") && !text.contains(&folder.path("")), "{text}");
    let log = fs::read_to_string(folder.path("log")).unwrap();
    assert!(log.contains("setoption name Secret value 5\n"), "{log}");
}

#[test]
fn the_output_never_replaces_a_file_that_the_engine_is_given() {
    let folder = Folder::new();
    let script = folder.path("hasty.sh");
    assert_refused(
        analyse(&folder, &["--depth", "1", "--format", "text", "-o", &script]),
        "same file",
    );
    assert_eq!(fs::read_to_string(script).unwrap(), HASTY);
}
