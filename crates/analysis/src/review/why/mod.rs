//! Why a move is bad or good, in a sentence that the board bears out.

mod idea;
pub(super) mod material;
mod tactics;

use kibitzer_board::{Move, Position};
use kibitzer_eval::{Line, Score, TableWdl};

use super::{Judged, MoveReview, Remark, offer::Offer};
use crate::moves::played;
use idea::{Idea, mate, mate_length, mate_threat};
use material::{Gain, exchange, name, worth};

/// A move that leaves no more than this has won or saved nothing that matters.
const LOST: Score = Score::Cp(-300);

/// What a move allows, misses, wins or prevents.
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
    /// The line wins material in some other way.
    Material,
    /// The lines show no material gain.
    Other,
}

/// Why a move is an error, or what a move or a threat achieves.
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
        let gain = Gain::of(&line, start.turn())?;
        Some(Idea::of(&line, 0, &gain).map_or(Self::Material, |idea| idea.motif))
    }
}

impl Explanation {
    /// The kind of error, such as `fork` or `missed fork`.
    pub fn kind(&self) -> String {
        let prefix = if self.is_missed { "missed " } else { "" };
        format!("{prefix}{}", self.motif.as_str())
    }

    fn new(motif: Motif, text: String) -> Self {
        Self { motif, is_missed: false, text: text + "." }
    }

    fn missed(motif: Motif, words: &str) -> Self {
        Self { is_missed: true, ..Self::new(motif, format!("Misses {words}")) }
    }

    /// What there is to say of a move that has its judgement and its remarks.
    pub(super) fn of(mv: &Judged<'_>, review: &MoveReview) -> Option<Self> {
        match review.remarks[..] {
            _ if review.judgement.is_error() => Self::of_error(mv, review),
            [Remark::Book | Remark::Forced] => None,
            [Remark::Giveaway] => {
                let Offer { capture, role, pawns } = Offer::of(mv.position, mv.played)?;
                let price = if pawns + 1 < worth(role) { " for too little" } else { "" };
                let text = format!("Gives away the {} on {}{price}", name(role), capture.to());
                Some(Self::new(Motif::Hanging, text))
            }
            _ if mv.is_best() => Self::of_gain(mv, review).or_else(|| Self::of_rescue(mv, review)),
            _ => None,
        }
    }

    /// What the side to move would win by a line, had it the move.
    pub(crate) fn of_threat(passed: &Position, best: &Line) -> Option<Self> {
        let line = played(passed, &best.pv);
        if let Some(words) = mate(&line, 0, best.score) {
            return Some(Self::new(Motif::Mate, format!("Threatens {words}")));
        }
        let idea = Idea::of(&line, 0, &Gain::of(&line, passed.turn())?)?;
        Some(Self::new(idea.motif, format!("Threatens {}", idea.clause())))
    }

    fn of_error(mv: &Judged<'_>, review: &MoveReview) -> Option<Self> {
        let Judged { game, position, before, after, .. } = *mv;
        let better = played(position, &before.best.pv);
        let refuted = played(position, &[&[mv.played], &after.best.pv[..]].concat());

        let ending = (mv.ply + 1 == game.moves().len()).then(|| game.ending()).flatten();
        if let Some(ending) = ending.filter(|ending| ending.winner().is_none()) {
            return Some(Self::new(Motif::Draw, format!("Ends the game in a draw by {ending}")));
        }
        if let Some(words) = mate(&refuted, 1, after.score()) {
            return Some(Self::new(Motif::Mate, format!("Allows {words}")));
        }
        if let Some(words) = mate(&better, 0, before.score()) {
            return Some(Self::missed(Motif::Mate, &words));
        }
        if let Some((was, is)) =
            before.exact.zip(after.exact).filter(|(was, is)| was.signum() > -is.signum())
        {
            let word = |wdl: TableWdl| ["lost", "drawn", "won"][(wdl.signum() + 1) as usize];
            let text = format!("Turns a {} ending into a {} one", word(was), word(-is));
            return Some(Self::new(Motif::ExactResult, text));
        }

        // Only what the other line does not share counts against the move.
        let [ours, theirs] = [position.turn(), !position.turn()];
        let beyond = |line, other, side| {
            let shared = Gain::of(other, side).map_or(0, |gain| gain.pawns);
            Gain::of(line, side).filter(|gain| gain.pawns > shared)
        };
        let (loss, gain) = (beyond(&refuted, &better, theirs), beyond(&better, &refuted, ours));
        let [lost, won] = [&loss, &gain].map(|it| it.as_ref().map_or(0, |gain| gain.pawns));
        let fall = review.before.clamped(2000) - review.after.clamped(2000);
        if !accounts_for(lost + won, fall) {
            None
        } else if lost >= won {
            Self::of_loss(mv, Idea::of(&refuted, 1, &loss?)?)
        } else {
            Self::of_missed_gain(mv, Idea::of(&better, 0, &gain?)?)
        }
    }

