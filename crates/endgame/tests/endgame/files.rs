//! Folders, missing files and damage, with the built-in tables as the files.

use std::{fs, thread};

use kibitzer_board::Position;
use kibitzer_endgame::{TableWdl, Tablebase, Tables, built_in_files};
use kibitzer_eval::Random;
use tempfile::TempDir;

use crate::{position, positions};

fn file(name: &str) -> &'static [u8] {
    built_in_files().find(|file| file.0 == name).unwrap().1
}

fn folder(names: &[&str]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    names.iter().for_each(|name| fs::write(folder.path().join(name), file(name)).unwrap());
    folder
}

fn tables_in(folder: &TempDir, memory_mib: u32) -> Tables {
    let mut tables = Tables::empty();
    tables.set_memory_mib(memory_mib);
    tables.add_folder(folder.path()).unwrap();
    tables
}

#[test]
fn threads_share_files_whether_or_not_they_fit_in_memory() {
    let (folder, built_in) = (folder(&["KRvKN.rtbw", "KRvK.rtbw", "KNvK.rtbw"]), Tables::new());
    for tables in [0, 1].map(|mib| tables_in(&folder, mib)) {
        let compare = || {
            for position in positions("KRvKN").take(500) {
                assert_eq!(tables.wdl(&position), built_in.wdl(&position));
            }
        };
        thread::scope(|scope| [scope.spawn(compare), scope.spawn(compare)].map(drop));
    }
}

#[test]
fn what_needs_a_missing_file_is_not_known() {
    let folder = folder(&["KRvKN.rtbw"]);
    fs::write(folder.path().join("KNvKR.rtbw"), "no table has this name").unwrap();
    fs::create_dir(folder.path().join("KRvK.rtbw")).unwrap();
    let tables = tables_in(&folder, 1);
    let quiet = position("8/8/6K1/8/2k5/1r6/8/3N4 b - - 0 1");
    assert_eq!((tables.wdl(&quiet), tables.dtz(&quiet)), (Ok(Some(TableWdl::Win)), Ok(None)));
    assert_eq!(tables.wdl(&position("8/8/6K1/8/2k5/3r4/8/3N4 b - - 0 1")), Ok(None));
    assert!(tables.name().starts_with("Syzygy 1 WDL and 0 DTZ of up to 4 pieces"));
    let error = Tables::new().add_folder(folder.path().join("absent")).unwrap_err();
    assert!(error.table().ends_with("absent"));
}

#[test]
fn a_damaged_file_is_named_when_it_is_first_needed() {
    let sound = file("KPvK.rtbw");
    let longer = [sound, &[0; 64]].concat();
    for bytes in [&[], &sound[..9], &sound[..sound.len() - 64], &longer, file("KRvK.rtbw")] {
        let folder = folder(&["KRvK.rtbw", "KPvK.rtbw"]);
        let mut tables = Tables::new();
        assert_eq!(tables.add_folder(folder.path()), Ok(2));
        fs::write(folder.path().join("KPvK.rtbw"), bytes).unwrap();
        assert!(tables.wdl(&positions("KRvK").next().unwrap()).unwrap().is_some());
        let error = tables.wdl(&position("8/8/4k3/8/4K3/4P3/8/8 b - - 0 1")).unwrap_err();
        assert!(error.to_string().contains("KPvK.rtbw: the table is damaged"), "{error}");
    }
}

#[test]
fn a_file_that_shrinks_while_open_is_an_error() {
    let folder = folder(&["KPvK.rtbw"]);
    let (tables, position) = (tables_in(&folder, 0), position("8/8/4k3/8/4K3/4P3/8/8 b - - 0 1"));
    assert_eq!(tables.wdl(&position), Ok(Some(TableWdl::Loss)));
    fs::write(folder.path().join("KPvK.rtbw"), []).unwrap();
    assert!(tables.wdl(&position).unwrap_err().table().ends_with("KPvK.rtbw"));
}

#[test]
fn no_changed_byte_causes_a_panic() {
    let (mut random, mut refused) = (Random::new(3), 0);
    for name in ["KPvK.rtbw", "KRRvK.rtbw", "KRvK.rtbw"] {
        let positions: Vec<_> = positions(name).take(50).collect();
        for round in 0..600 {
            let mut bytes = file(name).to_vec();
            let at = if round < 100 { round } else { random.below(bytes.len()) };
            bytes[at] ^= 1 + random.below(255) as u8;
            let mut tables = Tables::new();
            let probed = tables
                .add_bytes(name, bytes)
                .and_then(|()| positions.iter().try_for_each(|it| tables.wdl(it).map(drop)));
            if let Err(error) = probed {
                assert_eq!(error.table(), name);
                refused += 1;
            }
        }
    }
    assert!(refused > 500, "{refused}");
}

