//! Nothing that a person wrote or an engine found is lost.

use std::{
    fs,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use super::{AWKWARD, Folder, OPERA, analyse, assert_refused, clean};
use crate::support::{PROGRAM, Ran, run};

const FOREIGN: [&str; 5] = [
    "; The coach's notes\n{ Source: scoresheets }\n% for some program\n\n",
    "[Variant  \"Crazyhouse\"]\n\n1.e4 d5 {a\n\nb} 2. P@e5 1-0\n\n",
    "Round two, at last\n\n",
    "1. Sf3 Sc6 *\n\n",
    "{ Closing remarks }\n\n",
];

#[test]
fn what_cannot_be_analysed_goes_through_a_run_its_shards_and_a_stop() {
    let (folder, game) = (Folder::new(), "[Event \"a\"]\n\n1. e4 e5 *\n\n");
    let [first, variant, stray, german, last] = FOREIGN;
    let input = [first, game, variant, game, stray, game, german, game, last].concat();
    let input = folder.write("in.pgn", input);
    let write = |name: &str, flags: &[&str]| {
        let output = folder.path(name);
        analyse(&[&[&*input, "--classical", "--nodes", "20", "-o", &output], flags].concat(), "");
        fs::read_to_string(output).unwrap()
    };
    let whole = write("whole.pgn", &[]);
    let places = FOREIGN.map(|text| whole.find(text).expect(text));
    assert!(places.is_sorted() && whole.matches("[KibitzerFormat ").count() == 4, "{whole}");
    assert!(
        clean(run(&["verify", "-", "--sample", "all"], &whole))
            .starts_with("Games analysed again: 4.")
    );

    for end in places.into_iter().flat_map(|place| [place, place + 9]) {
        folder.write("cut.pgn", &whole[..end]);
        assert_eq!(write("cut.pgn", &["--resume"]), whole, "{end}");
    }
    for index in 1..=3 {
        write(&format!("shard-{index}.pgn"), &["--shard", &format!("{index}/3")]);
    }
    assert_eq!(run(&["merge", &folder.path("shard-*.pgn")], "").stdout, whole);

    // The marks of a shard that is analysed again are not the new shard's.
    let again = folder.path("again.pgn");
    analyse(&[&folder.path("shard-3.pgn"), "--shard", "1/1", "-o", &again], "");
    let merged = clean(run(&["merge", &again], ""));
    assert!(
        merged.contains("Round two") && merged.contains(last) && !merged.contains("%{"),
        "{merged}"
    );
}

#[test]
fn a_killed_run_goes_on_without_a_flag_and_analyses_no_game_twice() {
    let games = fs::read_to_string(OPERA).unwrap().repeat(12);
    for (name, growing) in [("a.jsonl", "a.jsonl"), ("a.html", ".a.html.work.zst")] {
        let folder = Folder::new();
        let (input, output, growing) =
            (folder.write("in.pgn", &games), folder.path(name), folder.path(growing));
        let line =
            ["analyse", &input, "--classical", "--nodes", "500", "--jobs", "1", "-o", &output];
        let mut child = Command::new(PROGRAM).args(line).stdin(Stdio::null()).spawn().unwrap();
        while !fs::metadata(&growing).is_ok_and(|about| about.len() > 1000) {
            assert!(child.try_wait().unwrap().is_none(), "the run ended before it could be killed");
            thread::sleep(Duration::from_millis(1));
        }
        child.kill().unwrap();
        child.wait().unwrap();
        if name == "a.jsonl" {
            assert_refused(run(&["report", &output], ""), "its analysis is not finished");
        }
        clean(run(&line, ""));
        let unbroken = clean(run(&[&line[..7], &["--format", &name[2..]]].concat(), ""));
        assert!(fs::read_to_string(&output).unwrap() == unbroken, "{name}");
        assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2, "{name}");
    }
}

/// It fails after 1. d4 while the file `broken` exists, and notes each position in the file `log`.
const FICKLE: &str = r#"
cd "$1" || exit
while read -r line; do
    case $line in
    uci) printf 'id name Fickle\nuciok\n' ;;
    isready) echo readyok ;;
    position*d2d4) [ -e broken ] && exit; move=h7h6 ;;
    position*moves*) move=h7h6; echo "$line" >>log ;;
    position*) move=g2g3 ;;
    go*) printf 'info depth 1 score cp 7 nodes 10 pv %s\nbestmove %s\n' "$move" "$move" ;;
    quit) exit ;;
    esac
done
"#;

