//! The `go` command.

use std::{fmt, time::Duration};

use kibitzer_board::{Color, Move, Position, UciMove, Variant};
use kibitzer_eval::{Clock, Limits, StopHandle};

use super::{
    ParseError,
    words::{Words, write_field, write_moves},
};

/// The arguments of `go`. Negative numbers are read as zero, and fractions are cut off.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Go {
    /// `ponder`: search on the opponent's time, and answer only after `ponderhit` or `stop`.
    pub ponder: bool,
    /// `infinite`: answer only after `stop`.
    pub infinite: bool,
    /// `wtime` and `btime`.
    pub remaining: [Option<Duration>; 2],
    /// `winc` and `binc`.
    pub increment: [Option<Duration>; 2],
    /// `movestogo`.
    pub moves_to_go: Option<u32>,
    /// `depth`, in plies.
    pub depth: Option<u32>,
    /// `nodes`.
    pub nodes: Option<u64>,
    /// `mate`, in moves.
    pub mate: Option<u32>,
    /// `movetime`.
    pub move_time: Option<Duration>,
    /// `perft`, a common extension: count the leaves at this depth instead of searching.
    pub perft: Option<u32>,
    /// `searchmoves`.
    pub search_moves: Vec<UciMove>,
}

impl Go {
    /// The command that asks an engine to search `position` within `limits`.
    ///
    /// Many engines take zero for no limit, so zero is sent as one.
    pub fn from_limits(limits: &Limits, position: &Position, notation: Variant) -> Self {
        let some_time = |time: Duration| time.max(Duration::from_millis(1));
        let legal = limits.search_moves.iter().filter(|&&mv| position.is_legal(mv));
        let mut go = Self {
            ponder: limits.stop.as_ref().is_some_and(StopHandle::is_pondering),
            depth: limits.depth.map(|depth| depth.max(1)),
            nodes: limits.nodes.map(|nodes| nodes.max(1)),
            mate: limits.mate.map(|moves| moves.max(1)),
            move_time: limits.move_time.map(some_time),
            search_moves: legal.map(|mv| mv.to_uci(notation)).collect(),
            ..Self::default()
        };
        if let Some(clock) = limits.clock {
            go.remaining = clock.remaining.map(|time| Some(some_time(time)));
            go.increment = clock.increment.map(Some);
            go.moves_to_go = clock.moves_to_go;
        }
        go.infinite = limits.stop.is_some() && !go.ponder && !go.has_limit();
        go
    }

    /// The limits that this sets for a search of `position`.
    ///
    /// If only one side's time is given, it counts for both. `infinite` lifts the limits on time.
    pub fn to_limits(&self, position: &Position) -> Limits {
        let mut limits = Limits::none();
        (limits.nodes, limits.depth, limits.mate) = (self.nodes, self.depth, self.mate);
        let moves = self.search_moves.iter().filter_map(|mv| mv.to_move(position).ok());
        limits.search_moves = moves.filter(|&mv| mv != Move::NULL).collect();
        if !self.infinite {
            limits.move_time = self.move_time;
            limits.clock = self.remaining[0].or(self.remaining[1]).map(|known| {
                let mut clock = Clock::default();
                clock.remaining = self.remaining.map(|time| time.unwrap_or(known));
                clock.increment = self.increment.map(Option::unwrap_or_default);
                clock.moves_to_go = self.moves_to_go.filter(|&moves| moves > 0);
                clock
            });
        }
        limits
    }

    /// Whether any limit is set.
    pub fn has_limit(&self) -> bool {
        self.remaining.iter().any(Option::is_some)
            || self.move_time.is_some()
            || self.nodes.is_some()
            || self.depth.or(self.mate).or(self.perft).is_some()
    }

    pub(super) fn read(mut words: Words<'_>) -> Result<Self, ParseError> {
        let [white, black] = Color::ALL.map(Color::index);
        let small = |number: u64| u32::try_from(number).unwrap_or(u32::MAX);
        let mut go = Self::default();
        while let Some(keyword) = words.next() {
            let mut number = || {
                let word = words.next();
                word.and_then(amount).ok_or_else(|| ParseError::expected("a number", keyword, word))
            };
            match keyword {
                "ponder" => go.ponder = true,
                "infinite" => go.infinite = true,
                "wtime" => go.remaining[white] = Some(Duration::from_millis(number()?)),
                "btime" => go.remaining[black] = Some(Duration::from_millis(number()?)),
                "winc" => go.increment[white] = Some(Duration::from_millis(number()?)),
                "binc" => go.increment[black] = Some(Duration::from_millis(number()?)),
                "movestogo" => go.moves_to_go = Some(small(number()?)),
                "depth" => go.depth = Some(small(number()?)),
                "nodes" => go.nodes = Some(number()?),
                "mate" => go.mate = Some(small(number()?)),
                "movetime" => go.move_time = Some(Duration::from_millis(number()?)),
                "perft" => go.perft = Some(small(number()?)),
                "searchmoves" => go.search_moves = words.moves(),
                _ => {}
            }
        }
        Ok(go)
    }
}

/// Reads any finite number, and brings it into range.
pub(super) fn amount(word: &str) -> Option<u64> {
    let inexact = || word.parse::<f64>().ok().filter(|number| number.is_finite());
    word.parse().ok().or_else(|| inexact().map(|number| number as u64))
}

impl fmt::Display for Go {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let millis = |time: Option<Duration>| time.map(|time| time.as_millis());
        f.write_str(if self.ponder { "go ponder" } else { "go" })?;
        let times = self.remaining.into_iter().chain(self.increment);
        for (keyword, time) in ["wtime", "btime", "winc", "binc"].into_iter().zip(times) {
            write_field(f, keyword, millis(time))?;
        }
        write_field(f, "movestogo", self.moves_to_go)?;
        write_field(f, "depth", self.depth)?;
        write_field(f, "nodes", self.nodes)?;
        write_field(f, "mate", self.mate)?;
        write_field(f, "movetime", millis(self.move_time))?;
        write_field(f, "perft", self.perft)?;
        if self.infinite {
            f.write_str(" infinite")?;
        }
        // Last, because some engines take the rest of the line for moves.
        write_moves(f, "searchmoves", &self.search_moves)
    }
}
