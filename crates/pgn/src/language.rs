//! The letters that name the pieces.

use std::{fmt, str::FromStr};

/// Each language's code, its name, and its letters for king, queen, rook, bishop and knight.
const LANGUAGES: [(&str, &str, [&str; 5]); 19] = [
    ("en", "English", ["K", "Q", "R", "B", "N"]),
    ("de", "German", ["K", "D", "T", "L", "S"]),
    ("nl", "Dutch", ["K", "D", "T", "L", "P"]),
    ("fr", "French", ["R", "D", "T", "F", "C"]),
    ("es", "Spanish", ["R", "D", "T", "A", "C"]),
    ("it", "Italian", ["R", "D", "T", "A", "C"]),
    ("pt", "Portuguese", ["R", "D", "T", "B", "C"]),
    ("ro", "Romanian", ["R", "D", "T", "N", "C"]),
    ("ru", "Russian", ["Кр", "Ф", "Л", "С", "К"]),
    ("pl", "Polish", ["K", "H", "W", "G", "S"]),
    ("cs", "Czech", ["K", "D", "V", "S", "J"]),
    ("hu", "Hungarian", ["K", "V", "B", "F", "H"]),
    ("sv", "Swedish", ["K", "D", "T", "L", "S"]),
    ("da", "Danish", ["K", "D", "T", "L", "S"]),
    ("no", "Norwegian", ["K", "D", "T", "L", "S"]),
    ("fi", "Finnish", ["K", "D", "T", "L", "R"]),
    ("et", "Estonian", ["K", "L", "V", "O", "R"]),
    ("is", "Icelandic", ["K", "D", "H", "B", "R"]),
    ("tr", "Turkish", ["Ş", "V", "K", "F", "A"]),
];

/// The language of the piece letters. It parses from its code, such as `de`, and is shown as that.
///
/// An English letter that the language does not use keeps its meaning.
///
/// ```
/// use kibitzer_pgn::{Options, Reader};
///
/// let options = Options::default().with_language("nl".parse()?);
/// let game = Reader::with_options(&b"1. Pf3 *"[..], options).next().unwrap()?;
/// assert_eq!(game.moves()[0].to_string(), "g1f3");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Language(usize);

/// Text that is not the code of a [`Language`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not one of the languages {codes}", codes = LANGUAGES.map(|it| it.0).join(", "))]
pub struct UnknownLanguage(String);

impl Language {
    /// The language of the PGN standard, and the default.
    pub const ENGLISH: Self = Self(0);

    /// Every language.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..LANGUAGES.len()).map(Self)
    }

    /// Its name in English.
    pub fn name(self) -> &'static str {
        LANGUAGES[self.0].1
    }

    /// A move with English letters for the piece that moves and for a promotion.
    pub(crate) fn translate(self, word: &str) -> String {
        let pairs = || LANGUAGES[self.0].2.into_iter().zip(LANGUAGES[0].2);
        let (bare, marks) = word.split_at(word.trim_end_matches(['+', '#']).len());
        let mover = pairs().find_map(|(own, english)| Some((english, bare.strip_prefix(own)?)));
        let (mover, rest) = mover.unwrap_or(("", bare));
        let promotion = pairs().find_map(|(own, english)| Some((rest.strip_suffix(own)?, english)));
        let (squares, promotion) = promotion.unwrap_or((rest, ""));
        [mover, squares, promotion, marks].concat()
    }
}

impl FromStr for Language {
    type Err = UnknownLanguage;

    fn from_str(text: &str) -> Result<Self, UnknownLanguage> {
        let is_named = |(code, name, _): &(&str, &str, _)| {
            code.eq_ignore_ascii_case(text) || name.eq_ignore_ascii_case(text)
        };
        LANGUAGES.iter().position(is_named).map(Self).ok_or_else(|| UnknownLanguage(text.into()))
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(LANGUAGES[self.0].0)
    }
}
