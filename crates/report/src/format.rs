//! The forms that reports can take.

use std::str::FromStr;

use crate::{Report, Style, archive::Form, html, insights_json, insights_text, players_text};
use kibitzer_analysis::{insights::Insights, review::Players};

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
    /// A row for each move.
    #[cfg(feature = "csv")]
    Csv,
    /// No games, but tables of what each player keeps getting wrong.
    InsightsText,
    /// The same as a line of JSON for each player.
    InsightsJson,
}

impl Format {
    /// The whole output for some reports.
    pub fn present<'a>(self, reports: impl IntoIterator<Item = &'a Report>) -> String {
        let mut presenter = Presenter::new(self, None);
        let start = presenter.start();
        let games: String = reports.into_iter().map(|report| presenter.game(report)).collect();
        start + &games + &presenter.end()
    }
}

/// Text that names no [`Format`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not one of the formats text, html, csv, pgn and jsonl")]
pub struct UnknownFormat(String);

/// Reads a file's extension.
impl FromStr for Format {
    type Err = UnknownFormat;

    fn from_str(name: &str) -> Result<Self, UnknownFormat> {
        Ok(match &*name.to_ascii_lowercase() {
            "txt" | "text" => Self::Text(Style::Plain),
            "html" | "htm" => Self::Html,
            #[cfg(feature = "csv")]
            "csv" => Self::Csv,
            "pgn" => Self::Stored(Form::Pgn),
            "jsonl" => Self::Stored(Form::Jsonl),
            _ => return Err(UnknownFormat(name.into())),
        })
    }
}

/// Gives an output piece by piece, and keeps the players' totals for its end.
#[derive(Debug)]
pub struct Presenter {
    format: Format,
    players: Players,
    insights: Option<Insights>,
}

impl Presenter {
    /// With a `player`, text also ends in that player's insights.
    pub fn new(format: Format, player: Option<&str>) -> Self {
        let has_insights = match format {
            Format::Html | Format::InsightsText | Format::InsightsJson => true,
            Format::Text(_) => player.is_some(),
            _ => false,
        };
        let insights =
            has_insights.then(|| player.map_or_else(Insights::default, Insights::of_player));
        Self { format, players: Players::default(), insights }
    }

    /// What comes before the games.
    pub fn start(&self) -> String {
        match self.format {
            Format::Html => html::start(),
            #[cfg(feature = "csv")]
            Format::Csv => Report::CSV_HEADINGS.into(),
            _ => String::new(),
        }
    }

    /// The next game.
    pub fn game(&mut self, report: &Report) -> String {
        self.players.add(report.game(), report.review());
        self.insights
            .iter_mut()
            .for_each(|it| it.add(report.number(), report.game(), report.review()));
        match self.format {
            Format::Text(style) => report.text(style).to_string(),
            Format::Html => html::game(report),
            Format::Stored(Form::Pgn) => report.to_pgn(),
            Format::Stored(Form::Jsonl) => report.to_json() + "\n",
            #[cfg(feature = "csv")]
            Format::Csv => report.to_csv(),
            Format::InsightsText | Format::InsightsJson => String::new(),
        }
    }

    /// Whether all that is asked for is insights, and there are more players than those hold.
    pub fn is_cut(&self) -> bool {
        matches!(self.format, Format::InsightsText | Format::InsightsJson)
            && self.insights.as_ref().is_some_and(Insights::is_partial)
    }

    /// What comes after them.
    pub fn end(&self) -> String {
        match (self.format, &self.insights) {
            (Format::Html, Some(insights)) => html::insights(insights) + &html::end(&self.players),
            (Format::InsightsJson, Some(insights)) => insights_json(insights),
            (Format::InsightsText, Some(insights)) if insights.listed().is_empty() => {
                "No game names a player to give insights for.\n".into()
            }
            (_, Some(insights)) => insights_text(insights).to_string(),
            (Format::Text(style), None) if self.players.games() > 1 => {
                players_text(&self.players, style).to_string()
            }
            _ => String::new(),
        }
    }
}
