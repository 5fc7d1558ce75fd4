//! Fitting the curve from one scale of centipawns to another.

use std::collections::BTreeMap;

use kibitzer_analysis::review::win_percent_of_centipawns;
use kibitzer_board::Position;
use kibitzer_eval::{Curve, Score};

/// What a difference of 1 between neighbouring slopes costs, in squared points of Win%. It keeps
/// the curve plain where the positions are few.
const ROUGHNESS: f64 = 100.0;

/// The curve that brings the first scores of these positions nearest the second, in Win%.
pub fn fit_curve<'a>(samples: impl IntoIterator<Item = (&'a Position, Score, Score)>) -> Curve {
    // Samples that are much alike count as one, at their mean.
    let mut groups = BTreeMap::<_, [f64; 3]>::new();
    for (position, ours, theirs) in samples {
        let (ours, theirs) = if ours < Score::DRAW { (-ours, -theirs) } else { (ours, theirs) };
        let Score::Cp(ours @ 1..) = ours else { continue };
        let sums = groups.entry((position.pieces().occupied().count(), ours.isqrt())).or_default();
        let sample = [1.0, ours.into(), win_percent_of_centipawns(theirs.clamped(1000).into())];
        sums.iter_mut().zip(sample).for_each(|(sum, part)| *sum += part);
    }
    let cost = |curve: &Curve| {
        let error = |(&(men, _), &[count, ours, theirs]): (&(u32, i32), &[f64; 3])| {
            let gap = win_percent_of_centipawns(curve.at(ours / count, men)) - theirs / count;
            count * gap * gap
        };
        let [bare, full] = curve.slopes();
        let along = bare.windows(2).chain(full.windows(2)).map(|pair| (pair[0], pair[1]));
        let gaps =
            along.chain(bare.into_iter().zip(full)).map(|(a, b)| f64::from(a.abs_diff(b)) / 1000.0);
        groups.iter().map(error).sum::<f64>() + ROUGHNESS * gaps.map(|gap| gap * gap).sum::<f64>()
    };

    let (mut best, mut least) = (Curve::STRAIGHT, cost(&Curve::STRAIGHT));
    let mut step = 128;
    while step > 1 {
        let before = least;
        for moved in moves(step) {
            while let Some(curve) = shifted(&best, &moved)
                && let cost = cost(&curve)
                && cost < least
            {
                (best, least) = (curve, cost);
            }
        }
        if least >= before * 0.999 {
            step /= 2;
        }
    }
    best
}

type Shift = [[i16; Curve::SLOPES]; 2];

/// Changes of one slope, alone or against the next, which leaves the rest of the curve in place.
/// Each is made on one board, on both, or on one against the other.
fn moves(step: i16) -> impl Iterator<Item = Shift> {
    let shapes = (0..Curve::SLOPES).flat_map(|at| {
        [0, 1].map(|back| {
            std::array::from_fn(|it| i16::from(it == at) - back * i16::from(it == at + 1))
        })
    });
    shapes.flat_map(move |shape: [i16; Curve::SLOPES]| {
        let boards = [[1, 1], [1, 0], [0, 1], [1, -1]].into_iter();
        boards.flat_map(move |boards| {
            [step, -step].map(|step| boards.map(|by| shape.map(|it| it * by * step)))
        })
    })
}

fn shifted(curve: &Curve, shift: &Shift) -> Option<Curve> {
    let mut slopes = curve.slopes();
    for (slope, &by) in slopes.as_flattened_mut().iter_mut().zip(shift.as_flattened()) {
        *slope = slope.checked_add_signed(by)?;
    }
    Curve::new(slopes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_curve_is_found_again_from_its_scores() {
        let truth = Curve::new([
            [1200, 1200, 1000, 900, 800, 800, 800, 800],
            [900, 900, 800, 700, 600, 600, 600, 600],
        ]);
        let positions = [Position::start(), "4k3/4p3/8/8/8/8/4P3/R3K3 w - - 0 1".parse().unwrap()];
        let samples = || {
            positions
                .iter()
                .flat_map(|position| (-900..900).map(move |ours| (position, Score::Cp(ours))))
        };
        let shown = |curve: Curve, (position, ours)| curve.apply(ours, position);
        let found = fit_curve(samples().map(|it| (it.0, it.1, shown(truth.unwrap(), it))));
        for sample in samples() {
            let [a, b] = [found, truth.unwrap()].map(|curve| shown(curve, sample).clamped(1000));
            assert!(a.abs_diff(b) <= 8, "{sample:?}: {a}, not {b}");
        }
        assert_eq!(fit_curve([]), Curve::STRAIGHT);
    }
}
