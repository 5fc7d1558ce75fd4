//! The positions from the start of the game to the present node, for finding repetitions.

use kibitzer_board::{Bitboard, Color, Isa, Move, Position};

use crate::value::MAX_PLY;

/// Positions further back than this are beyond the fifty-move rule.
const MEMORY: usize = 100;

#[derive(Clone, Copy)]
struct Visited {
    key: u64,
    colors: [Bitboard; 2],
    /// How many earlier positions can still be returned to.
    reach: u8,
    /// Whether coming back here counts as a draw. Inside the search the first return does, since
    /// whoever chose it can choose it again; up to the root it takes a true third time.
    draws: bool,
}

pub struct Path(Vec<Visited>);

impl Path {
    pub fn new() -> Self {
        Self(Vec::with_capacity(MEMORY + MAX_PLY + 2))
    }

    /// Starts from a game's positions, of which the last is the root.
    pub fn reset(&mut self, game: &[Position]) {
        self.0.clear();
        for position in &game[game.len().saturating_sub(MEMORY + 1)..] {
            self.push(position, false);
            let seen = self.earlier(4).any(|earlier| earlier.key == position.key());
            let last = self.0.len() - 1;
            self.0[last].draws = seen;
        }
    }

    #[inline(always)]
    pub fn push(&mut self, position: &Position, after_null_move: bool) {
        let unbroken = self.0.last().filter(|_| !after_null_move).map_or(0, |last| last.reach + 1);
        self.0.push(Visited {
            key: position.key(),
            colors: Color::ALL.map(|color| position.pieces().by_color(color)),
            reach: position.halfmove_clock().min(unbroken.into()).min(MEMORY as u32) as u8,
            draws: true,
        });
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.0.pop();
    }

    /// Every second position that can be returned to, starting `nearest` plies back.
    #[inline(always)]
    fn earlier(&self, nearest: usize) -> impl Iterator<Item = &Visited> {
        let last = self.0.len() - 1;
        (nearest..usize::from(self.0[last].reach) + 1)
            .step_by(2)
            .map(move |back| &self.0[last - back])
    }

    #[inline(always)]
    pub fn is_repetition(&self, position: &Position) -> bool {
        self.earlier(4).any(|earlier| earlier.key == position.key() && earlier.draws)
    }

    /// Whether the side to move has a move that draws by repetition.
    #[inline(always)]
    pub fn can_repeat(&self, isa: impl Isa, position: &Position) -> bool {
        let us = position.turn();
        let (ours, theirs) = (position.pieces().by_color(us), position.pieces().by_color(!us));
        for earlier in self.earlier(3) {
            if earlier.colors[(!us).index()] != theirs || !earlier.draws {
                continue;
            }
            let moved = earlier.colors[us.index()] ^ ours;
            if let (2, Some(from), Some(to)) =
                (moved.count(), (moved & ours).first(), (moved & !ours).first())
                && leads_to(isa, position, Move::normal(from, to), earlier.key)
            {
                return true;
            }
        }
        false
    }
}

#[inline(never)]
fn leads_to(isa: impl Isa, position: &Position, mv: Move, key: u64) -> bool {
    isa.run(
        #[inline(always)]
        || position.is_legal_with(isa, mv) && position.play_unchecked_with(isa, mv).key() == key,
    )
}
