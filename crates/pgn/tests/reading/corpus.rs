//! Files from many programs, against what python-chess makes of them.

use std::{collections::BTreeMap, fs, path::PathBuf};

use crate::games;

#[test]
#[ignore = "needs the PGN corpus under KIBITZER_SHARED"]
fn the_corpus_gives_the_expected_games() {
    let shared = std::env::var_os("KIBITZER_SHARED").expect("KIBITZER_SHARED is not set");
    let folder = PathBuf::from(shared).join("data/pgn");
    let table = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let mut expected = BTreeMap::<_, Vec<_>>::new();
    for row in table.lines().skip(1) {
        let [file, _, plies, fen, note] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        // The notes say where python-chess miscounts.
        let copies = match note {
            _ if note.starts_with("NOT A REAL GAME") => 0,
            _ if note.contains("the right answer is 3 games") => 3,
            _ => 1,
        };
        expected.entry(file).or_default().extend(vec![format!("{plies} {fen}"); copies]);
    }
    let names = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    assert_eq!(names.filter(|path| path.extension().unwrap() == "pgn").count(), expected.len());

    for (file, expected) in expected {
        let read = games(fs::read(folder.join(file)).unwrap());
        let summary = read.iter().map(|game| format!("{} {}", game.moves().len(), game.position()));
        assert_eq!(summary.collect::<Vec<_>>(), expected, "{file}");

        let written: String = read.iter().map(ToString::to_string).collect();
        let again: String = games(&written).iter().map(ToString::to_string).collect();
        assert_eq!(again, written, "{file}");
    }
}
