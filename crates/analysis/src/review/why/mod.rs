//! Why a move is an error, in a sentence that the board bears out.

mod material;
mod tactics;

use kibitzer_board::{Ending, History, Move, Position};
use kibitzer_eval::{Line, Score, TableWdl};

use crate::PositionAnalysis;
use material::Gain;

/// What an error allows or misses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Motif {
    /// A piece or a pawn is taken for nothing, or for too little.
    Hanging,
    /// One piece attacks two.
    Fork,
    /// A piece is lost because it shields a greater one.
    Pin,
    /// A piece must move, and the one behind it is lost.
    Skewer,
    /// A move opens a line for another piece.
    DiscoveredAttack,
    /// An attacked piece has no safe square.
    TrappedPiece,
    /// A pawn promotes.
    Promotion,
    /// A forced mate.
    Mate,
    /// The game ends in a draw.
    Draw,
    /// The result with best play changes.
    ExactResult,
    /// The line wins material, but no rule is sure how.
    Material,
    /// The lines show no material gain.
    Other,
}

/// Why a move is an error.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Explanation {
    /// The kind of reason.
    pub motif: Motif,
    /// Whether the mover missed a chance, rather than gave the opponent one.
    pub is_missed: bool,
    /// One sentence. Its only full stop is at its end.
    pub text: String,
}

impl Motif {
    /// The name, in lower case.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Hanging => "hanging piece",
            Self::Fork => "fork",
            Self::Pin => "pin",
            Self::Skewer => "skewer",
            Self::DiscoveredAttack => "discovered attack",
            Self::TrappedPiece => "trapped piece",
            Self::Promotion => "promotion",
            Self::Mate => "mate",
            Self::Draw => "draw",
            Self::ExactResult => "exact result",
            Self::Material => "material",
            Self::Other => "other",
        }
    }

    /// How a line wins something for the side to move, if it does.
    pub(crate) fn of_line(start: &Position, line: &Line) -> Option<Self> {
        if matches!(line.score, Score::Mating(_)) {
            return Some(Self::Mate);
        }
        let line = played(start, &line.pv);
        Gain::of(&line, start.turn()).map(|gain| describe(&line, 0, &gain).0)
    }
}

impl Explanation {
    /// The kind of error, such as `fork` or `missed fork`.
    pub fn kind(&self) -> String {
        let prefix = if self.is_missed { "missed " } else { "" };
        format!("{prefix}{}", self.motif.as_str())
    }

    /// Explains the move between two analysed positions.
    pub(super) fn of(
        position: &Position,
        mv: Move,
        before: &PositionAnalysis,
        after: &PositionAnalysis,
        ending: Option<Ending>,
    ) -> Self {
        let better = played(position, &before.best.pv);
        let refuted = played(position, &[&[mv], &after.best.pv[..]].concat());
        let allowed = |motif, text| Self { motif, is_missed: false, text };
        let missed = |motif, text| Self { motif, is_missed: true, text };

        if let Some(ending) = ending.filter(|ending| ending.winner().is_none()) {
            return allowed(Motif::Draw, format!("Ends the game in a draw by {ending}."));
        }
        if let Some(text) = mate(&refuted, 1, after.score()) {
            return allowed(Motif::Mate, format!("Allows {text}."));
        }
        if let Some(text) = mate(&better, 0, before.score()) {
            return missed(Motif::Mate, format!("Misses {text}."));
        }
        if let Some((was, is)) =
            before.exact.zip(after.exact).filter(|(was, is)| was.signum() > -is.signum())
        {
            let word = |wdl: TableWdl| ["lost", "drawn", "won"][(wdl.signum() + 1) as usize];
            return allowed(
                Motif::ExactResult,
                format!("Turns a {} ending into a {} one.", word(was), word(-is)),
            );
        }

        // Only what the other line does not share counts against the move.
        let (us, pawns) =
            (position.turn(), |gain: &Option<Gain>| gain.as_ref().map_or(0, |it| it.pawns));
        let loss = Gain::of(&refuted, !us).filter(|it| it.pawns > pawns(&Gain::of(&better, !us)));
        let gain = Gain::of(&better, us).filter(|it| it.pawns > pawns(&Gain::of(&refuted, us)));
        let loss = loss.map(|it| (it.pawns, describe(&refuted, 1, &it)));
        let gain = gain.map(|it| (it.pawns, describe(&better, 0, &it)));
        match (loss, gain) {
            (Some((lost, (motif, text))), gain)
                if gain.as_ref().is_none_or(|(won, _)| lost >= *won) =>
            {
                allowed(motif, format!("Allows {text}."))
            }
            (_, Some((_, (motif, text)))) => missed(motif, format!("Misses {text}.")),
            (_, None) => {
                let reply = (refuted.moves().len() > 1)
                    .then(|| format!("; the best reply is {}", sans(&refuted, 1..2)));
                allowed(
                    Motif::Other,
                    format!("{} was better{}.", sans(&better, 0..1), reply.unwrap_or_default()),
                )
            }
        }
    }
}

fn played(start: &Position, moves: &[Move]) -> History {
    let mut line = History::new(*start);
    let _ = moves.iter().try_for_each(|&mv| line.play(mv));
    line
}

fn sans(line: &History, plies: std::ops::Range<usize>) -> String {
    let san =
        |ply: usize| Some(line.positions()[ply].san(*line.moves().get(ply)?).ok()?.to_string());
    Vec::from_iter(plies.filter_map(san)).join(" ")
}

/// Words for a mate from ply `first` on, if the line goes all the way to it.
fn mate(line: &History, first: usize, score: Score) -> Option<String> {
    let Score::Mating(moves @ 1..) = score else { return None };
    line.positions().get(first + 2 * moves as usize - 1).filter(|end| end.is_checkmate())?;
    let start = sans(line, first..first + 1);
    Some(if moves == 1 {
        format!("mate by {start}")
    } else {
        format!("mate in {moves}, starting with {start}")
    })
}

/// The moves from ply `first` on, and how they bring a gain about.
fn describe(line: &History, first: usize, gain: &Gain) -> (Motif, String) {
    let starts = (first..gain.plies).step_by(2).take(3);
    let accounts_for_gain = |found: &tactics::Tactic| found.prize >= gain.pawns.min(3);
    let mut tactics = starts.flat_map(|ply| {
        tactics::at(line, ply, first).filter(accounts_for_gain).map(move |it| (ply, it))
    });
    let (motif, end, deed) = match tactics.next() {
        Some((ply, tactic)) => (tactic.motif, ply + 1, tactic.deed),
        None => (Motif::Material, gain.plies, format!("wins {}", gain.words)),
    };
    (motif, format!("{}, which {deed}", sans(line, first..end)))
}
