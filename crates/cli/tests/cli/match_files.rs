//! What `match`, `tournament` and `tune` do to files that exist, and after a kill.

use std::{fs, process::Stdio, thread::sleep, time::Duration};

use crate::matches::{Folder, succeed};

const QUICK: &str = "--classical --nodes 20 --hash 1 --max-plies 6 --quiet";
const CONTESTS: [&str; 3] = [
    "match --vs-random",
    "tournament --player name=A,classical --player random",
    "tune skill.txt --rounds 1",
];

/// A contest's command line. A tournament has its own players.
fn line(contest: &str, flags: &str) -> String {
    let quick =
        QUICK.trim_start_matches(if contest.contains("--player") { "--classical" } else { " " });
    format!("{contest} {quick} {flags}")
}

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("skill.txt", "Skill Level, int, 8, 0, 20, 8, 0.1\n");
    folder
}

/// Starts a run that is too long to end, does something once it has saved two pairs, and kills it.
fn interrupt(folder: &Folder, line: &str, journal: &str, meanwhile: impl FnOnce()) {
    let mut child = folder.program(line).stdout(Stdio::null()).spawn().unwrap();
    while folder.read(journal).matches('\n').count() < 3 {
        assert_eq!(child.try_wait().unwrap(), None, "{line}");
        sleep(Duration::from_millis(2));
    }
    meanwhile();
    child.kill().and_then(|()| child.wait()).unwrap();
}

#[track_caller]
fn assert_refused(folder: &Folder, line: &str, message: &str) {
    let output = folder.program(line).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && said.contains(message), "{line}: {said}");
}

/// More pairs than a journal holds.
fn beyond(folder: &Folder, journal: &str) -> usize {
    let indices = folder.read(journal);
    let indices = indices.split("\"pair\":").skip(1);
    indices.filter_map(|it| it.split(',').next()?.parse::<usize>().ok()).max().unwrap() + 3
}

#[test]
fn resuming_never_drops_foreign_games_or_comments() {
    for contest in CONTESTS {
        let (folder, line) = (folder(), line(contest, "--pairs 3 --pgn m.pgn --resume"));
        succeed(&mut folder.program(&line));
        let own = folder.read("m.pgn");
        let last_move = own.rfind("{ book }").unwrap();
        for text in [
            format!("{own}[Event \"Mine\"]\n\n1. e4 *\n"),
            format!("{}{{ mine }} {}", &own[..last_move], &own[last_move..]),
            format!("{own}; mine"),
        ] {
            folder.write("m.pgn", &text);
            assert_refused(&folder, &line, "not the journal's");
            assert_eq!(folder.read("m.pgn"), text);
        }
    }
}

#[test]
fn an_unfinished_run_goes_on_without_a_flag_and_holds_its_lock() {
    for contest in &CONTESTS[..2] {
        let (folder, line) = (folder(), |flags: &str| line(contest, flags));
        interrupt(&folder, &line("--pairs 1M --pgn m.pgn"), "m.pgn.journal", || {
            assert_refused(&folder, "games - -o m.pgn --overwrite", "another run is writing it");
            let other = line("--pairs 1 --pgn m.pgn --journal other --overwrite");
            assert_refused(&folder, &other, "another run is writing it");
        });
        let (pairs, before) = (beyond(&folder, "m.pgn.journal"), folder.read("m.pgn"));
        let again = line(&format!("--pairs {pairs} --pgn m.pgn"));
        assert_refused(&folder, &format!("{again} --seed 1"), "another match");
        assert_eq!(folder.read("m.pgn"), before);

        let resumed = succeed(&mut folder.program(&again));
        assert!(String::from_utf8_lossy(&resumed.stderr).contains("resuming with"));
        let whole = succeed(&mut folder.program(&again.replace("m.pgn", "whole.pgn")));
        assert_eq!(
            (resumed.stdout, folder.read("m.pgn")),
            (whole.stdout, folder.read("whole.pgn"))
        );
        assert_refused(&folder, &again, "m.pgn exists");
    }
}

