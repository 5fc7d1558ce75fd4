//! The ways to spend nodes on a game, and their names.

use std::{fmt, num::NonZeroUsize, str::FromStr};

/// Which positions are searched, in which order, and which searches share a table.
///
/// Its text is a name, or `chunks:SIZE+OVERLAP`:
///
/// ```
/// use kibitzer_analysis::Strategy;
///
/// assert_eq!("fishnet".parse(), Ok(Strategy::Fishnet));
/// assert_eq!("chunks:all+0".parse(), Ok(Strategy::SEQUENTIAL));
/// assert_eq!("chunks:8+2".parse::<Strategy>()?.to_string(), "chunks:8+2");
/// # Ok::<(), kibitzer_analysis::ParseStrategyError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Strategy {
    /// The nodes go where they change the review most, and each score is [estimated](crate::adaptive)
    /// from all the searches that bear on it. Nodes are the mean for a position of ordinary games: a
    /// sharp game takes more, up to three times as many, and a quiet one fewer.
    #[default]
    Adaptive,
    /// What Lichess does: chunks of 5 with an overlap of 1, where the last position is its own
    /// overlap and so is searched twice.
    Fishnet,
    /// The game is cut into chunks from its end, and each is searched backwards with a cleared
    /// table. With a size of 5 and an overlap of 1, the positions 0 to 12 are searched as
    /// `12 11 10 9 8`, `(8) 7 6 5 4 3` and `(3) 2 1 0`.
    Chunks {
        /// The reported positions of a chunk.
        size: NonZeroUsize,
        /// How many of the positions after a chunk are searched first, only to fill the table.
        overlap: usize,
    },
}

impl Strategy {
    /// Each position alone: the most parallel, and the weakest.
    pub const INDEPENDENT: Self = Self::Chunks { size: NonZeroUsize::MIN, overlap: 0 };
    /// One table for the whole game, and so one thread.
    pub const SEQUENTIAL: Self = Self::Chunks { size: NonZeroUsize::MAX, overlap: 0 };
    /// The size of fishnet's chunks.
    pub const USUAL_CHUNK: NonZeroUsize = NonZeroUsize::new(5).unwrap();
    /// The strategies that have a name.
    pub const NAMED: &[(&str, Self)] = &[
        ("fishnet", Self::Fishnet),
        ("independent", Self::INDEPENDENT),
        ("sequential", Self::SEQUENTIAL),
        ("adaptive", Self::Adaptive),
    ];

    /// How many positions' worth of nodes go into one table.
    pub(crate) fn searches_per_table(self) -> usize {
        // Searches further back than this have little left to give.
        const USEFUL_SEARCHES: usize = 16;

        match self {
            // Its sharpest positions take many times the mean.
            Self::Adaptive => 40,
            Self::Fishnet => Self::USUAL_CHUNK.get() + 1,
            Self::Chunks { size, overlap } => {
                size.get().saturating_add(overlap).min(USEFUL_SEARCHES)
            }
        }
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = Self::NAMED.iter().find(|(_, named)| named == self).map(|&(name, _)| name);
        match (name, *self) {
            (None, Self::Chunks { size: NonZeroUsize::MAX, overlap }) => {
                f.pad(&format!("chunks:all+{overlap}"))
            }
            (None, Self::Chunks { size, overlap }) => f.pad(&format!("chunks:{size}+{overlap}")),
            _ => f.pad(name.unwrap_or_default()),
        }
    }
}

impl FromStr for Strategy {
    type Err = ParseStrategyError;

    fn from_str(text: &str) -> Result<Self, ParseStrategyError> {
        let chunks = || {
            let (size, overlap) = text.strip_prefix("chunks:")?.split_once('+')?;
            let size = if size == "all" { NonZeroUsize::MAX } else { size.parse().ok()? };
            Some(Self::Chunks { size, overlap: overlap.parse().ok()? })
        };
        let named = Self::NAMED.iter().find(|&&(name, _)| name == text);
        named
            .map(|&(_, named)| named)
            .or_else(chunks)
            .ok_or_else(|| ParseStrategyError(text.into()))
    }
}

/// A text that is no [`Strategy`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a strategy: expected {names}or chunks:SIZE+OVERLAP", names = names())]
pub struct ParseStrategyError(String);

fn names() -> String {
    Strategy::NAMED.iter().flat_map(|&(name, _)| [name, ", "]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_reads_back_and_nonsense_is_refused() {
        let names = Strategy::NAMED.iter().map(|&(name, _)| name);
        for text in names.chain(["chunks:5+1", "chunks:1+3", "chunks:all+2"]) {
            assert_eq!(text.parse::<Strategy>().unwrap().to_string(), text);
        }
        for text in ["", "Fishnet", "chunks:0+1", "chunks:5", "chunks:5+", "chunks:5+-1"] {
            let error = text.parse::<Strategy>().unwrap_err().to_string();
            assert!(error.contains("sequential, adaptive, or"), "{error}");
        }
    }
}
