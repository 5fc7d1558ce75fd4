//! Compresses an array as Syzygy does: frequent pairs become symbols, and symbols get Huffman codes.

use std::{cmp::Reverse, collections::BinaryHeap};

use rustc_hash::FxHashMap;

use crate::syzygy::code::{MAX_SPAN, SINGLE};

const BLOCK_BITS: u8 = 6;
const MOST_IN_A_BLOCK: usize = 1 << 16;
/// A rarer pair saves less than the three bytes of its symbol.
const RAREST_PAIR: u32 = 8;

/// A subtable's descriptor, sparse index, block counts and blocks.
#[derive(Default)]
pub struct Compressed {
    pub parts: [Vec<u8>; 4],
}

#[derive(Clone, Copy)]
struct Symbol {
    left: u16,
    right: u16,
    span: u16,
}

impl Compressed {
    pub fn new(mut text: Vec<u16>) -> Self {
        let (size, mut compressed) = (text.len(), Self::default());
        let [descriptor, index, counts, blocks] = &mut compressed.parts;
        if text.iter().all(|&value| value == text[0]) {
            descriptor.extend([0x80, text[0] as u8]);
            return compressed;
        }
        let mut symbols: Vec<_> =
            (0..5).map(|left| Symbol { left, right: SINGLE, span: 1 }).collect();
        while join_pairs(&mut text, &mut symbols) {}
        let (codes, code_bytes) = assign_codes(&text, &symbols);

        let mut firsts = Vec::new();
        let (mut first, mut bits) = (0, 0);
        for &symbol in &text {
            let (code, length) = codes[usize::from(symbol)];
            let span = usize::from(symbols[usize::from(symbol)].span);
            if bits + length > 8 * blocks.len()
                || first + span - firsts[firsts.len() - 1] > MOST_IN_A_BLOCK
            {
                firsts.push(first);
                bits = 8 * blocks.len();
                blocks.resize(blocks.len() + (1 << BLOCK_BITS), 0);
            }
            for bit in (0..length).rev() {
                blocks[bits / 8] |= ((code >> bit & 1) as u8) << (7 - bits % 8);
                bits += 1;
            }
            first += span;
        }

        // An entry for every eight blocks or so. The last one's middle may need dummy blocks.
        let (real, stride_bits) = (firsts.len(), (8 * size / firsts.len()).ilog2().min(18));
        let middles =
            (0..size.div_ceil(1 << stride_bits)).map(|it| (2 * it + 1) << (stride_bits - 1));
        firsts.push(size);
        for middle in middles {
            while firsts[firsts.len() - 1] <= middle {
                firsts.push(firsts[firsts.len() - 1] + MOST_IN_A_BLOCK);
            }
            let block = firsts.partition_point(|&first| first <= middle) - 1;
            index.extend((block as u32).to_le_bytes());
            index.extend(((middle - firsts[block]) as u16).to_le_bytes());
        }
        counts.extend(firsts.windows(2).flat_map(|it| ((it[1] - it[0] - 1) as u16).to_le_bytes()));
        descriptor.extend([0, BLOCK_BITS, stride_bits as u8, (firsts.len() - 1 - real) as u8]);
        descriptor.extend((real as u32).to_le_bytes());
        descriptor.extend(code_bytes);
        compressed
    }
}

