//! A scanner allocates nothing for a regular game.

#![allow(unsafe_code)]

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
};

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: it only counts, and leaves the work to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the pointer came from `alloc` above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn ten_times_the_games_take_no_more_allocations() {
    let game = "[White \"é\"]\n\n1. e4?! { [%clk 0:01:00] } 1... e5 (1... c5) 2. Nf3 Nf6 3. Be2 d6 4. O-O 1-0\n\n";
    let allocations = |games: usize| {
        let (pgn, before, mut positions) = (game.repeat(games), ALLOCATIONS.get(), 0);
        let mut scanner = kibitzer_pgn::Scanner::new(pgn.as_bytes());
        while let Some(game) = scanner.next_game().map(Result::unwrap) {
            assert_eq!(game.tag("White"), Some("é"));
            positions += game.main_line().unwrap().positions().count();
        }
        assert_eq!(positions, 8 * games);
        ALLOCATIONS.get() - before
    };
    assert!(allocations(30_000) <= allocations(3000) + 2);
}