#[cfg(target_os = "linux")]
#[test]
fn few_files_are_open_at_once() {
    let names = Vec::from_iter(built_in_files().map(|(name, _)| name));
    let folder = folder(&Vec::from_iter(names.iter().map(String::as_str)));
    let (tables, built_in) = (tables_in(&folder, 0), Tables::new());
    for position in names.iter().chain(&names).flat_map(|name| positions(name).take(5)) {
        assert_eq!(tables.wdl(&position), built_in.wdl(&position));
    }
    let open = fs::read_dir("/proc/self/fd").unwrap().flat_map(|fd| fs::read_link(fd?.path()));
    assert_eq!(open.filter(|path| path.starts_with(&folder)).count(), 12);
}

#[test]
fn a_file_that_could_not_be_opened_is_tried_again() {
    for memory_mib in [0, 1] {
        let folder = folder(&["KPvK.rtbw"]);
        let (tables, path) = (tables_in(&folder, memory_mib), folder.path().join("KPvK.rtbw"));
        let position = position("8/8/4k3/8/4K3/4P3/8/8 b - - 0 1");
        fs::remove_file(&path).unwrap();
        assert!(tables.wdl(&position).unwrap_err().to_string().contains("cannot be read"));
        fs::write(&path, file("KPvK.rtbw")).unwrap();
        assert_eq!(tables.wdl(&position), Ok(Some(TableWdl::Loss)));
    }
}

/// Adds a `KRvK.rtbz` whose one subtable is constant.
fn with_constant_distance(mut tables: Tables, flags: u8, maps: &[u8]) -> Tables {
    let mut bytes =
        [&[0xD7, 0x66, 0x0C, 0xA5, 0x31, 0, 6, 4, 14, 0, 0x80 | flags, 9], maps].concat();
    bytes.resize(80, 0);
    tables.add_bytes("KRvK.rtbz", bytes).unwrap();
    tables.add_bytes("KRvK.rtbw", file("KRvK.rtbw")).unwrap();
    tables
}

fn rook_ending(clock: u32) -> Position {
    position(&format!("8/8/8/4k3/8/8/8/KR6 w - - {clock} 90"))
}

fn dtz_from(flags: u8, maps: &[u8]) -> Result<Option<i32>, String> {
    let tables = with_constant_distance(Tables::empty(), flags, maps);
    tables.dtz(&rook_ending(0)).map_err(|error| error.to_string())
}

#[test]
fn a_rounded_distance_never_decides_the_last_ply() {
    let fifteen_or_sixteen = |tables| with_constant_distance(tables, 2, &[1, 7, 1, 20]);
    let files = fifteen_or_sixteen(Tables::empty());
    assert_eq!(
        [84, 85, 86].map(|clock| files.result(&rook_ending(clock)).unwrap()),
        [Some(TableWdl::Win), None, Some(TableWdl::CursedWin)]
    );
    let exact = Tables::new().dtz(&rook_ending(0));
    assert_eq!(fifteen_or_sixteen(Tables::new()).dtz(&rook_ending(0)), exact);
}

#[test]
fn flags_and_maps_turn_a_stored_value_into_a_distance() {
    let (black, mapped, wins_in_plies, losses_in_plies, wide) = (1, 2, 4, 8, 16);
    assert_eq!(dtz_from(0, &[]), Ok(Some(1)));
    assert_eq!(dtz_from(mapped, &[1, 7, 1, 20]), Ok(Some(15)));
    assert_eq!(dtz_from(mapped | wins_in_plies, &[1, 7, 1, 20]), Ok(Some(8)));
    assert_eq!(dtz_from(mapped | wide, &[1, 0, 7, 0, 1, 0, 20, 0]), Ok(Some(15)));
    assert_eq!(dtz_from(mapped | black, &[1, 7, 1, 20]), Ok(Some(42)));
    assert_eq!(dtz_from(mapped | black | losses_in_plies, &[1, 7, 1, 20]), Ok(Some(22)));
    assert!(dtz_from(mapped, &[0]).unwrap_err().starts_with("KRvK.rtbz: the table is damaged"));
}
