use std::path::Path;

use kibitzer_nnue::{Backend, Builder, Network};
use kibitzer_train::data::{DataSet, Split};
use kibitzer_train::{Kings, Settings, TrainError, Trainer, validate};

use crate::support::{assert_says, edit, store};

fn settings(positions: u64) -> Settings {
    let mut settings = Settings::new(32, positions);
    settings.batch = 1500;
    settings
}

fn trainer(settings: Settings, data: &Path) -> Trainer {
    Trainer::new(settings, DataSet::open([data]).unwrap()).unwrap()
}

fn finish(mut trainer: Trainer) -> (Vec<u8>, Trainer) {
    while !trainer.is_finished() {
        trainer.step().unwrap();
    }
    let mut file = Vec::new();
    trainer.weights().build().export().write(&mut file).unwrap();
    (file, trainer)
}

#[test]
fn training_lowers_the_loss_on_other_games() {
    let scratch = tempfile::tempdir().unwrap();
    let data = store(scratch.path(), "data", 600);
    let unseen = DataSet::open([&data]).unwrap().sample(Split::Validation, 100_000).unwrap();
    let start = trainer(settings(400_000), &data);
    let before = validate(&start.weights().build(), &unseen).unwrap();

    let (file, done) = finish(start);
    let network = Network::from_bytes(&file).unwrap();
    let after = validate(&network, &unseen).unwrap();
    assert!(after.loss < before.loss / 2.0 && after.spearman > 0.95, "{before:?} {after:?}");
    assert_eq!(done.reports().last().unwrap().validation, Some(after));
    assert_eq!((network.release(), network.scale().units_per_pawn()), (None, 360));

    let warm = trainer(settings(1), &data).with_start(&network).unwrap();
    assert_eq!(validate(&warm.weights().build(), &unseen), Some(after));
    let other = Builder::new("HM-64".parse().unwrap()).build();
    assert_says(warm.with_start(&other).unwrap_err(), "is HM-64, not KZ-32");
}

#[test]
fn neither_a_stop_nor_the_threads_nor_the_back_end_changes_the_network() {
    let mut with_marks = Settings::new(256, 10_000);
    (with_marks.kings, with_marks.batch) = (Kings::ZonesAndThreats, 2500);
    (with_marks.lopsided_weight, with_marks.skip_below) = (1.0, 0.02);
    let mut with_motifs = with_marks;
    (with_motifs.kings, with_motifs.width) = (Kings::ZonesAndMotifs, 128);
    // On every processor, too.
    assert_eq!(
        [settings(10_000), with_marks, with_motifs].map(checksum_however_trained),
        [2_867_998_892, 1_754_876_178, 3_650_872_165]
    );
}

#[test]
fn rare_rows_are_rounded_coarsely_at_little_cost() {
    let scratch = tempfile::tempdir().unwrap();
    let (data, checkpoint) = (store(scratch.path(), "data", 100), scratch.path().join("run"));
    let unseen = DataSet::open([&data]).unwrap().sample(Split::Validation, 5000).unwrap();
    let mut settings = settings(60_000);
    (settings.kings, settings.width) = (Kings::ZonesAndMotifs, 128);
    finish(trainer(settings, &data)).1.save(&checkpoint).unwrap();
    let [fine, coarse] = [0.0, 0.005].map(|share| {
        settings.rare_below = share;
        let mut weights = trainer(settings, &data).resume(&checkpoint).unwrap().weights();
        let pieces = weights.piece_weights_mut().iter().filter(|&it| it % 2 != 0).count();
        let marks = weights.threat_weights_mut().iter().filter(|&it| it % 2 != 0).count();
        (pieces, marks, validate(&weights.build(), &unseen).unwrap().loss)
    });
    assert!(coarse.0 < fine.0 / 2 && coarse.1 < fine.1 / 2, "{fine:?} {coarse:?}");
    assert!(coarse.2 < 1.1 * fine.2, "{fine:?} {coarse:?}");
}

