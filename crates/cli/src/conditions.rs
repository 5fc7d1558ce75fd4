//! The flags that select games.

use kibitzer::{Position, board::Outcome as GameResult};
use kibitzer_batch::{Date, Filter, Openings, parse_position};

#[derive(clap::Args)]
#[command(next_help_heading = "Conditions")]
pub struct Conditions {
    /// White's name has these words
    #[arg(long, value_name = "NAME")]
    white: Option<String>,

    /// Black's name has these words
    #[arg(long, value_name = "NAME")]
    black: Option<String>,

    /// Both players are rated at least this
    #[arg(long, value_name = "ELO", alias = "min-elo")]
    min_rating: Option<u32>,

    /// Both players are rated at most this
    #[arg(long, value_name = "ELO", alias = "max-elo")]
    max_rating: Option<u32>,

    /// Played in or after 2024, 2024-05 or 2024-05-31
    #[arg(long, value_name = "DATE")]
    since: Option<Date>,

    /// Played in or before that
    #[arg(long, value_name = "DATE")]
    until: Option<Date>,

    /// 1-0, 0-1, 1/2-1/2 or *. May be repeated, for any of them
    #[arg(long)]
    result: Vec<GameResult>,

    /// By the moves: an ECO code or range, such as B9 or B20-B99, or part of a name. May be repeated
    #[arg(long, alias = "eco")]
    opening: Vec<Openings>,

    /// The main line reaches this position
    #[arg(long, value_name = "FEN", value_parser = |text: &str| parse_position(text).map_err(|it| anyhow::Error::from(it).root_cause().to_string()))]
    position: Option<Position>,
}

impl Conditions {
    pub fn filter(self) -> Filter {
        let mut filter = Filter::default();
        (filter.white, filter.black) = (self.white, self.black);
        let ratings = self.min_rating.unwrap_or(0)..=self.max_rating.unwrap_or(u32::MAX);
        filter.ratings = self.min_rating.or(self.max_rating).map(|_| ratings);
        (filter.since, filter.until, filter.results) = (self.since, self.until, self.result);
        (filter.openings, filter.position) = (self.opening, self.position);
        filter
    }
}