    fn of_loss(mv: &Judged<'_>, idea: Idea) -> Option<Self> {
        let Judged { position, played, after, .. } = *mv;
        let is_trade = matches!(idea.motif, Motif::Hanging | Motif::Material)
            && after.best_move()?.to() == played.to();
        let text = match (position.captured(played).filter(|_| is_trade), &idea.hanging) {
            (Some(taken), _) => {
                let given = position.pieces().role_at(played.from())?;
                let cost = worth(given) - worth(taken);
                let is_lost = exchange(position, played) == -cost && idea.pawns + 1 >= cost;
                (cost >= 2 && is_lost).then_some(())?;
                format!("Gives up the {} for a {}", name(given), name(taken))
            }
            (None, Some(piece)) => format!("Hangs {piece}"),
            (None, None) => format!("Allows {}", idea.clause()),
        };
        Some(Self::new(idea.motif, text))
    }

    fn of_missed_gain(mv: &Judged<'_>, idea: Idea) -> Option<Self> {
        let target = mv.before.best_move()?.to();
        let takes_there = |(position, mv): (&Position, Move)| {
            mv.to() == target && position.captured(mv).is_some()
        };
        match idea.motif {
            // The move takes the same piece, only in the wrong way.
            Motif::Hanging if takes_there((mv.position, mv.played)) => None,
            Motif::Hanging if idea.is_direct && mv.earlier(1).is_some_and(takes_there) => {
                Some(Self::missed(idea.motif, &format!("the recapture {}", idea.first)))
            }
            motif => Some(Self::missed(motif, &idea.clause())),
        }
    }

    /// What a best move wins.
    fn of_gain(mv: &Judged<'_>, review: &MoveReview) -> Option<Self> {
        let line = played(mv.position, &mv.before.best.pv);
        if let Score::Mating(_) = review.before {
            let moves = mate_length(&line, 0, review.before).filter(|&moves| moves > 1)?;
            return Some(Self::new(Motif::Mate, format!("Forces mate in {moves}")));
        }
        let gain = Gain::of(&line, review.mover).filter(|gain| gain.pawns >= 2)?;
        // A promotion speaks for itself.
        let idea = Idea::of(&line, 0, &gain)
            .filter(|idea| idea.is_direct && idea.motif != Motif::Promotion)?;
        // To take back is not to win.
        let has_captured = |(position, mv): (&Position, Move)| position.captured(mv).is_some();
        let is_trade = idea.motif == Motif::Hanging
            && (idea.hanging.is_none() || mv.earlier(1).is_some_and(has_captured));
        let text = idea.deed[..1].to_uppercase() + &idea.deed[1..];
        (!is_trade && review.after > LOST).then(|| Self::new(idea.motif, text))
    }

    /// What a best move saves.
    fn of_rescue(mv: &Judged<'_>, review: &MoveReview) -> Option<Self> {
        (review.after > LOST && review.after.centipawns().is_some()).then_some(())?;
        if let Some(mate) = mate_threat(mv.position)
            && mv.position.captured(mv.played).is_none()
        {
            return Some(Self::new(Motif::Mate, format!("Stops mate by {mate}")));
        }
        // Any retreat saves a piece, so that is worth a word only where nothing else would do.
        review.remarks.contains(&Remark::OnlyMove).then_some(())?;
        let Offer { capture, role, .. } = Offer::left_by(mv.position, Move::NULL)?;
        let text = format!("Saves the {} on {}", name(role), capture.to());
        let is_safe = mv.played.from() == capture.to()
            && !mv.position.gives_check(mv.played)
            && exchange(mv.position, mv.played) >= 0
            && Offer::left_by(mv.position, mv.played).is_none();
        is_safe.then(|| Self::new(Motif::Hanging, text))
    }
}

/// Whether so many pawns of material can be why the score fell by so many centipawns. If they are
/// far too few or too many, the point lies elsewhere.
fn accounts_for(pawns: i32, fall: i32) -> bool {
    fall >= 35 * pawns.min(5) && (pawns >= 3 || fall <= 150 * (pawns + 1))
}
