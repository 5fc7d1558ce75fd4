use kibitzer_board::{Outcome, Position};
use kibitzer_eval::{Random, Scale};
use kibitzer_nnue::Calibration;
use kibitzer_train::data::Record;
use kibitzer_train::{CalibrateError, calibrate};

#[test]
fn a_fit_finds_the_model_that_decided_the_games() {
    let truth = Calibration::new(200, [320, 260, 220], [60, 80, 110]).unwrap();
    let positions = [
        "r3k3/p7/8/8/8/8/P7/R3K1NB w - - 0 1",
        "r2qk3/pppppn2/8/8/8/8/PPPPPN2/R2QKB2 w - - 0 1",
        "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - - 0 1",
    ];
    let positions = positions.map(|fen| fen.parse::<Position>().unwrap());
    let mut random = Random::new(1);
    let record = |position: &Position| {
        let centipawns = 10 * (random.below(61) as i16 - 30);
        let wdl = truth.scale().wdl(2 * i32::from(centipawns), position);
        let outcome = match random.below(1000) as u16 {
            lot if lot < wdl.win => Outcome::WhiteWins,
            lot if lot < wdl.win + wdl.draw => Outcome::Draw,
            _ => Outcome::BlackWins,
        };
        Record::new(position, centipawns, outcome)
    };
    let records: Vec<_> = positions.iter().cycle().take(60_000).map(record).collect();

    let found = calibrate(&Scale::linear(200), &records).unwrap();
    let numbers = |it: Calibration| [it.midpoints(), it.spreads()].concat();
    let is_near = |(found, truth): (u16, u16)| found.abs_diff(truth) <= 8;
    assert!(numbers(found).into_iter().zip(numbers(truth)).all(is_near), "{found}");
    let few = calibrate(&Scale::linear(200), &records[..50]);
    assert!(matches!(few, Err(CalibrateError::TooFewResults(_))));
}
