use kibitzer_gnn::{Scaling, Weights};

use crate::support::{Tensors, assert_says, load, tensors};

fn small() -> Weights {
    Weights::random("3,2,2,2".parse().unwrap(), Scaling::Linear, 0)
}

#[test]
fn the_built_in_weights_are_small() {
    assert!(Weights::default().to_bytes().len() <= 4_000_000);
}

#[test]
fn a_file_keeps_its_sizes_and_scaling() {
    assert_eq!(Weights::from_bytes(&small().to_bytes()).unwrap(), small());
}

#[test]
fn a_tensor_that_does_not_fit_is_named() {
    let says = |edit: fn(&mut Tensors), words| {
        let mut tensors = tensors(&small());
        edit(&mut tensors);
        assert_says(load(&tensors).unwrap_err(), words);
    };
    says(
        |it| it.get_mut("conv1.lin.weight").unwrap().0.reverse(),
        "conv1.lin.weight has the shape [3, 2], where the model needs [2, 3]",
    );
    says(|it| it.get_mut("conv1.bias").unwrap().1.fill(3e38), "conv1.bias has 3e38 at 0");
    says(|it| _ = it.remove("head.2.bias"), "tensor head.2.bias is missing");
    says(
        |it| _ = it.insert("conv4.bias".into(), (vec![1], vec![0.0])),
        "no use for tensor \"conv4.bias\"",
    );
    says(|it| it.get_mut("conv2.bias").unwrap().1[1] = f32::NAN, "conv2.bias has NaN at 1");
    says(|it| _ = it.insert("conv1.bias".into(), (vec![0], vec![])), "the sizes 3,0,2,2 are not");
}

#[test]
fn damage_is_an_error() {
    let bytes = small().to_bytes();
    for length in 0..bytes.len() {
        assert_says(
            Weights::from_bytes(&bytes[..length]).unwrap_err(),
            "not a whole safetensors file",
        );
    }
    let mut flipped = bytes.clone();
    flipped[bytes.len() - 4] ^= 1;
    assert_says(Weights::from_bytes(&flipped).unwrap_err(), "the checksum is wrong");
    for at in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[at] ^= 1;
        assert!(Weights::from_bytes(&flipped).is_err(), "byte {at}");
    }
}

#[test]
fn a_later_version_is_refused() {
    let mut bytes = small().to_bytes();
    let at = bytes.windows(11).position(|it| it == br#"version\":1"#).unwrap();
    bytes[at + 10] = b'2';
    assert_says(Weights::from_bytes(&bytes).unwrap_err(), "version 2");
}
