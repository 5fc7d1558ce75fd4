use super::*;

fn key(n: u64) -> u64 {
    (n + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// An entry that can be told from its key.
fn entry_for(key: u64) -> Entry {
    Entry {
        best_move: key as u16 | 1,
        value: (key >> 16) as i16,
        eval: (key >> 8) as i16,
        depth: (key >> 3) as u8 % 255,
        bound: [Bound::None, Bound::Lower, Bound::Upper, Bound::Exact][key as usize % 4],
        pv: key & 4 != 0,
    }
}

fn at_depth(depth: u8) -> Entry {
    Entry { best_move: 0, value: 0, eval: 0, depth, bound: Bound::Lower, pv: false }
}

#[test]
fn entries_come_back_at_any_size() {
    for mib in [1, 3, 7] {
        let table = Table::new(mib).unwrap();
        (0..10_000).map(key).for_each(|key| table.store(key, entry_for(key)));
        assert!((0..10_000).map(key).all(|key| table.probe(key) == Some(entry_for(key))));
        assert!((10_000..20_000).map(key).all(|key| table.probe(key).is_none()));
        assert_eq!((table.mib(), table.probe(0)), (mib, None));
    }
}

#[test]
fn impossible_sizes_are_errors() {
    for mib in [0, Table::MAX_MIB + 1, usize::MAX] {
        assert_eq!(Table::new(mib).unwrap_err(), SizeError::OutOfRange(mib));
    }
}

#[test]
fn a_cleared_table_equals_a_new_one() {
    let overfill = |table: &Table, from| {
        table.start_search();
        (from..from + 200_000).map(key).for_each(|key| table.store(key, entry_for(key)));
        (0..400_000).map(|n| table.probe(key(n))).collect::<Vec<_>>()
    };
    let used = Table::new(1).unwrap();
    overfill(&used, 0);
    assert_eq!(used.usage(), 1000);
    used.clear();
    assert_eq!(used.usage(), 0);
    assert!(overfill(&used, 150_000) == overfill(&Table::new(1).unwrap(), 150_000));
}

#[test]
fn old_entries_stay_gone_when_the_epoch_wraps() {
    let table = Table::new(1).unwrap();
    table.store(1, at_depth(1));
    table.epoch.store(u32::MAX, Relaxed);
    table.clear();
    assert_eq!(table.probe(1), None);
}

#[test]
fn shallow_and_old_entries_give_way() {
    // Small keys all share the first bucket.
    let table = Table::new(1).unwrap();
    let present = || (1..=7).filter(|&key| table.probe(key).is_some()).collect::<Vec<_>>();
    for (key, depth) in [(1, 9), (2, 8), (3, 2), (4, 9), (5, 9)] {
        table.store(key, at_depth(depth));
    }
    (0..3).for_each(|_| table.start_search());
    table.store(6, at_depth(5));
    assert_eq!(present(), [1, 2, 4, 5, 6]);
    table.store(7, at_depth(1));
    assert_eq!(present(), [1, 4, 5, 6, 7]);
}

#[test]
fn a_key_keeps_its_move_and_a_much_deeper_result() {
    let table = Table::new(1).unwrap();
    table.store(1, Entry { best_move: 5, ..at_depth(20) });
    table.store(1, at_depth(2));
    assert_eq!(table.probe(1), Some(Entry { best_move: 5, ..at_depth(20) }));
    table.store(1, at_depth(19));
    assert_eq!(table.probe(1), Some(Entry { best_move: 5, ..at_depth(19) }));
}

#[test]
fn threads_never_see_a_torn_entry() {
    let table = &Table::new(1).unwrap();
    std::thread::scope(|scope| {
        for thread in 0..4 {
            scope.spawn(move || {
                for n in 0..300_000 {
                    let [written, read] = [n + thread, n * 7].map(|n| key(n % 23) >> 32);
                    table.store(written, entry_for(written));
                    assert!(table.probe(read).is_none_or(|found| found == entry_for(read)));
                }
            });
        }
    });
}
