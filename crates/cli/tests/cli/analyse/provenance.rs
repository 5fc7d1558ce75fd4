//! The name of a version follows its results.

use std::fs;

use kibitzer_report::Provenance;
use sha2::{Digest, Sha256};

use super::{AWKWARD, Folder, OPERA, analyse, assert_refused, clean};
use crate::support::run;

#[test]
fn the_programs_name_ends_in_a_digest_of_its_results() {
    let games = fs::read_to_string(OPERA).unwrap() + AWKWARD;
    let signature = clean(run(&["bench"], ""));
    let mut hash = Sha256::new_with_prefix(signature.split(" nodes").next().unwrap());
    for flags in [
        &["--format", "jsonl", "--nodes", "5000"][..],
        &["--format", "pgn", "--nodes", "1000", "--multipv", "2", "--classical"],
        &["--format", "jsonl", "--strategy", "fishnet"],
    ] {
        let text = clean(analyse(&[&["-"], flags].concat(), &games));
        hash.update(text.replace(Provenance::PROGRAM, "").replace(env!("CARGO_PKG_VERSION"), ""));
    }
    let digest = format!("+{:.8x}", hash.finalize());
    assert!(Provenance::PROGRAM.ends_with(&digest), "end Provenance::PROGRAM in {digest}");
}

#[test]
fn another_versions_file_is_named_and_nobody_is_accused() {
    let folder = Folder::new();
    for format in ["pgn", "jsonl"] {
        let flags = [OPERA, "--shard", "1/1", "--format", format];
        // With results that this version would not find.
        let theirs = clean(analyse(&flags, "")).replace(Provenance::PROGRAM, "Kibitzer 0.1.0");
        let theirs =
            theirs.replace("[%eval 0.", "[%eval 1.").replace(r#""nodes":"#, r#""nodes":1"#);
        let path = folder.write("theirs", &theirs);
        let named = r#"another version made it: "Kibitzer 0.1.0""#;

        let verified = run(&["verify", &path], "");
        assert!(verified.stdout.is_empty() && !verified.stderr.contains("differs"));
        assert_refused(verified, named);
        assert_refused(analyse(&[&flags[..], &["--resume", "-o", &path]].concat(), ""), named);
        assert_eq!(fs::read_to_string(&path).unwrap(), theirs);
        assert!(clean(run(&["merge", &path], "")).contains("Kibitzer 0.1.0"));
    }
}

#[test]
fn a_depth_can_be_verified_and_a_time_cannot() {
    let by =
        |flags: &[&str]| run(&[&["analyse", "-", "--format", "jsonl"], flags].concat(), "1. e4 *");
    let deep = clean(by(&["--depth", "3"]));
    assert!(deep.contains("strategy=fishnet depth=3 multipv=1"), "{deep}");
    assert_ne!(deep, clean(by(&["--depth", "4"])).replace("depth=4", "depth=3"));
    clean(run(&["verify", "-"], &deep));
    assert_refused(run(&["verify", "-"], &clean(by(&["--movetime", "1"]))), "a limit on time");
    for other in [["--nodes", "5"], ["--movetime", "5"], ["--strategy", "adaptive"]] {
        assert_eq!(by(&[&["--depth", "3"], &other[..]].concat()).status, 2);
    }
}
