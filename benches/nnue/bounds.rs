//! How near an accumulator update comes to the speed of memory, and what summing two blocks in 16
//! bits gains in the sparse layer.

mod timing;

use std::hint::black_box;

use fastrand::Rng;
use kibitzer_simd::{Aligned, Backend, Dense, Rows};
use timing::{medians, seconds};

/// That of Stockfish 16.
const WIDTH: usize = 1536;
const ROWS_A_ROUND: usize = 8192;

/// Quiet moves with random rows, against fetching the same number of rows and doing nothing with
/// them. Each move waits for the one before, as in a search.
fn update_against_reading(random: &mut Rng, rows: u32) {
    let mut table = Aligned::<i16>::zeroed(rows as usize * WIDTH);
    table.fill(1);
    let (source, mut target) = (Aligned::zeroed(WIDTH), Aligned::zeroed(WIDTH));
    let (backend, opaque_zero) = (Backend::auto(), black_box(0));
    let mut moves = || -> Vec<[u32; 2]> {
        (0..ROWS_A_ROUND / 2).map(|_| [random.u32(..rows), random.u32(..rows)]).collect()
    };
    let [update, read, ratio] = medians(31, || {
        let (updated, read) = (moves(), moves());
        let update = |wait: u32, &[to, from]: &[u32; 2]| {
            backend.update(
                &mut target,
                &source,
                Rows::new(&table, &[to + wait], &[from + wait]),
                Rows::NONE,
            );
            target[WIDTH - 1] as u32 & opaque_zero
        };
        let touch_each_line = |wait: u32, rows: &[u32; 2]| {
            let [a, b] = rows.map(|row| &table[(row + wait) as usize * WIDTH..][..WIDTH]);
            a.chunks_exact(32).zip(b.chunks_exact(32)).fold(0, |bits, (a, b)| bits | a[0] | b[0])
                as u32
                & opaque_zero
        };
        (
            seconds(|| updated.iter().fold(0, update)),
            seconds(|| read.iter().fold(0, touch_each_line)),
        )
    });
    let [update, read] = [update, read].map(|time| (ROWS_A_ROUND * WIDTH * 2) as f64 / time / 1e9);
    let size = size_of_val(&*table) as f64 / f64::from(1 << 20);
    println!(
        "table of {size:4.1} MiB: update {update:5.1} GB/s, bare read {read:5.1} GB/s, {:3.0}%",
        100.0 * ratio
    );
}

/// The same layer twice, but for four planted weights that make the check at load fail.
fn double_product(random: &mut Rng, inputs: usize, outputs: usize) {
    let mut weights: Vec<i8> = (0..outputs * inputs).map(|_| random.i8(-60..=60)).collect();
    let passing = Dense::new(Backend::auto(), &vec![0; outputs], &weights);
    weights[..8].copy_from_slice(&[127, 127, 0, 0, 127, 127, 0, 0]);
    let failing = Dense::new(Backend::auto(), &vec![0; outputs], &weights);
    // One input in six is active, as in the network of Stockfish 15.1.
    let input: Vec<u8> =
        (0..inputs).map(|_| if random.u8(..6) == 0 { random.u8(1..128) } else { 0 }).collect();
    let time = |layer: &Dense| {
        seconds(|| {
            (0..2000).for_each(|_| layer.forward_sparse(&input, black_box(&mut [0; 32][..outputs])))
        })
    };
    let [_, _, ratio] = medians(201, || (time(&passing), time(&failing)));
    println!(
        "sparse {inputs}->{outputs} on {}: {ratio:.2} times as fast when the check passes",
        Backend::auto()
    );
}

fn main() {
    let mut random = Rng::with_seed(1);
    for rows in [100, 1400, 22528] {
        update_against_reading(&mut random, rows);
    }
    double_product(&mut random, 512, 32);
    double_product(&mut random, 1024, 16);
}
