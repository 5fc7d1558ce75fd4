//! `probe`, `--syzygy` and the UCI options for tables.

use std::fs;

use kibitzer::endgame::built_in_files;

use crate::support::{outside, run};

const PAWN: &str = "8/8/4k3/8/4K3/4P3/8/8 b - - 0 1";

#[test]
fn probe_answers_each_line_and_says_what_is_not_known() {
    let ran = run(&["probe"], &format!("{PAWN}\nR7/6k1/P4r2/8/2K5/8/8/8 w - -\nnonsense\n"));
    assert_eq!((ran.status, &*ran.stdout), (1, "-2\t-8\n-\t-\nerror\n"));
    assert!(ran.stderr.contains("line 3"), "{}", ran.stderr);
    assert_eq!(run(&["probe", "8/8/4k3/8/8/4K3/8/8 w - - 0 1"], "").stdout, "0\t0\n");
}

#[test]
fn a_wrong_folder_or_a_damaged_file_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let (name, game) = (folder.path().to_str().unwrap(), format!("[FEN \"{PAWN}\"]\n*"));
    for reason in ["has no .rtbw", "KPvK.rtbw: the table is damaged"] {
        for (words, input) in
            [(&["probe", PAWN][..], ""), (&["analyse", "-", "--nodes", "9"], &game)]
        {
            let ran = run(&[words, &["--syzygy", name]].concat(), input);
            assert!(ran.status == 1 && ran.stderr.contains(reason), "{}", ran.stderr);
        }
        fs::write(folder.path().join("KPvK.rtbw"), "not a table").unwrap();
    }
}

#[test]
fn provenance_names_the_tables_and_verify_needs_them_again() {
    let folder = tempfile::tempdir().unwrap();
    built_in_files()
        .take(5)
        .for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    let syzygy = ["--syzygy", folder.path().to_str().unwrap()];
    let analyse = ["analyse", "-", "--nodes", "99", "--format", "pgn"];
    let pgn =
        run(&[&analyse[..], &syzygy].concat(), &format!("[FEN \"{PAWN}\"]\n1... Kd6 *")).stdout;
    assert!(pgn.contains("[KibitzerTables \"built-in 2, Syzygy 5 WDL and 0 DTZ"), "{pgn}");
    assert_eq!(run(&[&["verify", "-"][..], &syzygy].concat(), &pgn).status, 0);
    assert!(run(&["verify", "-"], &pgn).stderr.contains("analysed with tables"));
}

#[test]
fn uci_counts_hits_and_takes_a_missing_folder_as_a_notice() {
    let go = |option: &str| {
        let ran = run(&["uci", option, &format!("position fen {PAWN}"), "go nodes 50"], "");
        assert_eq!(ran.status, 0, "{}", ran.stdout);
        ran.stdout
    };
    let said = go("setoption name SyzygyPath value ./no such folder/");
    assert!(
        said.contains("info string no tables from ./no such folder/") && !said.contains("error:")
    );
    assert!(said.contains("score cp -20000") && said.contains("tbhits 5"), "{said}");
    let said = go("setoption name SyzygyProbeLimit value 0");
    assert!(said.contains("tbhits 0") && !said.contains("20000"), "{said}");
}

#[test]
#[ignore = "needs KIBITZER_SHARED"]
fn probe_gives_the_golden_rows() {
    let folder = outside("KIBITZER_SHARED").join("endgames");
    let golden = fs::read_to_string(folder.join("golden.tsv")).unwrap();
    let rows = || golden.lines().skip(1).map(|row| Vec::from_iter(row.split('\t')));
    let tables = folder.join("tables");
    let input: String = rows().take(800).map(|row| format!("{}\n", row[0])).collect();
    let found = run(&["probe", "--syzygy", tables.to_str().unwrap()], &input).stdout;
    assert_eq!(found.lines().count(), 800);
    for (found, row) in found.lines().zip(rows()) {
        // The files round some distances down by a ply, which the built-in ones do not.
        let is_built_in =
            row[0].parse::<kibitzer::Position>().unwrap().pieces().occupied().count() <= 4;
        let exact =
            row[2].parse::<i32>().ok().filter(|_| is_built_in).map(|dtz| dtz + dtz.signum());
        let (wdl, dtz) = found.split_once('\t').unwrap();
        assert!(
            wdl == row[1] && (dtz == row[2] || Some(dtz.parse().unwrap()) == exact),
            "{row:?}: {found}"
        );
    }
}
