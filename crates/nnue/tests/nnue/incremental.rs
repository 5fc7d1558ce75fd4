//! Incremental evaluation equals evaluation from scratch.

use std::collections::HashSet;
use std::sync::LazyLock;

use kibitzer_board::MoveKind;
use kibitzer_nnue::{Backend, Loader, Network, Position};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{LAYOUTS, Random, random_weights};

/// Castling of both kinds, promotions and en passant are all close at hand.
const STARTS: [&str; 5] = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "r3k2r/1P1p2P1/8/2P1Pp2/1p4p1/8/p1P2P1p/R3K2R w KQkq f6 0 1",
    "1r3k1r/pppppppp/8/8/8/8/PPPPPPPP/1R3K1R w HBhb - 0 1",
    "k7/8/q7/1pP3Q1/8/3B4/8/1R5K w - b6 0 1",
    "1qrn3q/2b1qqq1/8/5q2/K7/8/1q2b1qk/4qnr1 b - - 0 1",
];

/// Each layout on the best back end and on the scalar one.
static NETWORKS: LazyLock<[[Network; 2]; LAYOUTS.len()]> = LazyLock::new(|| {
    LAYOUTS.map(random_weights).map(|weights| {
        [weights.clone().build(), Loader::new().with_backend(Backend::SCALAR).build(weights)]
    })
});

#[derive(Clone, Debug)]
enum Step {
    Move(prop::sample::Index),
    /// Castling, promotion or en passant, if there is any.
    Special(prop::sample::Index),
    Pass,
    TakeBack,
    Reset,
    /// To another position, without telling the evaluator.
    Jump(usize),
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        20 => any::<prop::sample::Index>().prop_map(Step::Move),
        6 => any::<prop::sample::Index>().prop_map(Step::Special),
        3 => Just(Step::Pass),
        10 => Just(Step::TakeBack),
        1 => Just(Step::Reset),
        1 => (0..STARTS.len()).prop_map(Step::Jump),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_walk_gives_the_values_from_scratch(
        start in 0..STARTS.len(),
        steps in prop::collection::vec((step(), prop::bool::weighted(0.6)), 1..250),
    ) {
        for [network, plain] in &*NETWORKS {
            let mut line: Vec<Position> = vec![STARTS[start].parse().unwrap()];
            let mut evaluator = network.evaluator();
            evaluator.reset(&line[0]);
            for (step, evaluate) in &steps {
                let position = line[line.len() - 1];
                let mut moves = position.legal_moves().to_vec();
                let mut next = None;
                match step {
                    Step::Move(index) | Step::Special(index) => {
                        moves.retain(|mv| matches!(step, Step::Move(_)) || mv.kind() != MoveKind::Normal);
                        next = (!moves.is_empty()).then(|| position.play_unchecked(*index.get(&moves)));
                    }
                    Step::Pass => next = position.pass(),
                    Step::TakeBack => {
                        line.truncate((line.len() - 1).max(1));
                        evaluator.pop();
                    }
                    Step::Reset => {
                        line = vec![position];
                        evaluator.reset(&position);
                    }
                    Step::Jump(start) => *line.last_mut().unwrap() = STARTS[*start].parse().unwrap(),
                }
                if let Some(next) = next {
                    evaluator.push(&next);
                    line.push(next);
                }
                if *evaluate {
                    let position = &line[line.len() - 1];
                    prop_assert_eq!(evaluator.output(position), plain.output(position), "{} {}", network.layout(), position);
                }
            }
        }
    }
}

#[test]
fn threads_share_a_network_and_lines_may_be_long() {
    for [network, _] in &*NETWORKS {
        std::thread::scope(|scope| {
            for seed in 0..2 {
                scope.spawn(move || {
                    let (mut evaluator, mut seen) = (network.evaluator(), HashSet::new());
                    let game: Vec<_> =
                        (0..3).flat_map(|game| Random(3 * seed + game).game(200)).collect();
                    for position in &game {
                        evaluator.push(position);
                        seen.insert(evaluator.output(position).positional);
                    }
                    for position in game.iter().rev() {
                        assert_eq!(evaluator.output(position), network.output(position));
                        evaluator.pop();
                    }
                    assert!(seen.len() > 50, "{} hardly depends on the position", network.layout());
                });
            }
        });
    }
}