#[test]
fn overwritten_games_stay_until_the_new_ones_are_whole() {
    let (folder, line) = (folder(), |flags: &str| line(CONTESTS[0], flags));
    succeed(&mut folder.program(&line("--pairs 1 --pgn m.pgn")));
    let files = || ["m.pgn", "m.pgn.journal"].map(|name| folder.read(name));
    let (before, new_journal) = (files(), ".m.pgn.journal.unfinished");
    interrupt(&folder, &line("--pairs 1M --pgn m.pgn --overwrite"), new_journal, || ());
    let again = line(&format!("--pairs {} --pgn m.pgn", beyond(&folder, new_journal)));
    assert_refused(&folder, &format!("{again} --resume"), "add --overwrite");
    assert_eq!(files(), before);

    let resumed = succeed(&mut folder.program(&format!("{again} --overwrite")));
    assert!(String::from_utf8_lossy(&resumed.stderr).contains("resuming with"));
    succeed(&mut folder.program(&again.replace("m.pgn", "whole.pgn")));
    assert_eq!(folder.read("m.pgn"), folder.read("whole.pgn"));
    assert_eq!(folder.read("m.pgn.journal").lines().count(), 1 + folder.games("m.pgn").len() / 2);
    assert!(!folder.0.path().join(new_journal).exists());
}

#[test]
fn a_killed_run_leaves_its_summary_as_it_was_and_goes_on() {
    for contest in CONTESTS.into_iter().rev() {
        let folder = folder();
        folder.write("result.txt", "earlier");
        interrupt(
            &folder,
            &line(contest, "--pairs 20000 -o result.txt"),
            ".result.txt.journal",
            || (),
        );
        assert_eq!(folder.read("result.txt"), "earlier");
        assert_refused(
            &folder,
            &line(contest, "--pairs 2 --seed 1 -o result.txt"),
            "another match",
        );

        // A tuning cannot be shortened.
        let is_tuning = contest.starts_with("tune");
        let flags = if is_tuning { "--pairs 2 --overwrite" } else { "--pairs 2" };
        let ran = succeed(&mut folder.program(&line(contest, &format!("{flags} -o result.txt"))));
        assert_eq!(String::from_utf8_lossy(&ran.stderr).contains("resuming with"), !is_tuning);
        let whole = succeed(&mut folder.program(&line(contest, "--pairs 2"))).stdout;
        assert_eq!(folder.read("result.txt").as_bytes(), whole);
        assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 2);
    }
}

#[test]
fn a_compressed_pgn_that_was_cut_off_resumes() {
    for name in ["m.pgn.gz", "m.pgn.zst"] {
        let (folder, line) =
            (folder(), line(CONTESTS[0], &format!("--pairs 3 --pgn {name} --resume")));
        succeed(&mut folder.program(&line));
        let path = folder.0.path().join(name);
        let whole = fs::read(&path).unwrap();
        fs::write(&path, &whole[..whole.len() - 30]).unwrap();
        succeed(&mut folder.program(&line));
        assert!(fs::read(&path).unwrap() == whole && !whole.starts_with(b"["));
    }
}

#[cfg(unix)]
#[test]
fn hidden_options_are_written_nowhere_but_still_tell_players_apart() {
    let folder = folder();
    folder.write("engine.sh", include_str!("faulty-engine.sh"));
    let flags = "--vs-engine sh --vs-engine-arg engine.sh --vs-engine-arg none \
        --vs-hidden-option Password=sesame --pairs 1 --pgn m.pgn --log log -o result.txt --resume";
    let line = line("match", flags);
    succeed(&mut folder.program(&line));
    for name in ["m.pgn", "m.pgn.journal", "log", "result.txt"] {
        assert!(!folder.read(name).is_empty() && !folder.read(name).contains("sesame"), "{name}");
    }
    assert_refused(&folder, &line.replace("sesame", "other"), "the opponent was");

    // As version 0.1 stored it.
    let journal = folder.read("m.pgn.journal");
    let start = journal.find("Password (digest").unwrap();
    let digest = &journal[start..=start + journal[start..].find(')').unwrap()];
    folder.write("m.pgn.journal", &journal.replace(digest, "Password=sesame"));
    succeed(&mut folder.program(&line));
}
