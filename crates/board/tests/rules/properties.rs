//! What holds in every position of random games, and for any text.

use kibitzer_board::{
    CastlingNotation, Epd, Move, PieceValues, Portable, Position, Selection, Setup, Variant,
};
use proptest::prelude::*;

use crate::random::{config, positions};

proptest! {
    #![proptest_config(config(64))]

    #[test]
    fn playing_equals_building_from_scratch(game in positions()) {
        for position in game {
            prop_assert_eq!(Position::try_from(Setup::from(&position)), Ok(position));
            for notation in [CastlingNotation::XFen, CastlingNotation::Shredder] {
                let read: Position = position.fen(notation).to_string().parse().unwrap();
                prop_assert_eq!(read.board(), position.board());
            }
        }
    }

    #[test]
    fn captures_and_quiets_split_the_legal_moves(game in positions()) {
        for position in game {
            let all = position.legal_moves();
            prop_assert_eq!(&all, &position.legal_moves_with(Portable));
            prop_assert_eq!(all.len(), position.count_moves());
            let (captures, quiets): (Vec<Move>, Vec<Move>) =
                all.iter().partition(|&&mv| position.captured(mv).or(mv.promotion()).is_some());
            prop_assert_eq!(&captures[..], &position.moves(Selection::Captures)[..]);
            prop_assert_eq!(&quiets[..], &position.moves(Selection::Quiets)[..]);
        }
    }

    #[test]
    fn exactly_the_generated_moves_are_legal(game in positions()) {
        for position in game.iter().step_by(16) {
            let mut generated: Vec<_> = position.legal_moves().iter().map(|mv| mv.to_bits()).collect();
            generated.sort_unstable();
            let legal = |&bits: &u16| Move::from_bits(bits).is_some_and(|mv| position.is_legal(mv));
            prop_assert_eq!((0..=u16::MAX).filter(legal).collect::<Vec<_>>(), generated);
        }
    }

    #[test]
    fn written_moves_read_back(game in positions()) {
        for position in game {
            for mv in position.legal_moves() {
                prop_assert_eq!(position.parse_san(&position.san(mv).unwrap().to_string()), Ok(mv));
                for variant in [Variant::Standard, Variant::Chess960] {
                    prop_assert_eq!(position.parse_uci(&mv.to_uci(variant).to_string()), Ok(mv));
                }
            }
        }
    }

    #[test]
    fn the_threshold_exchange_equals_the_full_one(game in positions()) {
        let values = PieceValues::CLASSIC;
        for position in game {
            for mv in position.legal_moves() {
                let gain = position.exchange(mv, &values);
                prop_assert!(position.exchange_at_least_with(Portable, mv, &values, gain));
                prop_assert!(!position.exchange_at_least_with(Portable, mv, &values, gain + 1));
            }
        }
    }
}

proptest! {
    #![proptest_config(config(4000))]

    #[test]
    fn damaged_text_is_refused_or_reads_back(at in 0..70usize, cut in 0..3usize, junk in "[a-h0-9KQRNPkqrp/ ;\"é♘=x+-]{0,6}") {
        let mut text = String::from("r3k2r/1P3pp1/2n5/2pPp3/1b3Pq1/2N5/P1PQ2pP/R3K2R w KQkq c6 0 20 ; a b c d e");
        text.replace_range(at..at + cut, &junk);
        if let Ok(epd) = text.parse::<Epd>() {
            let again: Epd = epd.to_string().parse().unwrap();
            prop_assert_eq!(again.position().map(|p| p.perft(2)), epd.position().map(|p| p.perft(2)));
        }
        let start = Position::start();
        for mv in [start.parse_san(&junk), start.parse_uci(&junk)].into_iter().flatten() {
            prop_assert!(start.play(mv).is_ok());
        }
    }
}
