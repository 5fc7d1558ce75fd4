//! Naming what a move of a line does. Each pattern must be on the board, and the line must cash it in.

use kibitzer_board::{Bitboard, Color, History, Move, Position, Role, Square, attacks};

use super::{
    Motif,
    material::{exchange, name, worth},
};

pub struct Tactic {
    pub motif: Motif,
    /// The worth of the piece that it wins, in pawns.
    pub prize: i32,
    /// Such as "forks the king and the rook on a8". For a hanging piece it only names that.
    pub deed: String,
}

/// The move at one ply of a line, with what follows.
struct Step<'a> {
    before: &'a Position,
    after: &'a Position,
    mv: Move,
    us: Color,
    /// The line's moves from this one on, and the position before each.
    moves: &'a [Move],
    positions: &'a [Position],
}

/// The tactics in the move at `ply`. `first` is the ply of that side's first move in the line.
pub fn at(line: &History, ply: usize, first: usize) -> impl Iterator<Item = Tactic> {
    let (positions, moves) = (&line.positions()[ply..], &line.moves()[ply..]);
    let step = Step {
        before: &positions[0],
        after: &positions[1],
        mv: moves[0],
        us: positions[0].turn(),
        moves,
        positions,
    };
    let takes_back = ply > first && {
        let last = line.moves()[ply - 1];
        last.to() == step.mv.to() && line.positions()[ply - 1].captured(last).is_some()
    };
    let hanging = if takes_back { None } else { step.hanging() };
    let others = [
        Step::promotion,
        Step::discovery,
        Step::fork,
        Step::skewer,
        Step::pin,
        Step::trap,
        Step::removal,
    ];
    hanging.into_iter().chain(others.into_iter().filter_map(move |find| find(&step)))
}

fn role(position: &Position, square: Square) -> Option<Role> {
    position.pieces().role_at(square)
}

fn attacked_by(position: &Position, square: Square) -> Bitboard {
    let attacks = |piece| attacks::piece(piece, square, position.pieces().occupied());
    position.piece_at(square).map_or(Bitboard::EMPTY, attacks)
}

fn is_defended(position: &Position, square: Square, owner: Color) -> bool {
    (position.pieces().attackers(square) & position.pieces().by_color(owner)).any()
}

/// The piece that the slider on `from` would attack if the one on `front` were gone.
fn behind(position: &Position, from: Square, front: Square) -> Option<Square> {
    let (piece, occupied) = (position.piece_at(from)?, position.pieces().occupied());
    let further = attacks::piece(piece, from, occupied ^ front) & !attacked_by(position, from);
    (further & position.pieces().by_color(!piece.color())).first()
}

