//! The options that an engine declares, and their values.

use std::{fmt, ops::RangeInclusive};

use super::{
    ParseError,
    words::{OneLine, Words},
};

/// How the protocol writes an empty text.
const EMPTY: &str = "<empty>";

/// An option that an engine declares.
///
/// ```
/// use kibitzer_uci::{OptionSpec, OptionValue};
///
/// let hash = OptionSpec::spin("Hash", 16, 1..=1024);
/// assert_eq!(hash.to_string(), "option name Hash type spin default 16 min 1 max 1024");
/// assert_eq!(hash.value(Some("64")), Ok(OptionValue::Spin(64)));
/// assert!(hash.value(Some("0")).is_err());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OptionSpec {
    /// The name, which may hold spaces.
    pub name: String,
    /// The values that it takes.
    pub kind: OptionKind,
}

/// The values that an option takes, and the one that it starts with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OptionKind {
    /// On or off.
    Check {
        /// The value at the start.
        default: bool,
    },
    /// An integer in a range.
    Spin {
        /// The value at the start.
        default: i64,
        /// The least value.
        min: i64,
        /// The greatest value.
        max: i64,
    },
    /// One of several texts.
    Combo {
        /// The value at the start.
        default: String,
        /// All the values.
        choices: Vec<String>,
    },
    /// An action, without a value.
    Button,
    /// Any text.
    String {
        /// The value at the start.
        default: String,
    },
}

/// A value that fits its option.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OptionValue {
    /// Of a check.
    Check(bool),
    /// Of a spin.
    Spin(i64),
    /// Of a string or a combo.
    Text(String),
    /// A button was pressed.
    Pressed,
}

/// Why an option cannot be set.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OptionError {
    /// The engine declares no option of this name.
    #[error("the engine has no option {0:?}")]
    Undeclared(String),
    /// The value does not fit.
    #[error("option {name:?} takes {expected}, not {value:?}")]
    BadValue {
        /// The option's name.
        name: String,
        /// What it takes.
        expected: String,
        /// What it was given.
        value: String,
    },
}

impl OptionSpec {
    /// An option that is on or off.
    pub fn check(name: &str, default: bool) -> Self {
        Self { name: name.into(), kind: OptionKind::Check { default } }
    }

    /// An option that is an integer.
    pub fn spin(name: &str, default: i64, range: RangeInclusive<i64>) -> Self {
        let (min, max) = range.into_inner();
        Self { name: name.into(), kind: OptionKind::Spin { default, min, max } }
    }

    /// An option that is an action.
    pub fn button(name: &str) -> Self {
        Self { name: name.into(), kind: OptionKind::Button }
    }

    /// An option that is any text.
    pub fn string(name: &str, default: &str) -> Self {
        Self { name: name.into(), kind: OptionKind::String { default: default.into() } }
    }

    /// Looks an option up by name, ignoring case.
    ///
    /// # Errors
    ///
    /// If there is none.
    pub fn find<'a>(options: &'a [Self], name: &str) -> Result<&'a Self, OptionError> {
        let found = options.iter().find(|option| option.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| OptionError::Undeclared(name.into()))
    }

    /// Checks the value of a `setoption` command.
    ///
    /// # Errors
    ///
    /// If this option does not take it.
    pub fn value(&self, text: Option<&str>) -> Result<OptionValue, OptionError> {
        let text = text.unwrap_or_default();
        let (value, expected) = match &self.kind {
            OptionKind::Check { .. } => {
                (boolean(text).map(OptionValue::Check), "true or false".into())
            }
            OptionKind::Spin { min, max, .. } => (
                text.parse().ok().filter(|n| (min..=max).contains(&n)).map(OptionValue::Spin),
                format!("an integer from {min} to {max}"),
            ),
            OptionKind::Combo { choices, .. } => {
                let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(text));
                (choice.cloned().map(OptionValue::Text), format!("one of {choices:?}"))
            }
            OptionKind::Button => return Ok(OptionValue::Pressed),
            OptionKind::String { .. } => (
                (OneLine(text).to_string() == text).then(|| OptionValue::Text(read_text(text))),
                "a text without control characters".into(),
            ),
        };
        let name = self.name.clone();
        value.ok_or_else(|| OptionError::BadValue { name, expected, value: text.into() })
    }

    pub(super) fn read(mut words: Words<'_>) -> Result<Self, ParseError> {
        const KEYWORDS: &[&str] = &["default", "min", "max", "var"];
        words.until(&["name"]);
        words.next();
        let name = words.until(&["type"]).to_owned();
        if name.is_empty() || !words.accept("type") {
            return Err(ParseError::expected("a name and a type", "option", Some(&name)));
        }
        let kind = words.next();
        let (mut default, mut min, mut max, mut choices) = ("", None, None, Vec::new());
        while let Some(keyword) = words.next() {
            match keyword {
                "default" if kind == Some("string") => default = words.rest(),
                "default" => default = words.until(KEYWORDS),
                "min" => min = words.value(),
                "max" => max = words.value(),
                "var" => choices.push(words.until(KEYWORDS).to_owned()),
                _ => {}
            }
        }
        let bad_default = |expected| ParseError::expected(expected, "default", Some(default));
        let kind = match kind {
            Some("check") => OptionKind::Check {
                default: boolean(default).ok_or_else(|| bad_default("true or false"))?,
            },
            Some("spin") => OptionKind::Spin {
                // Some versions of Stockfish write `16.000000`.
                default: (default.split('.').next().and_then(|whole| whole.parse().ok()))
                    .ok_or_else(|| bad_default("an integer"))?,
                min: min.unwrap_or(i64::MIN),
                max: max.unwrap_or(i64::MAX),
            },
            Some("combo") => OptionKind::Combo { default: default.into(), choices },
            Some("button") => OptionKind::Button,
            Some("string") => OptionKind::String { default: read_text(default) },
            other => return Err(ParseError::expected("a kind of option", "type", other)),
        };
        Ok(Self { name, kind })
    }
}

impl OptionValue {
    /// The value as `setoption` writes it; `None` for a button.
    pub fn to_text(&self) -> Option<String> {
        match self {
            Self::Check(on) => Some(on.to_string()),
            Self::Spin(number) => Some(number.to_string()),
            Self::Text(text) => Some(written_text(text).into()),
            Self::Pressed => None,
        }
    }
}

fn boolean(text: &str) -> Option<bool> {
    text.to_ascii_lowercase().parse().ok()
}

fn read_text(text: &str) -> String {
    if text == EMPTY { String::new() } else { text.into() }
}

fn written_text(text: &str) -> &str {
    if text.is_empty() { EMPTY } else { text }
}

impl fmt::Display for OptionSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "option name {} type ", OneLine(&self.name))?;
        match &self.kind {
            OptionKind::Check { default } => write!(f, "check default {default}"),
            OptionKind::Spin { default, min, max } => {
                write!(f, "spin default {default} min {min} max {max}")
            }
            OptionKind::Combo { default, choices } => {
                write!(f, "combo default {}", OneLine(default))?;
                choices.iter().try_for_each(|choice| write!(f, " var {}", OneLine(choice)))
            }
            OptionKind::Button => f.write_str("button"),
            OptionKind::String { default } => {
                write!(f, "string default {}", OneLine(written_text(default)))
            }
        }
    }
}
