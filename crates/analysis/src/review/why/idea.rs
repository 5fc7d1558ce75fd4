//! What a line achieves, in a few words.

use kibitzer_board::{History, Move, Position, San};
use kibitzer_eval::Score;

use super::{
    Motif,
    material::{Gain, exchange},
    tactics,
};
use crate::moves::played;

/// How one side's moves in a line bring a gain about.
pub struct Idea {
    pub motif: Motif,
    /// That side's first move, in SAN.
    pub first: String,
    /// What it does, such as "forks the king and the rook on a8" or "wins a pawn".
    pub deed: String,
    /// Such as "the rook on c1", if the first move simply wins that.
    pub hanging: Option<String>,
    /// Whether the first move is itself the blow.
    pub is_direct: bool,
    /// All that the line wins, in pawns.
    pub pawns: i32,
}

impl Idea {
    /// That of the moves from ply `first` on, unless it is too far off to be worth a word.
    pub fn of(line: &History, first: usize, gain: &Gain) -> Option<Self> {
        let start = san(line, first)?;
        // A pattern is seldom about a pawn, unless that falls at once.
        let accounts_for_gain = |found: &tactics::Tactic| match found.motif {
            Motif::Hanging => found.prize >= gain.pawns.min(3),
            Motif::Fork | Motif::Material if gain.plies <= first + 3 => {
                found.prize >= gain.pawns.min(3)
            }
            _ => found.prize >= 3,
        };
        let mut tactics = (first..gain.plies).step_by(2).take(2).flat_map(|ply| {
            tactics::at(line, ply, first).filter(accounts_for_gain).map(move |it| (ply, it))
        });
        let tactic = tactics.next();
        let wins_by = |means: &str| {
            let simple =
                gain.words.as_deref().filter(|it| !it.contains(" for ") && !it.contains(" and "));
            format!("wins {} by a {means}", simple.unwrap_or("material"))
        };
        let is_direct = tactic.as_ref().is_some_and(|(ply, _)| *ply == first);
        let is_check = line.positions()[first + 1].is_check();
        let (motif, deed, hanging) = match tactic {
            Some((_, it)) if it.motif == Motif::Hanging && is_direct => {
                let (position, mv) = (&line.positions()[first], line.moves()[first]);
                let net = exchange(position, mv);
                let is_kept = gain.pawns + 2 >= net;
                if it.prize == gain.pawns || (net + 1 >= it.prize && it.prize >= 3 && is_kept) {
                    (it.motif, format!("wins {}", it.deed), Some(it.deed))
                } else {
                    let trade = trade(line, first).filter(|_| is_kept);
                    (it.motif, format!("wins {}", trade.or(gain.words.clone())?), None)
                }
            }
            // With a check, the king is not the point.
            Some((_, it)) if is_direct && it.motif == Motif::DiscoveredAttack && is_check => {
                (it.motif, wins_by(it.motif.as_str()), None)
            }
            Some((_, it)) if is_direct => (it.motif, it.deed, None),
            _ if gain.promotes => (Motif::Promotion, "leads to promotion".into(), None),
            _ if gain.pawns >= 2 && mate_threat(&line.positions()[first + 1]).is_some() => {
                (Motif::Material, "wins material by threatening mate".into(), None)
            }
            Some((_, it))
                if ![Motif::Hanging, Motif::Promotion, Motif::Material].contains(&it.motif) =>
            {
                let means =
                    if it.motif == Motif::TrappedPiece { "trap" } else { it.motif.as_str() };
                (it.motif, wins_by(means), None)
            }
            _ if is_forced(line, first, gain) => {
                (Motif::Material, format!("wins {}", gain.words.as_ref()?), None)
            }
            _ => return None,
        };
        Some(Self { motif, first: start, deed, hanging, is_direct, pawns: gain.pawns })
    }

    /// Such as "Nc7+, which forks the king and the rook on a8".
    pub fn clause(&self) -> String {
        format!("{}, which {}", self.first, self.deed)
    }
}

/// Whether a piece falls to checks and captures. Any other gain is seldom a line's point.
fn is_forced(line: &History, first: usize, gain: &Gain) -> bool {
    let (positions, moves) = (line.positions(), line.moves());
    let forces =
        |ply: usize| positions[ply].captured(moves[ply]).is_some() || positions[ply + 1].is_check();
    // A piece that answers a quiet move by selling itself was not the one at stake.
    let is_sold = || !forces(first) && first + 1 < moves.len() && forces(first + 1);
    gain.pawns >= 3 && (first + 2..gain.plies).step_by(2).all(forces) && !is_sold()
}

/// What a capture and the recapture win, if that is all of their exchange.
fn trade(line: &History, first: usize) -> Option<String> {
    let (position, moves) = (&line.positions()[first], line.moves().get(first..first + 2)?);
    let gain = Gain::of(&played(position, moves), position.turn())?;
    gain.words.filter(|_| gain.pawns >= 2 && gain.pawns == exchange(position, moves[0]))
}

/// The mate that would follow a pass, in SAN.
pub fn mate_threat(position: &Position) -> Option<San> {
    let passed = position.pass()?;
    let mates = |&mv: &Move| passed.gives_check(mv) && passed.play_unchecked(mv).is_checkmate();
    passed.san(passed.legal_moves().into_iter().find(mates)?).ok()
}

fn san(line: &History, ply: usize) -> Option<String> {
    Some(line.positions().get(ply)?.san(*line.moves().get(ply)?).ok()?.to_string())
}

/// In how many moves a line mates from ply `first` on, if it goes all the way.
pub fn mate_length(line: &History, first: usize, score: Score) -> Option<u32> {
    let Score::Mating(moves @ 1..) = score else { return None };
    line.positions().get(first + 2 * moves as usize - 1)?.is_checkmate().then_some(moves)
}

/// The same in words.
pub fn mate(line: &History, first: usize, score: Score) -> Option<String> {
    Some(match (mate_length(line, first, score)?, san(line, first)?) {
        (1, start) => format!("mate by {start}"),
        (moves, start) => format!("mate in {moves}, starting with {start}"),
    })
}