/// Gives the most frequent pairs symbols of their own. Says whether there were any.
fn join_pairs(text: &mut Vec<u16>, symbols: &mut Vec<Symbol>) -> bool {
    let mut counts = FxHashMap::<[u16; 2], u32>::default();
    for run in text.chunk_by(|a, b| a == b) {
        if run.len() > 1 {
            *counts.entry([run[0]; 2]).or_default() += run.len() as u32 / 2;
        }
    }
    for pair in text.windows(2).filter(|pair| pair[0] != pair[1]) {
        *counts.entry([pair[0], pair[1]]).or_default() += 1;
    }
    let known = symbols.len();
    let span = |symbols: &[Symbol], pair: [u16; 2]| {
        pair.map(|it| symbols[usize::from(it)].span).iter().sum::<u16>()
    };
    let mut pairs: Vec<_> = counts
        .into_iter()
        .filter(|&(pair, count)| count >= RAREST_PAIR && span(symbols, pair) <= MAX_SPAN)
        .collect();
    pairs.sort_unstable_by_key(|&(pair, count)| (Reverse(count), pair));

    // Pairs that could overlap wait for the next round, when their counts are right again.
    let (mut lefts, mut rights, mut joined) =
        (vec![false; known], vec![false; known], FxHashMap::default());
    for &([left, right], _) in pairs.iter().take_while(|it| 3 * it.1 >= 2 * pairs[0].1) {
        if symbols.len() < SINGLE.into() && !rights[usize::from(left)] && !lefts[usize::from(right)]
        {
            (lefts[usize::from(left)], rights[usize::from(right)]) = (true, true);
            joined.insert([left, right], symbols.len() as u16);
            symbols.push(Symbol { left, right, span: span(symbols, [left, right]) });
        }
    }
    let (mut read, mut written) = (0, 0);
    while read < text.len() {
        let next = text.get(read + 1).filter(|_| lefts[usize::from(text[read])]);
        let symbol = next.and_then(|&next| joined.get(&[text[read], next]));
        text[written] = symbol.copied().unwrap_or(text[read]);
        (read, written) = (read + 1 + usize::from(symbol.is_some()), written + 1);
    }
    text.truncate(written);
    symbols.len() > known
}

/// The length of each symbol's Huffman code; 0 if it does not occur.
fn code_lengths(text: &[u16], symbols: usize) -> Vec<usize> {
    let mut counts = vec![0; symbols];
    text.iter().for_each(|&symbol| counts[usize::from(symbol)] += 1);
    let used = (0..symbols).filter(|&symbol| counts[symbol] > 0);
    let mut trees: BinaryHeap<_> = used.map(|it| Reverse((counts[it], vec![it]))).collect();
    let mut lengths = vec![0; symbols];
    while let (Some(Reverse(a)), Some(Reverse(b))) = (trees.pop(), trees.pop()) {
        let members = [a.1, b.1].concat();
        members.iter().for_each(|&symbol| lengths[symbol] += 1);
        trees.push(Reverse((a.0 + b.0, members)));
    }
    // A lone symbol still needs a bit.
    lengths[usize::from(text[0])] = lengths[usize::from(text[0])].max(1);
    lengths
}

/// Each symbol's code and its length, and the part of the descriptor that describes them.
fn assign_codes(text: &[u16], symbols: &[Symbol]) -> (Vec<(usize, usize)>, Vec<u8>) {
    let lengths = code_lengths(text, symbols.len());
    let mut order: Vec<_> = (0..symbols.len()).collect();
    order.sort_by_key(|&symbol| Reverse(lengths[symbol]));
    let (mut numbers, mut codes) = (vec![0; symbols.len()], vec![(0, 0); symbols.len()]);
    let (longest, mut code) = (lengths[order[0]], 0);
    let mut shortest = longest;
    for (number, &symbol) in order.iter().enumerate() {
        numbers[symbol] = number as u32;
        if lengths[symbol] > 0 {
            code >>= shortest - lengths[symbol];
            shortest = lengths[symbol];
            codes[symbol] = (code, shortest);
            code += 1;
        }
    }

    let mut bytes = vec![longest as u8, shortest as u8];
    for length in shortest..=longest {
        bytes
            .extend((lengths.iter().filter(|&&other| other > length).count() as u16).to_le_bytes());
    }
    bytes.extend((symbols.len() as u16).to_le_bytes());
    for Symbol { left, right, .. } in order.into_iter().map(|symbol| symbols[symbol]) {
        let parts = match right {
            SINGLE => u32::from(left) | u32::from(SINGLE) << 12,
            _ => numbers[usize::from(left)] | numbers[usize::from(right)] << 12,
        };
        bytes.extend(&parts.to_le_bytes()[..3]);
    }
    bytes.resize(bytes.len().next_multiple_of(2), 0);
    (codes, bytes)
}
