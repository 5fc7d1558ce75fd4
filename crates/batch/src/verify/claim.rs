//! A game as a file has it, to be compared with a new analysis.

use kibitzer_analysis::{Analyst, GameAnalysis};
use kibitzer_board::{Game, History};
use kibitzer_pgn::Reader;
use kibitzer_report::{Report, archive::Form};

use super::sample::Found;
use crate::{Error, ErrorKind};

pub struct Claim {
    pub found: Found,
    pub game: Game,
    /// What JSON Lines have beyond the game. PGN has it in the game's comments.
    report: Option<Report>,
}

impl AsRef<History> for Claim {
    fn as_ref(&self) -> &History {
        self.game.history()
    }
}

impl Claim {
    pub fn read(found: Found) -> Result<Self, Error> {
        let text = &found.record.text;
        let damaged = || ErrorKind::Input.saying(format_args!("{} is damaged", found.origin));
        let (game, report) = match found.form {
            Form::Pgn => {
                let game = Reader::new(text.as_bytes()).last().ok_or_else(damaged)?;
                (game.map_err(|error| damaged().because(error))?, None)
            }
            Form::Jsonl => {
                let report = Report::from_json(text).map_err(|error| damaged().because(error))?;
                (report.game().clone(), Some(report))
            }
        };
        Ok(Self { found, game, report })
    }

    /// Where the claim is not what this analysis gives; `None` if it is.
    pub fn difference(
        &self,
        analyst: &Analyst<'_>,
        analysis: GameAnalysis,
    ) -> Result<Option<String>, Error> {
        let failed = || ErrorKind::Engine.saying(&self.found.origin);
        let number = self.report.as_ref().map_or(0, Report::number);
        let ours = Report::new(number, self.game.clone(), analysis)
            .map_err(|error| failed().because(error))?;
        let ours = ours.analyse_variations(analyst).map_err(|error| failed().because(error))?;
        let ours = ours.with_provenance(self.found.provenance.clone());
        let (is_same, at_ply) = match &self.report {
            Some(theirs) => (
                ours.to_json() == self.found.record.text.trim_end(),
                differing_position(theirs.analysis(), ours.analysis()),
            ),
            None => {
                let annotated = ours.annotated();
                (annotated == self.game, differing_move(&self.game, &annotated))
            }
        };
        Ok((!is_same).then(|| at_ply.unwrap_or("in its totals or its review".into())))
    }
}

fn differing_position(theirs: &GameAnalysis, ours: &GameAnalysis) -> Option<String> {
    let mut pairs = theirs.positions.iter().zip(&ours.positions).enumerate();
    let (ply, (theirs, ours)) = pairs.find(|(_, (theirs, ours))| theirs != ours)?;
    Some(match [theirs.score(), ours.score()] {
        [theirs, ours] if theirs != ours => {
            format!("at ply {ply}: the score is {theirs}, not {ours}")
        }
        _ => format!("at ply {ply}: in a line or its chances"),
    })
}

fn differing_move(theirs: &Game, ours: &Game) -> Option<String> {
    (0..ours.moves().len()).find_map(|index| {
        let [theirs, ours] = [theirs, ours].map(|game| &game.main_line);
        let (stated, found, ply) = (theirs.notes(index)?, ours.notes(index)?, index + 1);
        if stated.comments != found.comments {
            let [stated, found] = [stated, found].map(|notes| notes.comments.join(" "));
            return Some(format!("at ply {ply}: it says {stated:?}, not {found:?}"));
        }
        let is_same = stated == found && theirs.alternatives(index) == ours.alternatives(index);
        (!is_same).then(|| format!("at ply {ply}: in a glyph or a variation"))
    })
}
