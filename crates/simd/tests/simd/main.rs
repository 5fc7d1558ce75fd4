//! Every back end that runs here against the scalar one.

use kibitzer_simd::{Activation, Backend, Dense, Head, Layer, Readout, Rectifier, Rows, Stack};

const ACTIVATIONS: [Activation; 3] =
    [Activation::Clipped, Activation::Pairwise127, Activation::Pairwise255];
const WIDTHS: [usize; 10] = [0, 1, 15, 32, 66, 128, 200, 256, 1000, 1024];

struct Random(u64);

impl Random {
    fn list<T: TryFrom<i64>>(&mut self, len: usize, low: i64, high: i64) -> Vec<T> {
        let mut next = || {
            self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            T::try_from(low + (self.0 >> 24) as i64 % (high - low + 1)).ok().unwrap()
        };
        (0..len).map(|_| next()).collect()
    }
}

fn agree<T: PartialEq + std::fmt::Debug>(run: impl Fn(Backend) -> T) {
    let expected = run(Backend::SCALAR);
    for backend in Backend::available() {
        assert_eq!(run(backend), expected, "{backend}");
    }
}

#[test]
fn updates_agree() {
    let mut random = Random(1);
    for width in WIDTHS {
        for [add, sub, narrow] in [[1, 1, 0], [1, 2, 0], [2, 1, 0], [2, 2, 0], [5, 0, 0], [1, 1, 3]]
        {
            let source = random.list(width, -32768, 32767);
            let (words, bytes) =
                (random.list(9 * width, -32768, 32767), random.list(9 * width, -128, 127));
            let [a, b, c, d] = [add, sub, narrow, narrow].map(|len| random.list(len, 0, 8));
            agree(|backend| {
                let (wide, narrow) = (Rows::new(&words, &a, &b), Rows::new(&bytes, &c, &d));
                let mut target = vec![0; width];
                backend.update(&mut target, &source, wide, narrow);
                backend.update_in_place(&mut target, wide, narrow);
                target
            });
        }
    }
}

#[test]
fn activations_and_readouts_agree() {
    let mut random = Random(2);
    for width in WIDTHS {
        for limit in [127, 300, 32767] {
            let (sums, weights) =
                (random.list(width, -limit - 1, limit), random.list(width, -limit - 1, limit));
            let wide_sums = random.list(width, -limit * 65536, limit * 65536);
            for activation in ACTIVATIONS {
                agree(|backend| {
                    let mut output = vec![0; activation.outputs(width)];
                    backend.activate(activation, &sums, &mut output);
                    output
                });
            }
            for rectifier in [Rectifier::Clipped, Rectifier::Squared] {
                for ceiling in [255, 32767] {
                    agree(|backend| {
                        Readout::new(backend, rectifier, ceiling, &weights).forward(&sums)
                    });
                }
                agree(|backend| {
                    let mut output = vec![0; width];
                    backend.rectify(rectifier, 8, &wide_sums, &mut output);
                    output
                });
            }
        }
    }
}

#[test]
fn dense_layers_agree() {
    let mut random = Random(3);
    for inputs in WIDTHS {
        for outputs in [1, 8, 9, 16, 32, 33, 70] {
            let (bias, weights) =
                (random.list(outputs, -9999, 9999), random.list(inputs * outputs, -128, 127));
            let input: Vec<u8> =
                random.list::<i16>(inputs, -500, 127).iter().map(|&x| x.max(0) as u8).collect();
            agree(|backend| {
                let layer = Dense::new(backend, &bias, &weights);
                let (mut dense, mut sparse) = (vec![0; outputs], vec![0; outputs]);
                layer.forward(&input, &mut dense);
                layer.forward_sparse(&input, &mut sparse);
                (dense, sparse)
            });
        }
    }
}

#[test]
fn stacks_agree() {
    let mut random = Random(4);
    let heads = [
        (Head::Plain, 5),
        (Head::Plain, 16),
        (Head::Plain, 32),
        (Head::Skip, 16),
        (Head::SquaredSkip, 16),
        (Head::Concatenated, 32),
    ];
    for width in WIDTHS {
        for (head, hidden) in heads {
            for activation in ACTIVATIONS {
                let plain = [(hidden, 2 * width, 9), (32, 64, 50), (1, 128, 127)].map(
                    |(outputs, columns, limit)| {
                        (
                            random.list(outputs, -4000, 4000),
                            random.list(outputs * columns, -limit, limit),
                        )
                    },
                );
                let layers = plain.each_ref().map(|(bias, weights)| Layer { bias, weights });
                let (ours, theirs) = (random.list(width, -400, 300), random.list(width, -400, 300));
                agree(|backend| {
                    Stack::new(backend, width, activation, head, layers).forward(&ours, &theirs)
                });
            }
        }
    }
}