#[test]
fn with_a_teacher_a_few_games_are_not_learnt_by_heart() {
    let scratch = tempfile::tempdir().unwrap();
    let (many, few) = (store(scratch.path(), "many", 100), store(scratch.path(), "few", 3));
    let teacher = finish(trainer(settings(100_000), &many)).1.weights().build();
    let (mut evaluator, scale) = (teacher.evaluator(), teacher.scale());
    let mut unseen = DataSet::open([&many]).unwrap().sample(Split::Validation, 5000).unwrap();
    for record in &mut unseen {
        let snapshot = record.snapshot();
        let centipawns = scale.centipawns(evaluator.value(snapshot), snapshot.phase(0));
        *record = record.with_centipawns(centipawns as i16);
    }
    let plain = || trainer(settings(100_000), &few);
    let taught = || plain().with_teacher(&teacher).unwrap();
    let (file, mut done) = finish(taught());
    assert!(finish(taught().with_jobs(3)).0 == file);
    let loss = |trainer: &Trainer| validate(&trainer.weights().build(), &unseen).unwrap().loss;
    assert!(loss(&done) < loss(&finish(plain()).1) / 2.0);

    let checkpoint = scratch.path().join("run");
    done.save(&checkpoint).unwrap();
    assert_says(plain().resume(&checkpoint).unwrap_err(), "made with edits");
}

fn checksum_however_trained(settings: Settings) -> u32 {
    let scratch = tempfile::tempdir().unwrap();
    let (data, checkpoint) = (store(scratch.path(), "data", 12), scratch.path().join("run"));
    let new = || trainer(settings, &data);
    let (unbroken, whole) = finish(new());

    let mut first = new().with_jobs(3);
    for _ in 0..3 {
        first.step().unwrap();
    }
    first.save(&checkpoint).unwrap();
    let (resumed, second) =
        finish(new().with_backend(Backend::SCALAR).resume(&checkpoint).unwrap());
    assert!(resumed == unbroken);
    assert_eq!(second.reports(), whole.reports());
    crc32fast::hash(&unbroken)
}

#[test]
fn a_damaged_or_foreign_checkpoint_is_refused() {
    let scratch = tempfile::tempdir().unwrap();
    let (data, checkpoint) = (store(scratch.path(), "data", 2), scratch.path().join("run"));
    let error = |change: fn(&mut Vec<u8>), positions, other: &Path| {
        trainer(settings(9), &data).save(&checkpoint).unwrap();
        edit(&checkpoint, change);
        trainer(settings(positions), other).resume(&checkpoint).unwrap_err()
    };
    assert_says(error(|it| it[0] = 0, 9, &data), "at byte 0: this is not a checkpoint");
    assert_says(error(|it| it[20] = 2, 9, &data), "has version 2");
    assert_says(
        error(|it| it.truncate(5000), 9, &data),
        "at byte 5000: the checkpoint is truncated",
    );
    assert_says(error(|it| it.push(0), 9, &data), "extra bytes");
    assert_says(error(|_| (), 10, &data), r#"made with positions "9", not "10""#);
    assert_says(error(|_| (), 9, &store(scratch.path(), "more", 5)), "made with data");
    let flipped = error(|it| it[9000] ^= 1, 9, &data);
    assert!(matches!(flipped, TrainError::Checkpoint { offset: 4000..=9000, .. }), "{flipped}");
}

#[test]
fn unusable_settings_and_empty_data_are_refused() {
    let error = |settings| Trainer::new(settings, DataSet::default()).unwrap_err();
    assert_says(error(Settings::new(48, 1)), "multiple of 32");
    let mut narrow = Settings::new(64, 1);
    narrow.kings = Kings::ZonesAndThreats;
    assert_says(error(narrow), "multiple of 128");
    assert_says(error(Settings::new(32, 0)), "positions");
    assert_says(error(Settings::new(32, 1)), "no training records");
}
