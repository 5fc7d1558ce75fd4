//! A program against the lists of the release's flags and UCI options. `kibitzer-gnn` uses it too.

use std::{
    io::Write,
    process::{Command, Stdio},
};

use kibitzer_uci::{OptionKind, OptionSpec, Reply};

/// Each line is the start of a command line. It ends in `<…>` if its flag takes a value.
///
/// The parser is asked, not the help, so that a hidden alias counts.
pub fn check_flags(program: &str, list: &str) {
    let run = |words: &str| Command::new(program).args(words.split(' ')).output().unwrap();
    let is_lost = |line: &&str| match line.split_once(" <") {
        Some((flag, _)) => {
            !String::from_utf8_lossy(&run(flag).stderr).contains("value is required")
        }
        // `1` will do for any operand, and the help keeps the command from running.
        None => {
            let is_operand = |word: &str| word.chars().all(|c| c.is_ascii_uppercase());
            let words = line.split(' ').map(|word| if is_operand(word) { "1" } else { word });
            !run(&format!("{} --help", Vec::from_iter(words).join(" "))).status.success()
        }
    };
    let lost: Vec<_> = list.lines().filter(is_lost).collect();
    assert!(lost.is_empty(), "the release took these arguments: {lost:#?}");
}

/// `list` holds the `option` lines of the release's answer to `uci`.
pub fn check_options(program: &str, list: &str) {
    let mut child =
        Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"uci\n").unwrap();
    let today = options(&String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap());
    let released = options(list);
    assert_eq!(released.len(), list.lines().count());
    for old in released {
        let new = today.iter().find(|new| new.name == old.name);
        let new = new.unwrap_or_else(|| panic!("the release had the UCI option {}", old.name));
        let is_as_wide = match &old.kind {
            OptionKind::Spin { min, max, .. } => {
                [min, max].iter().all(|end| new.value(Some(&end.to_string())).is_ok())
            }
            OptionKind::Combo { choices, .. } => {
                choices.iter().all(|choice| new.value(Some(choice)).is_ok())
            }
            _ => true,
        };
        let is_same_type = std::mem::discriminant(&old.kind) == std::mem::discriminant(&new.kind);
        assert!(is_same_type && is_as_wide, "`{old}` has become `{new}`");
    }
}

fn options(replies: &str) -> Vec<OptionSpec> {
    let option = |line: &str| match line.parse() {
        Ok(Reply::Option(option)) => Some(option),
        _ => None,
    };
    replies.lines().filter_map(option).collect()
}
