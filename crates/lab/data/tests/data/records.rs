use bulletformat::{BulletFormat, ChessBoard};
use kibitzer_board::{Color, Outcome};
use kibitzer_data::Record;
use kibitzer_eval::Random;

use crate::support::games;

#[test]
fn records_are_those_of_the_bulletformat_crate() {
    let outcomes =
        [(Outcome::WhiteWins, "1.0"), (Outcome::Draw, "0.5"), (Outcome::BlackWins, "0.0")];
    let samples = games(3).into_iter().flat_map(|game| game.samples);
    for (sample, (outcome, result)) in samples.zip(outcomes.into_iter().cycle()) {
        let (position, centipawns) = (sample.position, sample.centipawns);
        let for_white = if position.turn() == Color::White { centipawns } else { -centipawns };
        let theirs: ChessBoard = format!("{position} | {for_white} | {result}").parse().unwrap();
        let theirs = ChessBoard::as_bytes_slice(std::slice::from_ref(&theirs));
        let ours = Record::new(&position, centipawns, outcome);
        assert_eq!(ours.to_bytes()[..29], theirs[..29], "{position}");
        assert_eq!(Record::from_bytes(theirs.try_into().unwrap()), Ok(ours));
    }
}

#[test]
fn damaged_bytes_are_refused_or_are_a_position() {
    let (mut random, mut refused) = (Random::new(1), 0);
    for sample in games(8).iter().flat_map(|game| &game.samples).cycle().take(5000) {
        let mut bytes = Record::new(&sample.position, 0, Outcome::Draw).to_bytes();
        bytes[random.below(29)] ^= 1 << random.below(8);
        match Record::from_bytes(bytes) {
            Ok(record) => assert_eq!(record.snapshot().turn(), Color::White),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 1000, "{refused}");
}
