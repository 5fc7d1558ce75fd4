//! The forms that reports can take.

use std::path::Path;

use kibitzer_analysis::review::Players;
use kibitzer_report::{Report, Style, archive::Form, html, players_text};

use crate::output::is_compressed;

/// What an output holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A table for each game, and one of the players.
    Text(Style),
    /// One page with a board and a graph for each game.
    Html,
    /// One that can be read back.
    Stored(Form),
}

impl Format {
    /// The one that a file's extension names, before any `.zst`. `Err` holds one that names none.
    pub fn of_path(path: &Path) -> Result<Option<Self>, String> {
        let name = path.file_stem().filter(|_| is_compressed(path)).map_or(path, Path::new);
        let Some(extension) = name.extension() else { return Ok(None) };
        Ok(Some(match &*extension.to_ascii_lowercase().to_string_lossy() {
            "txt" | "text" => Self::Text(Style::Plain),
            "html" | "htm" => Self::Html,
            "pgn" => Self::Stored(Form::Pgn),
            "jsonl" => Self::Stored(Form::Jsonl),
            _ => return Err(extension.display().to_string()),
        }))
    }
}

/// Gives text or a page piece by piece, and keeps the players' totals for its end.
pub(crate) struct Presenter {
    /// `None` for a page.
    style: Option<Style>,
    players: Players,
}

impl Presenter {
    /// `Err` for a format that is stored, not presented.
    pub fn new(format: Format) -> Result<Self, Form> {
        let style = match format {
            Format::Text(style) => Some(style),
            Format::Html => None,
            Format::Stored(form) => return Err(form),
        };
        Ok(Self { style, players: Players::default() })
    }

    pub fn start(&self) -> String {
        self.style.map_or_else(html::start, |_| String::new())
    }

    pub fn game(&mut self, report: &Report) -> String {
        self.players.add(report.game(), report.review());
        self.style.map_or_else(|| html::game(report), |style| report.text(style).to_string())
    }

    pub fn end(&self) -> String {
        match (self.style, self.players.games()) {
            (None, _) => html::end(&self.players),
            (Some(_), 0 | 1) => String::new(),
            (Some(style), _) => players_text(&self.players, style).to_string(),
        }
    }
}
