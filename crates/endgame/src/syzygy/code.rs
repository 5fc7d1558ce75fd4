//! The compression of a block: Huffman codes for symbols, each a value or a pair of symbols.

use super::{Cursor, Fault, ensure};

/// In place of a symbol's right part, it marks a single value. No symbol has this number.
pub const SINGLE: u16 = 4095;
/// The most values that a symbol stands for.
pub const MAX_SPAN: u16 = 256;
/// How many bytes decoding may look past the end of a block.
pub const LOOK_AHEAD: usize = 8;
const PREFIX_BITS: u32 = 10;

#[derive(Clone, Copy)]
struct Symbol {
    left: u16,
    right: u16,
    left_span: u16,
}

pub struct Code {
    /// The shortest code that starts with some bits. It is nearly always the only length that does.
    lengths: [u8; 1 << PREFIX_BITS],
    /// By length, the lowest code, in the top bits.
    lowest: [u64; 64],
    /// By length, what to add to a code to get its symbol.
    to_symbol: [u32; 64],
    spans: Vec<u16>,
    symbols: Vec<Symbol>,
}

impl Code {
    pub(super) fn read(head: &mut Cursor<'_>) -> Result<Self, Fault> {
        let (longest, shortest) = (head.number(1)? as usize, head.number(1)? as usize);
        ensure(1 <= shortest && shortest <= longest && longest <= 32, "bad code lengths")?;
        let mut first_symbol = [0; 34];
        for first in &mut first_symbol[shortest..=longest] {
            *first = head.number(2)?;
        }
        let (mut lowest, mut to_symbol, mut code) = ([0; 64], [0; 64], 0_u64);
        for length in (shortest..=longest).rev() {
            if length < longest {
                let longer = first_symbol[length].checked_sub(first_symbol[length + 1]);
                code = (code + u64::from(longer.ok_or(Fault::Damaged("bad codes"))?)) / 2;
            }
            ensure(code >> length == 0, "bad codes")?;
            lowest[length] = code << (64 - length);
            to_symbol[length] = first_symbol[length].wrapping_sub(code as u32);
        }
        let lengths = std::array::from_fn(|prefix| {
            let highest = (prefix as u64) << (64 - PREFIX_BITS) | u64::MAX >> PREFIX_BITS;
            (shortest..longest).find(|&length| highest >= lowest[length]).unwrap_or(longest) as u8
        });
        let (symbols, spans) = read_symbols(head)?;
        Ok(Self { lengths, lowest, to_symbol, spans, symbols })
    }

    /// The value at `offset` in a block, which comes with [`LOOK_AHEAD`] more bytes.
    #[inline(always)]
    pub fn value(&self, block: &[u8], mut offset: u32) -> Result<u16, Fault> {
        const SHORT: Fault = Fault::Damaged("a block has too few values");
        let block_bits = 8 * (block.len() - LOOK_AHEAD);
        let bits_at = |at: usize| match block.get(at / 8..).and_then(<[u8]>::first_chunk) {
            Some(&bytes) => Ok(u64::from_be_bytes(bytes) << (at % 8)),
            None => Err(SHORT),
        };
        let (mut bits, mut used) = (bits_at(0)?, 0);
        let mut prefix = bits >> (64 - PREFIX_BITS);
        let mut number = loop {
            let mut length = usize::from(self.lengths[prefix as usize]);
            while bits < self.lowest[length % 64] {
                length += 1;
            }
            let number = self.to_symbol[length % 64].wrapping_add((bits >> (64 - length)) as u32);
            let Some(&span) = self.spans.get(number as usize) else {
                return Err(Fault::Damaged("a code has no symbol"));
            };
            used += length;
            match offset.checked_sub(span.into()) {
                Some(rest) => offset = rest,
                None => break number as u16,
            }
            // The next prefix is already at hand, so its look-up need not wait for the load.
            prefix = bits << length >> (64 - PREFIX_BITS);
            bits = bits_at(used)?;
        };
        if used > block_bits {
            return Err(SHORT);
        }
        loop {
            let Symbol { left, right, left_span } = self.symbols[usize::from(number)];
            if right == SINGLE {
                return Ok(left);
            }
            let in_left = offset < left_span.into();
            number = std::hint::select_unpredictable(in_left, left, right);
            offset -= std::hint::select_unpredictable(in_left, 0, left_span.into());
        }
    }
}

fn read_symbols(head: &mut Cursor<'_>) -> Result<(Vec<Symbol>, Vec<u16>), Fault> {
    let count = head.number(2)? as usize;
    ensure(count <= SINGLE.into(), "too many symbols")?;
    let read = |_| {
        let parts = head.number(3)?;
        Ok(Symbol { left: parts as u16 & 4095, right: (parts >> 12) as u16, left_span: 0 })
    };
    let mut symbols = (0..count).map(read).collect::<Result<Vec<_>, Fault>>()?;
    head.align();
    let mut spans = vec![0; count];
    for number in 0..count {
        measure(&mut symbols, &mut spans, number as u16, MAX_SPAN)
            .ok_or(Fault::Damaged("a symbol is missing, too long or part of itself"))?;
    }
    Ok((symbols, spans))
}

/// Finds a symbol's span, which may be `room` at most. As that shrinks, a cycle ends in `None`.
fn measure(symbols: &mut [Symbol], spans: &mut [u16], number: u16, room: u16) -> Option<u16> {
    let number = usize::from(number);
    let Symbol { left, right, .. } = *symbols.get(number).filter(|_| room > 0)?;
    if right == SINGLE {
        spans[number] = 1;
    } else if spans[number] == 0 {
        let left_span = measure(symbols, spans, left, room - 1)?;
        spans[number] = left_span + measure(symbols, spans, right, room - left_span)?;
        symbols[number].left_span = left_span;
    }
    Some(spans[number]).filter(|&span| span <= room)
}
