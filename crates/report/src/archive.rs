//! The formats in which reports are kept. `kibitzer-batch` resumes, splits and joins such files.

use kibitzer_board::Game;

use crate::{Provenance, json, marks::without_analysis, tags};

/// The formats that can be read back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// Games as [`Report::to_pgn`](crate::Report::to_pgn) writes them.
    Pgn,
    /// Lines as [`Report::to_json`](crate::Report::to_json) writes them.
    Jsonl,
}

impl Form {
    /// How the report on a game will start, whatever its analysis finds. That on another game, or
    /// with another provenance, starts otherwise.
    pub fn opening(self, number: u64, game: &Game, provenance: &Provenance) -> String {
        let game = &without_analysis(game.clone());
        if self == Self::Jsonl {
            return json::opening(number, game, Some(provenance));
        }
        let (preface, tags) = (game.preface.clone(), tags::opening(game, Some(provenance)));
        let empty = Game { preface, tags, result: game.result, ..Game::new(*game.start()) };
        let mut text = empty.to_string();
        text.truncate(text.rfind("]\n").map_or(0, |last_tag_end| last_tag_end + 2));
        text
    }
}
