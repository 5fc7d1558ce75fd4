//! Draws that a rule can tell at a glance, with any number of pieces.

use kibitzer_board::{Bitboard, Color, File, Pieces, Rank, Role, Square};

/// Whether a lone king holds the corner against rook's pawns, because no bishop can drive it out.
///
/// ```
/// use kibitzer_eval::{board::Position, is_wrong_bishop_draw};
///
/// let holds = |fen: &str| is_wrong_bishop_draw(fen.parse::<Position>().unwrap().pieces());
/// assert!(holds("7k/8/7P/7P/5K1P/3B4/8/8 w - - 0 1"));
/// assert!(holds("8/8/8/8/p1k5/p7/8/1K6 b - - 0 1"));
/// assert!(!holds("7k/8/7P/7P/5K1P/4B3/8/8 w - - 0 1"));
/// assert!(!holds("5k2/8/7P/7P/5K1P/3B4/8/8 w - - 0 1"));
/// assert!(!holds("7k/8/7P/7P/5KP1/3B4/8/8 w - - 0 1"));
/// ```
#[inline(always)]
pub fn is_wrong_bishop_draw(pieces: &Pieces) -> bool {
    Color::ALL
        .into_iter()
        .any(|weak| !pieces.by_color(weak).several() && holds_corner(pieces, weak))
}

#[inline(never)]
fn holds_corner(pieces: &Pieces, weak: Color) -> bool {
    let (pawns, bishops) = (pieces.by_role(Role::Pawn), pieces.by_role(Role::Bishop));
    let (Some(king), Some(pawn)) = (pieces.by_color(weak).first(), pawns.first()) else {
        return false;
    };
    let corner = Square::new(pawn.file(), Rank::First.relative_to(weak));
    let shade = |square: Square| (square.file().index() + square.rank().index()) % 2;
    matches!(pawn.file(), File::A | File::H)
        && king.distance(corner) <= 1
        && (pawns & !Bitboard::file(pawn.file())).is_empty()
        && (pawns | bishops | pieces.by_role(Role::King)) == pieces.occupied()
        && bishops.into_iter().all(|bishop| shade(bishop) != shade(corner))
}
