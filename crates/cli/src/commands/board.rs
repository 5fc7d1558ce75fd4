//! `kibitzer board`: one position, with the verdict on the move that led there.

use anyhow::{Result, ensure};
use clap::ValueEnum;
use kibitzer::{Color, History, board::Square};
use kibitzer_analysis::{Budget, Strategy};
use kibitzer_batch::parse_position;
use kibitzer_report::{BoardReport, Diagram, Ink};

use super::analyse::{engine::EngineFlags, search::LimitFlags};
use crate::{
    outcome::{Outcome, usage},
    output,
};

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Format {
    /// The board, the verdict on the last move, the best lines and the threat
    #[default]
    Text,
    /// The same as one JSON object
    Jsonl,
    /// A picture, with a green arrow for the best move and a red one for the threat
    Svg,
}

#[derive(clap::Args)]
pub struct Args {
    /// Moves to play, in SAN or UCI form. The last is judged
    #[arg(value_name = "MOVE")]
    moves: Vec<String>,

    /// The position before them [default: the start position]
    #[arg(long)]
    fen: Option<String>,

    /// Put Black at the bottom
    #[arg(long)]
    flip: bool,

    /// What to write
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Only draw the board, with no search
    #[arg(long)]
    bare: bool,

    /// For SVG: an arrow such as e2e4 or e2e4:red, or a mark such as d5:green. May be repeated
    #[arg(long, value_name = "SQUARES[:COLOUR]", value_parser = parse_drawing)]
    draw: Vec<(Square, Square, Ink)>,

    #[command(flatten)]
    engine: EngineFlags,

    #[command(flatten)]
    limits: LimitFlags,
}

impl Args {
    pub fn run(self) -> Result<Outcome> {
        ensure!(
            self.draw.is_empty() || self.format == Format::Svg,
            usage("--draw needs --format svg")
        );
        ensure!(!self.bare || self.format != Format::Jsonl, usage("--bare draws text or svg"));
        // The parser of flags drops it.
        ensure!(
            std::env::args_os().all(|word| word != "--"),
            usage("write a lone pass as Z0, not --")
        );
        let start = self.fen.as_deref().map(parse_position).transpose()?;
        let mut game = History::new(start.unwrap_or_default());
        let words = self.moves.iter().flat_map(|moves| moves.split_whitespace());
        game.play_texts(words.map(bare_move).filter(|word| !word.is_empty()))?;

        let bottom = if self.flip { Color::Black } else { Color::White };
        let bare = Diagram::of(&game).seen_by(bottom);
        let analyse = || -> Result<_> {
            let settings =
                self.limits.settings(Budget::PerPosition, Budget::USUAL_NODES, Strategy::default());
            Ok(BoardReport::new(&self.engine.analyst(settings)?.0, game)?)
        };
        output::print(match self.format {
            Format::Text if self.bare => bare.to_string(),
            Format::Text => analyse()?.to_text(bottom),
            Format::Jsonl => analyse()?.to_json() + "\n",
            Format::Svg => {
                let diagram = if self.bare { bare } else { analyse()?.diagram(bottom) };
                let draw = |diagram: Diagram, &(from, to, ink)| diagram.with_arrow(from, to, ink);
                self.draw.iter().fold(diagram, draw).to_svg()
            }
        })?;
        Ok(Outcome::Done)
    }
}

/// A move without the number and the glyph that it is printed with.
fn bare_move(word: &str) -> &str {
    let numbered = word.split_once('.').filter(|(number, _)| number.parse::<u32>().is_ok());
    numbered.map_or(word, |(_, rest)| rest.trim_start_matches('.')).trim_end_matches(['!', '?'])
}

fn parse_drawing(text: &str) -> Result<(Square, Square, Ink)> {
    let (squares, ink) = text.split_once(':').unwrap_or((text, "blue"));
    let halves = squares.split_at_checked(2).filter(|(_, to)| !to.is_empty());
    let (from, to) = halves.unwrap_or((squares, squares));
    Ok((from.parse()?, to.parse()?, ink.parse()?))
}
