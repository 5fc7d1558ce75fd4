//! Reading a score as it is displayed.

use std::str::FromStr;

use crate::Score;

/// Some text is not a [`Score`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a score: expected pawns, such as +0.25, or a mate, such as #-3")]
pub struct ParseScoreError(String);

/// Reads pawns, to the nearest centipawn, a mate, or a table win or loss.
///
/// ```
/// use kibitzer_eval::Score;
///
/// assert_eq!("-1.5".parse(), Ok(Score::Cp(-150)));
/// assert_eq!("#-3".parse(), Ok(Score::Mated(3)));
/// ```
impl FromStr for Score {
    type Err = ParseScoreError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let score = match text.trim().strip_prefix('#') {
            Some(mate) => match mate.strip_prefix('-') {
                Some(moves) => {
                    moves.parse().ok().filter(|_| !moves.starts_with('+')).map(Self::Mated)
                }
                None => mate.parse().ok().map(Self::Mating),
            },
            None => match text.trim() {
                "table win" => Some(Self::TableWin(0)),
                "table loss" => Some(Self::TableLoss(0)),
                pawns => pawns.parse().ok().and_then(from_pawns),
            },
        };
        score.ok_or_else(|| ParseScoreError(text.to_owned()))
    }
}

fn from_pawns(pawns: f64) -> Option<Score> {
    let centipawns = (pawns * 100.0).round();
    (f64::from(i32::MIN)..=f64::from(i32::MAX))
        .contains(&centipawns)
        .then_some(Score::Cp(centipawns as i32))
}

#[cfg(test)]
mod tests {
    use crate::Score::{self, *};

    #[test]
    fn a_score_reads_back_as_it_is_displayed() {
        let proven = [Mated(0), Mated(4), Mating(0), Mating(u32::MAX), TableWin(0), TableLoss(0)];
        for score in (-300..300).chain([i32::MIN, i32::MAX]).map(Cp).chain(proven) {
            assert_eq!(score.to_string().parse(), Ok(score));
        }
    }

    #[test]
    fn other_text_is_refused_and_quoted() {
        for text in ["", "#", "#-+1", "#1.5", "NaN", "inf", "1e9", "0,25"] {
            let message = text.parse::<Score>().unwrap_err().to_string();
            assert!(message.starts_with(&format!("{text:?} is not a score")), "{message}");
        }
    }
}
