//! A table for people to read.

use std::fmt::{self, Write};

use kibitzer_board::{Color, Move, Position};
use kibitzer_eval::Score;

use crate::Report;

/// So much of a line makes a row of about 80 columns.
const LINE_PLIES: usize = 6;

impl Report {
    /// A table with a row for each move: the score after it, then the score and the line of the
    /// engine's choice in its place. Scores are in pawns, from White's side.
    ///
    /// The table ends in a blank line, and control characters in tags never reach it.
    pub fn text(&self) -> impl fmt::Display {
        fmt::from_fn(|f| {
            self.write_heading(f)?;
            self.write_rows(f)?;
            let end = self.game().history().ending().map(|ending| format!(" ({ending})"));
            let (result, nodes) = (self.game().result, self.analysis().nodes);
            writeln!(f, "\nResult: {result}{}. Nodes: {nodes}.\n", end.unwrap_or_default())
        })
    }

    fn write_heading(&self, out: &mut impl Write) -> fmt::Result {
        let tag = |name| {
            let value = self.game().tags.get(name)?;
            value
                .contains(|c| !"?.- ".contains(c))
                .then(|| printable(value.trim_end_matches(".??")))
        };
        write!(out, "Game {}", self.number())?;
        match ["White", "Black"].map(tag) {
            [None, None] => writeln!(out)?,
            players => {
                writeln!(out, ": {}", players.map(|name| name.unwrap_or("?".into())).join(" - "))?
            }
        }
        let occasion: Vec<_> = ["Event", "Site", "Date"].into_iter().filter_map(tag).collect();
        if !occasion.is_empty() {
            writeln!(out, "{}", occasion.join(", "))?;
        }
        if *self.game().start() != Position::start() {
            writeln!(out, "From {}", self.game().start())?;
        }
        writeln!(out)
    }

    fn write_rows(&self, out: &mut impl Write) -> fmt::Result {
        write_row(out, ["Played", "Score", "Best", "Line"])?;
        for (ply, (position, found)) in self.positions().enumerate() {
            let played = self.game().moves().get(ply..=ply);
            let mut played = played.map_or("(to move)".into(), |mv| numbered(position, mv));
            let mut after = match self.analysis().positions.get(ply + 1).map(|next| next.score()) {
                Some(Score::Mated(0)) => "mate".into(),
                Some(score) => score.for_white(!position.turn()).to_string(),
                None => String::new(),
            };
            for line in found.lines().filter(|line| !line.pv.is_empty()) {
                let score = line.score.for_white(position.turn()).to_string();
                let moves = numbered(position, &line.pv[..line.pv.len().min(LINE_PLIES)]);
                write_row(out, [&played, &after, &score, &moves])?;
                played.clear();
                after.clear();
            }
        }
        Ok(())
    }
}

fn write_row(out: &mut impl Write, [played, after, best, line]: [&str; 4]) -> fmt::Result {
    writeln!(out, "{played:<13} {after:>7}  {best:>7}  {line}")
}

/// Legal moves in SAN, with their numbers.
fn numbered(start: &Position, moves: &[Move]) -> String {
    let (mut position, mut words) = (*start, Vec::new());
    for &mv in moves {
        let (Ok(san), Ok(next)) = (position.san(mv), position.play(mv)) else { break };
        words.push(match position.turn() {
            Color::White => format!("{}. {san}", position.fullmove_number()),
            Color::Black if words.is_empty() => format!("{}... {san}", position.fullmove_number()),
            Color::Black => san.to_string(),
        });
        position = next;
    }
    words.join(" ")
}

/// Replaces what would steer a terminal, or turn the rest of the line around.
fn printable(text: &str) -> String {
    let steers =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(steers, "\u{fffd}")
}
