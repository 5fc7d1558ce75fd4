//! What a line wins, once its exchanges are over.

use kibitzer_board::{Color, History, Move, PieceValues, Position, Role};

/// The end of a longer line rests on too shallow a search.
const HORIZON: usize = 10;
const ROLES: [Role; 5] = [Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::Pawn];

pub struct Gain {
    pub pawns: i32,
    /// Up to the last capture or promotion that it takes.
    pub plies: usize,
    /// Such as "a rook for a pawn", unless it would be a long list.
    pub words: Option<String>,
    /// Whether a promotion is part of it.
    pub promotes: bool,
}

pub fn name(role: Role) -> &'static str {
    ["pawn", "knight", "bishop", "rook", "queen", "king"][role.index()]
}

/// In pawns. The king is worth more than all else.
pub fn worth(role: Role) -> i32 {
    if role == Role::King { 100 } else { PieceValues::CLASSIC.of(role) / 100 }
}

/// The pawns that a move wins once the captures on its square are over. Unlike the static exchange of
/// a search, it knows pins and checks.
pub fn exchange(position: &Position, mv: Move) -> i32 {
    let after = position.play_unchecked(mv);
    let retakes = after.legal_moves().into_iter().filter(|reply| reply.to() == mv.to());
    let cheapest = retakes.min_by_key(|reply| after.pieces().role_at(reply.from()).map(worth));
    at_once(position, mv) - cheapest.map_or(0, |it| exchange(&after, it).max(0))
}

/// The pawns that a move or a pass gains before any answer.
pub fn at_once(position: &Position, mv: Move) -> i32 {
    let promotion = mv.promotion().map_or(0, |role| worth(role) - 1);
    if mv == Move::NULL { 0 } else { position.captured(mv).map_or(0, worth) + promotion }
}

impl Gain {
    /// What `side` wins along a line and keeps, if anything.
    pub fn of(line: &History, side: Color) -> Option<Self> {
        let (positions, moves) = (line.positions(), line.moves());
        let changes_material =
            |ply: usize| positions[ply].captured(moves[ply]).or(moves[ply].promotion()).is_some();
        let is_calm = |&ply: &usize| match ply < moves.len() {
            true => !changes_material(ply) && !positions[ply].is_check(),
            false => positions[ply].turn() == side || !has_winning_capture(&positions[ply]),
        };
        let net = |ply: usize| {
            ROLES.map(|role| lead(&positions[ply], side, role) - lead(&positions[0], side, role))
        };
        let pawns = |ply: usize| {
            ROLES.into_iter().zip(net(ply)).map(|(role, count)| count * worth(role)).sum::<i32>()
        };

        let calm: Vec<_> = (1..=moves.len().min(HORIZON)).filter(is_calm).collect();
        // The first point from which the gain stays within a pawn of the final one.
        let last = pawns(*calm.last()?);
        let stays = |&&ply: &&usize| ((last - 1).max(1)..=last + 1).contains(&pawns(ply));
        let settled = *calm.iter().rev().take_while(stays).last()?;
        let plies = (0..settled).rfind(|&ply| changes_material(ply))? + 1;
        let [won, given] = [1, -1].map(|sign| list(net(settled).map(|count| sign * count)));
        let promotions = || (0..plies).filter(|&ply| moves[ply].promotion().is_some());
        let words = match (&*won, &*given) {
            _ if promotions().count() > 0 => None,
            _ if net(settled).iter().filter(|&&count| count != 0).count() > 2 => None,
            ("a rook", "a bishop" | "a knight") => Some("the exchange".into()),
            (_, "") => Some(won),
            _ => Some(format!("{won} for {given}")),
        };
        let promotes = promotions().any(|ply| positions[ply].turn() == side);
        Some(Self { pawns: pawns(settled), plies, words, promotes })
    }
}

fn lead(position: &Position, side: Color, role: Role) -> i32 {
    position.pieces().of(side, role).count() as i32
        - position.pieces().of(!side, role).count() as i32
}

fn has_winning_capture(position: &Position) -> bool {
    position.legal_moves().iter().any(|&mv| position.exchange(mv, &PieceValues::CLASSIC) > 0)
}

fn list(counts: [i32; 5]) -> String {
    let words = |(role, count)| match count {
        ..=0 => None,
        1 if role == Role::Queen => Some("the queen".into()),
        1 => Some(format!("a {}", name(role))),
        _ => Some(format!("{count} {}s", name(role))),
    };
    Vec::from_iter(ROLES.into_iter().zip(counts).filter_map(words)).join(" and ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pinned_piece_takes_no_part_in_an_exchange() {
        for (fen, pawns) in [
            ("6k1/6b1/8/4p3/3P4/8/4N3/4K2R b - - 0 1", 1),
            ("6k1/6b1/8/4p3/3P4/8/4N3/4K1R1 b - - 0 1", 0),
        ] {
            let position: Position = fen.parse().unwrap();
            assert_eq!(exchange(&position, position.parse_san("exd4").unwrap()), pawns, "{fen}");
        }
    }
}
