//! Which games are wanted.

use std::{ops::RangeInclusive, str::FromStr};

use kibitzer_analysis::review::{folded, is_player};
use kibitzer_board::{Outcome, Position};
use kibitzer_book::Opening;
use kibitzer_pgn::MainLine;

/// Conditions on a game, all of which must hold. The default takes every game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Filter {
    /// Each of these [is one of the players](is_player).
    pub players: Vec<String>,
    /// White's name.
    pub white: Option<String>,
    /// Black's name.
    pub black: Option<String>,
    /// Both players are rated, and within this range.
    pub ratings: Option<RangeInclusive<u32>>,
    /// It is known to be played on or after the first day of this date.
    pub since: Option<Date>,
    /// It is known to be played on or before the last day of this date.
    pub until: Option<Date>,
    /// Unless there are none, it has one of these results.
    pub results: Vec<Outcome>,
    /// Unless there are none, its moves have a name in one of these. Its tags do not count.
    pub openings: Vec<Openings>,
    /// Its main line reaches this position, with any clocks.
    pub position: Option<Position>,
}

/// Text that is not a condition.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FilterError {
    /// It is not a [`Date`].
    #[error("{0:?} is not a date such as 2024, 2024-05 or 2024-05-31")]
    Date(String),
    /// It names no [`Openings`].
    #[error(
        "{0:?} is no ECO code or range, such as B9 or B20-B99, and no part of an opening's name"
    )]
    Opening(String),
}

/// A year, a month or a day. It parses from `2024`, `2024-05` or `2024.05.31`, and from `2024.??.??`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Date {
    first: [u16; 3],
    last: [u16; 3],
}

impl Date {
    /// The year, month and day of its first and of its last day. Every month counts as having 31.
    pub fn days(self) -> RangeInclusive<[u16; 3]> {
        self.first..=self.last
    }
}

impl FromStr for Date {
    type Err = FilterError;

    fn from_str(text: &str) -> Result<Self, FilterError> {
        let wrong = || FilterError::Date(text.into());
        let (mut first, mut last) = ([1000, 1, 1], [9999, 12, 31]);
        let known = text.trim().split(['.', '-', '/']).take_while(|part| !part.starts_with('?'));
        let mut parts = 0;
        for part in known {
            let fits = |number: &u16| parts < 3 && (first[parts]..=last[parts]).contains(number);
            let number = part.parse().ok().filter(fits).ok_or_else(wrong)?;
            (first[parts], last[parts]) = (number, number);
            parts += 1;
        }
        if parts == 0 { Err(wrong()) } else { Ok(Self { first, last }) }
    }
}

/// Some named openings. They parse from the start of an ECO code (`B9`), a range (`B20-B99`), or a
/// part of a name in either case, with or without accents (`grunfeld`).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Openings(Vec<Opening>);

impl FromStr for Openings {
    type Err = FilterError;

    fn from_str(text: &str) -> Result<Self, FilterError> {
        let (upper, part) = (text.trim().to_uppercase(), folded(text.trim()));
        let (low, high) = upper.split_once('-').unwrap_or((&upper, &upper));
        let is_code = |code: &str| matches!(code.as_bytes(), [b'A'..=b'E', digits @ ..] if digits.len() <= 2 && digits.iter().all(u8::is_ascii_digit));
        let fits = |opening: &Opening| match is_code(low) && is_code(high) {
            true => low <= opening.eco() && &opening.eco()[..high.len()] <= high,
            false => !part.is_empty() && folded(opening.name()).contains(&part),
        };
        let openings: Vec<_> = Opening::all().filter(fits).collect();
        if openings.is_empty() {
            Err(FilterError::Opening(text.into()))
        } else {
            Ok(Self(openings))
        }
    }
}

impl Filter {
    /// Whether a game's tags pass. `tag` gives the value for a name.
    pub fn takes_tags<'a>(&self, tag: impl Fn(&str) -> Option<&'a str>) -> bool {
        let plays = |side, wanted: &str| tag(side).is_some_and(|name| is_player(name, wanted));
        let rated = |range: &RangeInclusive<u32>| {
            let rating = |name| tag(name)?.trim().parse().ok();
            ["WhiteElo", "BlackElo"]
                .into_iter()
                .all(|name| rating(name).is_some_and(|it| range.contains(&it)))
        };
        let date =
            || ["Date", "UTCDate"].into_iter().find_map(|name| tag(name)?.parse::<Date>().ok());
        self.players.iter().all(|name| plays("White", name) || plays("Black", name))
            && self.white.as_ref().is_none_or(|name| plays("White", name))
            && self.black.as_ref().is_none_or(|name| plays("Black", name))
            && self.ratings.as_ref().is_none_or(rated)
            && self.since.is_none_or(|since| date().is_some_and(|it| it.first >= since.first))
            && self.until.is_none_or(|until| date().is_some_and(|it| it.last <= until.last))
    }

    /// Whether a game's moves and result pass.
    pub fn takes_line(&self, line: &MainLine<'_>) -> bool {
        let is_named = || {
            let opening = line.positions().filter_map(|it| Opening::of_position(&it)).last();
            opening
                .is_some_and(|opening| self.openings.iter().any(|some| some.0.contains(&opening)))
        };
        let is_reached =
            |wanted: &Position| line.positions().any(|it| it.board() == wanted.board());
        (self.results.is_empty() || self.results.contains(&line.result))
            && self.position.as_ref().is_none_or(is_reached)
            && (self.openings.is_empty() || is_named())
    }

    /// Whether [`takes_line`](Self::takes_line) can refuse a game.
    pub(crate) fn looks_at_moves(&self) -> bool {
        !self.results.is_empty() || self.position.is_some() || !self.openings.is_empty()
    }
}
