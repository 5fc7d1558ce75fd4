//! The forms that reports can take.

use std::{
    env,
    io::{self, IsTerminal},
    path::{Path, PathBuf},
};

use clap::{ColorChoice, ValueEnum};
use kibitzer_analysis::review::Players;
use kibitzer_report::{Report, Style, archive::Form, html, players_text};

use super::sink::is_compressed;
use crate::output::is_standard_stream;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// A table for each game, and one of the players
    Text,
    /// The games, with scores, glyphs and better lines
    Pgn,
    /// One JSON object for each game
    Jsonl,
    /// One page with a board and a graph for each game
    Html,
}

impl Format {
    /// The same format, if it is one that can be read back.
    pub fn form(self) -> Option<Form> {
        match self {
            Self::Pgn => Some(Form::Pgn),
            Self::Jsonl => Some(Form::Jsonl),
            Self::Text | Self::Html => None,
        }
    }
}

#[derive(clap::Args)]
pub struct OutputFlags {
    /// Write to this file instead of standard output. A name that ends in .zst compresses it
    #[arg(short, long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    pub output: PathBuf,

    /// What to write [default: what the output file's extension names]
    #[arg(long)]
    format: Option<Format>,

    /// When to colour text. auto is on a terminal, unless NO_COLOR is set
    #[arg(long, alias = "colour", value_name = "WHEN", default_value_t)]
    color: ColorChoice,
}

impl OutputFlags {
    /// The format that was asked for, by the flag or by the file's name.
    pub fn format(&self) -> Option<Format> {
        let path = &self.output;
        let name = if is_compressed(path) { Path::new(path.file_stem()?) } else { path };
        self.format.or_else(|| match name.extension()?.to_ascii_lowercase().to_str()? {
            "htm" => Some(Format::Html),
            "txt" => Some(Format::Text),
            other => Format::from_str(other, false).ok(),
        })
    }

    /// For the formats that are not read back.
    pub fn presenter(&self) -> Presenter {
        let suits_colors = is_standard_stream(&self.output)
            && io::stdout().is_terminal()
            && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
            && env::var_os("TERM").is_none_or(|name| name != "dumb");
        let style = match (self.color, suits_colors) {
            (ColorChoice::Always, _) | (ColorChoice::Auto, true) => Style::Colored,
            _ => Style::Plain,
        };
        let is_page = self.format() == Some(Format::Html);
        Presenter { is_page, style, players: Players::default() }
    }
}

/// Gives text or a page piece by piece, and keeps the players' totals for its end.
pub struct Presenter {
    is_page: bool,
    style: Style,
    players: Players,
}

impl Presenter {
    pub fn start(&self) -> String {
        if self.is_page { html::start() } else { String::new() }
    }

    pub fn game(&mut self, report: &Report) -> String {
        self.players.add(report.game(), report.review());
        if self.is_page { html::game(report) } else { report.text(self.style).to_string() }
    }

    pub fn end(&self) -> String {
        match (self.is_page, self.players.games()) {
            (true, _) => html::end(&self.players),
            (false, 0 | 1) => String::new(),
            (false, _) => players_text(&self.players, self.style).to_string(),
        }
    }
}
