//! The forms that a report can take.

use std::path::Path;

use clap::ValueEnum;
use kibitzer_report::Report;

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    /// A table for each game
    Text,
    /// The games, with a score in a comment after each move
    Pgn,
    /// One JSON object for each game
    Jsonl,
}

impl Format {
    pub fn of_file(path: Option<&Path>) -> Self {
        let extension = path.and_then(|path| path.extension()?.to_str());
        extension.and_then(|name| Self::from_str(name, true).ok()).unwrap_or(Self::Text)
    }

    pub fn render(self, report: &Report) -> String {
        match self {
            Self::Text => report.text().to_string(),
            Self::Pgn => report.annotated().to_string(),
            Self::Jsonl => report.to_json() + "\n",
        }
    }
}
