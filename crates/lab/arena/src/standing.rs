//! The results of a stage so far.

use kibitzer_board::{Color, Ending};
use kibitzer_sprt::Pentanomial;

use crate::{Conclusion, Fault, GameRecord, Pair, Termination};

/// The results of a stage so far, from the candidate's side.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Standing {
    /// The pairs by score. Their [`estimate`](Pentanomial::estimate) is the candidate's Elo.
    pub pairs: Pentanomial,
    /// The candidate's games as White.
    pub white: Tally,
    /// The candidate's games as Black.
    pub black: Tally,
    /// All games.
    pub total: Tally,
    /// How the stage ended; `None` while it runs, or if it was stopped.
    pub conclusion: Option<Conclusion>,
    forfeits: [[u64; Fault::ALL.len()]; 2],
}

impl Standing {
    /// The games that the candidate and its opponent [forfeited](Termination::Forfeit) by a fault.
    pub fn forfeits(&self, fault: Fault) -> [u64; 2] {
        self.forfeits.map(|counts| counts[fault as usize])
    }

    pub(crate) fn record(&mut self, pair: &Pair) {
        self.pairs.record(pair.games.iter().map(GameRecord::half_points).sum());
        for game in &pair.games {
            self.total.record(game);
            match game.candidate {
                Color::White => self.white.record(game),
                Color::Black => self.black.record(game),
            }
            if let (Termination::Forfeit { fault, .. }, Some(color)) =
                (&game.termination, game.forfeited_by())
            {
                self.forfeits[game.player(color)][*fault as usize] += 1;
            }
        }
    }
}

/// Games counted from the candidate's side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Tally {
    /// Games won.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost.
    pub losses: u64,
    /// Those of the wins that ended in checkmate.
    pub wins_by_mate: u64,
    /// Those of the losses that ended in checkmate.
    pub losses_by_mate: u64,
    scored: u64,
    score_sum: i64,
    score_squares: u64,
}

impl Tally {
    /// What a mate counts in the mean of final scores, and the most that any score does.
    pub const MATE_CENTIPAWNS: i32 = 10_000;

    /// The number of games.
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// The mean of the games' [final scores](GameRecord::final_score), in centipawns.
    pub fn final_score_mean(&self) -> Option<f64> {
        (self.scored > 0).then(|| self.score_sum as f64 / self.scored as f64)
    }

    /// The sample standard deviation of the final scores, which takes two of them.
    pub fn final_score_deviation(&self) -> Option<f64> {
        let (count, sum) = (i128::from(self.scored), i128::from(self.score_sum));
        let spread = count * i128::from(self.score_squares) - sum * sum;
        (count > 1).then(|| (spread as f64 / (count * (count - 1)) as f64).sqrt())
    }

    fn record(&mut self, game: &GameRecord) {
        let mate =
            u64::from(matches!(game.termination, Termination::Rules(Ending::Checkmate { .. })));
        match game.winner {
            None => self.draws += 1,
            Some(winner) if winner == game.candidate => {
                self.wins += 1;
                self.wins_by_mate += mate;
            }
            Some(_) => {
                self.losses += 1;
                self.losses_by_mate += mate;
            }
        }
        if let Some(score) = game.final_score {
            let centipawns = score.for_white(game.candidate).clamped(Self::MATE_CENTIPAWNS);
            self.scored += 1;
            self.score_sum += i64::from(centipawns);
            self.score_squares += u64::from(centipawns.unsigned_abs().pow(2));
        }
    }
}
