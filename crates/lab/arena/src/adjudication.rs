//! Ending games before the rules do.

use std::{num::NonZeroU32, str::FromStr, sync::Arc};

use kibitzer_board::{Color, Position};
use kibitzer_eval::{Score, Tablebase, TablebaseError};

use crate::{Control, PlayedMove, Player};

/// When games end before the rules end them. By default they never do.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Adjudication {
    /// Ends games that both players think decided.
    pub resign: Option<ResignRule>,
    /// Ends games that both players think level.
    pub draw: Option<DrawRule>,
    /// Ends games this many plies after the opening: by the referee's score, or else as a draw.
    pub max_plies: Option<u32>,
    /// Judges the games that reach `max_plies`.
    pub referee: Option<Referee>,
    /// Ends games whose result with best play these tables know.
    pub tables: Option<Arc<dyn Tablebase>>,
}

/// A game is lost when both players have scored it so for some moves in a row.
///
/// It parses from `CENTIPAWNS/MOVES`, such as `600/3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ResignRule {
    /// The least lead.
    pub centipawns: u32,
    /// The moves of each player.
    pub moves: NonZeroU32,
}

/// A game is drawn when both players have scored it so for some moves in a row, none of them a
/// capture or a pawn move.
///
/// It parses from `FROM_MOVE/CENTIPAWNS/MOVES`, such as `34/20/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct DrawRule {
    /// The first move number at which a game may be drawn.
    pub from_move: u32,
    /// The largest lead.
    pub centipawns: u32,
    /// The moves of each player.
    pub moves: NonZeroU32,
}

/// A text is not a [`ResignRule`] or a [`DrawRule`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a rule such as {0}")]
pub struct ParseRuleError(&'static str);

impl FromStr for ResignRule {
    type Err = ParseRuleError;

    fn from_str(text: &str) -> Result<Self, ParseRuleError> {
        let ([centipawns], moves) = parse_rule(text).ok_or(ParseRuleError("600/3"))?;
        Ok(Self { centipawns, moves })
    }
}

impl FromStr for DrawRule {
    type Err = ParseRuleError;

    fn from_str(text: &str) -> Result<Self, ParseRuleError> {
        let ([from_move, centipawns], moves) = parse_rule(text).ok_or(ParseRuleError("34/20/8"))?;
        Ok(Self { from_move, centipawns, moves })
    }
}

/// The numbers of a rule, and the last of them as a count of moves.
fn parse_rule<const N: usize>(text: &str) -> Option<([u32; N], NonZeroU32)> {
    let numbers: Vec<u32> =
        text.split('/').map(|number| number.parse().ok()).collect::<Option<_>>()?;
    let (&moves, rest) = numbers.split_last()?;
    Some((rest.try_into().ok()?, NonZeroU32::new(moves)?))
}

/// An engine that scores the last position of a game that is cut short.
#[derive(Clone, Debug)]
pub struct Referee {
    /// The engine. It is reset before each position.
    pub player: Player,
    /// Its limits. A clock does not count as one.
    pub control: Control,
    /// A side wins if it leads by more than so many centipawns; otherwise the game is drawn.
    pub margin: u32,
}

impl Adjudication {
    /// Fishtest's rules: lost at 600 cp for 3 moves, drawn from move 34 within 20 cp for 8 moves.
    pub fn fishtest() -> Self {
        Self {
            resign: Some(ResignRule {
                centipawns: 600,
                moves: const { NonZeroU32::new(3).unwrap() },
            }),
            draw: Some(DrawRule {
                from_move: 34,
                centipawns: 20,
                moves: const { NonZeroU32::new(8).unwrap() },
            }),
            ..Self::default()
        }
    }

    /// The winner by the tables, if they know the position; `Some(None)` is a draw.
    pub(crate) fn by_tables(
        &self,
        position: &Position,
    ) -> Result<Option<Option<Color>>, TablebaseError> {
        let result = self.tables.as_ref().map_or(Ok(None), |tables| tables.result(position))?;
        Ok(result.map(|it| leader(Score::Cp(it.signum()).for_white(position.turn()), 0)))
    }

    /// The winner by the players' scores, if they end the game; `Some(None)` is a draw.
    pub(crate) fn by_scores(
        &self,
        position: &Position,
        played: &[PlayedMove],
    ) -> Option<Option<Color>> {
        // Whether each of the last `moves` moves of both sides has such a score for White.
        let agree = |moves: NonZeroU32, holds: &dyn Fn(Score) -> bool| {
            let plies = (moves.get() as usize).saturating_mul(2);
            let movers = [!position.turn(), position.turn()].into_iter().cycle();
            let mut recent = played.iter().rev().take(plies).zip(movers);
            played.len() >= plies
                && recent.all(|(played, mover)| holds(played.score.for_white(mover)))
        };
        if let Some(rule) = self.resign {
            let margin = rule.centipawns.saturating_sub(1);
            let winner = Color::ALL
                .into_iter()
                .find(|&side| agree(rule.moves, &|score| leader(score, margin) == Some(side)));
            if winner.is_some() {
                return Some(winner);
            }
        }
        let rule = self.draw.filter(|rule| position.fullmove_number() >= rule.from_move)?;
        let is_level = |score| leader(score, rule.centipawns).is_none();
        let quiet_moves = position.halfmove_clock() / 2;
        (quiet_moves >= rule.moves.get() && agree(rule.moves, &is_level)).then_some(None)
    }

    pub(crate) fn fingerprint(&self) -> String {
        let parts = [
            self.resign.map(|rule| format!("resign {}/{}", rule.centipawns, rule.moves)),
            self.draw
                .map(|rule| format!("draw {}/{}/{}", rule.from_move, rule.centipawns, rule.moves)),
            self.tables.as_ref().map(|tables| format!("tables {}", tables.name())),
            self.max_plies.map(|plies| format!("{plies} plies")),
            self.referee.as_ref().map(|referee| {
                format!(
                    "referee {}, {}, margin {}",
                    referee.player.fingerprint(),
                    referee.control,
                    referee.margin
                )
            }),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
    }
}

/// The side that leads by more than `margin`, given White's score.
pub(crate) fn leader(score: Score, margin: u32) -> Option<Color> {
    let is_level = score.centipawns().is_some_and(|lead| lead.unsigned_abs() <= margin);
    (!is_level).then_some(if score > Score::DRAW { Color::White } else { Color::Black })
}
