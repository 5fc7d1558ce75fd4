//! What a network is called, and where it is published.

use std::{fmt, str::FromStr};

use kibitzer_nnue::NetworkId;

use super::Error;

/// The digits of a network's SHA-256 that name its file.
const DIGITS: usize = 12;

/// Networks of the layouts of Stockfish's releases, with their SHA-256. `sf14` is not the one that 14
/// shipped, and `sf17-big` is that of 17.1.
pub(super) const LABELS: [(&str, &str); 9] = [
    ("sf12", "82215d0fd0df3cde17fc47ac024c5b5736823ec390200abdd705c44660c69ee4"),
    ("sf14", "26abeed383511f3a0d4447beca3f1ea17cfb1a5da66bc1fbbd1ac075960d3050"),
    ("sf14.1", "13406b1dcbe0a36dfc5e07da51d8db38b7a45d7da43078ec25a7624c2b83236f"),
    ("sf15.1", "ad9b423546714137916bd38978af6fd68d7b8951bef25ff76bf43da72d6cb786"),
    ("sf16", "5af11540bbfefcb54e38c5dd000cab4b469dfa7599a1d55be5d2722c20a8929b"),
    ("sf17-big", "1c0000000000a67d629999d932d0c373f7450ce43cd12d0562868f4eaf9ae2ad"),
    ("sf17-small", "37f18f62d772f3107e1d6aaca3898c130c3c86f2ab63e6555fbbca20635a899d"),
    ("sf18-big", "c288c895ea924429ea9092e3f36b2b3c1f00f2a3a4c759ff7e57e79e3b43e4a7"),
    ("sf19", "1a298aa575a085434d29027978dc36867fe9c5bcea9376654b7a8eba1e52dfc2"),
];

/// A network, named by its content.
///
/// It is parsed from a label such as `sf19`, or from `nn-` and twelve digits of its SHA-256, with or
/// without `.nnue`. It is displayed as its label if it has one. The default is the strongest.
///
/// ```
/// use kibitzer::networks::Name;
///
/// let name: Name = "nn-5af11540bbfe.nnue".parse()?;
/// assert_eq!(name, "sf16".parse()?);
/// assert_eq!((name.to_string(), name.file_name()), ("sf16".into(), "nn-5af11540bbfe.nnue".into()));
/// # Ok::<(), kibitzer::networks::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Name {
    digits: String,
}

impl Name {
    /// The networks that have a label, from the oldest.
    pub fn labelled() -> impl Iterator<Item = Self> {
        LABELS.into_iter().map(|(_, sha256)| Self::of_hash(sha256))
    }

    /// Its label, if it has one.
    pub fn label(&self) -> Option<&'static str> {
        self.release().map(|(label, _)| label)
    }

    /// The name of its file.
    pub fn file_name(&self) -> String {
        format!("nn-{}.nnue", self.digits)
    }

    /// Where Stockfish publishes it, in the order to try. The second has only the networks that
    /// were once its default.
    pub fn addresses(&self) -> [String; 2] {
        [
            "https://tests.stockfishchess.org/api/nn",
            "https://github.com/official-stockfish/networks/raw/master",
        ]
        .map(|folder| format!("{folder}/{}", self.file_name()))
    }

    /// Whether a file is this network: by its whole SHA-256 if it has a label, or else by the
    /// digits of its name.
    pub fn matches(&self, file: NetworkId) -> bool {
        file.sha256().starts_with(self.release().map_or(&*self.digits, |(_, sha256)| sha256))
    }

    fn release(&self) -> Option<(&'static str, &'static str)> {
        LABELS.into_iter().find(|(_, sha256)| sha256.starts_with(&self.digits))
    }

    fn of_hash(sha256: &str) -> Self {
        Self { digits: sha256[..DIGITS].into() }
    }
}

impl Default for Name {
    fn default() -> Self {
        Self::labelled().last().expect("there are labels")
    }
}

impl From<NetworkId> for Name {
    fn from(id: NetworkId) -> Self {
        Self::of_hash(&id.sha256())
    }
}

impl FromStr for Name {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let lower = text.to_ascii_lowercase();
        let labelled = LABELS.iter().find(|(label, _)| *label == lower).map(|(_, sha256)| *sha256);
        let hash = labelled.or(digits(&lower));
        hash.map(Self::of_hash).ok_or_else(|| Error::UnknownName(text.into()))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.label().map_or_else(|| format!("nn-{}", self.digits), Into::into))
    }
}

fn digits(text: &str) -> Option<&str> {
    let digits = text.strip_suffix(".nnue").unwrap_or(text).strip_prefix("nn-")?;
    (digits.len() == DIGITS && digits.bytes().all(|it| it.is_ascii_hexdigit())).then_some(digits)
}

/// Whether a text is a name, or a release without a label, such as `sf17`.
pub(super) fn resembles_one(text: &str) -> bool {
    let lower = text.to_ascii_lowercase();
    let is_release = lower.strip_prefix("sf").is_some_and(|rest| rest.parse::<f32>().is_ok());
    is_release || text.parse::<Name>().is_ok()
}
