//! Making a book from games.

use std::cmp::Reverse;

use kibitzer_board::{Bitboard, Color, Game, Move, Outcome, Position, Role, Variant, Variation};

use crate::{
    Book, BookPosition, Entry,
    entry::encode,
    key::RunningKey,
    tallies::{Tallies, Tally},
};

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
    tallies: Tallies,
}

type KeyAndMove = (u64, u16);
/// Moves of one game, each with its player.
type Played = Vec<(KeyAndMove, Color)>;

impl BookBuilder {
    /// A builder that takes both sides' moves from the first 40 plies of main lines, weighted by their results.
    pub fn new() -> Self {
        Self {
            max_plies: 40,
            min_games: 1,
            weighting: Weighting::default(),
            side: None,
            variations: false,
            tallies: Tallies::new(),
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
        if self.variations {
            self.add_tree(&game.main_line, game.result);
        } else {
            self.add_line(game.start(), game.moves(), game.result);
        }
    }

    /// Counts a game that is only a main line. Its moves must be legal, or the book is wrong.
    pub fn add_line(&mut self, start: &Position, moves: &[Move], result: Outcome) {
        let moves = &moves[..moves.len().min(self.max_plies)];
        if start.variant() != Variant::Standard || moves.contains(&Move::NULL) {
            let mut line = Variation::new(*start);
            let _ = moves.iter().try_for_each(|&mv| line.play(mv).map(drop));
            return self.add_tree(&line, result);
        }
        let (mut running, mut turn) = (RunningKey::new(start), start.turn());
        // A bit for each key so far rules out most repetitions with no search.
        let (mut played, mut seen) = (Played::with_capacity(moves.len()), [0_u64; 16]);
        for &mv in moves {
            let entry = ((running.key, encode(mv)), turn);
            let (word, bit) = (&mut seen[running.key as usize / 64 % 16], 1 << (running.key % 64));
            if self.takes(turn) && (*word & bit == 0 || !played.contains(&entry)) {
                played.push(entry);
            }
            (*word, turn) = (*word | bit, !turn);
            running.play(mv);
        }
        self.count(played, result);
    }

    /// How many plies it takes from each game, if it needs only main lines.
    pub fn main_line_plies(&self) -> Option<usize> {
        (!self.variations).then_some(self.max_plies)
    }

    /// Adds what another builder has counted, as when each thread has its own.
    pub fn merge(&mut self, other: Self) {
        other.tallies.totals().flatten().for_each(|tally| self.tallies.add(tally));
    }

    /// The book. Each position's moves come heaviest first, scaled down if they exceed 16 bits.
    pub fn build(&self) -> Book {
        let mut entries = Vec::new();
        for mut kept in self.tallies.totals() {
            kept.retain(|tally| u64::from(tally.games) >= self.min_games && tally.weight > 0);
            for moves in kept.chunk_by_mut(|a, b| a.key == b.key) {
                moves.sort_unstable_by_key(|tally| (Reverse(tally.weight), tally.raw_move));
                let limit = u64::from(u16::MAX);
                entries.extend(moves.iter().map(|&Tally { key, raw_move, weight, .. }| {
                    // Rounding up keeps a rare move from getting the weight that means "never".
                    let weight = (weight * limit).div_ceil(moves[0].weight.max(limit)) as u16;
                    Entry { key, raw_move, weight, learn: 0 }
                }));
            }
        }
        entries.into_iter().collect()
    }

    fn add_tree(&mut self, line: &Variation, result: Outcome) {
        let (mut main, mut others) = (Played::new(), Played::new());
        self.collect_tree(line.history().start().into(), line, 0, &mut main, &mut others);
        others.retain(|mv| !main.contains(mv));
        for (mut played, result) in [(main, result), (others, Outcome::Unknown)] {
            played.sort_unstable_by_key(|&(mv, _)| mv);
            played.dedup();
            self.count(played, result);
        }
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
            for other in line.alternatives(index) {
                let mut first = Played::new();
                self.collect_tree(position, other, ply + index, &mut first, others);
                others.append(&mut first);
            }
            let Ok(next) = position.play(mv) else { break };
            let turn = position.position().turn();
            if mv != Move::NULL && self.takes(turn) && !castles_with_inner_rook(position.position())
            {
                own.push(((position.key(), encode(mv)), turn));
            }
            position = next;
        }
    }

    fn takes(&self, player: Color) -> bool {
        self.side.is_none_or(|side| side == player)
    }

    fn count(&mut self, played: Played, result: Outcome) {
        for ((key, raw_move), player) in played {
            let weight = match (self.weighting, result.winner()) {
                (Weighting::Results, Some(winner)) => 2 * u64::from(winner == player),
                _ => 1,
            };
            self.tallies.add(Tally { key, raw_move, games: 1, weight });
        }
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
