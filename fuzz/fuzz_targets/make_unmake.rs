//! Making and taking back moves: keys and incremental values equal those from scratch.

#![no_main]

use std::sync::LazyLock;

use kibitzer_board::{History, Move, Position, Setup};
use kibitzer_fuzz::{LAYOUTS, start, weights};
use kibitzer_nnue::{Backend, Loader, Network};

/// Each layout on the best back end and on the scalar one.
static NETWORKS: LazyLock<[[Network; 2]; LAYOUTS.len()]> = LazyLock::new(|| {
    let plain = Loader::new().with_backend(Backend::SCALAR);
    LAYOUTS.map(|layout| [weights(layout).build(), plain.build(weights(layout))])
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [layout, first, steps @ ..] = bytes else { return };
    let [network, plain] = &NETWORKS[usize::from(*layout) % LAYOUTS.len()];
    let (mut game, mut evaluator) = (History::new(start(*first)), network.evaluator());
    evaluator.reset(game.position());
    for &step in steps {
        let moves = game.position().legal_moves();
        let mv = match step >> 1 {
            0..8 => None,
            8 => Some(Move::NULL),
            index => moves.get(usize::from(index) % moves.len().max(1)).copied(),
        };
        match mv {
            Some(mv) if game.play(mv).is_ok() => evaluator.push(game.position()),
            None if game.undo().is_some() => evaluator.pop(),
            _ => {}
        }
        // Positions that are passed over make the next update a longer one.
        if step & 1 == 0 {
            let position = game.position();
            assert_eq!(Position::try_from(Setup::from(position)).as_ref(), Ok(position));
            assert_eq!(evaluator.output(position), plain.output(position), "{position}");
        }
    }
});
