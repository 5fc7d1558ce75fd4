use std::{env, fs, path::Path};

use kibitzer_board::{Epd, Portable};

/// Checks each line's counts to depth 4, and deeper while they are small. Returns the lines read.
fn check_suite(text: &str) -> usize {
    for line in text.lines() {
        let epd: Epd = line.parse().unwrap();
        let position = epd.position().unwrap_or_else(|error| panic!("{line}: {error}"));
        let mut checked = 0;
        for operation in &epd.operations {
            let depth: u8 = operation.opcode[1..].parse().unwrap();
            let count: u64 = operation.operands[0].parse().unwrap();
            if checked < 4 || count < 2_000_000 {
                assert_eq!(position.perft(depth), count, "{line} at depth {depth}");
                assert_eq!(position.board().perft_with(Portable, depth), count, "{line}");
                checked = depth;
            }
        }
        assert!(checked > 0, "{line} has no counts");
    }
    text.lines().count()
}

#[test]
fn our_positions_have_the_counts_that_stockfish_gives() {
    assert_eq!(check_suite(include_str!("perft.epd")), 9);
}

#[test]
#[ignore = "needs the perft suites in KIBITZER_SHARED"]
fn published_suites_match() {
    let shared = env::var("KIBITZER_SHARED").expect("KIBITZER_SHARED is not set");
    for (name, lines) in
        [("standard", 128), ("chess960", 960), ("tricky", 8), ("tricky960", 6), ("unreachable", 4)]
    {
        let path = Path::new(&shared).join(format!("data/perft/{name}.epd"));
        assert_eq!(check_suite(&fs::read_to_string(path).unwrap()), lines);
    }
}
