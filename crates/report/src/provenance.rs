//! What made an analysis, so that it can be made again.

use std::fmt;

use kibitzer_analysis::{Budget, Settings};
use kibitzer_board::Tags;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::tags::{FORMAT, PREFIX};

/// All that decides an analysis, besides the game. The number of jobs and the processor do not.
///
/// ```
/// use kibitzer_analysis::Settings;
/// use kibitzer_report::Provenance;
///
/// let ours = Provenance::new("Kibitzer 0.1.0", Settings::default()).with_network("classical");
/// let theirs = ours.clone().with_network("nn-5af11540bbfe");
/// assert_eq!(theirs.difference(&ours).unwrap(), r#"network "nn-5af11540bbfe", not "classical""#);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Provenance {
    /// The version of Kibitzer whose strategy spent the nodes.
    pub program: String,
    /// The name and version of the engine that searched.
    pub engine: String,
    /// What it evaluated with, named by content. Empty if that is not known.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub network: String,
    /// The options that an outside engine was given, if any.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub options: String,
    /// The endgame tables that it used, if they are known.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub tables: String,
    /// The settings, with the size of the table filled in.
    #[serde(with = "settings_text")]
    pub settings: Settings,
}

/// Why a game's tags do not say what analysed it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ProvenanceError {
    /// This tag is missing or cannot be understood.
    #[error("the tag {0} is missing or wrong")]
    Tag(String),
    /// The annotations have this version, which is not ours.
    #[error("the annotations have version {0:?}, but only versions 1 to {FORMAT} can be read")]
    Version(String),
}

impl Provenance {
    /// This version of Kibitzer. After the `+` stands a digest of some of its results, which a test
    /// keeps true, so the name changes whenever results do.
    pub const PROGRAM: &str = concat!("Kibitzer ", env!("CARGO_PKG_VERSION"), "+", "b0f76389");

    /// An analysis by this version of Kibitzer with the engine of this name. For our own engine,
    /// `kibitzer::Engine::provenance` also names the network and the tables.
    pub fn new(engine: &str, settings: Settings) -> Self {
        Self {
            program: Self::PROGRAM.into(),
            engine: as_tag(engine),
            network: String::new(),
            options: String::new(),
            tables: String::new(),
            settings: settings_text::as_read_back(settings),
        }
    }

    /// Names the network.
    #[must_use]
    pub fn with_network(self, network: &str) -> Self {
        Self { network: as_tag(network), ..self }
    }

    /// Names the endgame tables.
    #[must_use]
    pub fn with_tables(self, tables: &str) -> Self {
        Self { tables: as_tag(tables), ..self }
    }

    /// Lists an outside engine's options. People share reports, so only numbers, `true` and `false`
    /// are shown, and no value of a `hidden` option. One digest stands for all the others.
    #[must_use]
    pub fn with_options(self, declared: &[(String, String)], hidden: &[(String, String)]) -> Self {
        let (mut words, mut withheld) = (Vec::new(), Vec::new());
        for (index, (name, value)) in declared.iter().chain(hidden).enumerate() {
            let is_plain = value.parse::<i64>().is_ok() || value.parse::<bool>().is_ok();
            if is_plain && index < declared.len() {
                words.push(format!("{name}={value}"));
            } else {
                words.push(name.clone());
                withheld.push(value.as_str());
            }
        }
        if !withheld.is_empty() {
            words.push(format!("digest {:.16x}", Sha256::digest(withheld.join("\0"))));
        }
        Self { options: as_tag(&words.join(", ")), ..self }
    }

    /// The same without the values that version 1 of JSON Lines wrote out.
    pub(crate) fn withholding_options(self) -> Self {
        let mut options = Vec::<(String, String)>::new();
        for piece in self.options.split(", ") {
            match (piece.split_once('='), options.last_mut()) {
                (Some((name, value)), _) => options.push((name.into(), value.into())),
                (None, Some((_, value))) => *value = format!("{value}, {piece}"),
                (None, None) => {}
            }
        }
        self.with_options(&options, &[])
    }

    /// Reads the tags of an [annotated](crate::Report::annotated) game.
    ///
    /// # Errors
    ///
    /// If they are not all there, or are of another version.
    pub fn from_tags(tags: &Tags) -> Result<Self, ProvenanceError> {
        let wrong = |name| ProvenanceError::Tag(format!("{PREFIX}{name}"));
        let tag = |name| tags.get(&format!("{PREFIX}{name}")).ok_or_else(|| wrong(name));
        match tag("Format")? {
            "1" | FORMAT => Ok(Self {
                program: tag("Program")?.into(),
                engine: tag("Engine")?.into(),
                network: tag("Network").unwrap_or_default().into(),
                options: tag("Options").unwrap_or_default().into(),
                tables: tag("Tables").unwrap_or_default().into(),
                settings: settings_text::parse(tag("Settings")?)
                    .ok_or_else(|| wrong("Settings"))?,
            }),
            other => Err(ProvenanceError::Version(other.into())),
        }
    }

