//! One player under the many spellings of a name.

use std::{cmp::Reverse, collections::BTreeMap};

use kibitzer_board::{Color, Game};
use unicode_normalization::UnicodeNormalization;

use super::Players;

/// Something for each player, under the first spelling that was met.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Roster<T> {
    by_key: BTreeMap<String, (String, T)>,
    /// Whether players were left out because of [`Players::LIMIT`].
    pub is_partial: bool,
}

impl<T: Default> Roster<T> {
    pub fn entry(&mut self, name: &str) -> Option<&mut T> {
        let key = player_key(name);
        if self.by_key.len() >= Players::LIMIT && !self.by_key.contains_key(&key) {
            self.is_partial = true;
            return None;
        }
        Some(&mut self.by_key.entry(key).or_insert_with(|| (name.into(), T::default())).1)
    }

    /// Those with the most games first, and then by name.
    pub fn listed(&self, games: fn(&T) -> u64) -> Vec<(&str, &T)> {
        let mut list = Vec::from_iter(self.by_key.values().map(|(name, it)| (name.as_str(), it)));
        list.sort_by_cached_key(|(name, player)| (Reverse(games(player)), name.to_lowercase()));
        list
    }
}

/// What all the spellings of one player's name have in common, such as `Smith, John` and `john smith`.
pub fn player_key(name: &str) -> String {
    // A full stop parts no words here, or versions 1.2 and 2.1 of an engine would be one player.
    let name = folded(name);
    let mut words = Vec::from_iter(name.split([' ', ',']).map(|word| word.trim_end_matches('.')));
    words.sort_unstable();
    words.join(" ").trim_start().into()
}

/// The sides whose tags name somebody.
pub(crate) fn named_players(game: &Game) -> impl Iterator<Item = (Color, &str)> {
    let name = |(color, tag)| Some((color, game.tags.get(tag)?.trim()));
    let sides = [(Color::White, "White"), (Color::Black, "Black")];
    sides.into_iter().filter_map(name).filter(|(_, name)| !matches!(*name, "" | "?" | "-"))
}

/// A name in lower case and without accents, to compare with others.
pub fn folded(name: &str) -> String {
    if name.is_ascii() {
        return name.to_ascii_lowercase();
    }
    let letters = name.nfkd().filter(|c| !('\u{300}'..='\u{36f}').contains(c));
    // Unicode does not take these apart.
    let whole = [('ø', "o"), ('ł', "l"), ('đ', "d"), ('ı', "i"), ('ß', "ss"), ('æ', "ae")];
    let name = String::from_iter(letters).to_lowercase();
    whole.into_iter().fold(name, |name, (letter, plain)| name.replace(letter, plain))
}

/// Whether a player's name has every word of `wanted`, in any order, once both are [`folded`].
///
/// ```
/// use kibitzer_analysis::review::is_player;
///
/// assert!(is_player("Tal, Mikhail", "mikhail tal") && is_player("Núñez, José", "Nunez"));
/// assert!(!is_player("Tseshkovsky, Vitaly", "Tal"));
/// ```
pub fn is_player(name: &str, wanted: &str) -> bool {
    const GAPS: [char; 3] = [' ', ',', '.'];
    let name = folded(name);
    folded(wanted).split(GAPS).all(|word| word.is_empty() || name.split(GAPS).any(|it| it == word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_a_name_are_one_player() {
        let mut roster = Roster::<u64>::default();
        let names =
            ["Smith, John", "John  Smith", "smith, john", "Bjørn É.", "E Bjorn", "X 1.2", "X 2.1"];
        names.into_iter().for_each(|name| *roster.entry(name).unwrap() += 1);
        let expected = [("Smith, John", &3), ("Bjørn É.", &2), ("X 1.2", &1), ("X 2.1", &1)];
        assert_eq!(roster.listed(|&games| games), expected);
    }
}
