//! The lines of numbers that follow the free text of a description: a calibration, then a curve.

use kibitzer_eval::Curve;

use crate::{Calibration, Cause};

const CALIBRATION: &str = "\nkibitzer-scale ";
const CURVE: &str = "\nkibitzer-curve ";
const VERSION: &str = "1";

/// A description as it is stored.
pub(crate) fn join(text: &[u8], calibration: Option<Calibration>, curve: Option<Curve>) -> Vec<u8> {
    let calibration = calibration.map(|own| {
        line(CALIBRATION, &[&[own.units_per_pawn()][..], &own.midpoints(), &own.spreads()].concat())
    });
    let curve = curve.map(|curve| line(CURVE, curve.slopes().as_flattened()));
    [text, calibration.unwrap_or_default().as_bytes(), curve.unwrap_or_default().as_bytes()]
        .concat()
}

fn line(mark: &str, numbers: &[u16]) -> String {
    numbers.iter().fold(format!("{mark}{VERSION}"), |line, number| format!("{line} {number}"))
}

type Parts<'a> = (&'a [u8], Option<Calibration>, Option<Curve>);

/// Undoes [`join`].
pub(crate) fn split(mut text: &[u8]) -> Result<Parts<'_>, Cause> {
    let curve = take_last_line(&mut text, CURVE, |numbers| match numbers.as_chunks() {
        (&[bare, full], []) => Curve::new([bare, full]),
        _ => None,
    })?;
    let calibration = take_last_line(&mut text, CALIBRATION, |numbers| match *numbers {
        [pawn, a, b, c, d, e, f] => Calibration::new(pawn, [a, b, c], [d, e, f]),
        _ => None,
    })?;
    Ok((text, calibration, curve))
}

fn take_last_line<T>(
    text: &mut &[u8],
    mark: &str,
    build: impl Fn(&[u16]) -> Option<T>,
) -> Result<Option<T>, Cause> {
    let start = text.iter().rposition(|&byte| byte == b'\n').unwrap_or(text.len());
    let (rest, last) = text.split_at(start);
    let Some(fields) = last.strip_prefix(mark.as_bytes()) else { return Ok(None) };
    let fields = String::from_utf8_lossy(fields);
    let (version, numbers) = fields.split_once(' ').unwrap_or((&fields, ""));
    if version != VERSION {
        return Err(Cause::CalibrationVersion(version.chars().take(20).collect()));
    }
    let numbers: Vec<u16> = numbers.split(' ').map_while(|word| word.parse().ok()).collect();
    *text = rest;
    // Any other spelling would not be written back as it was.
    let exact = build(&numbers).filter(|_| line(mark, &numbers).as_bytes() == last);
    exact.map(Some).ok_or(Cause::Calibration)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_sound_last_lines_are_numbers() {
        let calibration = Calibration::new(300, [450, 400, 350], [80, 90, 100]);
        let curve = Curve::new([[777; Curve::SLOPES], [888; Curve::SLOPES]]);
        for parts in [(None, None), (calibration, None), (None, curve), (calibration, curve)] {
            let stored = join(b"two\nlines", parts.0, parts.1);
            assert_eq!(split(&stored).unwrap(), (&b"two\nlines"[..], parts.0, parts.1));
        }
        let stored = String::from_utf8(join(b"", calibration, curve)).unwrap();
        for (from, to) in [
            (" 300", " 0"),
            (" 80", " 080"),
            (" 90 100", " 1 9000"),
            (" 100", ""),
            ("45", "x"),
            (" 777", " 0"),
            (" 888", ""),
        ] {
            let damaged = stored.replacen(from, to, 1);
            assert!(matches!(split(damaged.as_bytes()), Err(Cause::Calibration)), "{damaged}");
        }
        for later in [stored.replace("scale 1", "scale 2"), stored.replace("curve 1", "curve 2")] {
            let found = split(later.as_bytes());
            assert!(matches!(found, Err(Cause::CalibrationVersion(version)) if version == "2"));
        }
    }
}
