//! Journals.

use std::{
    fs,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use kibitzer_arena::{JournalError, Keeping, Output, Recorder};
use tempfile::NamedTempFile;

use crate::*;

fn contest(stages: impl IntoIterator<Item = Stage>) -> Match {
    Match::new([greedy(), random()], stages).unwrap()
}

fn journal_of(contest: &Match) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    play_some(contest, Some(&mut Journal::open(&file, contest).unwrap()), usize::MAX);
    file
}

fn resume(file: &NamedTempFile, contest: &Match) -> (Vec<Pair>, Vec<Standing>) {
    play_some(contest, Some(&mut Journal::open(file, contest).unwrap()), usize::MAX)
}

#[test]
fn a_match_stopped_anywhere_resumes_to_the_same_end() {
    let chess960 =
        Book::from_epd("1r3k1r/pp4pp/8/8/8/8/PP4PP/1R3K1R w HBhb - 0 1".as_bytes()).unwrap();
    let contest = contest([fixed(4), Stage::fixed(chess960, Control::depth(1), 1)]).with_jobs(3);
    let whole = play(&contest);
    for limit in 1..=5 {
        let file = NamedTempFile::new().unwrap();
        let (pairs, _) =
            play_some(&contest, Some(&mut Journal::open(&file, &contest).unwrap()), limit);
        assert_eq!(pairs.len(), limit);
        assert!(resume(&file, &contest) == whole, "stopped after {limit}");
        assert_eq!(fs::read_to_string(&file).unwrap().lines().count(), 6);
    }
}

#[test]
fn only_missing_and_torn_pairs_are_played_again() {
    static GAMES: AtomicUsize = AtomicUsize::new(0);
    let counting = script(|history, _| {
        GAMES.fetch_add(usize::from(history.moves().len() < 6), Relaxed);
        greedy_move(history)
    });
    let contest = Match::new([counting, random()], [fixed(6)]).unwrap();
    let (whole, file) = (play(&contest), journal_of(&contest));
    let text = fs::read_to_string(&file).unwrap();
    let mut lines: Vec<&str> = text[..text.len() - 40].split_inclusive('\n').collect();
    lines.remove(2);
    fs::write(&file, lines.concat()).unwrap();

    GAMES.store(0, Relaxed);
    assert!(resume(&file, &contest) == whole);
    assert!(resume(&file, &contest) == whole);
    assert_eq!(GAMES.load(Relaxed), 4);

    // A full disk may cut off even the header.
    fs::write(&file, &text[..30]).unwrap();
    assert!(resume(&file, &contest) == whole);
    assert_eq!(fs::read_to_string(&file).unwrap(), text);
}

#[test]
fn times_and_forfeits_are_restored() {
    let fragile = script(|history, _| match history.moves().len() {
        ..8 => random_move(history, Score::Mated(3)),
        _ => Err(AnalyserError::other("gone")),
    });
    let stage = controlled(2, [Control::clock("1000+1".parse().unwrap()); 2]);
    let (contest, file) =
        (Match::new([fragile, random()], [stage]).unwrap(), NamedTempFile::new().unwrap());
    assert_eq!(resume(&file, &contest), resume(&file, &contest));
}

#[test]
fn a_match_can_be_extended_but_not_changed() {
    let file = journal_of(&contest([fixed(2)]));
    let longer = contest([fixed(4), fixed(1)]);
    assert!(resume(&file, &longer) == play(&longer));

    let before = fs::read(&file).unwrap();
    let changed = [
        (
            contest([fixed(4), Stage::fixed(Book::random(4, 1), fixed(1).controls[0], 1)]),
            "the book of stage 2",
        ),
        (contest([controlled(4, [Control::nodes(2); 2])]), "the control of stage 1"),
        (Match::new([greedy().with_settings("x"), random()], [fixed(4)]).unwrap(), "the candidate"),
    ];
    for (other, expected) in changed {
        let error = Journal::open(&file, &other).unwrap_err();
        assert!(
            matches!(&error, JournalError::OtherMatch { setting, .. } if setting == expected),
            "{error}"
        );
    }
    assert_eq!(fs::read(&file).unwrap(), before);
}

#[test]
fn foreign_damaged_and_busy_files_are_refused() {
    let contest = contest([fixed(2)]);
    let file = journal_of(&contest);
    let held = Journal::open(&file, &contest).unwrap();
    assert!(Journal::open(&file, &contest).unwrap_err().to_string().contains("another run"));
    drop(held);

    let good = fs::read_to_string(&file).unwrap();
    for (text, expected) in [
        ("[Event \"?\"]".to_owned(), "not the journal"),
        (good.replace("\"kibitzer_match\":1", "\"kibitzer_match\":2"), "version 2"),
        (good.replacen("\"opening\":[", "\"opening\":[\"a1a8\",", 1), "line 2 of the journal"),
        (format!("{good}a note of mine"), "line 4 of the journal"),
    ] {
        fs::write(&file, &text).unwrap();
        let error = Journal::open(&file, &contest).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
        assert_eq!(fs::read_to_string(&file).unwrap(), text);
    }
}

#[test]
fn a_journal_knows_its_own_pgn() {
    let contest = contest([fixed(2)]);
    let pgn: String = play(&contest).0.iter().map(|pair| contest.pgn(pair)).collect();
    let file = journal_of(&contest);
    let (games, mut keeping) = (NamedTempFile::new().unwrap(), Keeping::default());
    keeping.resume = true;
    let resumes = |contest: &Match, text: &str| {
        fs::write(&games, text).unwrap();
        let output = Output::open(&games).ok();
        let Ok((mut recorder, mut journal)) =
            Recorder::open(contest, Some(file.path()), output, &keeping)
        else {
            assert_eq!(fs::read_to_string(&games).unwrap(), text);
            return false;
        };
        for pair in play_some(contest, journal.take().as_mut(), usize::MAX).0 {
            recorder.record(&contest.pgn(&pair)).unwrap();
        }
        recorder.finish().unwrap();
        assert_eq!(fs::read_to_string(&games).unwrap(), pgn);
        true
    };
    let second = &pgn[pgn.match_indices("[Event").nth(2).unwrap().0..];
    for own in ["", &pgn[..99], &pgn[..pgn.len() - 9], second, &pgn] {
        assert!(resumes(&contest, own), "{own}");
    }
    let (longer, noted) = (format!("{pgn}1. e4 *"), format!("{} {{mine}}\n\n", pgn.trim_end()));
    for foreign in ["1. e4 *", &longer, &noted] {
        assert!(!resumes(&contest, foreign), "{foreign}");
    }
    assert!(!resumes(&self::contest([fixed(1)]), &pgn));
    fs::write(&file, "").unwrap();
    assert!(!resumes(&contest, &pgn));
}
