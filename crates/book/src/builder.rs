//! Making a book from games.

use std::{cmp::Reverse, collections::HashMap};

use kibitzer_board::{Bitboard, Color, Game, Move, Outcome, Position, Role, Variation};

use crate::{Book, BookPosition, Entry, entry::encode};

/// What a game adds to the weight of each of its moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Weighting {
    /// 2 if the move's player won, 0 if they lost, and 1 for a draw or an unknown result. Moves
    /// that only ever lost are left out.
    #[default]
    Results,
    /// 1, whatever the result.
    Games,
}

/// Counts the moves of games and makes a [`Book`] of them.
///
/// The book does not depend on the order of the games. A game counts once for a move, even if it
/// repeats the position. Memory grows with the number of different moves, not of games.
#[derive(Clone, Debug)]
pub struct BookBuilder {
    max_plies: usize,
    min_games: u64,
    weighting: Weighting,
    side: Option<Color>,
    variations: bool,
    tallies: HashMap<KeyAndMove, Tally>,
}

type KeyAndMove = (u64, u16);
/// Moves of one game, each with its player.
type Played = Vec<(KeyAndMove, Color)>;

#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    games: u64,
    weight: u64,
}

impl BookBuilder {
    /// A builder that takes both sides' moves from the first 40 plies of main lines, weighted by their results.
    pub fn new() -> Self {
        Self {
            max_plies: 40,
            min_games: 1,
            weighting: Weighting::default(),
            side: None,
            variations: false,
            tallies: HashMap::new(),
        }
    }

    /// Takes only so many plies from the start of each game.
    #[must_use]
    pub fn with_max_plies(self, max_plies: usize) -> Self {
        Self { max_plies, ..self }
    }

    /// Leaves out moves that were played in fewer games.
    #[must_use]
    pub fn with_min_games(self, min_games: u64) -> Self {
        Self { min_games, ..self }
    }

    /// Chooses how moves are weighted.
    #[must_use]
    pub fn with_weighting(self, weighting: Weighting) -> Self {
        Self { weighting, ..self }
    }

    /// Takes only one side's moves.
    #[must_use]
    pub fn with_side(self, side: Color) -> Self {
        Self { side: Some(side), ..self }
    }

    /// Whether to take variations too, as for a repertoire. Their result counts as unknown.
    #[must_use]
    pub fn with_variations(self, variations: bool) -> Self {
        Self { variations, ..self }
    }

    /// Counts the moves of a game.
    pub fn add_game(&mut self, game: &Game) {
        let (mut main, mut others) = (Played::new(), Played::new());
        self.collect_tree(game.start().into(), &game.main_line, 0, &mut main, &mut others);
        others.retain(|mv| !main.contains(mv));
        self.count(main, game.result);
        self.count(others, Outcome::Unknown);
    }

    /// Adds what another builder has counted, as when each thread has its own.
    pub fn merge(&mut self, other: Self) {
        for (mv, tally) in other.tallies {
            self.add(mv, tally);
        }
    }

    /// The book. Each position's moves come heaviest first, scaled down if they exceed 16 bits.
    pub fn build(&self) -> Book {
        let mut kept: Vec<_> = (self.tallies.iter())
            .filter(|(_, tally)| tally.games >= self.min_games && tally.weight > 0)
            .map(|(&(key, raw_move), tally)| (key, Reverse(tally.weight), raw_move))
            .collect();
        kept.sort_unstable();
        let entries = kept.chunk_by(|a, b| a.0 == b.0).flat_map(|moves| {
            let (_, Reverse(heaviest), _) = moves[0];
            let limit = u64::from(u16::MAX);
            moves.iter().map(move |&(key, Reverse(weight), raw_move)| {
                // Rounding up keeps a rare move from getting the weight that means "never".
                let weight = (weight * limit).div_ceil(heaviest.max(limit)) as u16;
                Entry { key, raw_move, weight, learn: 0 }
            })
        });
        entries.collect()
    }

    /// `ply` is that of the line's first move. Its own moves go to `own`, and all below to `others`.
    fn collect_tree(
        &self,
        start: BookPosition,
        line: &Variation,
        ply: usize,
        own: &mut Played,
        others: &mut Played,
    ) {
        let mut position = start;
        for (index, &mv) in line.history().moves().iter().take(self.max_plies - ply).enumerate() {
            for other in line.alternatives(index).iter().filter(|_| self.variations) {
                let mut first = Played::new();
                self.collect_tree(position, other, ply + index, &mut first, others);
                others.append(&mut first);
            }
            let Ok(next) = position.play(mv) else { break };
            let turn = position.position().turn();
            if mv != Move::NULL
                && self.side.is_none_or(|side| side == turn)
                && !castles_with_inner_rook(position.position())
            {
                own.push(((position.key(), encode(mv)), turn));
            }
            position = next;
        }
    }

    fn count(&mut self, mut played: Played, result: Outcome) {
        played.sort_unstable_by_key(|&(mv, _)| mv);
        played.dedup();
        for (mv, player) in played {
            let weight = match (self.weighting, result.winner()) {
                (Weighting::Results, Some(winner)) => 2 * u64::from(winner == player),
                _ => 1,
            };
            self.add(mv, Tally { games: 1, weight });
        }
    }

    fn add(&mut self, mv: KeyAndMove, more: Tally) {
        let tally = self.tallies.entry(mv).or_default();
        tally.games += more.games;
        tally.weight += more.weight;
    }
}

impl Default for BookBuilder {
    fn default() -> Self {
        Self::new()
    }
}

/// In Chess960 a key cannot tell which of two rooks on one side may castle. Books mean the outer.
fn castles_with_inner_rook(position: &Position) -> bool {
    Color::ALL.into_iter().any(|color| {
        let king = position.king(color);
        let rooks = position.pieces().of(color, Role::Rook) & Bitboard::rank(king.rank());
        let mut may_castle = (rooks & position.castling_rooks()).into_iter();
        may_castle.any(|rook| Some(rook) != if rook < king { rooks.first() } else { rooks.last() })
    })
}
