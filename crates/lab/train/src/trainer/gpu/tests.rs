use kibitzer_eval::{Classical, Random};
use kibitzer_nnue::{Builder, Network};

use super::emulation;
use crate::data::{Amount, DataSet, Folder, Generator, Recipe, SelfPlay};
use crate::{Kings, Settings, Trainer};

fn random_teacher() -> Network {
    let (mut file, mut random) = (Builder::new("T19-32".parse().unwrap()), Random::new(1));
    let mut up_to = |size: usize| random.below(2 * size + 1) as i32 - size as i32;
    file.bias_mut().fill(100);
    file.piece_weights_mut().fill_with(|| up_to(20) as i16);
    file.threat_weights_mut().fill_with(|| up_to(20) as i8);
    file.piece_psqt_mut().as_flattened_mut().fill_with(|| up_to(2000));
    file.threat_psqt_mut().as_flattened_mut().fill_with(|| up_to(500));
    for (stack, layer) in (0..8).flat_map(|stack| [0, 1, 2].map(|layer| (stack, layer))) {
        let layer = file.layer_mut(stack, layer);
        layer.weights.fill_with(|| up_to(40) as i8);
        layer.bias.fill_with(|| up_to(3000));
    }
    file.build()
}

#[test]
#[ignore = "needs a C++ compiler"]
fn the_kernels_leave_the_same_bits_as_the_processor() {
    let scratch = tempfile::tempdir().unwrap();
    let data = scratch.path().join("data");
    let (mut folder, games) = (Folder::open(&data, Recipe::default()).unwrap(), Some(40));
    Generator::new(Classical)
        .play_into(&mut folder, &SelfPlay::default(), 0.., Amount::new(games, None), drop)
        .unwrap();

    let mut settings = Settings::new(256, 30_000);
    (settings.kings, settings.batch, settings.varied_share) = (Kings::ZonesAndThreats, 9000, 0.7);
    (settings.result_weight, settings.lopsided_weight, settings.skip_below) = (0.1, 0.5, 0.1);
    let teacher = random_teacher();
    let new = || {
        let trainer = Trainer::new(settings, DataSet::open([&data]).unwrap()).unwrap();
        trainer.with_teacher(&teacher).unwrap()
    };
    let (mut plain, mut kernels) = (new(), new());
    kernels.open_gpu = Some(emulation::open);
    while !plain.is_finished() {
        assert_eq!(kernels.step().unwrap(), plain.step().unwrap());
        kernels.fetch_from_gpu().unwrap();
        assert_eq!(kernels.progress.recent, plain.progress.recent);
        let parts = kernels.weights.state_mut().into_iter().zip(plain.weights.state_mut());
        for (part, (found, expected)) in parts.enumerate() {
            for (place, (found, expected)) in found.iter().zip(&*expected).enumerate() {
                assert_eq!(found.to_bits(), expected.to_bits(), "part {part}, at {place}");
            }
        }
    }
}
