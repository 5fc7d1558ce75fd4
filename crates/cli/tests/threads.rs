//! More search threads than the system can give. Only a whole process can be capped.

#![cfg(target_os = "linux")]

use std::process::Command;

#[test]
fn too_many_threads_are_an_error_and_the_search_goes_on() {
    let mut command = Command::new("sh");
    command.args(["-c", r#"ulimit -v 1000000 && exec "$@""#, "sh", env!("CARGO_BIN_EXE_kibitzer")]);
    command.args(["uci", "setoption name Threads value 1024", "go nodes 1000"]);
    let output = command.output().unwrap();
    let stdout = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1), "{stdout}");
    assert!(stdout.contains("error: cannot start 1024 search threads"), "{stdout}");
    assert!(stdout.lines().last().unwrap().starts_with("bestmove"), "{stdout}");
}
