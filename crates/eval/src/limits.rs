//! What a search is asked for, and when it ends.

use std::time::Duration;

use kibitzer_board::{Color, Move};

use crate::StopHandle;

/// What a search is asked for. It ends at the first limit that it reaches.
///
/// Zero is a limit like any other: the search answers at once, with a legal move. Only the limits
/// on time and the stop handle make a result depend on the machine.
///
/// ```
/// use kibitzer_eval::Limits;
///
/// let limits = Limits::nodes(100_000).with_depth(20).with_multipv(3);
/// assert_eq!(limits.depth, Some(20));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default))]
pub struct Limits {
    /// The most nodes to search. A node is a move made.
    pub nodes: Option<u64>,
    /// Makes this one step of a longer look at the position. The search goes on from the depth that
    /// the table holds, and ends with an iteration: after about [`nodes`](Self::nodes), and at
    /// twice as many at the latest. Outside engines take no notice.
    pub is_incremental: bool,
    /// Asks for scores on the evaluator's own scale, and not through a [`Curve`](crate::Curve).
    pub is_raw: bool,
    /// The last iteration's depth, in plies.
    pub depth: Option<u32>,
    /// The time to search for.
    pub move_time: Option<Duration>,
    /// The game's clock, from which the search picks its own time.
    pub clock: Option<Clock>,
    /// End on finding a mate in at most so many moves.
    pub mate: Option<u32>,
    /// How many of the best moves get a line and a score. 0 counts as 1.
    pub multipv: usize,
    /// The moves to choose among. If the list is empty, or none of them is legal, all legal moves
    /// are searched, as in UCI.
    pub search_moves: Vec<Move>,
    /// A way to end the search from another thread.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub stop: Option<StopHandle>,
}

impl Limits {
    /// No limit: the search runs until it is stopped or can go no deeper.
    pub const fn none() -> Self {
        Self {
            nodes: None,
            is_incremental: false,
            is_raw: false,
            depth: None,
            move_time: None,
            clock: None,
            mate: None,
            multipv: 1,
            search_moves: Vec::new(),
            stop: None,
        }
    }

    /// A limit on nodes alone.
    pub fn nodes(nodes: u64) -> Self {
        Self::none().with_nodes(nodes)
    }

    /// A limit on depth alone.
    pub fn depth(depth: u32) -> Self {
        Self::none().with_depth(depth)
    }

    /// A limit on time alone.
    pub fn move_time(time: Duration) -> Self {
        Self::none().with_move_time(time)
    }

    /// The game's clock alone.
    pub fn clock(clock: Clock) -> Self {
        Self::none().with_clock(clock)
    }

    /// Sets the limit on nodes.
    #[must_use]
    pub fn with_nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Sets the limit on depth.
    #[must_use]
    pub fn with_depth(self, depth: u32) -> Self {
        Self { depth: Some(depth), ..self }
    }

    /// Sets the limit on time.
    #[must_use]
    pub fn with_move_time(self, time: Duration) -> Self {
        Self { move_time: Some(time), ..self }
    }

    /// Sets the game's clock.
    #[must_use]
    pub fn with_clock(self, clock: Clock) -> Self {
        Self { clock: Some(clock), ..self }
    }

    /// Sets the longest mate that ends the search.
    #[must_use]
    pub fn with_mate(self, moves: u32) -> Self {
        Self { mate: Some(moves), ..self }
    }

    /// Sets how many moves get a line.
    #[must_use]
    pub fn with_multipv(self, multipv: usize) -> Self {
        Self { multipv, ..self }
    }

    /// Sets the moves to choose among. No moves means all moves, so check a filtered list first.
    #[must_use]
    pub fn with_search_moves(self, moves: impl IntoIterator<Item = Move>) -> Self {
        Self { search_moves: moves.into_iter().collect(), ..self }
    }

    /// Sets the stop handle.
    #[must_use]
    pub fn with_stop(self, stop: &StopHandle) -> Self {
        Self { stop: Some(stop.clone()), ..self }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::none()
    }
}

/// The state of a chess clock. Its arrays are indexed by [`Color::index`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default))]
pub struct Clock {
    /// The time that each side has left.
    pub remaining: [Duration; 2],
    /// The time that each side gains with a move.
    pub increment: [Duration; 2],
    /// The moves until more time is added; `None` if there is no such time control.
    pub moves_to_go: Option<u32>,
}

impl Clock {
    /// A clock that gives both sides the same time and increment.
    pub const fn new(time: Duration, increment: Duration) -> Self {
        Self { remaining: [time; 2], increment: [increment; 2], moves_to_go: None }
    }

    /// Gives one side a time and an increment of its own.
    ///
    /// ```
    /// use std::time::Duration;
    ///
    /// use kibitzer_eval::{Clock, board::Color};
    ///
    /// let seconds = Duration::from_secs;
    /// let clock = Clock::default()
    ///     .with_side(Color::White, seconds(50), seconds(2))
    ///     .with_side(Color::Black, seconds(8), seconds(2))
    ///     .with_moves_to_go(12);
    /// assert_eq!(clock.of(Color::Black), (seconds(8), seconds(2)));
    /// ```
    #[must_use]
    pub const fn with_side(
        mut self,
        color: Color,
        remaining: Duration,
        increment: Duration,
    ) -> Self {
        self.remaining[color.index()] = remaining;
        self.increment[color.index()] = increment;
        self
    }

    /// Sets the moves until more time is added.
    #[must_use]
    pub const fn with_moves_to_go(self, moves: u32) -> Self {
        Self { moves_to_go: Some(moves), ..self }
    }

    /// One side's remaining time and increment.
    pub const fn of(&self, color: Color) -> (Duration, Duration) {
        (self.remaining[color.index()], self.increment[color.index()])
    }
}
