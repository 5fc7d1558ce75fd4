//! The `info` message.

use std::{fmt, time::Duration};

use kibitzer_board::UciMove;
use kibitzer_eval::{Score, Wdl};

use super::{
    ParseError,
    go::amount,
    words::{OneLine, Words, write_field, write_moves},
};

/// How a score relates to the true one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Bound {
    /// It is the true one.
    #[default]
    Exact,
    /// `lowerbound`: the true one is at least this.
    Lower,
    /// `upperbound`: the true one is at most this.
    Upper,
}

/// What an engine says while it searches.
///
/// A malformed score is an error. Any other malformed field is skipped like an unknown word.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Info {
    /// `depth`, in plies.
    pub depth: Option<u32>,
    /// `seldepth`, in plies.
    pub selective_depth: Option<u32>,
    /// `multipv`: the line's rank, from 1.
    pub multipv: Option<u32>,
    /// `score`, for the side to move.
    pub score: Option<Score>,
    /// Whether the score is only a bound.
    pub bound: Bound,
    /// `wdl`, for the side to move.
    pub wdl: Option<Wdl>,
    /// `nodes`.
    pub nodes: Option<u64>,
    /// `nps`.
    pub nodes_per_second: Option<u64>,
    /// `hashfull`, per mille.
    pub hash_full: Option<u32>,
    /// `tbhits`.
    pub tablebase_hits: Option<u64>,
    /// `cpuload`, per mille.
    pub cpu_load: Option<u32>,
    /// `time`.
    pub time: Option<Duration>,
    /// `currmove`.
    pub current_move: Option<UciMove>,
    /// `currmovenumber`, from 1.
    pub current_move_number: Option<u32>,
    /// `refutation`: a move, and the line that refutes it.
    pub refutation: Vec<UciMove>,
    /// `currline`, without the number of its thread.
    pub current_line: Vec<UciMove>,
    /// `pv`.
    pub pv: Vec<UciMove>,
    /// `string`: free text, to the end of the line.
    pub string: Option<String>,
}

impl Info {
    /// An `info string`.
    pub fn text(text: impl Into<String>) -> Self {
        Self { string: Some(text.into()), ..Self::default() }
    }

    pub(super) fn read(mut words: Words<'_>) -> Result<Self, ParseError> {
        let mut info = Self::default();
        while let Some(keyword) = words.next() {
            match keyword {
                "depth" => info.depth = words.value(),
                "seldepth" => info.selective_depth = words.value(),
                "multipv" => info.multipv = words.value(),
                "score" => info.score = Some(read_score(&mut words)?),
                "lowerbound" => info.bound = Bound::Lower,
                "upperbound" => info.bound = Bound::Upper,
                "wdl" => info.wdl = read_wdl(&mut words),
                "nodes" => info.nodes = words.take_if(amount),
                "nps" => info.nodes_per_second = words.take_if(amount),
                "hashfull" => info.hash_full = words.value(),
                "tbhits" => info.tablebase_hits = words.value(),
                "cpuload" => info.cpu_load = words.value(),
                "time" => info.time = words.take_if(amount).map(Duration::from_millis),
                "currmove" => info.current_move = words.value(),
                "currmovenumber" => info.current_move_number = words.value(),
                "refutation" => info.refutation = words.moves(),
                "currline" => {
                    words.take_if(|word| word.parse::<u32>().ok().filter(|_| word != "0000"));
                    info.current_line = words.moves();
                }
                "pv" => info.pv = words.moves(),
                "string" => info.string = Some(words.rest().into()),
                _ => {}
            }
        }
        Ok(info)
    }
}

fn read_score(words: &mut Words<'_>) -> Result<Score, ParseError> {
    let score = match words.next() {
        Some("cp") => words.value().map(Score::from_uci_centipawns),
        Some("mate") => words.value().map(Score::from_signed_mate),
        other => return Err(ParseError::expected("cp or mate", "score", other)),
    };
    score.ok_or_else(|| ParseError::expected("an integer", "score", words.next()))
}

fn read_wdl(words: &mut Words<'_>) -> Option<Wdl> {
    Some(Wdl { win: words.value()?, draw: words.value()?, loss: words.value()? })
}

impl fmt::Display for Info {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("info")?;
        write_field(f, "depth", self.depth)?;
        write_field(f, "seldepth", self.selective_depth)?;
        write_field(f, "multipv", self.multipv)?;
        write_field(f, "score cp", self.score.and_then(Score::uci_centipawns))?;
        write_field(f, "score mate", self.score.and_then(Score::signed_mate))?;
        f.write_str(match self.bound {
            Bound::Exact => "",
            Bound::Lower => " lowerbound",
            Bound::Upper => " upperbound",
        })?;
        if let Some(Wdl { win, draw, loss }) = self.wdl {
            write!(f, " wdl {win} {draw} {loss}")?;
        }
        write_field(f, "nodes", self.nodes)?;
        write_field(f, "nps", self.nodes_per_second)?;
        write_field(f, "hashfull", self.hash_full)?;
        write_field(f, "tbhits", self.tablebase_hits)?;
        write_field(f, "cpuload", self.cpu_load)?;
        write_field(f, "time", self.time.map(|time| time.as_millis()))?;
        write_field(f, "currmove", self.current_move)?;
        write_field(f, "currmovenumber", self.current_move_number)?;
        write_moves(f, "refutation", &self.refutation)?;
        write_moves(f, "currline", &self.current_line)?;
        write_moves(f, "pv", &self.pv)?;
        write_field(f, "string", self.string.as_deref().map(OneLine))
    }
}
