//! `--shard` and `kibitzer merge`.

use std::{fs, process::Command};

use super::{AWKWARD, Folder, OPERA, analyse, assert_refused, clean};
use crate::support::{PROGRAM, run};

#[test]
fn merged_shards_are_the_bytes_of_one_run() {
    let folder = Folder::new();
    let games = format!("1. e9 *\n{AWKWARD}");
    let input = folder.write("in.pgn", &games);
    for (format, count) in [("pgn", 3), ("jsonl.zst", 2), ("pgn.zst", 7), ("jsonl", 1)] {
        let [whole, merged] =
            ["whole", "merged"].map(|name| folder.path(&format!("{name}.{format}")));
        assert_refused(analyse(&[&input, "-o", &whole], ""), "game 1");
        let shards: Vec<_> =
            (1..=count).map(|index| folder.path(&format!("{index}.{format}"))).collect();
        for (index, shard) in (1..).zip(&shards) {
            // Neither the name of the input nor the number of jobs is part of a run.
            let (input, jobs) = if index == 2 { ("-", "1") } else { (&*input, "3") };
            let ran = analyse(
                &[input, "-j", jobs, "--shard", &format!("{index}/{count}"), "-o", shard],
                &games,
            );
            assert_eq!(ran.status, i32::from(index == 1), "{}", ran.stderr);
        }
        let mut args = vec!["merge", "-o", &merged];
        args.extend(shards.iter().rev().map(String::as_str));
        let ran = run(&args, "");
        assert_eq!(
            (ran.status, &*ran.stderr),
            (0, "kibitzer: the analysis had skipped 1 of the 6 games\n")
        );
        assert!(fs::read(merged).unwrap() == fs::read(whole).unwrap(), "{format}");
    }
    let text = run(&["merge", &folder.path("1.jsonl"), "--format", "text"], "").stdout;
    assert_eq!(text, analyse(&[&input], "").stdout);
}

#[test]
fn merge_names_what_is_wrong_and_writes_nothing() {
    let folder = Folder::new();
    let shard = |name: &str, part: &str, flags: &[&str], games: &str| {
        clean(analyse(&[&["-", "--shard", part, "-o", &folder.path(name)], flags].concat(), games));
    };
    for index in 1..=3 {
        shard(&format!("{index}.pgn"), &format!("{index}/3"), &[], AWKWARD);
    }
    shard("nodes.pgn", "3/3", &["--nodes", "9"], AWKWARD);
    shard("input.pgn", "3/3", &[], &AWKWARD.replace("1. d4", "1. d3"));
    shard("split.pgn", "3/4", &[], AWKWARD);
    shard("form.jsonl", "3/3", &[], AWKWARD);
    clean(analyse(&[OPERA, "-o", &folder.path("whole.pgn")], ""));
    let third = fs::read(folder.path("3.pgn")).unwrap();
    folder.write("cut.pgn", &third[..third.len() - 2]);
    let output = folder.write("out.pgn", "precious");
    let merge = |names: &[&str], output: &str| {
        let paths: Vec<_> =
            ["1.pgn", "2.pgn"].iter().chain(names).map(|name| folder.path(name)).collect();
        let args = ["merge", "--overwrite", "-o", output]
            .into_iter()
            .chain(paths.iter().map(String::as_str));
        let mut ran = run(&args.collect::<Vec<_>>(), "");
        ran.stderr = ran.stderr.replace(&folder.path(""), "");
        ran
    };
    for (names, reason) in [
        (&[][..], "shard 3/3 is missing"),
        (&["3.pgn", "2.pgn"], "shard 2/3 is given twice: as 2.pgn and as 2.pgn"),
        (&["nodes.pgn"], "nodes.pgn (shard 3/3) does not belong with 1.pgn: it has settings"),
        (&["input.pgn"], "input.pgn (shard 3/3) does not belong with 1.pgn: it has other input"),
        (&["split.pgn"], "a split into 4 shards, not 3"),
        (&["form.jsonl"], "another format"),
        (&["whole.pgn"], "whole.pgn: it is not a shard"),
        (&["cut.pgn"], "cut.pgn: shard 3/3 is not complete"),
        (&["absent.pgn"], "absent.pgn: "),
    ] {
        assert_refused(merge(names, &output), reason);
        assert_eq!(fs::read(&output).unwrap(), b"precious");
    }
    assert_refused(merge(&["3.pgn"], &folder.path("3.pgn")), "same file");
    assert_eq!(fs::read(folder.path("3.pgn")).unwrap(), third);
    assert_eq!(merge(&["3.pgn"], &folder.path("out.html")).status, 2);
}

#[test]
fn senseless_shards_are_wrong_usage() {
    for part in ["0/2", "3/2", "1/0", "1", "a/b"] {
        assert_eq!(analyse(&[OPERA, "--format", "pgn", "--shard", part], "").status, 2, "{part}");
    }
    assert_eq!(analyse(&[OPERA, "--shard", "1/2"], "").status, 2);
}

#[test]
#[ignore = "needs Slurm's programs on the PATH, and root or user namespaces"]
fn a_slurm_job_array_gives_the_bytes_of_one_run() {
    let folder = Folder::new();
    let input = folder.write("my games.pgn", AWKWARD);
    let here = env!("CARGO_MANIFEST_DIR");
    let sbatch = |array: &str, shards: &str| {
        let mut command = Command::new(format!("{here}/tests/cli/analyse/with-slurm.sh"));
        command.args(["sbatch", "--wait", array, &format!("{here}/../../examples/analyse.sbatch")]);
        command.args([&input, "shards", "--nodes", "300"]).current_dir(folder.path(""));
        let output = command.env("KIBITZER", PROGRAM).env("SHARDS", shards).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    };
    sbatch("--array=1-3", "");
    let shards = [1, 2, 3].map(|index| folder.path(&format!("shards/{index}-of-3.pgn.zst")));
    let merge = || run(&["merge", &shards[0], &shards[1], &shards[2]], "");
    let whole = clean(analyse(&[&input, "--format", "pgn"], ""));
    assert_eq!(clean(merge()), whole);

    let second = fs::read(&shards[1]).unwrap();
    fs::write(&shards[1], &second[..second.len() / 2]).unwrap();
    assert_refused(merge(), "shard 2/3 is not complete");
    sbatch("--array=2", "3");
    assert_eq!(clean(merge()), whole);
}

#[test]
#[cfg(unix)]
fn a_task_has_a_job_for_each_cpu_that_it_was_given() {
    let folder = Folder::new();
    for (per_task, jobs) in [("", "--jobs 48 "), ("4", "--jobs 4 ")] {
        let mut command = Command::new("bash");
        command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/analyse.sbatch"));
        command.args(["in.pgn", &folder.path("shards")]).env("KIBITZER", "echo");
        command.envs([("SHARDS", "2"), ("SLURM_ARRAY_TASK_ID", "1"), ("SLURM_CPUS_ON_NODE", "48")]);
        let output = command.env("SLURM_CPUS_PER_TASK", per_task).output().unwrap();
        assert!(String::from_utf8(output.stdout).unwrap().contains(jobs), "{jobs}");
    }
}
