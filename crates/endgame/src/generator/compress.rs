//! Compresses an array as Syzygy does: frequent pairs become symbols, and symbols get Huffman codes.

use std::{cmp::Reverse, collections::BinaryHeap};

use rustc_hash::FxHashMap;

use super::{
    parse,
    values::{ANY, Allowed},
};
use crate::syzygy::{
    Kind,
    code::{MAX_SPAN, SINGLE},
    subtable::CONSTANT,
};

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
    pub fn size(&self) -> usize {
        self.parts.iter().map(Vec::len).sum()
    }

    /// Each of the `rounds` picks the values again, to suit the symbols.
    pub fn new(allowed: &[Allowed], kind: Kind, rounds: usize) -> Self {
        let mut text = fewest_runs(allowed);
        // Distances are rarely probed, so their blocks can be long.
        let block_bits: u8 = if kind == Kind::Dtz { 9 } else { 6 };
        let (size, mut compressed) = (text.len(), Self::default());
        let [descriptor, index, counts, blocks] = &mut compressed.parts;
        if text.iter().all(|&value| value == text[0]) {
            descriptor.extend([CONSTANT, text[0] as u8]);
            return compressed;
        }
        let values =
            0..=if kind == Kind::Wdl { 4 } else { text.iter().copied().max().unwrap_or(0) };
        let mut symbols: Vec<_> =
            values.map(|left| Symbol { left, right: SINGLE, span: 1 }).collect();
        while join_pairs(&mut text, &mut symbols) {}
        for round in 1..=rounds {
            text = parse::cheapest(allowed, &words(&text, &symbols));
            drop_unused(&mut text, &mut symbols);
            while round < rounds && join_pairs(&mut text, &mut symbols) {}
        }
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
                blocks.resize(blocks.len() + (1 << block_bits), 0);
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
        descriptor.extend([0, block_bits, stride_bits as u8, (firsts.len() - 1 - real) as u8]);
        descriptor.extend((real as u32).to_le_bytes());
        descriptor.extend(code_bytes);
        compressed
    }
}

/// Picks among the allowed values so that there are as few runs as can be.
fn fewest_runs(allowed: &[Allowed]) -> Vec<u16> {
    let pick = |shared: Allowed| if shared == ANY { 0 } else { shared.ilog2() as u16 };
    let (mut values, mut shared) = (Vec::new(), ANY);
    for (index, &next) in allowed.iter().enumerate() {
        if shared & next == 0 {
            values.resize(index, pick(shared));
            shared = ANY;
        }
        shared &= next;
    }
    values.resize(allowed.len(), pick(shared));
    values
}

/// Each symbol's values, and about how many bits it costs.
fn words(text: &[u16], symbols: &[Symbol]) -> Vec<(Vec<u16>, u32)> {
    let mut words: Vec<(Vec<u16>, u32)> = Vec::new();
    for (&Symbol { left, right, .. }, length) in
        symbols.iter().zip(code_lengths(text, symbols.len()))
    {
        let values = match right {
            SINGLE => vec![left],
            _ => [left, right].map(|part| &words[usize::from(part)].0[..]).concat(),
        };
        words.push((values, if length > 0 { length as u32 } else { text.len().ilog2() + 1 }));
    }
    words
}

/// Makes room for new pairs: drops those that are neither in the text nor part of another.
fn drop_unused(text: &mut [u16], symbols: &mut Vec<Symbol>) {
    let mut is_kept = vec![false; symbols.len()];
    text.iter().for_each(|&symbol| is_kept[usize::from(symbol)] = true);
    for (number, symbol) in symbols.iter().enumerate().rev() {
        is_kept[number] |= symbol.right == SINGLE;
        if is_kept[number] && symbol.right != SINGLE {
            (is_kept[usize::from(symbol.left)], is_kept[usize::from(symbol.right)]) = (true, true);
        }
    }
    let mut numbers = Vec::new();
    for (mut symbol, is_kept) in std::mem::take(symbols).into_iter().zip(is_kept) {
        numbers.push(symbols.len() as u16);
        if symbol.right != SINGLE {
            [symbol.left, symbol.right] =
                [symbol.left, symbol.right].map(|it| numbers[usize::from(it)]);
        }
        symbols.extend(is_kept.then_some(symbol));
    }
    text.iter_mut().for_each(|symbol| *symbol = numbers[usize::from(*symbol)]);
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
