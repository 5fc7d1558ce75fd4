//! A picture of a position.

use std::{
    fmt::{self, Write},
    str::FromStr,
};

use kibitzer_board::{Color, File, History, Move, Piece, Position, Rank, Square};

/// The pieces of the review page. A square is 100 units wide.
const ARTWORK: &str = include_str!("html/pieces.svg");
const LIGHT: &str = "#eee6d3";
const DARK: &str = "#86a08b";

/// The colour of an arrow or a mark. `FromStr` reads its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ink {
    /// As for a better move.
    Green,
    /// As for a threat or a refutation.
    Red,
    /// For anything else.
    Blue,
}

/// This text is not the name of an [`Ink`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not green, red or blue")]
pub struct UnknownInk(String);

/// A board as SVG, or by `Display` as text, with letters for the pieces and brackets at the last move.
///
/// ```
/// use kibitzer_report::{Diagram, Ink, board::{Color, History, Square}};
///
/// let mut game = History::default();
/// game.play_texts(["e4"])?;
/// let diagram = Diagram::of(&game).seen_by(Color::Black).with_arrow(Square::C7, Square::C5, Ink::Green);
/// assert_eq!(diagram.to_string().lines().nth(3), Some("4  .  .  . [P] .  .  .  ."));
/// assert!(diagram.to_svg().starts_with("<svg"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagram {
    position: Position,
    bottom: Color,
    lit: Vec<Square>,
    arrows: Vec<(Square, Square, Ink)>,
    marks: Vec<(Square, Ink)>,
}

impl Diagram {
    /// A position, with White at the bottom.
    pub fn new(position: Position) -> Self {
        Self {
            position,
            bottom: Color::White,
            lit: Vec::new(),
            arrows: Vec::new(),
            marks: Vec::new(),
        }
    }

    /// The last position of a game, with its last move.
    pub fn of(game: &impl AsRef<History>) -> Self {
        let last = game.as_ref().moves().last().filter(|&&mv| mv != Move::NULL);
        let lit = last.into_iter().flat_map(|mv| [mv.from(), mv.lands_on()]).collect();
        Self { lit, ..Self::new(*game.as_ref().position()) }
    }

    /// Puts this side at the bottom.
    #[must_use]
    pub fn seen_by(self, bottom: Color) -> Self {
        Self { bottom, ..self }
    }

    /// Adds an arrow to the SVG. One that goes nowhere is a mark.
    #[must_use]
    pub fn with_arrow(mut self, from: Square, to: Square, ink: Ink) -> Self {
        if from == to {
            return self.with_mark(to, ink);
        }
        self.arrows.push((from, to, ink));
        self
    }

    /// Adds a ring around a square to the SVG.
    #[must_use]
    pub fn with_mark(mut self, square: Square, ink: Ink) -> Self {
        self.marks.push((square, ink));
        self
    }

    /// A whole image, which scales to any size and needs no other file.
    pub fn to_svg(&self) -> String {
        let mut svg = String::new();
        self.write_svg(&mut svg).expect("a string takes any text");
        svg
    }

    /// The square in a column and a row, counted from the top left. The same turn leads back.
    fn turned(&self, column: usize, row: usize) -> (usize, usize) {
        if self.bottom == Color::White { (column, 7 - row) } else { (7 - column, row) }
    }

    fn square_at(&self, column: usize, row: usize) -> Square {
        let (file, rank) = self.turned(column, row);
        Square::new(File::ALL[file], Rank::ALL[rank])
    }

    fn corner(&self, square: Square) -> (i32, i32) {
        let (column, row) = self.turned(square.file().index(), square.rank().index());
        (100 * column as i32, 100 * row as i32)
    }