#[test]
fn the_games_that_an_engine_failed_on_are_filled_in_and_no_others_searched() {
    let folder = Folder::new();
    let (script, here) = (folder.write("fickle.sh", FICKLE), folder.path(""));
    let write = |name: &str, flags: &[&str]| -> Ran {
        let engine = ["--engine", "sh", "--engine-arg", &script, "--engine-arg", &here];
        let line = ["analyse", "-", "--depth", "1", "-o", &folder.path(name)];
        run(
            &[&line[..], &engine, flags].concat(),
            "1. d4 *\n\n1. e4 *\n\n1. d4 1-0\n\n1. c4 *\n\n1. d4 *",
        )
    };
    for (name, flags) in [
        ("a.pgn", &[][..]),
        ("a.jsonl.zst", &[]),
        ("b.pgn.gz", &["--shard", "1/1"]),
        ("b.jsonl", &["--shard", "1/1"]),
        ("old.pgn", &["--overwrite"]),
    ] {
        let (old, broken) = (folder.write("old.pgn", "1. a3 *"), folder.write("broken", ""));
        assert_refused(write(name, flags), "game 3: the engine failed");
        assert_eq!(fs::read(old).unwrap(), b"1. a3 *");
        assert!(
            name != "a.pgn" || fs::read_to_string(folder.path(name)).unwrap().contains("1. d4 1-0")
        );

        fs::remove_file(broken).unwrap();
        let log = folder.write("log", "");
        clean(write(name, flags));
        assert_eq!(fs::read_to_string(log).unwrap(), "", "{name}");
        let whole = format!("whole-{name}");
        clean(write(&whole, flags));
        assert!(
            fs::read(folder.path(name)).unwrap() == fs::read(folder.path(&whole)).unwrap(),
            "{name}"
        );
    }
}

#[test]
fn a_selection_of_nothing_says_so_and_leaves_the_old_file() {
    let folder = Folder::new();
    let stored = folder.write("a.jsonl", clean(analyse(&["-", "--format", "jsonl"], "1. e4 *")));
    for (line, name, reason) in [
        (["analyse", OPERA, "--player", "Nobody"], "old.jsonl", "no game has a player"),
        (["report", &stored, "--player", "Nobody"], "old.csv", "no game has a player"),
        (["games", OPERA, "--min-rating", "4000"], "old.bin", "no game meets the conditions"),
        (["games", OPERA, "--min-games", "2"], "old.bin", "often enough"),
        (["analyse", &stored, "--nodes", "1"], "old.pgn", "a.jsonl: "),
        (["search", OPERA, "--nodes", "1"], "old.jsonl", "line 1"),
    ] {
        let old = folder.write(name, "precious");
        assert_refused(run(&[&line[..], &["--overwrite", "-o", &old]].concat(), ""), reason);
        assert_eq!(fs::read(&old).unwrap(), b"precious", "{line:?}");
        fs::remove_file(&old).unwrap();
        assert_refused(run(&[&line[..], &["-o", &old]].concat(), ""), reason);
        assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1, "{line:?}");
    }
}

#[test]
fn a_file_survives_being_piped_into_itself_or_replaced_from_damaged_input() {
    let folder = Folder::new();
    let games = clean(run(&["games", OPERA], "")).repeat(2000);
    let big = folder.write("big.pgn", &games);
    for (flag, status) in [("", 1), ("--overwrite", 0)] {
        let line = format!("cat \"$1\" | \"$0\" games - -o \"$1\" {flag}");
        let ended = Command::new("sh").args(["-c", &line, PROGRAM, &big]).output().unwrap();
        assert_eq!(ended.status.code(), Some(status));
        assert!(fs::read_to_string(&big).unwrap() == games);
    }
    let frame = zstd::encode_all(AWKWARD.as_bytes(), 1).unwrap();
    let cut = folder.write("cut.pgn.zst", [&frame, &frame, &frame[..50]].concat());
    for line in [&["games"][..], &["analyse", "--nodes", "1"]] {
        assert_refused(
            run(&[line, &[&cut, "--overwrite", "-o", &big]].concat(), ""),
            "left as it was",
        );
        assert!(fs::read_to_string(&big).unwrap() == games);
    }
}

#[test]
fn a_folder_does_not_feed_on_its_own_output() {
    let folder = Folder::new();
    folder.write("club.pgn", AWKWARD);
    let (club, output) = (folder.path(""), folder.path("out.pgn"));
    for _ in 0..2 {
        clean(analyse(&[&club, "-o", &output, "--resume"], ""));
        assert_eq!(fs::read_to_string(&output).unwrap().matches("[KibitzerFormat ").count(), 5);
    }
}
