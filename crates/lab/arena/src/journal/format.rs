//! The lines of a journal. These types are the stored format: any change but an addition needs a new version.

use std::{collections::BTreeMap, error::Error, time::Duration};

use kibitzer_board::{CastlingNotation, Color, History, Move, Position, Setup, Variant};
use kibitzer_eval::Score;
use serde::{Deserialize, Serialize};

use crate::{Fault, GameRecord, JournalError, Pair, PlayedMove, Termination};

pub(super) const VERSION: u32 = 1;

type Settings = BTreeMap<String, String>;

#[derive(Serialize, Deserialize)]
pub(super) struct Header<S = Settings> {
    #[serde(rename = "kibitzer_match")]
    version: u32,
    #[serde(default)]
    settings: S,
}

impl Header {
    pub fn new(settings: Settings) -> Self {
        Self { version: VERSION, settings }
    }

    pub fn starts(line: &[u8]) -> bool {
        line.starts_with(br#"{"kibitzer_match":"#)
    }

    /// The saved settings, if all of them still hold.
    pub fn check(
        line: &[u8],
        now: &Settings,
        secrets: &[(String, String)],
    ) -> Result<Settings, JournalError> {
        // Another version may store its settings in another shape.
        let any: Header<serde::de::IgnoredAny> =
            serde_json::from_slice(line).map_err(|_| JournalError::NotAJournal)?;
        if any.version != VERSION {
            return Err(JournalError::Version(any.version));
        }
        let Self { settings, .. } =
            serde_json::from_slice(line).map_err(|_| JournalError::NotAJournal)?;
        // Version 0.1 stored secrets as they were.
        let settings = conceal(settings, secrets);
        match settings.iter().find(|&(setting, saved)| now.get(setting) != Some(saved)) {
            Some((setting, saved)) => Err(JournalError::OtherMatch {
                setting: setting.escape_debug().to_string(),
                saved: saved.clone(),
                now: now.get(setting).cloned().unwrap_or_default(),
            }),
            None => Ok(settings),
        }
    }
}

/// Puts the second text of each secret in the place of the first.
pub(super) fn conceal(mut settings: Settings, secrets: &[(String, String)]) -> Settings {
    for (secret, stand_in) in secrets {
        settings.values_mut().for_each(|value| *value = value.replace(secret, stand_in));
    }
    settings
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedPair {
    stage: usize,
    pair: u64,
    fen: String,
    chess960: bool,
    opening: Vec<String>,
    games: [SavedGame; 2],
}

#[derive(Serialize, Deserialize)]
struct SavedGame {
    result: SavedResult,
    end: SavedEnd,
    final_score: Option<SavedScore>,
    moves: Vec<SavedMove>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    lines: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    date: Option<String>,
}

/// Move, score, depth, nodes, and the nanoseconds taken and left.
#[derive(Serialize, Deserialize)]
struct SavedMove(String, SavedScore, u32, u64, Option<u64>, Option<u64>);

#[derive(Serialize, Deserialize)]
enum SavedResult {
    #[serde(rename = "1-0")]
    White,
    #[serde(rename = "0-1")]
    Black,
    #[serde(rename = "1/2-1/2")]
    Draw,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SavedEnd {
    Rules,
    Scores,
    Referee,
    MaxPlies,
    Tables,
    Forfeit { fault: String, detail: String },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SavedScore {
    Mating(u32),
    Mated(u32),
    #[serde(untagged)]
    Cp(i32),
}

impl From<Score> for SavedScore {
    fn from(score: Score) -> Self {
        match score {
            Score::Mating(moves) => Self::Mating(moves),
            Score::Mated(moves) => Self::Mated(moves),
            other => Self::Cp(other.uci_centipawns().unwrap_or(0)),
        }
    }
}

impl From<SavedScore> for Score {
    fn from(score: SavedScore) -> Self {
        match score {
            SavedScore::Cp(centipawns) => Self::from_uci_centipawns(centipawns),
            SavedScore::Mating(moves) => Self::Mating(moves),
            SavedScore::Mated(moves) => Self::Mated(moves),
        }
    }
}

impl SavedPair {
    pub fn new(pair: &Pair) -> Self {
        let GameRecord { history, played, .. } = &pair.games[0];
        let variant = history.start().variant();
        let opening = &history.moves()[..history.moves().len() - played.len()];
        Self {
            stage: pair.stage,
            pair: pair.index,
            fen: history.start().fen(CastlingNotation::XFen).to_string(),
            chess960: variant == Variant::Chess960,
            opening: opening.iter().map(|mv| mv.to_uci(variant).to_string()).collect(),
            games: pair.games.each_ref().map(SavedGame::new),
        }
    }

    pub fn restore(self) -> Result<Pair, Box<dyn Error>> {
        let variant = if self.chess960 { Variant::Chess960 } else { Variant::Standard };
        let mut opening = History::new(Position::try_from(Setup { variant, ..self.fen.parse()? })?);
        for text in &self.opening {
            opening.play(opening.position().parse_uci(text)?)?;
        }
        let [first, second] = self.games;
        let games =
            [first.restore(opening.clone(), Color::White)?, second.restore(opening, Color::Black)?];
        Ok(Pair { stage: self.stage, index: self.pair, games })
    }
}

impl SavedGame {
    fn new(game: &GameRecord) -> Self {
        let variant = game.history.start().variant();
        let nanos = |time: Duration| u64::try_from(time.as_nanos()).unwrap_or(u64::MAX);
        let save = |played: &PlayedMove| {
            let PlayedMove { mv, score, depth, nodes, elapsed, remaining } = *played;
            SavedMove(
                mv.to_uci(variant).to_string(),
                score.into(),
                depth,
                nodes,
                elapsed.map(nanos),
                remaining.map(nanos),
            )
        };
        Self {
            result: match game.winner {
                Some(Color::White) => SavedResult::White,
                Some(Color::Black) => SavedResult::Black,
                None => SavedResult::Draw,
            },
            end: match &game.termination {
                Termination::Rules(_) => SavedEnd::Rules,
                Termination::Scores => SavedEnd::Scores,
                Termination::Referee => SavedEnd::Referee,
                Termination::MaxPlies => SavedEnd::MaxPlies,
                Termination::Tables => SavedEnd::Tables,
                Termination::Forfeit { fault, detail } => {
                    SavedEnd::Forfeit { fault: fault.name().to_owned(), detail: detail.clone() }
                }
            },
            final_score: game.final_score.map(Into::into),
            moves: game.played.iter().map(save).collect(),
            lines: game
                .lines
                .iter()
                .map(|line| {
                    Vec::from_iter(line.iter().map(|mv| mv.to_uci(variant).to_string())).join(" ")
                })
                .collect(),
            date: game.date.clone(),
        }
    }

    fn restore(self, mut history: History, candidate: Color) -> Result<GameRecord, Box<dyn Error>> {
        let (mut played, mut lines, mut saved_lines) = (Vec::new(), Vec::new(), self.lines.iter());
        for SavedMove(text, score, depth, nodes, elapsed, remaining) in self.moves {
            lines.extend(saved_lines.next().map(|line| parse_line(*history.position(), line)));
            let mv = history.position().parse_uci(&text)?;
            history.play(mv)?;
            let [elapsed, remaining] =
                [elapsed, remaining].map(|nanos| nanos.map(Duration::from_nanos));
            played.push(PlayedMove { mv, score: score.into(), depth, nodes, elapsed, remaining });
        }
        let winner = match self.result {
            SavedResult::White => Some(Color::White),
            SavedResult::Black => Some(Color::Black),
            SavedResult::Draw => None,
        };
        let termination = match self.end {
            SavedEnd::Rules => {
                let ending = history.ending().filter(|ending| ending.winner() == winner);
                Termination::Rules(ending.ok_or("the moves do not lead to the result")?)
            }
            SavedEnd::Scores => Termination::Scores,
            SavedEnd::Referee => Termination::Referee,
            SavedEnd::MaxPlies => Termination::MaxPlies,
            SavedEnd::Tables => Termination::Tables,
            SavedEnd::Forfeit { fault, detail } => {
                let fault = Fault::ALL.iter().copied().find(|known| known.name() == fault);
                Termination::Forfeit { fault: fault.ok_or("unknown fault")?, detail }
            }
        };
        Ok(GameRecord {
            candidate,
            history,
            played,
            winner,
            termination,
            final_score: self.final_score.map(Into::into),
            lines,
            date: self.date,
        })
    }
}

/// As far as it is legal, as a player's word is not checked when it is saved.
fn parse_line(start: Position, line: &str) -> Vec<Move> {
    let step = |position: &mut Position, text| {
        let mv = position.parse_uci(text).ok()?;
        *position = position.play(mv).ok()?;
        Some(mv)
    };
    line.split(' ').scan(start, step).collect()
}