    fn write_svg(&self, out: &mut String) -> fmt::Result {
        let defs = ARTWORK.find("<defs>").unwrap_or(0)..ARTWORK.rfind("</svg>").unwrap_or(0);
        let detail = r#"fill="none" stroke="currentColor" stroke-width="2.5""#;
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 800 800" role="img" font-family="sans-serif" font-size="19" font-weight="600">"#
        )?;
        writeln!(out, "<title>{}</title>", self.position)?;
        out.push_str(&ARTWORK[defs].replace(r#"class="detail""#, detail));
        Square::ALL.into_iter().try_for_each(|square| self.write_square(out, square))?;
        for (square, piece) in self.position.pieces().iter() {
            let ((x, y), letter) = (self.corner(square), piece.to_char().to_ascii_lowercase());
            let [fill, line] =
                [["#fffdf7", "#1b1e23"], ["#383d46", "#aeb5c0"]][piece.color().index()];
            writeln!(
                out,
                r##"<use href="#piece-{letter}" x="{x}" y="{y}" fill="{fill}" color="{line}" stroke="#1b1e23" stroke-width="3" stroke-linecap="round" stroke-linejoin="round"/>"##
            )?;
        }
        for &(square, ink) in &self.marks {
            let paint =
                format!(r#"fill="none" stroke="{}" stroke-width="7" opacity="0.78""#, ink.code());
            self.write_disc(out, square, &paint)?;
        }
        for &(from, to, ink) in &self.arrows {
            let [(x, y), (end_x, end_y)] = [from, to].map(|square| self.corner(square));
            let [dx, dy] = [end_x - x, end_y - y].map(f64::from);
            // A root is rounded alike on every machine, and an angle is not.
            let tip = (dx * dx + dy * dy).sqrt();
            let (neck, cos, sin) = (tip - 38.0, dx / tip, dy / tip);
            writeln!(
                out,
                r#"<path d="M22 -9H{neck:.0}V-25L{tip:.0} 0L{neck:.0} 25V9H22z" transform="matrix({cos:.4} {sin:.4} {:.4} {cos:.4} {} {})" fill="{}" opacity="0.78"/>"#,
                0.0 - sin,
                x + 50,
                y + 50,
                ink.code(),
            )?;
        }
        writeln!(out, "</svg>")
    }

    fn write_square(&self, out: &mut String, square: Square) -> fmt::Result {
        let ((x, y), file, rank) = (self.corner(square), square.file(), square.rank());
        let [fill, text] = [[DARK, LIGHT], [LIGHT, DARK]][(file.index() + rank.index()) % 2];
        let area =
            format!(r#"x="{x}" y="{y}" width="100" height="100" shape-rendering="crispEdges""#);
        writeln!(out, r#"<rect {area} fill="{fill}"/>"#)?;
        if self.lit.contains(&square) {
            writeln!(out, r##"<rect {area} fill="#f2d34c" opacity="0.5"/>"##)?;
        }
        if self.position.is_check() && square == self.position.king(self.position.turn()) {
            self.write_disc(out, square, r##"fill="#e23b30" opacity="0.7""##)?;
        }
        if x == 0 {
            writeln!(out, r#"<text x="5" y="{}" fill="{text}">{}</text>"#, y + 21, rank.to_char())?;
        }
        if y == 700 {
            writeln!(
                out,
                r#"<text x="{}" y="794" fill="{text}">{}</text>"#,
                x + 84,
                file.to_char()
            )?;
        }
        Ok(())
    }

    fn write_disc(&self, out: &mut String, square: Square, paint: &str) -> fmt::Result {
        let (x, y) = self.corner(square);
        writeln!(out, r#"<circle cx="{}" cy="{}" r="46" {paint}/>"#, x + 50, y + 50)
    }
}

impl Ink {
    fn code(self) -> &'static str {
        ["#17803f", "#c42f2f", "#2f62c4"][self as usize]
    }
}

impl FromStr for Ink {
    type Err = UnknownInk;

    fn from_str(name: &str) -> Result<Self, UnknownInk> {
        match name {
            "green" => Ok(Self::Green),
            "red" => Ok(Self::Red),
            "blue" => Ok(Self::Blue),
            _ => Err(UnknownInk(name.into())),
        }
    }
}

impl fmt::Display for Diagram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in 0..8 {
            let cells = (0..8).map(|column| self.square_at(column, row)).map(|square| {
                let letter = self.position.piece_at(square).map_or('.', Piece::to_char);
                if self.lit.contains(&square) {
                    format!("[{letter}]")
                } else {
                    format!(" {letter} ")
                }
            });
            let rank = self.square_at(0, row).rank().to_char();
            writeln!(f, "{rank} {}", String::from_iter(cells).trim_end())?;
        }
        let files =
            (0..8).map(|column| format!("  {}", self.square_at(column, 0).file().to_char()));
        writeln!(f, " {}", String::from_iter(files))
    }
}
