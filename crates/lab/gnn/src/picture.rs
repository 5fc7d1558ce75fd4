//! A board that shows where a model looked.

use kibitzer_board::{Bitboard, Color, File, Piece, Position, Rank, Square};
use kibitzer_eval::Score;

use crate::Assessment;

const SIDE: usize = 64;
const MARGIN: usize = 24;

/// An SVG board on which a square is redder the more attention it got. Shares of 2% or more are
/// written out, and each square's is its tooltip.
pub fn attention_svg(position: &Position, assessment: &Assessment) -> String {
    let (width, height) = (8 * SIDE + 2 * MARGIN, 8 * SIDE + 3 * MARGIN);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" \
         width=\"{width}\" height=\"{height}\" font-family=\"sans-serif\" font-size=\"13\" \
         text-anchor=\"middle\">\n<title>Attention in {position}</title>\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n"
    );
    let most = Square::ALL.map(|it| assessment.attention(it)).into_iter().fold(0.0, f32::max);
    for square in Square::ALL {
        svg += &draw_square(square, position.piece_at(square), assessment.attention(square), most);
    }
    let label =
        |x: usize, y: usize, text: String| format!("<text x=\"{x}\" y=\"{y}\">{text}</text>\n");
    for (file, rank) in File::ALL.into_iter().zip(Rank::ALL) {
        let (x, y) = corner(Square::new(file, rank));
        svg += &label(x + SIDE / 2, 8 * SIDE + MARGIN + 16, file.to_char().into());
        svg += &label(MARGIN / 2, y + SIDE / 2 + 4, rank.to_char().into());
    }
    let score = Score::Cp(assessment.centipawns().round() as i32);
    let caption = format!("{score} for {}, who is to move", position.turn());
    svg + &label(width / 2, height - 10, caption) + "</svg>\n"
}

fn corner(square: Square) -> (usize, usize) {
    (MARGIN + SIDE * square.file().index(), MARGIN + SIDE * (7 - square.rank().index()))
}

fn draw_square(square: Square, piece: Option<Piece>, share: f32, most: f32) -> String {
    let (x, y) = corner(square);
    let ground = if Bitboard::DARK.contains(square) { "#c3c9d0" } else { "#eef0f3" };
    let (percent, strength) = (100.0 * share, 0.85 * share / most);
    let mut svg = format!(
        "<g transform=\"translate({x} {y})\"><title>{square}: {percent:.1}%</title>\
         <rect width=\"{SIDE}\" height=\"{SIDE}\" fill=\"{ground}\"/>\
         <rect width=\"{SIDE}\" height=\"{SIDE}\" fill=\"#e8442e\" opacity=\"{strength:.3}\"/>"
    );
    if let Some(piece) = piece {
        // The solid glyphs serve both colours. The selector keeps the pawn from becoming an emoji.
        let glyph = ['♟', '♞', '♝', '♜', '♛', '♚'][piece.role().index()];
        let fill = if piece.color() == Color::White { "#fff" } else { "#111" };
        svg += &format!(
            "<text x=\"32\" y=\"52\" font-size=\"48\" fill=\"{fill}\" stroke=\"#111\">{glyph}\u{fe0e}</text>"
        );
    }
    if percent >= 2.0 {
        svg += &format!(
            "<text x=\"2\" y=\"11\" font-size=\"11\" text-anchor=\"start\">{percent:.0}%</text>"
        );
    }
    svg + "</g>\n"
}
