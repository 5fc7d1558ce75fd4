//! The name and value pairs at the head of a game.

use alloc::{string::String, vec::Vec};

use crate::Variant;

/// The tags of a game, in the order in which they were first set. Each name occurs once.
/// `Display` writes just these, in that order, as lines of PGN.
///
/// ```
/// use kibitzer_board::Tags;
///
/// let mut tags: Tags = [("White", "Morphy"), ("Round", "?")].into_iter().collect();
/// tags.set("Round", "1");
/// assert_eq!(tags.get("Round"), Some("1"));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tags(Vec<(String, String)>);

impl Tags {
    /// No tags, and room for so many.
    pub fn with_capacity(count: usize) -> Self {
        Self(Vec::with_capacity(count))
    }

    /// `None` if a name occurs twice. Unlike collecting, it is quick for any number of tags.
    pub(crate) fn from_distinct(pairs: Vec<(String, String)>) -> Option<Self> {
        let mut names: Vec<_> = pairs.iter().map(|(name, _)| name).collect();
        names.sort_unstable();
        names.is_sorted_by(|a, b| a < b).then_some(Self(pairs))
    }

    /// The value of a tag.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter().find_map(|(other, value)| (other == name).then_some(value))
    }

    /// Replaces the value of a tag, or adds the tag at the end.
    pub fn set(&mut self, name: impl Into<String>, value: impl Into<String>) {
        let (name, value) = (name.into(), value.into());
        match self.0.iter_mut().find(|(other, _)| *other == name) {
            Some((_, old)) => *old = value,
            None => self.0.push((name, value)),
        }
    }

    /// Removes a tag and returns its value.
    pub fn remove(&mut self, name: &str) -> Option<String> {
        let index = self.0.iter().position(|(other, _)| other == name)?;
        Some(self.0.remove(index).1)
    }

    /// The names and values.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// The number of tags.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there is no tag.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<N: Into<String>, V: Into<String>> Extend<(N, V)> for Tags {
    fn extend<I: IntoIterator<Item = (N, V)>>(&mut self, pairs: I) {
        pairs.into_iter().for_each(|(name, value)| self.set(name, value));
    }
}

impl<N: Into<String>, V: Into<String>> FromIterator<(N, V)> for Tags {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(pairs: I) -> Self {
        let mut tags = Self::default();
        tags.extend(pairs);
        tags
    }
}

impl Variant {
    /// The rules that the value of a `Variant` tag names, in the spellings of the common sites and
    /// programs. `None` for any other game, such as `Atomic`.
    pub fn from_tag(value: &str) -> Option<Self> {
        let letters = value.chars().filter(|letter| letter.is_alphanumeric());
        match letters.map(|letter| letter.to_ascii_lowercase()).collect::<String>().as_str() {
            "" | "standard" | "chess" | "normal" | "classical" | "fromposition" => {
                Some(Self::Standard)
            }
            "chess960" | "960" | "frc" | "dfrc" | "fischerandom" | "fischerrandom"
            | "fischerrandomchess" | "freestyle" | "freestylechess" => Some(Self::Chess960),
            _ => None,
        }
    }
}
