//! What each player keeps getting wrong, over any number of games in bounded memory.
//!
//! ```
//! use kibitzer_analysis::{insights::Insights, review::Review};
//! use kibitzer_board::{Color, Game};
//! use kibitzer_eval::Score::Cp;
//!
//! let mut game = Game::default();
//! game.tags.set("White", "Barnes");
//! game.play(game.position().parse_san("f3")?)?;
//! let mut insights = Insights::default();
//! insights.add(1, &game, &Review::from_scores(Color::White, Cp(25), [(Cp(-200), false)]));
//! let (name, player) = insights.listed()[0];
//! assert_eq!((name, player.all.moves, player.all.blunders), ("Barnes", 1, 1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod figures;
mod recurring;

use std::{collections::BTreeMap, time::Duration};

use kibitzer_board::{Color, Game, Outcome};
use kibitzer_book::Opening;
use kibitzer_eval::Score;

pub use self::{
    figures::{Figures, Trend, date_of},
    recurring::{Recurring, RecurringError},
};
use crate::review::{MoveReview, Phase, Review, Roster, is_player, named_players};

/// The bands of time left after a move: the seconds that each is below, and its name.
pub const CLOCK_BANDS: [(u64, &str); 5] = [
    (10, "under 10 s"),
    (30, "10 to 30 s"),
    (120, "30 s to 2 min"),
    (600, "2 to 10 min"),
    (u64::MAX, "10 min or more"),
];
/// A player with this lead has a winning position.
pub const WINNING: Score = Score::Cp(300);
const COSTLIEST: usize = 5;

/// The insights of the players whom `White` and `Black` tags name, up to a [limit](crate::review::Players::LIMIT).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Insights {
    by_name: Roster<PlayerInsights>,
    only: Option<String>,
}

/// How one player plays.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PlayerInsights {
    /// Their games.
    pub games: u64,
    /// All their moves.
    pub all: Figures,
    /// Their moves by the phase of the position before.
    pub by_phase: BTreeMap<Phase, Figures>,
    /// As White, and as Black.
    pub by_color: [Figures; 2],
    /// All the moves of the games in each [family](Opening::family) of openings.
    pub by_opening: BTreeMap<&'static str, Figures>,
    /// The moves that have a clock, in the order of [`CLOCK_BANDS`].
    pub by_clock: [Figures; CLOCK_BANDS.len()],
    /// The moves of the games that have a date.
    pub by_date: Trend,
    /// The finished games in which they had a [winning](WINNING) position, and those that they won.
    pub converted: Share,
    /// The finished games in which the opponent had one, and those that they did not lose.
    pub saved: Share,
    /// How many errors there were of each [kind](MoveReview::kind).
    pub kinds: BTreeMap<String, u64>,
    /// The five errors that lost the most Win%, the worst first.
    pub costliest: Vec<CostlyMove>,
    /// The errors in the opening that they made in several games.
    pub recurring: Recurring,
}

/// So many games of so many.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Share {
    /// Those that went well.
    pub games: u64,
    /// All of them.
    pub of: u64,
}

/// One of a player's worst moves.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CostlyMove {
    /// The number of its game.
    pub game: u64,
    /// The moves played up to and including it.
    pub ply: usize,
    /// Its number and SAN, such as `12... Nf6`.
    pub text: String,
    /// The points of Win% that it lost.
    pub loss: f64,
    /// Why it is an error; empty if there is nothing to say.
    pub why: String,
}

impl Insights {
    /// Takes only the players whose names [have these words](is_player).
    pub fn of_player(name: &str) -> Self {
        Self { only: Some(name.into()), ..Self::default() }
    }

    /// Counts a game, which is known by `number`.
    pub fn add(&mut self, number: u64, game: &Game, review: &Review) {
        let is_wanted =
            |(_, name): &(_, &str)| self.only.as_ref().is_none_or(|only| is_player(name, only));
        for (color, name) in Vec::from_iter(named_players(game).filter(is_wanted)) {
            if let Some(player) = self.by_name.entry(name) {
                player.add(number, game, review, color);
            }
        }
    }

    /// Whether players were left out because of the limit.
    pub fn is_partial(&self) -> bool {
        self.by_name.is_partial
    }

    /// The names and insights: those with the most games first, and then by name.
    pub fn listed(&self) -> Vec<(&str, &PlayerInsights)> {
        self.by_name.listed(|player| player.games)
    }
}

impl PlayerInsights {
    fn add(&mut self, number: u64, game: &Game, review: &Review, color: Color) {
        let (mut in_game, clocks) = (Figures::default(), Vec::from_iter(game.clocks()));
        let moves =
            review.moves().iter().zip(game.main_line.iter()).zip(Phase::of_game(game.history()));
        for (ply, ((review, (position, mv, _)), phase)) in
            (1..).zip(moves).filter(|it| it.1.0.0.mover == color)
        {
            let figures = Figures::of_move(review);
            in_game += figures;
            *self.by_phase.entry(phase).or_default() += figures;
            if let Some(clock) = clocks[ply - 1] {
                let band =
                    CLOCK_BANDS.iter().position(|&(below, _)| clock < Duration::from_secs(below));
                self.by_clock[band.unwrap_or(CLOCK_BANDS.len() - 1)] += figures;
            }
            if review.judgement.is_error()
                && let Ok(text) = position.numbered_san(&[mv])
            {
                self.add_error(number, ply, text, review);
                if phase == Phase::Opening {
                    self.recurring.add(number, game, ply - 1, review);
                }
            }
        }
        self.games += 1;
        self.all += in_game;
        self.by_color[color.index()] += in_game;
        if let Some(opening) = Opening::of_game(game) {
            *self.by_opening.entry(opening.family()).or_default() += in_game;
        }
        if let Some(date) = date_of(game) {
            self.by_date.add(&date, in_game);
        }
        self.add_result(game.result, review, color);
    }

    fn add_error(&mut self, game: u64, ply: usize, text: String, review: &MoveReview) {
        if let Some(kind) = review.kind() {
            *self.kinds.entry(kind).or_default() += 1;
        }
        let why = review.explanation.as_ref().map(|it| it.text.clone()).unwrap_or_default();
        let loss = review.win_percent_loss();
        let place = self.costliest.partition_point(|other| other.loss >= loss);
        self.costliest.insert(place, CostlyMove { game, ply, text, loss, why });
        self.costliest.truncate(COSTLIEST);
    }

    fn add_result(&mut self, result: Outcome, review: &Review, color: Color) {
        let was_winning = |side: Color| {
            let for_side = |it: &MoveReview| {
                [it.before, it.after].map(|score| if it.mover == side { score } else { -score })
            };
            result != Outcome::Unknown
                && review.moves().iter().flat_map(for_side).any(|score| score >= WINNING)
        };
        for (share, side, went_well) in [
            (&mut self.converted, color, result.winner() == Some(color)),
            (&mut self.saved, !color, result.winner() != Some(!color)),
        ] {
            if was_winning(side) {
                (share.games, share.of) = (share.games + u64::from(went_well), share.of + 1);
            }
        }
    }
}
