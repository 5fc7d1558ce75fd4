//! Tables for people to read.

use std::fmt::{self, Write};

use kibitzer_analysis::review::{Judgement, MoveReview, Players, Remark, Summary};
use kibitzer_board::{Color, Move, Nag, Position};
use kibitzer_eval::Line;

use crate::{Report, ReviewedNode, report::VARIATION_PLIES, score_text};

/// So much of a line makes a row of about 80 columns.
const LINE_PLIES: usize = 6;

const SCORE_WIDTH: usize = 7;

const SUMMARY_COLUMNS: &str = "Accuracy  ACPL  Excellent  Good    ?!     ?    ??";

/// Whether text may use a terminal's colours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Style {
    /// No control codes but the ends of lines.
    #[default]
    Plain,
    /// The same text, with ANSI colours for the judgements.
    Colored,
}

impl Style {
    fn paint(self, judgement: Option<Judgement>, text: String) -> String {
        let code = match judgement.filter(|_| self == Self::Colored) {
            None | Some(Judgement::Good) => return text,
            Some(Judgement::Excellent) => "32",
            Some(Judgement::Inaccuracy) => "36",
            Some(Judgement::Mistake) => "33",
            Some(Judgement::Blunder) => "1;31",
        };
        format!("\x1b[{code}m{text}\x1b[0m")
    }
}

impl Report {
    /// A table with a row for each move: the score after it and its judgement, then the score and
    /// the line of the engine's choice in its place. Scores are in pawns, from White's side.
    /// Remarks and reasons stand below its row. Any verdicts on variations follow, with the
    /// [holes](Self::holes), and then a summary of each side.
    ///
    /// The text ends in a blank line, and control characters in tags never reach it.
    pub fn text(&self, style: Style) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            self.write_heading(f)?;
            self.write_rows(f, style)?;
            if self.variations.is_some() {
                self.write_variations(f, style)?;
            }
            if !self.game().moves().is_empty() {
                writeln!(f, "\n       {SUMMARY_COLUMNS}")?;
                for (color, name) in [(Color::White, "White"), (Color::Black, "Black")] {
                    writeln!(f, "{name}  {}", summary_cells(self.review().side(color), style))?;
                }
            }
            let end = self.game().history().ending().map(|ending| format!(" ({ending})"));
            let (result, nodes) = (self.game().result, self.analysis().nodes);
            writeln!(f, "\nResult: {result}{}. Nodes: {nodes}.", end.unwrap_or_default())?;
            if let Some(provenance) = self.provenance() {
                writeln!(f, "{}", printable(&provenance.to_string()))?;
            }
            writeln!(f)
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

    fn write_rows(&self, out: &mut impl Write, style: Style) -> fmt::Result {
        let widest = self.positions().flat_map(|(position, found)| {
            found.lines().map(|line| score_text::of_line(line, found, position).len())
        });
        let width = widest.fold(SCORE_WIDTH, usize::max);
        let move_cells = |played: &str, after: &str, verdict: &str| {
            format!("{played:<14} {after:>width$}  {verdict:<10} ")
        };
        writeln!(out, "{}{:>width$}  Line", move_cells("Played", "Score", "Verdict"), "Best")?;
        for (ply, (position, found)) in self.positions().enumerate() {
            let review = self.review().moves().get(ply);
            let (mv, after) = self.played_cells(ply, position);
            let cells = move_cells(&mv, &after, review.map_or("", verdict));
            let mut played = style.paint(review.map(|it| it.judgement), cells);
            for line in found.lines().filter(|line| !line.pv.is_empty()) {
                let score = score_text::of_line(line, found, position);
                let moves = numbered(position, &line.pv[..line.pv.len().min(LINE_PLIES)]);
                writeln!(out, "{played}{score:>width$}  {moves}")?;
                played = move_cells("", "", "");
            }
            if let Some(note) = review.map(note).filter(|it| !it.is_empty()) {
                writeln!(out, "    {note}")?;
            }
        }
        Ok(())
    }

