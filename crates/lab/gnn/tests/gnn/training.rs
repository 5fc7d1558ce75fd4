use kibitzer_gnn::{
    Device,
    training::{Report, Settings, Trainer},
};

use crate::support::{assert_says, self_play};

fn settings(positions: u64) -> Settings {
    let mut settings = Settings::default();
    (settings.sizes, settings.positions) = ("16,8,4,8".parse().unwrap(), positions);
    (settings.first_positions, settings.validation_interval) = (50, 160);
    (settings.batch, settings.learning_rate) = (32, 0.05);
    settings
}

fn trainer(settings: Settings, games: u64) -> Trainer {
    Trainer::new(settings, self_play(games), Device::Cpu).unwrap()
}

fn finish(trainer: &mut Trainer) -> Vec<Report> {
    let step = || (!trainer.is_finished()).then(|| trainer.step().unwrap());
    std::iter::from_fn(step).flatten().collect()
}

#[test]
fn it_fits_a_small_set() {
    let mut settings = Settings::default();
    (settings.positions, settings.batch, settings.validation_interval) = (6400, 32, 640);
    let reports = finish(&mut trainer(settings, 10));
    let (first, last) = (reports[0], reports[reports.len() - 1]);
    assert!(last.training_loss < first.training_loss / 2.0, "{first:?} {last:?}");
}

#[test]
fn both_sets_double_when_validation_stalls() {
    let reports = finish(&mut trainer(settings(3200), 150));
    let last = reports.last().unwrap();
    assert!(last.training_set >= 200, "{last:?}");
    for [before, after] in reports.array_windows() {
        let factor = if before.doubled { 2 } else { 1 };
        if before.training_set < 400 {
            let expected = (factor * before.training_set, factor * before.validation_set);
            assert_eq!((after.training_set, after.validation_set), expected);
        }
    }
}

#[test]
fn a_resumed_run_ends_as_an_unbroken_one() {
    let mut settings = settings(1000);
    settings.batch = 100;
    let (mut unbroken, folder) = (trainer(settings, 20), tempfile::tempdir().unwrap());
    let (reports, path) = (finish(&mut unbroken), folder.path().join("checkpoint"));
    trainer(settings, 20).save(&path).unwrap();
    let mut heard = Vec::new();
    for _ in 0..10 {
        let mut resumed = trainer(settings, 20).resume(&path).unwrap();
        heard.extend(resumed.step().unwrap());
        resumed.save(&path).unwrap();
    }
    assert_eq!(heard, reports);
    assert_eq!(trainer(settings, 20).resume(&path).unwrap().weights(), unbroken.weights());

    assert_says(trainer(settings, 25).resume(&path).unwrap_err(), "other data");
    settings.seed = 7;
    assert_says(trainer(settings, 20).resume(&path).unwrap_err(), "began with seed 0, not 7");
    std::fs::write(&path, &std::fs::read(&path).unwrap()[..5000]).unwrap();
    assert_says(trainer(settings, 20).resume(&path).unwrap_err(), "checkpoint: not a whole");
}

#[test]
fn it_refuses_what_it_cannot_train_with() {
    let new = |settings, games| Trainer::new(settings, self_play(games), Device::Cpu).unwrap_err();
    assert_says(new(settings(1), 0), "no training positions");
    let mut settings = settings(1);
    settings.learning_rate = f64::NAN;
    assert_says(new(settings, 20), "the learning rate");
}
