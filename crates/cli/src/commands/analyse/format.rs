//! The flags that say where reports go, and in which form.

use clap::{ColorChoice, ValueEnum};
use kibitzer_batch::Format;
use kibitzer_report::{Style, archive::Form};

use crate::{
    outcome::usage,
    output::{OutputFlags, format_by_extension, is_standard_stream},
};

#[derive(Clone, Copy, ValueEnum)]
enum FormatName {
    /// A table for each game, and one of the players
    #[value(alias = "txt")]
    Text,
    /// The games, with scores, glyphs and better lines
    Pgn,
    /// One JSON object for each game
    Jsonl,
    /// One page with a board and a graph for each game
    #[value(alias = "htm")]
    Html,
    /// A row for each move
    Csv,
}

#[derive(clap::Args)]
pub struct ReportFlags {
    #[command(flatten)]
    pub file: OutputFlags,

    /// What to write [default: what the output file's extension names]
    #[arg(long)]
    format: Option<FormatName>,

    /// When to colour text. auto is on a terminal, unless NO_COLOR is set
    #[arg(long, alias = "colour", value_name = "WHEN", default_value_t)]
    color: ColorChoice,
}

impl ReportFlags {
    /// The format that the flag or the file's name asks for, or else `usual`.
    pub fn format(&self, usual: Format) -> Format {
        let format = match self.format.or_else(|| format_by_extension(&self.file.path)) {
            Some(FormatName::Text) => Format::Text(Style::Plain),
            Some(FormatName::Pgn) => Format::Stored(Form::Pgn),
            Some(FormatName::Jsonl) => Format::Stored(Form::Jsonl),
            Some(FormatName::Html) => Format::Html,
            Some(FormatName::Csv) => Format::Csv,
            None => usual,
        };
        let suits_colors = is_standard_stream(&self.file.path)
            && anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never;
        match (format, self.color, suits_colors) {
            (Format::Text(_), ColorChoice::Always, _)
            | (Format::Text(_), ColorChoice::Auto, true) => Format::Text(Style::Colored),
            _ => format,
        }
    }
}

/// Whose games to take, and whether to show only the insights.
#[derive(clap::Args)]
pub struct PlayerFlags {
    /// Take only the games of the player whose name has these words. Text then ends in their insights
    #[arg(long, value_name = "NAME")]
    pub player: Option<String>,

    /// Write no games, but what each player keeps getting wrong, as text or jsonl
    #[arg(long)]
    insights: bool,
}

impl PlayerFlags {
    pub fn format(&self, output: &ReportFlags) -> anyhow::Result<Format> {
        match (output.format(Format::Text(Style::Plain)), self.insights) {
            (format, false) => Ok(format),
            (Format::Text(_), true) => Ok(Format::InsightsText),
            (Format::Stored(Form::Jsonl), true) => Ok(Format::InsightsJson),
            (_, true) => {
                Err(usage("--insights are written as text or jsonl; html always has them"))
            }
        }
    }
}
