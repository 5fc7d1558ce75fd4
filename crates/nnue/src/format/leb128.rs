//! Signed LEB128: seven bits a byte, low bits first, the top bit set on all bytes but the last.

use std::thread;

use super::Value;

pub(super) const MAGIC: &[u8] = b"COMPRESSED_LEB128";

/// What went wrong, and how far into the payload.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Fault {
    OutOfRange(usize),
    Length(usize),
}

pub(super) fn encode<T: Value>(values: &[T], payload: &mut Vec<u8>) {
    for &value in values {
        let mut rest: i64 = value.into();
        while !(-64..64).contains(&rest) {
            payload.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        payload.push(rest as u8 & 0x7F);
    }
}

/// The most bytes in a value.
pub(super) const LONGEST: usize = 5;

fn is_last(byte: &u8) -> bool {
    *byte < 0x80
}

/// `bytes` up to the end of the last value that ends in them.
pub(super) fn whole_values(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().rposition(is_last).map_or(0, |last| last + 1)]
}

/// How many values end in `bytes`.
pub(super) fn count(bytes: &[u8]) -> usize {
    // Counting in bytes vectorises best.
    let count = |run: &[u8]| run.iter().map(|byte| u8::from(is_last(byte))).sum::<u8>();
    bytes.chunks(128).map(|run| usize::from(count(run))).sum()
}

/// Reads the value at `*at` and steps past it.
fn next<T: Value>(payload: &[u8], at: &mut usize) -> Result<T, Fault> {
    let start = *at;
    let mut value = 0i64;
    for shift in (0..8 * size_of::<T>()).step_by(7) {
        let byte = *payload.get(*at).ok_or(Fault::Length(*at))?;
        *at += 1;
        if byte < 0x80 {
            value |= i64::from((byte << 1) as i8 >> 1) << shift;
            return T::try_from(value).map_err(|_| Fault::OutOfRange(start));
        }
        value |= i64::from(byte & 0x7F) << shift;
    }
    Err(Fault::OutOfRange(start))
}

/// Fills `values` with exactly what `payload` holds from `at` on.
pub(super) fn decode<T: Value>(
    payload: &[u8],
    mut at: usize,
    values: &mut [T],
) -> Result<(), Fault> {
    for value in values {
        *value = next(payload, &mut at)?;
    }
    if at == payload.len() { Ok(()) } else { Err(Fault::Length(at)) }
}

const BLOCK: usize = 64;
/// From so many bytes on, a second thread saves more than it costs.
const LARGE: usize = 1 << 20;

/// [`decode`] for the tens of millions of weights.
pub(super) fn decode_weights(payload: &[u8], values: &mut [i16]) -> Result<(), Fault> {
    if payload.len() >= LARGE && decode_halves(payload, values).is_some() {
        return Ok(());
    }
    decode_blocks(payload, values)
}

/// Decodes on two threads. `None` if there is a fault, or no thread to be had.
fn decode_halves(payload: &[u8], values: &mut [i16]) -> Option<()> {
    let (first, second) = payload.split_at(whole_values(&payload[..payload.len() / 2]).len());
    let (front, back) = values.split_at_mut_checked(count(first))?;
    thread::scope(|scope| {
        let helper = thread::Builder::new().spawn_scoped(scope, || decode_blocks(second, back));
        let helper = helper.ok()?;
        decode_blocks(first, front).ok()?;
        helper.join().ok()?.ok()
    })
}

/// A branch on each value's length would be mispredicted all the time.
fn decode_blocks(payload: &[u8], values: &mut [i16]) -> Result<(), Fault> {
    let (mut at, mut done) = (0, 0);
    while let Some(room) = values[done..].first_chunk_mut::<{ 4 * BLOCK }>() {
        match payload[at..].first_chunk().and_then(|block| decode_block(block, room)) {
            Some((bytes, count)) => (at, done) = (at + bytes, done + count),
            None => {
                for value in &mut room[..BLOCK / 4] {
                    *value = next(payload, &mut at)?;
                }
                done += BLOCK / 4;
            }
        }
    }
    decode(payload, at, &mut values[done..])
}

/// Decodes the values that start in the first `BLOCK` bytes, unless one has over two bytes.
/// Returns the number of bytes and of values. `room` is long enough for any `u8` to index it.
#[inline]
fn decode_block(bytes: &[u8; BLOCK + 1], room: &mut [i16; 4 * BLOCK]) -> Option<(usize, usize)> {
    // As if a value started at every byte: this loop vectorises.
    let (mut candidates, mut ends, mut long) = ([0i16; BLOCK], [0u8; BLOCK], 0);
    for i in 0..BLOCK {
        let (low, high) = (i16::from(bytes[i]), i16::from(bytes[i + 1]));
        candidates[i] = if low < 0x80 { low << 9 >> 9 } else { high << 9 >> 2 | low & 0x7F };
        ends[i] = u8::from(bytes[i] < 0x80);
        long |= bytes[i] & bytes[i + 1];
    }
    if long >= 0x80 {
        return None;
    }
    // Backwards, a value's first byte overwrites what its second byte wrote to the same place.
    let total = ends.iter().sum::<u8>();
    let mut place = total;
    for i in (0..BLOCK).rev() {
        place = place.wrapping_sub(ends[i]);
        room[usize::from(place)] = candidates[i];
    }
    let unfinished = usize::from(1 - ends[BLOCK - 1]);
    Some((BLOCK + unfinished, usize::from(total) + unfinished))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn values_take_their_shortest_form() {
        let mut payload = Vec::new();
        encode(&[63i16, 64, -64, -65], &mut payload);
        assert_eq!(payload, [0x3F, 0xC0, 0x00, 0x40, 0xBF, 0x7F]);
    }

    #[test]
    fn values_that_do_not_fit_are_refused() {
        let mut payload = Vec::new();
        encode(&[1, i32::MIN, i32::MAX], &mut payload);
        assert_eq!(decode(&payload, 0, &mut [0i16; 3]), Err(Fault::OutOfRange(1)));
        let mut values = [0; 3];
        assert_eq!((decode(&payload, 0, &mut values), values), (Ok(()), [1, i32::MIN, i32::MAX]));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn the_fast_decoder_agrees_with_the_plain_one(
            values in prop::collection::vec(prop_oneof![100 => -64i16..64, 50 => -8192i16..8192, 1 => any::<i16>()], 1..1500),
            damage in any::<(prop::sample::Index, u8)>(),
        ) {
            let mut payload = Vec::new();
            encode(&values, &mut payload);
            let (mut fast, mut plain) = (vec![0; values.len()], vec![0i16; values.len()]);
            prop_assert_eq!(decode_weights(&payload, &mut fast), Ok(()));
            prop_assert_eq!(&fast, &values);
            prop_assert!(values.len() < 8 || decode_halves(&payload, &mut plain).is_some() && plain == values);

            *damage.0.get_mut(&mut payload) = damage.1;
            let outcome = decode(&payload, 0, &mut plain);
            prop_assert_eq!(&decode_weights(&payload, &mut fast), &outcome);
            prop_assert!(outcome.is_err() || fast == plain);
            prop_assert!(decode_halves(&payload, &mut fast).is_none() || outcome.is_ok() && fast == plain);
        }
    }
}
