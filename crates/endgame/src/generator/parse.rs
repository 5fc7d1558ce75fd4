//! Spells an array in symbols with as few bits as can be found, where many values would do.

use super::values::Allowed;

/// A path is followed unless one that has come further is cheaper by more bits than this.
const SLACK: u32 = 2;

/// The symbols that start with some values.
#[derive(Default)]
struct Node {
    next: Vec<(u16, Node)>,
    /// The cheapest that ends here: its bits and its number.
    symbol: Option<(u32, u16)>,
}

/// `words` has each symbol's values and its cost in bits. Some single value must fit each place.
pub fn cheapest(allowed: &[Allowed], words: &[(Vec<u16>, u32)]) -> Vec<u16> {
    let root = trie(words);
    // For each length, the bits that spell so many values, and the last symbol.
    let (mut bits, mut last) = (vec![u32::MAX; allowed.len() + 1], vec![0; allowed.len() + 1]);
    let (mut furthest, mut stack) = (0, Vec::new());
    bits[0] = 0;
    for start in 0..allowed.len() {
        let spent = bits[start];
        if bits[start + 1..=furthest.max(start)]
            .iter()
            .any(|ahead| ahead.saturating_add(SLACK) < spent)
        {
            continue;
        }
        stack.push((&root, start));
        while let Some((node, end)) = stack.pop() {
            if let Some((cost, symbol)) = node.symbol.filter(|it| spent + it.0 < bits[end]) {
                (bits[end], last[end], furthest) = (spent + cost, symbol, furthest.max(end));
            }
            let fitting = allowed.get(end).copied().unwrap_or(0);
            let next = node.next.iter().filter(|(value, _)| fitting >> value & 1 == 1);
            stack.extend(next.map(|(_, node)| (node, end + 1)));
        }
    }
    let (mut text, mut end) = (Vec::new(), allowed.len());
    while end > 0 {
        text.push(last[end]);
        end -= words[usize::from(last[end])].0.len();
    }
    text.reverse();
    text
}

fn trie(words: &[(Vec<u16>, u32)]) -> Node {
    let mut root = Node::default();
    for (number, (values, bits)) in (0..).zip(words) {
        let mut node = &mut root;
        for &value in values {
            let index = node.next.iter().position(|next| next.0 == value).unwrap_or_else(|| {
                node.next.push((value, Node::default()));
                node.next.len() - 1
            });
            node = &mut node.next[index].1;
        }
        node.symbol = node.symbol.into_iter().chain([(*bits, number)]).min();
    }
    root
}