    fn write_variations(&self, out: &mut impl Write, style: Style) -> fmt::Result {
        let mut rows = Vec::new();
        self.walk(|ReviewedNode { node, after, review, .. }| {
            let Some(depth) = node.path.len().checked_sub(1) else { return };
            let glyph = review.judgement.nag().and_then(Nag::suffix).unwrap_or_default();
            let (sign, played) =
                (if node.index == 0 { "> " } else { "  " }, numbered(node.before(), &[node.mv]));
            let played = format!("{}{sign}{played}{glyph}", "  ".repeat(depth));
            let score = score_text::of_position(after, node.history.position());
            let row = format!(
                "{played:<22} {score:>SCORE_WIDTH$}  {:<10} {}",
                verdict(review),
                note(review)
            );
            rows.push(style.paint(Some(review.judgement), row.trim_end().into()));
        });
        if !rows.is_empty() {
            writeln!(out, "\nVariations\n{}", rows.join("\n"))?;
        }
        let holes = self.holes();
        writeln!(
            out,
            "\n{}",
            if holes.is_empty() { "No holes." } else { "Holes, the worst first" }
        )?;
        holes.iter().try_for_each(|hole| {
            let (judgement, loss) = (hole.review.judgement, hole.review.win_percent_loss());
            let cells = style.paint(Some(judgement), format!("{judgement:<10} {loss:>4.1}"));
            writeln!(out, "{cells}  {}. Better is {}.", hole.line, hole.better)
        })
    }

    /// The move, and the score after it.
    fn played_cells(&self, ply: usize, position: &Position) -> (String, String) {
        let Some(review) = self.review().moves().get(ply) else {
            return ("(to move)".into(), String::new());
        };
        let glyph = review.judgement.nag().and_then(Nag::suffix).unwrap_or_default();
        let played = numbered(position, &self.game().moves()[ply..=ply]) + glyph;
        let next = &self.game().history().positions()[ply + 1];
        let after = score_text::of_position(&self.analysis().positions[ply + 1], next);
        (played, after)
    }
}

/// A book or forced move is no merit of the player's, so that word takes the judgement's place.
pub(crate) fn verdict(review: &MoveReview) -> &'static str {
    match review.remarks[..] {
        [remark @ (Remark::Book | Remark::Forced)] if !review.judgement.is_error() => {
            remark.as_str()
        }
        _ => review.judgement.as_str(),
    }
}

/// The other remarks, and the reason.
pub(crate) fn note(review: &MoveReview) -> String {
    let remarks = review.remarks.iter().filter(|it| it.as_str() != verdict(review));
    let why = review.explanation.iter().map(|it| it.text.clone());
    Vec::from_iter(remarks.map(|it| format!("({it})")).chain(why)).join(" ")
}

/// A table with each player's totals. It is empty if no game named its players.
pub fn players_text(players: &Players, style: Style) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        let listed = players.listed();
        if listed.is_empty() {
            return Ok(());
        }
        writeln!(f, "Players of {} games\n", players.games())?;
        writeln!(f, "Games   Won Drawn  Lost  {SUMMARY_COLUMNS}  Name")?;
        for (name, player) in listed {
            for count in [player.games, player.wins, player.draws, player.losses] {
                write!(f, "{count:>5} ")?;
            }
            writeln!(f, " {}  {}", summary_cells(&player.summary, style), printable(name))?;
        }
        if players.is_partial() {
            writeln!(f, "Only the first {} players to appear are listed.", Players::LIMIT)?;
        }
        Ok(())
    })
}

fn summary_cells(summary: &Summary, style: Style) -> String {
    let accuracy = summary.accuracy().map_or("-".into(), |percent| format!("{}%", percent.round()));
    let loss = summary.average_centipawn_loss().map_or("-".into(), |loss| loss.to_string());
    let counts = Judgement::ALL.into_iter().zip([10, 5, 5, 5, 5]).map(|(judgement, width)| {
        let count = summary.count(judgement);
        style.paint((count > 0).then_some(judgement), format!(" {count:>width$}"))
    });
    format!("{accuracy:>8} {loss:>5}{}", counts.collect::<String>())
}

/// Legal moves in SAN, with their numbers.
pub(crate) fn numbered(start: &Position, moves: &[Move]) -> String {
    start.numbered_san(moves).expect("a report's lines are legal")
}

/// As much of a line as is worth replaying.
pub(crate) fn line_text(start: &Position, line: &Line) -> String {
    numbered(start, &line.pv[..line.pv.len().min(VARIATION_PLIES)])
}

/// Replaces what would steer a terminal, or turn the rest of the line around.
pub(crate) fn printable(text: &str) -> String {
    let steers =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(steers, "\u{fffd}")
}