impl Step<'_> {
    fn worth_at(&self, square: Square) -> i32 {
        role(self.after, square).map_or(0, worth)
    }

    fn words(&self, square: Square) -> String {
        match role(self.after, square) {
            Some(Role::King) | None => "the king".into(),
            Some(role) => format!("the {} on {square}", name(role)),
        }
    }

    fn tactic(&self, motif: Motif, prize: Square, deed: String) -> Tactic {
        Tactic { motif, prize: self.worth_at(prize), deed }
    }

    /// The enemies that the piece which has moved attacks.
    fn targets(&self) -> Bitboard {
        attacked_by(self.after, self.mv.to()) & self.after.pieces().by_color(!self.us)
    }

    /// Whether the piece on a square would be lost to an attack by one of this worth.
    fn is_threatened(&self, square: Square, by: i32) -> bool {
        self.worth_at(square) > by || !is_defended(self.after, square, !self.us)
    }

    /// The one of our next two moves that wins the piece now on a square, wherever that has gone.
    /// An even trade wins nothing.
    fn capture_of(&self, mut square: Square) -> Option<Move> {
        for (index, &mv) in self.moves.iter().enumerate().take(5).skip(1) {
            if index % 2 == 1 && mv.from() == square {
                square = mv.to();
            } else if index % 2 == 0 && mv.to() == square {
                let position = &self.positions[index];
                return position.captured(mv).and(Some(mv)).filter(|_| exchange(position, mv) > 0);
            }
        }
        None
    }

    fn hanging(&self) -> Option<Tactic> {
        let victim =
            role(self.before, self.mv.to()).filter(|_| self.before.captured(self.mv).is_some())?;
        let deed = format!("the {} on {}", name(victim), self.mv.to());
        (exchange(self.before, self.mv) > 0).then(|| Tactic {
            motif: Motif::Hanging,
            prize: worth(victim),
            deed,
        })
    }

    fn promotion(&self) -> Option<Tactic> {
        let prize = worth(self.mv.promotion()?) - 1;
        Some(Tactic { motif: Motif::Promotion, prize, deed: "promotes a pawn".into() })
    }

    fn fork(&self) -> Option<Tactic> {
        let forker = self.worth_at(self.mv.to());
        let threatened = || self.targets().into_iter().filter(|&it| self.is_threatened(it, forker));
        let is_taken = |&square: &Square| {
            self.moves.get(2).is_some_and(|it| it.from() == self.mv.to())
                && self.capture_of(square) == self.moves.get(2).copied()
        };
        let prize = threatened().find(is_taken)?;
        let other = threatened().filter(|&it| it != prize).max_by_key(|&it| self.worth_at(it))?;
        let deed = format!("forks {} and {}", self.words(other), self.words(prize));
        (self.worth_at(other) >= 3).then(|| self.tactic(Motif::Fork, prize, deed))
    }

    fn skewer(&self) -> Option<Tactic> {
        let front = self.moves.get(1)?.from();
        let prize =
            self.targets().contains(front).then(|| behind(self.after, self.mv.to(), front))??;
        let is_taken =
            self.moves.get(2).is_some_and(|it| (it.from(), it.to()) == (self.mv.to(), prize));
        let deed = format!("skewers {} and {}", self.words(front), self.words(prize));
        (is_taken && self.worth_at(front) >= self.worth_at(prize))
            .then(|| self.tactic(Motif::Skewer, prize, deed))
    }

    fn pin(&self) -> Option<Tactic> {
        let pieces = self.after.pieces();
        let sliders =
            (pieces.diagonal_sliders() | pieces.straight_sliders()) & pieces.by_color(self.us);
        let pairs = self
            .targets()
            .into_iter()
            .flat_map(|front| sliders.into_iter().map(move |it| (front, it)));
        pairs.filter(|&(front, slider)| attacked_by(self.after, slider).contains(front)).find_map(
            |(front, slider)| {
                let back = behind(self.after, slider, front)?;
                let holds = self.worth_at(back) > self.worth_at(front)
                    && self.is_threatened(back, self.worth_at(slider));
                // If the piece behind falls to another, the pin was beside the point.
                let falls =
                    |it| self.capture_of(it).is_some_and(|mv| it == front || mv.from() == slider);
                let prize = [front, back].into_iter().find(|&it| holds && falls(it))?;
                let (front, back) = (self.words(front), self.words(back));
                let deed = match slider == self.mv.to() {
                    true => format!("pins {front} to {back}"),
                    false => format!("attacks {front}, pinned to {back}"),
                };
                Some(self.tactic(Motif::Pin, prize, deed))
            },
        )
    }

    fn discovery(&self) -> Option<Tactic> {
        let pieces = self.after.pieces();
        let stayed = pieces.by_color(self.us) & self.before.pieces().by_color(self.us);
        stayed.into_iter().find_map(|slider| {
            let opened = attacked_by(self.after, slider) & !attacked_by(self.before, slider);
            let passes = |&it: &Square| attacks::between(slider, it).contains(self.mv.from());
            let target = (opened & pieces.by_color(!self.us)).into_iter().find(passes)?;
            if self.worth_at(target) < 3 || !self.is_threatened(target, self.worth_at(slider)) {
                return None;
            }
            // With one of the two attacks parried, the other wins.
            let taken = |&it: &Square| {
                self.capture_of(it).is_some_and(|mv| [slider, self.mv.to()].contains(&mv.from()))
            };
            let prize = (self.targets() | target)
                .into_iter()
                .filter(taken)
                .max_by_key(|&it| self.worth_at(it));
            let prize =
                prize.map(|it| self.worth_at(it)).max(self.before.captured(self.mv).map(worth))?;
            let deed = format!("uncovers an attack on {}", self.words(target));
            Some(Tactic { motif: Motif::DiscoveredAttack, prize, deed })
        })
    }

    /// A trade of the piece that guards another, which then falls.
    fn removal(&self) -> Option<Tactic> {
        let (square, [retake, blow]) = (self.mv.to(), *self.moves[1..].first_chunk()?);
        let is_trade = self.before.captured(self.mv).is_some() && retake.to() == square;
        let prize = blow.to();
        let deed = format!("removes the guard of {}", self.words(prize));
        (is_trade
            && attacked_by(self.before, square).contains(prize)
            && self.capture_of(prize) == Some(blow)
            && exchange(&self.positions[2], blow) >= self.worth_at(prize))
        .then(|| self.tactic(Motif::Material, prize, deed))
    }

    fn trap(&self) -> Option<Tactic> {
        let (attacker, replies) = (self.worth_at(self.mv.to()), self.after.legal_moves());
        let is_trapped = |&square: &Square| {
            let mut escapes = replies.iter().filter(|mv| mv.from() == square);
            (3..=9).contains(&self.worth_at(square))
                && self.is_threatened(square, attacker)
                && self.capture_of(square).is_some()
                && escapes.all(|&mv| exchange(self.after, mv) <= -2)
        };
        let prize =
            self.targets().into_iter().find(is_trapped).filter(|_| !self.after.is_check())?;
        Some(self.tactic(Motif::TrappedPiece, prize, format!("traps {}", self.words(prize))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pin_counts_only_if_it_wins_the_piece() {
        let start = "r1bq1rk1/pppp1ppp/2n2n2/2b1p3/4P3/3P4/PPP1QPPP/RNB1KBNR w - - 0 1";
        let undefended = "3r2k1/5p2/5n2/8/7P/8/3B1PP1/6K1 w - - 0 1";
        for (fen, moves, motifs) in
            [(start, "Bg5 h6 Bxf6 Qxf6", &[][..]), (undefended, "Bg5 Rd7 Bxf6", &[Motif::Pin])]
        {
            let mut line = History::new(fen.parse().unwrap());
            for san in moves.split(' ') {
                line.play(line.position().parse_san(san).unwrap()).unwrap();
            }
            assert_eq!(Vec::from_iter(at(&line, 0, 0).map(|it| it.motif)), motifs, "{moves}");
        }
    }
}
