use kibitzer_board::{Move, Position, with_isa};

use super::{HISTORY_WEIGHTS, Hints, Quiets, STARTS, Total, WEIGHTS, board_merit, learnt_merit};

/// The quiet moves of a position, best first, before anything has been learnt.
fn order(fen: &str) -> Vec<String> {
    let position: Position = fen.parse().unwrap();
    let hints = Hints {
        lead: Some(0),
        killer: None,
        previous: Move::NULL,
        depth: 3,
        should_fail_low: false,
    };
    let quiets = with_isa!(|isa| Quiets::new(isa, &position, hints));
    let mut moves = position.legal_moves().to_vec();
    moves.retain(|&mv| position.captured(mv).is_none());
    moves.sort_by_key(|&mv| {
        let role = position.piece_at(mv.from()).unwrap().role();
        -board_merit(quiets.mover(role, mv.from()).terms(mv))
    });
    moves.iter().map(Move::to_string).collect()
}

#[test]
fn a_fork_comes_first_for_either_side() {
    assert_eq!(order("r3k3/pp3ppp/8/3N4/8/8/PP3PPP/4K3 w - - 0 1")[0], "d5c7");
    assert_eq!(order("4k3/pp3ppp/8/8/3n4/8/PP3PPP/R3K3 b - - 0 1")[0], "d4c2");
}

#[test]
fn an_attacked_piece_leaves_before_others_move_and_not_into_another_attack() {
    let order = order("6k1/5ppp/p7/2p5/3N4/8/5PPP/6K1 w - - 0 1");
    let place = |mv| order.iter().position(|it| it == mv).unwrap();
    assert!(order[..5].iter().all(|mv| mv.starts_with("d4")), "{order:?}");
    assert!(place("d4b5") > 5 && place("d4e6") > 5, "{order:?}");
}

#[test]
fn every_merit_fits_in_half_a_word() {
    let largest = |ends: &[usize]| WEIGHTS[ends[0]..ends[1]].iter().map(|it| it.abs()).max();
    let by_board: i32 = STARTS.windows(2).filter_map(largest).map(i32::from).sum();
    let learnt = learnt_merit(HISTORY_WEIGHTS.map(|weight| weight.signum() << 14));
    assert!(by_board + learnt + 2 < i16::MAX.into(), "{by_board} + {learnt}");
}

#[test]
fn twice_the_moves_are_worth_a_bit_more() {
    for merit in [-32_768, -1000, 0, 1, 5000, 32_767] {
        for bits in 0..=8 {
            let mut total = Total::default();
            (0..1 << bits).for_each(|_| total.add(merit));
            assert_eq!(total.merit(), merit + 1024 * bits);
        }
    }
}

#[cfg(feature = "tune")]
#[test]
fn fitting_finds_the_odds_that_made_the_samples() {
    use super::fitting::{OrderSamples, Trial};

    let mut samples = OrderSamples::default();
    for node in 0..4000 {
        let trial = |term, beat_alpha| Trial {
            terms: [term, 10, 11, 12, 13, 14, 15, 16, 17],
            histories: [0; 5],
            beat_alpha,
        };
        samples.add(vec![trial(0, node % 4 != 0), trial(1, node % 4 == 0)]);
    }
    let weights = samples.fit();
    assert!(((weights[0] - weights[1]).exp() - 3.0).abs() < 0.1, "{:?}", &weights[..2]);
}

#[cfg(feature = "tune")]
#[test]
fn weights_fitted_to_a_search_trust_its_histories() {
    use kibitzer_eval::{Classical, Limits};

    let mut search = crate::Search::new(Classical, 1).unwrap();
    let mut samples = crate::OrderSamples::default();
    let result = samples.search(&mut search, &Default::default(), &Limits::nodes(200_000));
    assert_eq!(result.nodes, 200_000);
    let weights = samples.fit();
    assert!(weights[super::WEIGHTS.len()..].iter().sum::<f32>() > 0.5, "{samples:?}");
    assert!(samples.to_source().contains(&format!("WEIGHTS: [i16; {}]", super::WEIGHTS.len())));
}