    pub(crate) fn add_to(&self, tags: &mut Tags) {
        let known = self.fields().into_iter().filter(|(_, value)| !value.is_empty());
        tags.extend(known.map(|(name, value)| (format!("{PREFIX}{name}"), value)));
    }

    /// Words for the first thing that is not as `expected`; `None` if the two are equal.
    pub fn difference(&self, expected: &Self) -> Option<String> {
        let mut pairs = self.fields().into_iter().zip(expected.fields());
        let ((name, found), (_, expected)) = pairs.find(|(found, expected)| found != expected)?;
        Some(format!("{} {found:?}, not {expected:?}", name.to_lowercase()))
    }

    fn fields(&self) -> [(&'static str, String); 6] {
        [
            ("Program", self.program.clone()),
            ("Engine", self.engine.clone()),
            ("Network", self.network.clone()),
            ("Options", self.options.clone()),
            ("Tables", self.tables.clone()),
            ("Settings", settings_text::write(&self.settings)),
        ]
    }
}

/// One line for people.
impl fmt::Display for Provenance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.engine)?;
        for detail in [&self.network, &self.options].into_iter().filter(|text| !text.is_empty()) {
            write!(f, ", {detail}")?;
        }
        if !self.tables.is_empty() {
            write!(f, ", tables {}", self.tables)?;
        }
        write!(f, ", {}", settings_text::write(&self.settings))
    }
}

/// Text that reads back from a tag as it was written.
fn as_tag(text: &str) -> String {
    text.replace(char::is_control, " ").trim().into()
}

/// Settings as `strategy=fishnet nodes-per-position=100000 multipv=1 hash=8`.
mod settings_text {
    use std::time::Duration;

    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    use super::{Budget, Settings};

    const VARIATIONS: &str = " variations=all";

    /// With what follows from the others filled in, and without what has no effect.
    pub fn as_read_back(settings: Settings) -> Settings {
        parse(&write(&settings)).unwrap_or(settings)
    }

    pub fn write(settings: &Settings) -> String {
        let limit = match settings.budget {
            Budget::PerPosition(nodes) => format!("nodes-per-position={nodes}"),
            Budget::PerSearch(nodes) => format!("nodes-per-search={nodes}"),
            Budget::Time(time) => format!("time={}", time.as_millis()),
            Budget::Depth(plies) => format!("depth={plies}"),
            Budget::MoveTime(time) => format!("movetime={}", time.as_millis()),
        };
        let (strategy, multipv, hash) =
            (settings.effective_strategy(), settings.multipv, settings.effective_hash_mib());
        let variations = if settings.variations { VARIATIONS } else { "" };
        format!("strategy={strategy} {limit} multipv={multipv} hash={hash}{variations}")
    }

    pub fn parse(text: &str) -> Option<Settings> {
        let (text, variations) =
            text.strip_suffix(VARIATIONS).map_or((text, false), |it| (it, true));
        let pairs: Vec<_> =
            text.split(' ').map(|pair| pair.split_once('=')).collect::<Option<_>>()?;
        let [("strategy", strategy), (unit, amount), ("multipv", multipv), ("hash", hash)] =
            pairs[..]
        else {
            return None;
        };
        let amount: u64 = amount.parse().ok()?;
        let budget = match unit {
            "nodes-per-position" => Budget::PerPosition(amount),
            "nodes-per-search" => Budget::PerSearch(amount),
            "time" => Budget::Time(Duration::from_millis(amount)),
            "depth" => Budget::Depth(amount.try_into().ok()?),
            "movetime" => Budget::MoveTime(Duration::from_millis(amount)),
            _ => return None,
        };
        let settings =
            Settings::new(budget).with_strategy(strategy.parse().ok()?).with_variations(variations);
        Some(settings.with_multipv(multipv.parse().ok()?).with_hash_mib(hash.parse().ok()?))
    }

    pub fn serialize<S: Serializer>(settings: &Settings, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&write(settings))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Settings, D::Error> {
        let text = String::deserialize(deserializer)?;
        parse(&text).ok_or_else(|| Error::custom(format_args!("unknown settings {text:?}")))
    }
}
